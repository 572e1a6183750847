//! What standard error says while a tournament runs: progress, and why each cheater was ejected.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use xadmin_game::{Fault, FaultKind, Format};

use super::streams::{note, tell};
use crate::error::Result;
use crate::game::Call;
use crate::record::{BrokenGame, Ejection, Event, GameRecord, Header, Plan, Sink};
use crate::text::{self, describe_fault};

/// In a league, a player's faults of one kind are only counted after this many.
const SHOWN_PER_KIND: u64 = 2;
const FORCED: &str = "had no legal move";

/// The [`Sink`] that writes to standard error.
#[derive(Default)]
pub struct Commentary {
    running: Option<(Plan, ProgressBar)>,
    /// By player and kind. A forced loss has no kind.
    faults: BTreeMap<(usize, Option<FaultKind>), u64>,
    /// By player, how many games have broken on it.
    broken: BTreeMap<usize, u64>,
}

/// Returns a bar with the time left, or a counter when the total is unknown. Drawn only on a
/// terminal.
pub fn progress_bar(total: Option<u64>, things: &str) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            format!("{{wide_bar}} {{human_pos}}/{{human_len}} {things}, {{eta}} left"),
        ),
        None => (
            ProgressBar::no_length(),
            format!("{{spinner}} {{human_pos}} {things}, {{elapsed}}"),
        ),
    };
    let style = ProgressStyle::with_template(&template).expect("the template is fixed");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Says who, where and why. Lines after the first are indented.
pub fn describe_ejection(plan: &Plan, game: &GameRecord, ejection: &Ejection) -> String {
    let turn = if ejection.turn > 0 {
        format!(", turn {}", ejection.turn)
    } else {
        String::new()
    };
    let call = if ejection.was_called() {
        format!("call {}", text::printable(&ejection.call))
    } else {
        "never called".to_owned()
    };
    let name = plan.name(game.players[ejection.seat]);
    format!(
        "ejected: {name:?} in game {} (round {}){turn}, {call}: {}",
        game.number,
        game.round,
        describe_loss(ejection)
    )
}

fn describe_break(plan: &Plan, game: &BrokenGame) -> String {
    let names = game
        .held
        .iter()
        .map(|&player| format!("{:?}", plan.name(player)));
    let names = names.collect::<Vec<_>>().join(", ");
    format!("held: {names}, because the game broke: {}", game.reason)
}

fn describe_loss(Ejection { fault, forced, .. }: &Ejection) -> String {
    let forced_loss = format!("{FORCED}, so the loss was forced and is no cheating");
    match (forced, fault.kind) {
        (false, _) => describe_fault(fault),
        (true, FaultKind::Illegal) => format!("{forced_loss}: {}", text::describe_cause(fault)),
        (true, _) => format!("{forced_loss}; it then {}", describe_fault(fault)),
    }
}

/// Reports a failure for a call that opens or closes the tournament.
fn tell_of_failure(name: &str, when: &str, call: Option<Call>, fault: &Fault) {
    let call = call.as_ref().map_or("", Call::name);
    let why = describe_fault(fault);
    tell(&format!("ejected: {name:?} {when}, call {call}: {why}"));
}

impl Commentary {
    fn start(&mut self, header: &Header) {
        let total = header.planned_games();
        self.running = Some((header.config.clone(), progress_bar(total, "games")));
    }

    /// Clears the bar, and sums up the faults that were not shown. `End` does this by itself.
    pub fn finish(&mut self) {
        let Some((plan, bar)) = self.running.take() else {
            return;
        };
        bar.finish_and_clear();
        for (&(player, kind), &count) in self
            .faults
            .iter()
            .filter(|(_, count)| **count > SHOWN_PER_KIND)
        {
            let more = text::count(count - SHOWN_PER_KIND, "more game");
            note(&format!(
                "{:?} {} in {more}",
                plan.name(player),
                kind.map_or(FORCED, FaultKind::phrase)
            ));
        }
        // Whoever is in the most broken games is the likeliest cause of them.
        let mut broken: Vec<_> = self.broken.iter().collect();
        broken.sort_by_key(|&(_, count)| Reverse(count));
        for (&player, &count) in broken {
            let games = text::count(count, "game");
            note(&format!(
                "{:?} is held, because {games} broke on it",
                plan.name(player)
            ));
        }
    }
}

impl Sink for Commentary {
    fn event(&mut self, event: &Event) -> Result<()> {
        match (event, &self.running) {
            (Event::Start(header), _) => self.start(header),
            (Event::Game(game), Some((plan, bar))) => {
                bar.inc(1);
                for ejection in &game.ejections {
                    let kind = (!ejection.forced).then_some(ejection.fault.kind);
                    let count = self
                        .faults
                        .entry((game.players[ejection.seat], kind))
                        .or_default();
                    // Only a league's faults are counted, so every ejection of a knockout is shown.
                    if plan.format == Format::League {
                        *count += 1;
                    }
                    if *count <= SHOWN_PER_KIND {
                        bar.suspend(|| tell(&describe_ejection(plan, game, ejection)));
                    }
                }
            }
            (Event::Broken(game), Some((plan, bar))) => {
                bar.inc(1);
                if !game
                    .held
                    .iter()
                    .all(|player| self.broken.contains_key(player))
                {
                    bar.suspend(|| tell(&describe_break(plan, game)));
                }
                for &player in &game.held {
                    *self.broken.entry(player).or_default() += 1;
                }
            }
            (Event::Greeting { player, fault }, Some((plan, bar))) => {
                let call = plan.rules.opening_call();
                bar.suspend(|| {
                    tell_of_failure(plan.name(*player), "before the first game", call, fault)
                });
            }
            (Event::Farewell { player, fault }, Some((plan, bar))) => {
                let call = plan.rules.closing_call(true);
                bar.suspend(|| {
                    tell_of_failure(plan.name(*player), "after the last game", call, fault)
                });
            }
            (Event::End(_), _) => self.finish(),
            _ => {}
        }
        Ok(())
    }
}
