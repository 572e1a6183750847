//! Which harness a test is for.

use std::path::Path;

use serde_json::Value;

use super::answer::Answer;
use super::document::Document;
use super::verdict::Verdict;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::json::Json;
use crate::text;

const TOURNAMENT_NAMES: [&str; 2] = ["tournament", "admin"];

/// What answers a test when no program is named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Harness {
    /// A configuration in, and its result out.
    Tournament,
    /// One of the game's own, by name.
    Own(String),
}

impl Harness {
    /// Returns every harness, with the tournament first.
    pub fn all(rules: &Rules) -> Vec<Harness> {
        let own = rules
            .harnesses()
            .into_iter()
            .map(|harness| Harness::Own(harness.to_owned()));
        [Harness::Tournament].into_iter().chain(own).collect()
    }

    pub fn named(name: &str, rules: &Rules) -> Result<Harness> {
        let mut known = rules.harnesses();
        if known.contains(&name) {
            return Ok(Harness::Own(name.to_owned()));
        } else if TOURNAMENT_NAMES.contains(&name) {
            return Ok(Harness::Tournament);
        }
        known.insert(0, TOURNAMENT_NAMES[0]);
        let game = rules.name();
        let advice = text::advice(name, &known);
        Err(Error::input(format!(
            "{game} has no harness {name:?}{advice}"
        )))
    }

    pub fn name(&self) -> &str {
        match self {
            Harness::Tournament => TOURNAMENT_NAMES[0],
            Harness::Own(name) => name,
        }
    }

    /// Goes by the input's shape, then the expected output's, then the names in the test's path.
    pub fn of(
        rules: &Rules,
        path: &Path,
        input: &Document,
        expected: Option<&Document>,
    ) -> Option<Harness> {
        let own = |name: &str| Harness::Own(name.to_owned());
        let silent = || match (&input.values[..], &expected?.values[..]) {
            ([], []) => Some(own(rules.harnesses().first()?)),
            (_, []) => by_rulebook(rules, |harness| (harness.fits_output)(&[])),
            _ => None,
        };
        // A plugin's harnesses cannot be told by shape, so its only one is assumed.
        let only = || match rules.harnesses()[..] {
            [only] if rules.description().is_some() => Some(own(only)),
            _ => None,
        };
        by_shape(rules, input, expected)
            .or_else(|| by_path(rules, path))
            .or_else(silent)
            .or_else(only)
    }

    /// Rewords this harness's refusal of a test that has the shape of another's, so that it says
    /// that first.
    pub fn explain_refusal(
        &self,
        rules: &Rules,
        answer: &mut Answer,
        input: &Document,
        expected: Option<&Document>,
    ) {
        if let Err(refusal) = &mut answer.output
            && refusal.verdict == Verdict::BrokenTest
            && let Some(other) = by_shape(rules, input, expected).filter(|other| other != self)
        {
            let other = other.name();
            let own = self.name();
            let why =
                format!("it looks like a test for the {other} harness, not the {own} harness");
            let cause = std::mem::replace(&mut refusal.message, why);
            // The small harnesses' tests look alike, so the first cause may be the true one.
            if *self != Harness::Tournament {
                refusal.details.insert(0, cause);
            }
        }
    }
}

fn by_shape(rules: &Rules, input: &Document, expected: Option<&Document>) -> Option<Harness> {
    let first = input.values.first();
    if rules
        .description()
        .is_some_and(|description| !description.harnesses.is_empty())
    {
        // A plugin's own tests may have any shape, so only a list of players tells anything.
        return lists_players(input).then_some(Harness::Tournament);
    }
    let is_object = |value: Option<&Json>| value.is_some_and(Json::is_object);
    if is_object(first) || is_object(first.and_then(|first| first.items().first())) {
        return Some(Harness::Tournament);
    }
    let values = opening(input);
    by_rulebook(rules, |harness| (harness.fits_input)(&values)).or_else(|| {
        let expected = expected.filter(|expected| !expected.values.is_empty())?;
        if is_object(expected.values.first()) {
            return Some(Harness::Tournament);
        }
        let values = opening(expected);
        by_rulebook(rules, |harness| (harness.fits_output)(&values))
    })
}

/// Whether it begins as a configuration does, with players that have strategies.
pub(super) fn lists_players(input: &Document) -> bool {
    let players = input
        .values
        .first()
        .map(|config| config.get("players").unwrap_or(config).items());
    players
        .and_then(<[Json]>::first)
        .is_some_and(|player| player.get("strategy").is_some())
}

pub fn count_players(input: &Document) -> usize {
    let count = |config: &Json| {
        let players = config.get("players").unwrap_or(config).items().iter();
        players.filter(|player| player.is_object()).count()
    };
    input.values.iter().map(count).sum()
}

/// Returns the first two values, which are enough to tell by.
fn opening(document: &Document) -> Vec<Value> {
    let values = serde_json::Deserializer::from_str(&document.text).into_iter();
    values.take(2).map_while(Result::ok).collect()
}

fn by_rulebook(rules: &Rules, fits: impl Fn(&xadmin_game::Harness) -> bool) -> Option<Harness> {
    let found = rules
        .rulebook()?
        .harnesses()
        .iter()
        .find(|harness| fits(harness))?;
    Some(Harness::Own(found.name.to_owned()))
}

/// Returns the harness that a word of the path names. The last such word wins, with or without an
/// `x`: `board-tests/`, `xrules/`, `tiles-1-in.json`.
fn by_path(rules: &Rules, path: &Path) -> Option<Harness> {
    let bare = |word: &str| word.to_lowercase().trim_start_matches('x').to_owned();
    let names = [&rules.harnesses()[..], &TOURNAMENT_NAMES].concat();
    let path = std::path::absolute(path).ok()?;
    let path = path.to_string_lossy();
    let mut words = path
        .rsplit(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty());
    let name = words.find_map(|word| names.iter().find(|name| bare(name) == bare(word)))?;
    Harness::named(name, rules).ok()
}
