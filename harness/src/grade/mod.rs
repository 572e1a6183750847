//! Test pairs, comparison, reports and the test fest. `docs/reference/grading.md` is the manual.

mod compare;
pub mod fest;
mod grader;
mod harness;
mod json;
mod names;
mod oracle;
mod pairs;
mod program;
mod reports;
mod story;
mod stream;
pub mod terminal;
mod verdict;

pub use grader::{Blessing, Graded, Grader, Summary};
pub use harness::Harness;
pub use oracle::Oracle;
pub use pairs::{Pair, find_pairs, one_output_per_folder, spare_tests};
pub use program::{Caps, Examinee, secrets};
pub use reports::{Marking, Rule, Visibility, footnotes, gradescope, junit};
pub use stream::serve_harness;
pub use verdict::{Judgement, Verdict};
