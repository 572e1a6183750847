//! Makes one hand-in of those of a group's members.

use super::hand_in::HandIn;
use super::time::Lateness;
use super::work_digest::work_digest;

/// Returns the one hand-in of all these students, or `None` if there are none. Where their work
/// differs the latest counts, and the marks are held if nothing says which that is.
pub fn merge(group: &str, mut hand_ins: Vec<HandIn>) -> Option<HandIn> {
    let mut merged = match hand_ins.len() {
        0 => return None,
        1 => hand_ins.remove(0),
        _ => {
            let chosen = choose(&mut hand_ins);
            hand_ins.remove(chosen)
        }
    };
    for other in hand_ins {
        merged.students.extend(other.students);
        merged.sources.extend(other.sources);
    }
    merged.students.sort_by(|one, other| one.order(other));
    merged.group = Some(group.to_owned());
    Some(merged)
}

/// Returns the index of the hand-in that counts, and notes on it any doubt.
fn choose(hand_ins: &mut [HandIn]) -> usize {
    let sent = |index: &usize| (hand_ins[*index].time, hand_ins[*index].upload);
    // A partner who sent only a report or a list of names has not replaced the code.
    let mut candidates: Vec<_> = (0..hand_ins.len()).collect();
    if hand_ins.iter().any(|hand_in| hand_in.files.has_code()) {
        candidates.retain(|&index| hand_ins[index].files.has_code());
    }
    candidates.sort_by_key(sent);
    let latest = candidates[candidates.len() - 1];
    let work_of = |index: usize| work_digest(&hand_ins[index].files.list());
    let work = work_of(latest);
    let (copies, others): (Vec<_>, Vec<_>) = candidates
        .into_iter()
        .partition(|&index| work_of(index) == work);
    // The same work, sent again by a partner, does not make the group late.
    let is_late = |index: &usize| matches!(hand_ins[*index].late, Lateness::Late(_));
    let chosen = copies.into_iter().min_by_key(is_late).unwrap_or(latest);
    if others.is_empty() {
        return chosen;
    }
    let is_earlier = |index| sent(index) != (None, None) && sent(index) < sent(&latest);
    let is_clear = others.iter().all(is_earlier);
    let others: Vec<_> = others.iter().map(|&index| hand_ins[index].id()).collect();
    let others = others.join(", ");
    let own = hand_ins[chosen].id().to_owned();
    if is_clear {
        let note = format!("the group's latest hand-in counts: that of {own}, and not of {others}");
        hand_ins[chosen].notes.push(note);
    } else {
        hand_ins[chosen].held = Some(format!(
            "{own} and {others} are one group, and handed in different work; \
             leave only the hand-in that counts in the class"
        ));
    }
    chosen
}
