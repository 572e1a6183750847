//! Test pairs, comparison, shrinking, reports and the test fest. `docs/reference/grading.md` is the manual.

mod bless;
mod compare;
pub mod fest;
mod grader;
mod harness;
mod json;
mod moves;
mod names;
mod oracle;
mod pairs;
mod placings;
mod program;
mod reports;
mod search;
mod shrink;
mod story;
mod stream;
mod terminal;
mod tolerance;
mod verdict;

pub use bless::{Bless, Blessed};
pub use grader::{Graded, Grader, Summary};
pub use harness::Harness;
pub use oracle::Oracle;
pub use pairs::{Pair, one_output_per_folder};
pub use program::{Caps, Examinee, secrets};
pub use reports::{Marking, Rule, Visibility, footnotes, gradescope, junit};
pub use search::{find_pairs, spare_tests};
pub use shrink::{Shrinker, Shrunk};
pub use stream::serve_harness;
pub use terminal::{Narrator, tell_of_skipped};
pub use tolerance::Tolerance;
pub use verdict::{Judgement, Verdict};
