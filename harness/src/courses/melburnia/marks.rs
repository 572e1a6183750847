//! Exports what markers need: each syndicate's best player, and the rubric as a spreadsheet.

use std::path::Path;

use serde::Serialize;
use xadmin_melburnia::Condition::{self, Linear, Max, Min, Quadratic, SumNeg, SumPos, ZeroM};

use super::formatter::Formatter;
use super::handout::{Handout, conditions_of};
use crate::error::Result;
use crate::report::{self, spreadsheet};
use crate::server::export::{ContestResults, FileSink, sheet};
use crate::server::{Appearance, ContestLeague, Course, LeaderboardRow, TeamHistory};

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
pub struct ExportedMarks {
    /// Whether the deadline has passed and every game is played.
    pub r#final: bool,
    pub syndicates: Vec<Assessed>,
}

/// One syndicate's part of an export. The last three fields are `None` for a syndicate with no player.
#[derive(Debug, Serialize)]
pub struct Assessed {
    pub syndicate: u32,
    /// The sum of the rows that need no marker.
    pub computed_marks: usize,
    pub position: Option<usize>,
    pub player: Option<String>,
    pub file: Option<String>,
}

/// All that bears on the marks of one syndicate.
struct Case<'a> {
    history: TeamHistory,
    best: Option<&'a LeaderboardRow>,
    /// The best player's games, grouped by variant, seat and outcome, each with how many there were.
    parts: Vec<(Appearance<'a>, u64)>,
    /// Where its source is, and how it was formatted.
    source_note: String,
    is_final: bool,
}

/// Gives `marks.csv`, and each syndicate's best player.
pub fn export(data: &Path, sink: FileSink) -> Result<ExportedMarks> {
    let database = data.join(Handout.words().database);
    let ContestResults {
        store,
        league,
        standings,
        histories,
        is_final,
        ..
    } = ContestResults::read(&database, &Handout, "marks")?;
    let formatter = Formatter::find();
    if formatter.is_none() {
        report::note("ruff, black and yapf are all missing, so the players are as submitted");
    }

    let mut rows = vec![HEADINGS.map(str::to_owned)];
    let mut syndicates = Vec::new();
    for (team, history) in histories {
        let syndicate = team.number().unwrap_or_default();
        let best = standings.best_of(&team);
        let file = format!("syndicate-{syndicate}.py");
        let mut case = Case::new(history, best, &league, is_final);
        if let Some(best) = best {
            let source = String::from_utf8_lossy(&store.upload(best.id)?.0.bytes).into_owned();
            let (source, how) = tidy(source, formatter.as_ref(), &file);
            sink(file.as_ref(), source.as_bytes())?;
            case.source_note = format!("{file}, {how}");
        }
        rows.extend(RUBRIC.map(|row| case.row(syndicate, row)));
        let marks = RUBRIC.map(|(_, _, out_of, basis)| case.assess(basis, out_of).0);
        syndicates.push(Assessed {
            syndicate,
            computed_marks: marks.into_iter().flatten().sum(),
            position: best.map(|best| best.position),
            player: best.map(|best| best.name.clone()),
            file: best.and(Some(file)),
        });
    }
    sink("marks.csv".as_ref(), &sheet(&spreadsheet(&rows)?))?;
    Ok(ExportedMarks {
        r#final: is_final,
        syndicates,
    })
}

/// Returns the source to export, and what was done to it.
fn tidy(source: String, formatter: Option<&Formatter>, file: &str) -> (String, String) {
    if let Some(formatter @ Formatter { name, .. }) = formatter {
        match formatter.format(&source) {
            Ok(formatted) => return (formatted, format!("formatted by {name}")),
            Err(cause) => report::note(&format!("{name} failed on {file} ({cause})")),
        }
    }
    (source, "as submitted".to_owned())
}

impl<'a> Case<'a> {
    fn new(
        history: TeamHistory,
        best: Option<&'a LeaderboardRow>,
        league: &'a ContestLeague,
        is_final: bool,
    ) -> Self {
        Case {
            history,
            best,
            parts: best
                .iter()
                .flat_map(|best| league.parts_of(best.id))
                .collect(),
            source_note: String::new(),
            is_final,
        }
    }

    fn row(&self, syndicate: u32, row: (&str, &str, usize, Basis)) -> [String; 7] {
        let (component, property, out_of, basis) = row;
        let (mark, evidence) = self.assess(basis, out_of);
        [
            syndicate.to_string(),
            self.best.map(|best| best.name.clone()).unwrap_or_default(),
            component.to_owned(),
            property.to_owned(),
            out_of.to_string(),
            mark.map(|mark| mark.to_string()).unwrap_or_default(),
            evidence,
        ]
    }

    /// Returns the mark, unless it is a marker's to give, and the evidence.
    fn assess(&self, basis: Basis, out_of: usize) -> (Option<usize>, String) {
        let TeamHistory {
            added,
            withdrawn: deleted,
        } = self.history;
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
                let rates = self.rates(conditions, |part, condition| {
                    let Appearance { outcome, seat, .. } = *part;
                    // A game with a forfeit has no goals. It counts as a miss if this player forfeited, and is
                    // left out if only its rival did.
                    let has_forfeited = !outcome.ranks.iter().any(|rank| rank.contains(&seat));
                    let is_met = outcome.goals.get(seat).map(|goal| goal.met);
                    is_met
                        .or(has_forfeited.then_some(false))
                        .filter(|_| holds(part, seat, condition))
                });
                (None, format!("met: {rates}"))
            }
            (Basis::Denied(conditions), _) => {
                let rates = self.rates(conditions, |part, condition| {
                    let rival = 1 - part.seat;
                    let is_denied = part.outcome.goals.get(rival).is_some_and(|goal| !goal.met);
                    (part.is_against_house && holds(part, rival, condition)).then_some(is_denied)
                });
                (None, format!("denied to seeker: {rates}"))
            }
            (Basis::Source, _) => (None, self.source_note.clone()),
        }
    }

    /// Words the rate of success for each condition. `judge` says whether a game was a success, or
    /// gives `None` if it has no bearing on the condition.
    fn rates(
        &self,
        conditions: &[Condition],
        judge: impl Fn(&Appearance, Condition) -> Option<bool>,
    ) -> String {
        let rate = |&condition: &Condition| {
            let name = condition.name();
            let mut successes = 0;
            let mut all = 0;
            for (part, count) in &self.parts {
                if let Some(is_success) = judge(part, condition) {
                    successes += count * u64::from(is_success);
                    all += count;
                }
            }
            // This is 100 × successes ÷ all, rounded to the nearest whole number.
            match (200 * successes + all).checked_div(2 * all) {
                Some(percent) => format!("{name} {percent}% ({successes} of {all})"),
                None => format!("{name} not played"),
            }
        };
        conditions.iter().map(rate).collect::<Vec<_>>().join(", ")
    }
}

fn holds(part: &Appearance, seat: usize, condition: Condition) -> bool {
    Condition::ALL[conditions_of(part.variant)[seat]] == condition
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
