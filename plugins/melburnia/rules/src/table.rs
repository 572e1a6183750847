//! One game. The seats are asked one after the other, and neither sees the other's row.

use serde_json::{Map, Value, json};

use super::{Deal, Matrix, Row, RuleSet, TURNS, Victory};
use xadmin_game::error::Result;
use xadmin_game::{Call, Fault, FaultKind, Goal, Match, Outcome, Request, Ruling, Seat, Violation};

pub(super) struct Table {
    pub rules: RuleSet,
    pub victories: [Victory; 2],
    pub matrix: Matrix,
    pub turn: u32,
    /// Who is asked, until the game is over.
    pub seat: Option<Seat>,
    /// This turn's rows, which join the matrix when both are in.
    pub held: [Option<Row>; 2],
    pub forfeited: [bool; 2],
    /// The latest accepted row, and whose it was.
    pub last_move: Option<(Seat, Row)>,
}

impl Table {
    pub fn new(deal: Deal) -> Table {
        Table {
            rules: deal.rules,
            victories: deal.victories,
            matrix: Matrix {
                names: deal.columns,
                rows: deal.rules.opening_rows().to_vec(),
            },
            turn: 1,
            seat: Some(0),
            held: [None; 2],
            forfeited: [false; 2],
            last_move: None,
        }
    }

    /// Holds the row of the seat that was asked. A refused reply leaves the game as it was.
    fn play(&mut self, reply: &Value) -> Result<(), Violation> {
        let over = || Violation::Illegal("the game is over".to_owned());
        let seat = self.seat.ok_or_else(over)?;
        let row = self.matrix.read_row(reply, self.turn)?;
        let row = row.map(|value| self.rules.keep(value));
        self.held[seat] = Some(row);
        self.last_move = Some((seat, row));
        self.next_seat();
        Ok(())
    }

    fn next_seat(&mut self) {
        self.seat = match (self.seat, self.held) {
            (Some(0), _) => Some(1),
            (_, [Some(first), Some(second)]) => {
                self.matrix.rows.extend([first, second]);
                self.held = [None; 2];
                (self.turn < TURNS).then(|| {
                    self.turn += 1;
                    0
                })
            }
            _ => None,
        };
    }

    /// Conditions are judged only in a game that is played to its end.
    fn verdicts(&self) -> Option<[bool; 2]> {
        let is_met = |victory: Victory| victory.is_met(&self.matrix, self.rules);
        (!self.forfeited.contains(&true)).then(|| self.victories.map(is_met))
    }
}

/// Pieces of the errors that common languages give for the last, the largest or the mean of an
/// empty list. `hint` looks for them in a fault.
const SIGNS_OF_NO_ROWS: [&str; 23] = [
    "IndexError",
    "index out of",
    "IndexOutOfBounds",
    "NoSuchElement",
    "size() (which is 0)",
    "empty",
    "zero-size",
    "length 0",
    "at least one",
    "at least two",
    "at least 2",
    "not enough values",
    "StopIteration",
    "on a `None`",
    "subtract with overflow",
    "of undefined",
    "by zero",
    "SIGFPE",
    "NaN",
    ":nan",
    "-nan",
    "Infinity",
    "has null",
];

impl Match for Table {
    fn request(&mut self) -> Result<Option<Request>> {
        let Some(seat) = self.seat else {
            return Ok(None);
        };
        let Victory { condition, column } = self.victories[seat];
        let victory = (condition.name(), &self.matrix.names[column]);
        Ok(Some(Request {
            member: 0,
            seat,
            turn: self.turn,
            call: Call::new("take-turn", (&self.matrix, victory)),
        }))
    }

    fn answer(&mut self, reply: &Value) -> Result<Ruling> {
        Ok(self.play(reply).into())
    }

    fn eject(&mut self) -> Result<()> {
        if let Some(seat) = self.seat {
            self.forfeited[seat] = true;
            self.next_seat();
        }
        Ok(())
    }

    fn outcome(&self) -> Outcome {
        let Some(met) = self.verdicts() else {
            let honest = (0..2).filter(|&seat| !self.forfeited[seat]);
            return Outcome {
                ranks: honest.map(|seat| vec![seat]).collect(),
                ..Outcome::default()
            };
        };
        let ranks = match met {
            [true, false] => vec![vec![0], vec![1]],
            [false, true] => vec![vec![1], vec![0]],
            _ => vec![vec![0, 1]],
        };
        let goal = |seat: Seat| Goal {
            name: self.victories[seat].condition.name().to_owned(),
            met: met[seat],
        };
        Outcome {
            ranks,
            goals: vec![goal(0), goal(1)],
            ..Outcome::default()
        }
    }

    fn frame(&mut self) -> Result<Value> {
        Ok(super::frame::frame(self))
    }

    fn summary(&self, names: &[&str]) -> Map<String, Value> {
        let met = names
            .iter()
            .copied()
            .zip(self.verdicts().unwrap_or_default());
        Map::from_iter([
            ("matrix".to_owned(), json!(self.matrix)),
            ("met".to_owned(), met.collect::<Value>()),
        ])
    }

    fn hint(&self, fault: &Fault) -> Option<String> {
        // An empty column gives errors and NaNs, but not a number out of range or a slow reply.
        let unrelated = matches!(
            fault.kind,
            FaultKind::Load | FaultKind::Killed | FaultKind::Illegal | FaultKind::Timeout
        );
        // The rest of the reason may quote source code.
        let said = [fault.reason.lines().next().unwrap_or_default(), &fault.log];
        let is_sign = |sign: &&str| said.iter().any(|text| text.contains(sign));
        (!unrelated && self.matrix.rows.is_empty() && SIGNS_OF_NO_ROWS.iter().any(is_sign)).then(
            || {
                "under the handout rules every column is empty in turn 1; if that is the cause, it \
             must allow for that, or needs the option \"rules\": \"2018\", which opens with zeros"
                    .to_owned()
            },
        )
    }
}
