//! Runs tests against a program or against xadmin itself: finding them, confining the program,
//! judging its output, shrinking a failure, and the reports. `docs/reference/grading.md` is the
//! manual. Start at [`Grader::run`].

mod answer;
mod approval;
mod bless;
mod checker;
mod compare;
mod document;
mod failure;
mod grader;
pub mod gradescope;
mod harness;
mod judge;
mod libraries;
mod moves;
mod names;
mod oracle;
mod pairs;
mod placings;
mod program;
mod project;
mod reports;
mod search;
mod shrink;
mod story;
mod stream;
mod summary;
mod terminal;
mod tolerance;
mod verdict;
mod words;

pub use bless::Bless;
pub use checker::Checker;
pub use document::{Document, Form, words};
pub use grader::Grader;
pub use gradescope::{Visibility, footnotes};
pub use harness::{Harness, count_players};
pub use judge::Judge;
pub use names::WHAT_A_TEST_IS;
pub use oracle::{Oracle, Question};
pub use pairs::Pair;
pub use program::{GradedProgram, RunLimits};
pub use reports::{Marking, Rule};
pub use search::{FoundTests, Searcher, check_replaces_no_test, find_pairs};
pub use shrink::Shrinker;
pub use stream::serve_harness;
pub use summary::{Graded, Summary};
pub use terminal::{Narrator, tell_of_skipped};
pub use tolerance::Tolerance;
pub use verdict::{Judgement, Verdict};
