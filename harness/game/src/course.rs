//! What a course's game may add to its rules: oracles, a Python interface, and a fuller result.

use serde_json::Value;

/// The oracle for one of a course's smaller assignments.
pub struct Harness {
    /// What `--harness` calls it.
    pub name: &'static str,
    /// Gives each answer as soon as it has it.
    pub run: RunHarness,
    /// Whether these values look like the input of one of its tests.
    pub fits_input: fn(&[Value]) -> bool,
    /// Whether these values look like what one of its tests expects.
    pub fits_output: fn(&[Value]) -> bool,
}

/// Reads values and passes on answers. An error says what is wrong with the last value read.
pub type RunHarness =
    fn(&mut dyn Iterator<Item = Value>, &mut dyn FnMut(Value)) -> Result<(), String>;

/// How a game's calls reach the methods of a Python player. Each list holds names of calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct PythonCalls {
    /// These are answered `"void"`, and their methods are optional.
    pub informing: &'static [&'static str],
    /// The method gets all the arguments as one list.
    pub one_list: &'static [&'static str],
    /// The method gets each argument that is an array as a tuple.
    pub tuples: &'static [&'static str],
    /// A method, perhaps with its number of arguments, that marks a class as written for this game.
    pub telltale: Option<(&'static str, Option<usize>)>,
}

/// A single game's summary, as a terminal shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Explanation {
    /// The columns of a table, each with its heading.
    pub columns: Vec<(String, Vec<String>)>,
    /// Players' names, each with a remark to put beside it.
    pub remarks: Vec<(String, String)>,
}
