//! One student of a class.

use std::cmp::Ordering;

/// A student, as the export names them.
#[derive(Clone, Debug)]
pub struct Student {
    pub id: String,
    pub name: String,
    /// A second id, which Gradescope gives.
    pub(super) email: Option<String>,
    pub(super) lookup: Lookup,
    /// `Name_NUMBER` as Moodle's export has it, which its upload of feedback needs.
    pub(super) moodle_prefix: Option<String>,
}

/// How a student's row in a gradebook may be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    ById,
    /// The id is a number of the export's own, which could be anyone's in a gradebook.
    ByName,
    /// Neither the id nor the name says who it is, as in an anonymous export.
    Never,
}

impl Student {
    pub(super) fn new(id: &str, name: &str) -> Student {
        Student {
            id: id.to_owned(),
            name: name.to_owned(),
            email: None,
            lookup: Lookup::ById,
            moodle_prefix: None,
        }
    }

    /// Compares ids in their natural order, in which 9 comes before 10.
    pub(super) fn order(&self, other: &Student) -> Ordering {
        natord::compare(&self.id, &other.id).then(self.id.cmp(&other.id))
    }
}

/// Returns the words of a name in lower case and in alphabetical order, so that `Oak, Ash` and
/// `Ash Oak` are equal. Apostrophes go, because course sites drop them from the names of files.
pub fn name_words(name: &str) -> Vec<String> {
    let plain = name.replace(['\'', '’'], "").to_lowercase();
    let mut words: Vec<_> = plain
        .split(|letter: char| letter.is_whitespace() || letter.is_ascii_punctuation())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect();
    words.sort();
    words
}
