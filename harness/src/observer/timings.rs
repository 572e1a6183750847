//! How long each of a game's steps took, and what its player printed.

use serde_json::Value;
use xadmin_game::Seat;

use crate::record::{CallData, GameRecord};
use crate::text;

/// The most output that one page holds, over all its games.
pub const PAGE_OUTPUT_BYTES: usize = 4 << 20;
const LEFT_OUT: &str = "… (this page has no room for more output; one with fewer games has)";

/// Returns the times of a game's steps. `shown` has the number of the call that each step stands
/// for. A call that only informs has no step, so what it took and printed goes to the same seat's
/// next, or else to its last. Output is given only for a seat that `is_own`, and while there is
/// `room`.
///
/// The times are returned apart, since they alone differ from run to run. Each is its microseconds,
/// then `_` and those left in any bank, and then `w` if it earned a warning.
pub fn add_timings(
    steps: &mut [Value],
    shown: &[usize],
    game: &GameRecord,
    is_own: impl Fn(Seat) -> bool,
    room: &mut usize,
) -> String {
    let seats = game.seats_called();
    let mut by_step = vec![None::<CallData>; shown.len()];
    let mut latest = vec![None; game.players.len()];
    for (place, &number) in shown.iter().enumerate() {
        latest[seats[number]] = Some(place);
    }
    let mut next = vec![None; game.players.len()];
    let mut places = shown.iter().enumerate().rev().peekable();
    for (number, &seat) in seats.iter().enumerate().rev() {
        if let Some((place, _)) = places.next_if(|&(_, &call)| call == number) {
            next[seat] = Some(place);
        }
        if let (Some(place), Some(data)) =
            (next[seat].or(latest[seat]), game.move_data.call(number))
        {
            by_step[place] = Some(match by_step[place].take() {
                Some(later) => joined(data, later),
                None => data,
            });
        }
    }
    let mut times = Vec::new();
    for ((step, data), &number) in steps.iter_mut().zip(by_step).zip(shown) {
        let Some(data) = data else {
            return String::new();
        };
        let bank = data.bank.map(|bank| format!("_{}", bank.as_micros()));
        let warning = if data.warned { "w" } else { "" };
        times.push(format!(
            "{}{}{warning}",
            data.time.as_micros(),
            bank.unwrap_or_default()
        ));
        if is_own(seats[number]) && !data.output.is_empty() {
            *room = room.saturating_sub(data.output.len());
            let output = if *room > 0 { &data.output } else { LEFT_OUT };
            step["output"] = text::printable_lines(output.trim_end()).into();
        }
    }
    format!("micros:{}", times.join(","))
}

fn joined(earlier: CallData, later: CallData) -> CallData {
    CallData {
        time: earlier.time + later.time,
        bank: later.bank,
        warned: earlier.warned || later.warned,
        output: earlier.output + &later.output,
    }
}
