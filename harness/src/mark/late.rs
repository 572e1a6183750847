//! The assignment's `late`: how late a hand-in is, and what that costs.

use jiff::civil::Time;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, Unit, ZonedDateTime};

use crate::class::{self, HandIn};
use crate::config::node::Node;
use crate::error::Result;

/// What lateness costs, and from when.
pub struct LatePolicy {
    /// The share of the assignment's points that each started day costs.
    pub per_day: f64,
    deadline: Option<ZonedDateTime>,
}

/// How late a hand-in is, in the days that it is charged by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DaysLate {
    Unknown,
    /// It is late, but the export does not say by how much.
    Unmeasured,
    /// It is this many days late, which is 0 if it was on time.
    Days(f64),
}

impl LatePolicy {
    pub fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    pub fn read(node: Node) -> Result<LatePolicy> {
        let members = node.members("\"late\"", &["per_day", "deadline"])?;
        let per_day = members.get("per_day");
        let per_day = per_day.ok_or_else(|| node.error("\"late\" has no \"per_day\""))?;
        let deadline = |node: Node| {
            let wanted = "a date, a time and a zone, as in 2031-05-01T09:00[Australia/Melbourne] \
                          or 2031-05-01T09:00+10:00";
            let parsed = zoned_time(node.string("\"deadline\"")?.trim());
            parsed.ok_or_else(|| node.mismatch("\"deadline\"", wanted))
        };
        Ok(LatePolicy {
            per_day: per_day.number("\"per_day\"", 1.0)?,
            deadline: members.get("deadline").map(deadline).transpose()?,
        })
    }
}

impl DaysLate {
    /// Returns what the export and the assignment's deadline say of a hand-in.
    pub fn of(hand_in: &HandIn, policy: Option<&LatePolicy>) -> DaysLate {
        let deadline = policy.and_then(|policy| policy.deadline.as_ref());
        match hand_in.lateness(deadline) {
            class::Lateness::Unknown => DaysLate::Unknown,
            class::Lateness::OnTime => DaysLate::Days(0.0),
            class::Lateness::Late(None) => DaysLate::Unmeasured,
            class::Lateness::Late(Some(delay)) => DaysLate::Days(days_of(delay, deadline)),
        }
    }

    /// Whether it is late, if that is known.
    pub fn is_late(self) -> Option<bool> {
        match self {
            DaysLate::Unknown => None,
            DaysLate::Unmeasured => Some(true),
            DaysLate::Days(days) => Some(days > 0.0),
        }
    }
}

/// Reads a deadline. A date alone is refused, since it would be taken for the start of that day.
fn zoned_time(written: &str) -> Option<ZonedDateTime> {
    if written.contains('[') {
        written.parse::<Time>().ok()?;
        return written.parse().ok();
    }
    let offset = Pieces::parse(written).ok()?.to_numeric_offset()?;
    let time: Timestamp = written.parse().ok()?;
    Some(time.to_zoned_datetime(TimeZone::fixed(offset)))
}

/// Returns a delay in days. They are those of the deadline's zone, so a change of the clocks costs
/// nobody a day.
fn days_of(delay: SignedDuration, deadline: Option<&ZonedDateTime>) -> f64 {
    let in_zone = |deadline| {
        Span::try_from(delay)
            .ok()?
            .total((Unit::Day, deadline))
            .ok()
    };
    deadline
        .and_then(in_zone)
        .unwrap_or(delay.as_secs_f64() / 86_400.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_day_on_which_the_clocks_go_back_is_one_day() {
        let deadline = zoned_time("2031-04-05T09:00[Australia/Melbourne]").unwrap();
        let days = |time: &str| {
            let time: Timestamp = time.parse().unwrap();
            days_of(time.duration_since(deadline.timestamp()), Some(&deadline)).ceil()
        };
        assert_eq!(days("2031-04-05T09:00+11:00"), 0.0);
        assert_eq!(days("2031-04-05T09:00:01+11:00"), 1.0);
        assert_eq!(days("2031-04-06T09:00+10:00"), 1.0);
        assert_eq!(days("2031-04-06T09:00:01+10:00"), 2.0);
    }

    #[test]
    fn a_deadline_needs_a_time_and_a_zone() {
        for written in ["2031-05-01", "2031-05-01T09:00", "2031-05-01[Asia/Tokyo]"] {
            assert!(zoned_time(written).is_none(), "{written}");
        }
        assert!(zoned_time("2031-05-01T09:00Z").is_some());
    }
}
