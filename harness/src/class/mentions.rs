//! The names of files that a text refers to.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::text;

/// How much of one hand-in's code is searched.
const MOST_BYTES: u64 = 4 << 20;

/// The words of some texts that could be the names of files.
#[derive(Default)]
pub struct MentionedFiles(HashSet<String>);

impl MentionedFiles {
    pub fn in_text(text: &str) -> MentionedFiles {
        let mut mentions = MentionedFiles::default();
        mentions.add(text);
        mentions
    }

    /// Gathers the mentions of these files. One that cannot be read has none.
    pub fn in_files<'a>(files: impl IntoIterator<Item = &'a Path>) -> MentionedFiles {
        let mut mentions = MentionedFiles::default();
        let mut room = MOST_BYTES;
        for file in files.into_iter().filter(|file| file.is_file()) {
            let mut bytes = Vec::new();
            let _ = File::open(file).and_then(|file| file.take(room).read_to_end(&mut bytes));
            room -= bytes.len() as u64;
            mentions.add(&text::decode_loosely(&bytes).0);
        }
        mentions
    }

    /// Whether the file is named in full.
    pub fn has(&self, file: &str) -> bool {
        self.0.contains(last_word(file))
    }

    /// Whether the file is named in full, with another extension, or with none.
    pub fn has_stem_of(&self, file: &str) -> bool {
        let word = last_word(file);
        self.0.contains(word.split('.').next().unwrap_or(word))
    }

    /// Adds a text's mentions. A word counts only with an extension or beside a quote, since
    /// `rows-1` is also a sum.
    fn add(&mut self, text: &str) {
        let is_quote = |letter| matches!(letter, '"' | '\'');
        let mut follows_a_quote = false;
        for piece in text.split_inclusive(|letter| !is_in_a_name(letter)) {
            let word = piece.trim_end_matches(|letter| !is_in_a_name(letter));
            let precedes_a_quote = piece.ends_with(is_quote);
            match word.split_once('.') {
                Some((stem, extension)) if extension.starts_with(char::is_alphabetic) => {
                    self.0.insert(stem.to_owned());
                    self.0.insert(word.to_owned());
                }
                _ if follows_a_quote || precedes_a_quote => {
                    self.0.insert(word.to_owned());
                }
                _ => {}
            }
            follows_a_quote = precedes_a_quote;
        }
        self.0.remove("");
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.')
}

fn last_word(file: &str) -> &str {
    file.rsplit(|letter| !is_in_a_name(letter))
        .next()
        .unwrap_or(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_mentioned_and_a_sum_is_not() {
        let code = "open('maps/level-2.txt'); require('./util-1'); last = rows-1\nall: part-3.o";
        let mentions = MentionedFiles::in_text(code);
        assert!(mentions.has("level-2.txt"));
        assert!(mentions.has_stem_of("util-1.js") && mentions.has_stem_of("part-3.c"));
        assert!(!mentions.has("part-3.c") && !mentions.has_stem_of("rows-1.c"));
    }
}
