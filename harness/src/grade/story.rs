//! A tournament in a few lines, so that a student can find where theirs departs.

use xadmin_game::{Fault, Format};

use crate::game::{Call, Game};
use crate::record::{Event, GameRecord, Plan, retrace};
use crate::text;

const MAX_LINES: usize = 80;

pub fn can_be_told(plan: &Plan) -> bool {
    plan.format != Format::League
}

/// The lines that tell of one tournament, gathered from its events.
#[derive(Default)]
pub struct Story(Vec<String>);

impl Story {
    pub fn add(&mut self, plan: &Plan, rules: &Game, event: &Event) {
        let at = |call: Option<Call>| format!("at {}", call.as_ref().map_or("", Call::name));
        match event {
            _ if !can_be_told(plan) || self.0.len() > MAX_LINES => {}
            Event::Start(_) => self.0.push("how xadmin plays it:".to_owned()),
            Event::Game(game) => self.add_game(plan, rules, game),
            Event::Greeting { player, fault } => {
                self.add_ejection(plan.name(*player), &at(plan.rules.opening_call()), fault);
            }
            Event::Farewell { player, fault } => {
                self.add_ejection(
                    plan.name(*player),
                    &at(plan.rules.closing_call(true)),
                    fault,
                );
            }
            Event::Round { .. } | Event::Broken(_) | Event::End(_) => {}
        }
    }

    fn add_game(&mut self, plan: &Plan, rules: &Game, game: &GameRecord) {
        // A game that does not repeat from its seed still has ranks to tell of.
        let end = retrace(rules, game, |_, _| Ok(())).ok();
        let name = |seat: usize| plan.name(game.players[seat]);
        let table = (0..game.players.len()).map(|seat| {
            match end.as_ref().and_then(|end| end.seat_name(seat)) {
                Some(seat_name) => format!("{} ({seat_name})", name(seat)),
                None => name(seat).to_owned(),
            }
        });
        let round = game.round;
        let number = game.number;
        self.0.push(format!(
            "  round {round}, game {number}: {}",
            joined(table, ", ")
        ));

        for ejection in &game.ejections {
            let when = match ejection.turn {
                _ if !ejection.was_called() => "before its first call".to_owned(),
                0 => format!("at {}", ejection.call),
                turn => format!("in turn {turn}"),
            };
            self.add_ejection(name(ejection.seat), &when, &ejection.fault);
        }
        let ranks = game.outcome.ranks.iter().zip(1..).map(|(rank, place)| {
            let names = joined(rank.iter().map(|&seat| name(seat).to_owned()), ", ");
            let ending = end.as_ref().and_then(|end| end.ending(rank[0]));
            format!(
                "{place}. {names}{}",
                ending.map_or(String::new(), |ending| format!(" {ending}"))
            )
        });
        if !game.outcome.ranks.is_empty() {
            self.0.push(format!("    {}", joined(ranks, "; ")));
        }
    }

    fn add_ejection(&mut self, name: &str, when: &str, fault: &Fault) {
        let why = text::describe_fault(fault);
        let told = format!("{name} was ejected {when}: it {why}");
        self.0.extend(
            told.lines()
                .map(|line| format!("    {}", text::clip(line, 400))),
        );
    }

    pub fn into_lines(mut self) -> Vec<String> {
        if self.0.len() > MAX_LINES {
            self.0.truncate(MAX_LINES);
            self.0
                .push("  … `xadmin run --record` keeps all of it".to_owned());
        }
        self.0
    }
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
