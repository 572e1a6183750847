//! How long each call of a game took, and what its player printed. These differ from run to run,
//! so they are no part of a record's own bytes.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xadmin_game::Seat;

/// The most output that is kept of one seat in one game. The latest is kept, since a game is most
/// often lost near its end.
const MAX_SEAT_BYTES: usize = 32 << 10;
/// What stands in place of output that was not kept.
const CUT: &str = "…";

/// What is known of one call besides its reply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallData {
    /// By the fair clock.
    pub time: Duration,
    /// What was left of the player's bank afterwards, if it has one.
    pub bank: Option<Duration>,
    pub warned: bool,
    pub output: String,
}

/// The [`CallData`] of a game's calls, which are numbered from 0 in the order that they were made.
/// It is empty for a game of which only the record is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MoveData {
    micros: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bank_micros: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warned: Vec<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    output: BTreeMap<usize, String>,
}

impl MoveData {
    pub fn is_empty(&self) -> bool {
        self.micros.is_empty()
    }

    pub fn calls(&self) -> usize {
        self.micros.len()
    }

    /// Keeps only the last `bytes` of the output of these calls, which are in order.
    pub fn shorten_output(
        &mut self,
        calls: impl DoubleEndedIterator<Item = usize>,
        mut bytes: usize,
    ) {
        for number in calls.rev() {
            let Some(output) = self.output.get_mut(&number) else {
                continue;
            };
            if output.len() > bytes {
                let start = output.ceil_char_boundary(output.len() - bytes);
                *output = format!("{CUT}{}", &output[start..]);
            }
            bytes = bytes.saturating_sub(output.len());
        }
    }

    pub fn call(&self, number: usize) -> Option<CallData> {
        let bank = self.bank_micros.get(number).copied();
        Some(CallData {
            time: Duration::from_micros(*self.micros.get(number)?),
            bank: bank.map(Duration::from_micros),
            warned: self.warned.binary_search(&number).is_ok(),
            output: self.output.get(&number).cloned().unwrap_or_default(),
        })
    }
}

/// Gathers a game's [`MoveData`], within its limit on output.
pub struct MoveLog {
    data: MoveData,
    /// By seat, the calls whose output is kept, and how many bytes that is.
    kept: Vec<(VecDeque<usize>, usize)>,
}

impl MoveLog {
    pub fn new(seats: usize) -> MoveLog {
        MoveLog {
            data: MoveData::default(),
            kept: vec![Default::default(); seats],
        }
    }

    pub fn push(&mut self, seat: Seat, call: CallData) {
        let data = &mut self.data;
        let number = data.micros.len();
        data.micros.push(call.time.as_micros() as u64);
        let bank = call.bank.map(|bank| bank.as_micros() as u64);
        data.bank_micros.extend(bank);
        data.warned.extend(call.warned.then_some(number));
        if call.output.is_empty() {
            return;
        }
        let (calls, bytes) = &mut self.kept[seat];
        calls.push_back(number);
        *bytes += call.output.len();
        data.output.insert(number, call.output);
        while *bytes > MAX_SEAT_BYTES
            && let Some(oldest) = calls.pop_front()
        {
            let dropped = data.output.insert(oldest, CUT.to_owned());
            *bytes -= dropped.map_or(0, |output| output.len());
        }
    }

    pub fn finish(self) -> MoveData {
        self.data
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_that_prints_too_much_loses_its_own_earliest_output() {
        let printing = |output: &str| CallData {
            output: output.to_owned(),
            ..CallData::default()
        };
        let long = "x".repeat(1 << 10);
        let mut log = MoveLog::new(2);
        log.push(0, printing("quiet"));
        for _ in 0..34 {
            log.push(1, printing(&long));
        }
        let data = log.finish();
        let outputs = [0, 1, 2, 3, 34].map(|number| data.call(number).unwrap().output);
        assert_eq!(outputs, ["quiet", CUT, CUT, &long, &long]);
    }
}
