//! Exports what markers need: each syndicate's best player, and the rubric as a spreadsheet.

use std::fs;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use xadmin_rules::melburnia::Condition::{
    self, Linear, Max, Min, Quadratic, SumNeg, SumPos, ZeroM,
};

use super::formatter::Formatter;
use super::game::{Game, SeatResult};
use super::league::{HOUSE, League, PlayerId, Syndicate};
use super::standings::{Standing, Standings};
use super::store::{History, Store};
use crate::error::{Blame, Error, Result};
use crate::report;
use crate::report::spreadsheet;

const HEADINGS: [&str; 7] = [
    "syndicate",
    "player",
    "component",
    "property",
    "out_of",
    "mark",
    "evidence",
];

/// The handout's rubric: a component, a property, its marks, and what they are based on.
#[rustfmt::skip]
const RUBRIC: [(&str, &str, usize, Basis); 12] = [
    ("Submissions", "A working player added", 3, Basis::Added),
    ("Submissions", "Several added and deleted", 2, Basis::Deleted),
    ("Own conditions", "Min, Max, SumPos, SumNeg, ZeroM", 3, Basis::Met(&[Min, Max, SumPos, SumNeg, ZeroM])),
    ("Own conditions", "Linear, Quadratic", 3, Basis::Met(&[Linear, Quadratic])),
    ("Defeating others", "Min, Max", 1, Basis::Denied(&[Min, Max])),
    ("Defeating others", "SumPos, SumNeg, ZeroM", 3, Basis::Denied(&[SumPos, SumNeg, ZeroM])),
    ("Defeating others", "Linear, Quadratic", 4, Basis::Denied(&[Linear, Quadratic])),
    ("Tournament", "Final position", 3, Basis::Position),
    ("Readability", "Names", 2, Basis::Source),
    ("Readability", "Major comments", 5, Basis::Source),
    ("Readability", "Minor comments", 2, Basis::Source),
    ("Readability", "Modular design", 4, Basis::Source),
];

#[derive(Clone, Copy)]
enum Basis {
    Added,
    Deleted,
    Position,
    Met(&'static [Condition]),
    Denied(&'static [Condition]),
    Source,
}

/// What an export holds.
#[derive(Debug, Serialize)]
pub struct Exported {
    /// Whether the deadline has passed and every game is played.
    pub r#final: bool,
    pub syndicates: Vec<Assessed>,
}

/// The last three are `None` for a syndicate with no player.
#[derive(Debug, Serialize)]
pub struct Assessed {
    pub syndicate: Syndicate,
    /// The sum of the rows that need no marker.
    pub computed_marks: usize,
    pub position: Option<usize>,
    pub player: Option<String>,
    pub file: Option<String>,
}

struct Case<'a> {
    history: History,
    best: Option<&'a Standing>,
    /// The best player's, with their opponents.
    games: Vec<(PlayerId, Game)>,
    /// Where its source is, and how it was formatted.
    source_note: String,
    is_final: bool,
}

/// Writes `marks.csv` and the players into `out`, which must be new or empty.
pub fn export(data: &Path, out: &Path) -> Result<Exported> {
    let store = Store::open(data)?;
    if out.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        return Err(Error::input(format!(
            "{} is not empty, and may hold a marker's work; name another folder with --out",
            out.display()
        )));
    }
    let (terms, league, histories) = store.consistently(|store| {
        let terms = store.terms()?;
        let terms = terms.ok_or_else(|| Error::input("no server has used this database yet"))?;
        let league = store.league(terms.rounds)?;
        Ok((terms, league, store.histories()?))
    })?;
    if histories.is_empty() {
        return Err(Error::input("no syndicate has added a player yet"));
    }
    let standings = Standings::of(&league.snapshot());
    let is_final = check_final(terms.closed(Timestamp::now()).is_some(), &standings);
    let formatter = Formatter::find();
    if formatter.is_none() {
        report::note("ruff, black and yapf are all missing, so the players are as submitted");
    }
    fs::create_dir_all(out).blame_input(format_args!("cannot make {}", out.display()))?;

    let mut rows = vec![HEADINGS.map(str::to_owned)];
    let mut syndicates = Vec::new();
    for (syndicate, history) in histories {
        let best = standings.best_of(syndicate);
        let file = format!("syndicate-{syndicate}.py");
        let mut case = Case::new(history, best, &league, is_final);
        if let Some(best) = best {
            let (source, how) = tidy(store.source(best.id)?, formatter.as_ref(), &file);
            write(&out.join(&file), source.as_bytes())?;
            case.source_note = format!("{file}, {how}");
        }
        rows.extend(RUBRIC.map(|row| case.row(syndicate, row)));
        let marks = RUBRIC.map(|(_, _, out_of, basis)| case.assess(basis, out_of).0);
        syndicates.push(Assessed {
            syndicate,
            computed_marks: marks.into_iter().flatten().sum(),
            position: best.map(|it| it.position),
            player: best.map(|it| it.name.clone()),
            file: best.and(Some(file)),
        });
    }
    // Without the byte-order mark, Excel garbles names that are not ASCII.
    let sheet = format!("\u{feff}{}", spreadsheet(&rows)?);
    write(&out.join("marks.csv"), sheet.as_bytes())?;
    Ok(Exported {
        r#final: is_final,
        syndicates,
    })
}

fn check_final(is_closed: bool, standings: &Standings) -> bool {
    let due = standings.scheduled - standings.played;
    if !is_closed {
        report::note("these marks are provisional: submissions are still open");
    } else if due > 0 {
        let due = crate::text::count(due, "game");
        report::note(&format!(
            "these marks are provisional: the server has {due} to play"
        ));
    }
    is_closed && due == 0
}

/// The source to export, and what was done to it.
fn tidy(source: String, formatter: Option<&Formatter>, file: &str) -> (String, String) {
    if let Some(formatter @ Formatter { name, .. }) = formatter {
        match formatter.format(&source) {
            Ok(formatted) => return (formatted, format!("formatted by {name}")),
            Err(cause) => report::note(&format!("{name} failed on {file} ({cause})")),
        }
    }
    (source, "as submitted".to_owned())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).blame_machine(format_args!("cannot write {}", path.display()))
}

impl<'a> Case<'a> {
    fn new(history: History, best: Option<&'a Standing>, league: &League, is_final: bool) -> Self {
        Case {
            history,
            best,
            games: best.iter().flat_map(|it| league.games_of(it.id)).collect(),
            source_note: String::new(),
            is_final,
        }
    }

    fn row(&self, syndicate: Syndicate, row: (&str, &str, usize, Basis)) -> [String; 7] {
        let (component, property, out_of, basis) = row;
        let (mark, evidence) = self.assess(basis, out_of);
        [
            syndicate.to_string(),
            self.best.map(|it| it.name.clone()).unwrap_or_default(),
            component.to_owned(),
            property.to_owned(),
            out_of.to_string(),
            mark.map(|mark| mark.to_string()).unwrap_or_default(),
            evidence,
        ]
    }

    /// The mark, unless it is a marker's to give, and the evidence.
    fn assess(&self, basis: Basis, out_of: usize) -> (Option<usize>, String) {
        let History { added, deleted } = self.history;
        let all_if = |earned: bool| {
            let mark = if earned { out_of } else { 0 };
            (Some(mark), format!("{added} added, {deleted} deleted"))
        };
        match (basis, self.best) {
            (Basis::Added, _) => all_if(added >= 1),
            (Basis::Deleted, _) => all_if(added >= 2 && deleted >= 1),
            (Basis::Position, None) => (Some(0), "no player".to_owned()),
            (_, None) => (None, "no player".to_owned()),
            (Basis::Position, Some(best)) => {
                let mut evidence = format!("position {}", best.position);
                evidence.extend(best.score.map(|score| format!(", score {score:.4}")));
                evidence.extend((!self.is_final).then_some(" (provisional)"));
                (Some(position_marks(best.position)), evidence)
            }
            (Basis::Met(conditions), _) => {
                let rates = self.rates(conditions, |_, game, condition| {
                    let counts = game.conditions[0] == condition
                        && game.seat_results[0] != SeatResult::Spared;
                    counts.then_some(game.seat_results[0] == SeatResult::Met)
                });
                (None, format!("met: {rates}"))
            }
            (Basis::Denied(conditions), _) => {
                let rates = self.rates(conditions, |rival, game, condition| {
                    let counts = rival == HOUSE && game.conditions[1] == condition;
                    counts.then_some(game.seat_results[1] == SeatResult::Missed)
                });
                (None, format!("denied to seeker: {rates}"))
            }
            (Basis::Source, _) => (None, self.source_note.clone()),
        }
    }

    /// `judge` says whether a game was a success, or `None` if it has no bearing on the condition.
    fn rates(
        &self,
        conditions: &[Condition],
        judge: impl Fn(PlayerId, Game, Condition) -> Option<bool>,
    ) -> String {
        let rate = |&condition: &Condition| {
            let games = self.games.iter();
            let verdicts = Vec::from_iter(games.filter_map(|it| judge(it.0, it.1, condition)));
            let (name, all) = (condition.name(), verdicts.len());
            let successes = verdicts.iter().filter(|&&success| success).count();
            match (200 * successes + all).checked_div(2 * all) {
                Some(percent) => format!("{name} {percent}% ({successes} of {all})"),
                None => format!("{name} not played"),
            }
        };
        Vec::from_iter(conditions.iter().map(rate)).join(", ")
    }
}

fn position_marks(position: usize) -> usize {
    3usize.saturating_sub(position / 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rubric_is_out_of_35_and_every_fourth_position_costs_a_mark() {
        assert_eq!(RUBRIC.iter().map(|row| row.2).sum::<usize>(), 35);
        let positions = [1, 3, 4, 7, 8, 11, 12, 40];
        assert_eq!(positions.map(position_marks), [3, 3, 2, 2, 1, 1, 0, 0]);
    }
}
