//! Test pairs, comparison, shrinking and reports. `docs/reference/grading.md` is the manual.

mod approval;
mod bless;
mod compare;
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
pub use harness::{Harness, count_players};
pub use json::Document;
pub use oracle::{Oracle, Question};
pub use pairs::{Pair, one_output_per_folder};
pub use program::{Caps, Examinee, hide_outputs, secrets};
pub use reports::{Marking, Rule, Visibility, footnotes, gradescope, junit};
pub use search::{Found, Searcher, find_pairs, spare_tests};
pub use shrink::{Shrinker, Shrunk};
pub use stream::serve_harness;
pub use terminal::{Narrator, tell_of_skipped};
pub use tolerance::Tolerance;
pub use verdict::{Judgement, Verdict};
