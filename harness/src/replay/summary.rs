//! What a replay found, as JSON and in words.

use serde::Serialize;
use serde_json::Value;
use xadmin_game::Fault;

use crate::game::Call;
use crate::text::{self, describe_fault};

const SHOWN_REPLY: usize = 2000;

/// The result of `xadmin replay`.
#[derive(Default, Serialize)]
pub struct ReplayReport {
    player: String,
    pub games: Vec<u64>,
    /// How many calls were put.
    calls: usize,
    pub strategy_changed: bool,
    pub passed: bool,
    findings: Vec<ReplayFinding>,
}

/// A call that did not simply get the recorded reply again.
#[derive(Serialize)]
pub struct ReplayFinding {
    verdict: Comparison,
    /// Neither is there for a call that opens or closes the tournament.
    game: Option<u64>,
    turn: Option<u32>,
    #[serde(skip)]
    pub is_opening: bool,
    call: Value,
    recorded: CallOutcome,
    new: CallOutcome,
}

/// How a new reply differs from the record.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    /// Another reply than the recorded one, which the rules accept too.
    Differs,
    Fails,
    /// The rules accept a reply where the record has a fault.
    Mended,
}

/// What came of one call. A reply that the rules refused has a fault too.
#[derive(Serialize)]
pub struct CallOutcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}

impl ReplayReport {
    pub fn new(player: &str) -> ReplayReport {
        ReplayReport {
            player: player.to_owned(),
            passed: true,
            ..ReplayReport::default()
        }
    }

    /// Counts one call.
    pub fn add(&mut self, finding: Option<ReplayFinding>) -> Option<Comparison> {
        let verdict = finding.as_ref().map(|finding| finding.verdict);
        self.calls += 1;
        self.passed &= matches!(verdict, None | Some(Comparison::Mended));
        self.findings.extend(finding);
        verdict
    }

    pub fn describe(&self) -> String {
        let numbers: Vec<_> = self.games.iter().map(u64::to_string).collect();
        let games = match &numbers[..] {
            [] => String::new(),
            [only] => format!(" in game {only}"),
            _ => format!(" in games {}", numbers.join(", ")),
        };
        let mut parts: Vec<_> = self.findings.iter().map(ReplayFinding::describe).collect();
        parts.push(format!(
            "{:?}{games}: {} of {} got the recorded reply",
            self.player,
            self.calls - self.findings.len(),
            text::count(self.calls, "call")
        ));
        text::printable_lines(&parts.join("\n\n"))
    }
}

impl ReplayFinding {
    /// Returns a finding. `place` is the game and the turn.
    pub fn new(
        place: Option<(u64, u32)>,
        call: &Call,
        recorded: CallOutcome,
        new: CallOutcome,
    ) -> ReplayFinding {
        let (game, turn) = place.unzip();
        ReplayFinding {
            verdict: match (&recorded.fault, &new.fault) {
                (_, Some(_)) => Comparison::Fails,
                (Some(_), None) => Comparison::Mended,
                (None, None) => Comparison::Differs,
            },
            game,
            turn,
            is_opening: false,
            call: serde_json::from_str(call.text()).expect("a call is JSON"),
            recorded,
            new,
        }
    }

    fn describe(&self) -> String {
        let place = match (self.game, self.turn) {
            (Some(game), Some(turn @ 1..)) => format!("game {game}, turn {turn}"),
            (Some(game), _) => format!("game {game}, before the first turn"),
            (None, _) if self.is_opening => "before the first game".to_owned(),
            (None, _) => "after the last game".to_owned(),
        };
        let recorded = self.recorded.describe();
        let new = self.new.describe();
        let (headline, new) = match self.verdict {
            Comparison::Differs => ("the reply differs, and the rules accept it", &*new),
            Comparison::Mended => ("the fault is mended: the rules accept the new reply", &*new),
            Comparison::Fails if recorded == new => ("the fault is reproduced", "the same"),
            Comparison::Fails if self.repeats_the_fault() => ("the fault is reproduced", &*new),
            Comparison::Fails if self.new.reply.is_some() => ("the rules refuse the reply", &*new),
            Comparison::Fails => ("the call fails", &*new),
        };
        let rows = [
            ("call", &*self.call.to_string()),
            ("recorded", &recorded),
            ("now", new),
        ]
        .map(|(label, text)| format!("  {label:<10}{}", text.replace('\n', "\n            ")));
        format!("{place}: {headline}\n{}", rows.join("\n"))
    }

    /// Whether the new fault is the recorded one. Logs are not compared, nor is a reason that the
    /// record lacks, as the server's do.
    fn repeats_the_fault(&self) -> bool {
        let faults = self.recorded.fault.as_ref().zip(self.new.fault.as_ref());
        faults.is_some_and(|(old, new)| {
            (old.reason.is_empty() || old.reason == new.reason)
                && (old.kind, old.line) == (new.kind, new.line)
        })
    }
}

impl CallOutcome {
    fn describe(&self) -> String {
        let reply = self.reply.as_ref();
        let reply = reply.map(|reply| text::clip(&reply.to_string(), SHOWN_REPLY));
        let lines = reply
            .into_iter()
            .chain(self.fault.as_ref().map(describe_fault));
        lines.collect::<Vec<_>>().join("\n")
    }
}
