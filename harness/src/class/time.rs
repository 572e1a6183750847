//! When work was handed in, and whether that was late.

use std::fmt;

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// When work was handed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    Exact(Timestamp),
    /// What the course site's clock showed, in a zone that the export does not name.
    Local(DateTime),
}

/// Whether work was late.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lateness {
    Unknown,
    OnTime,
    /// By how much, if that is known.
    Late(Option<SignedDuration>),
}

impl Time {
    /// Compares it with a deadline, in whose zone a local time is read.
    pub(super) fn lateness(self, deadline: &ZonedDateTime) -> Lateness {
        let moment = match self {
            Time::Exact(moment) => moment,
            Time::Local(clock) => match deadline.time_zone().to_timestamp(clock) {
                Ok(moment) => moment,
                Err(_) => return Lateness::Unknown,
            },
        };
        let after = moment.duration_since(deadline.timestamp());
        if after.is_positive() {
            Lateness::Late(Some(after))
        } else {
            Lateness::OnTime
        }
    }

    /// Reads an English date, such as `Mar 4, 2031 905 AM` or `Tuesday, 4 March 2031, 14:22`.
    /// The order of its words depends on the site's locale, so no one format will do.
    pub(super) fn from_words(written: &str) -> Option<Time> {
        let written = written.to_lowercase().replace('.', "");
        let words: Vec<_> = written
            .split(|letter: char| letter.is_whitespace() || letter == ',')
            .collect();
        let month = words
            .iter()
            .filter(|word| word.len() >= 3)
            .find_map(|word| {
                let mut months = MONTHS.split(' ');
                months.position(|month| month.starts_with(word))
            })?;
        let numbers: Vec<_> = words
            .iter()
            .filter(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))
            .map(|word| word.trim_end_matches(char::is_alphabetic))
            .collect();
        let [day, year, clock] = numbers[..] else {
            return None;
        };
        let clock: Vec<_> = clock.split([':', '_']).take(2).collect();
        let clock: u16 = clock.concat().parse().ok()?;
        let hour = match written.trim_end() {
            morning if morning.ends_with("am") => clock / 100 % 12,
            afternoon if afternoon.ends_with("pm") => clock / 100 % 12 + 12,
            _ => clock / 100,
        };
        let time = DateTime::new(
            year.parse().ok()?,
            month as i8 + 1,
            day.parse().ok()?,
            hour.try_into().ok()?,
            (clock % 100) as i8,
            0,
            0,
        );
        time.ok().map(Time::Local)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Time::Exact(moment) => moment.strftime("%FT%TZ").fmt(out),
            Time::Local(clock) => clock.strftime("%FT%T").fmt(out),
        }
    }
}

impl Lateness {
    pub fn is_late(self) -> Option<bool> {
        (self != Lateness::Unknown).then_some(self != Lateness::OnTime)
    }

    /// Returns what a sheet's column `late` holds.
    pub fn word(self) -> &'static str {
        match self {
            Lateness::Unknown => "",
            Lateness::OnTime => "no",
            Lateness::Late(_) => "yes",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_either_order_and_on_either_clock() {
        for (written, expected) in [
            ("Mar 4, 2031 905 AM", "2031-03-04T09:05:00"),
            ("Sept 14, 2031 1205 AM", "2031-09-14T00:05:00"),
            ("May 1, 2031 1230\u{202f}p.m.", "2031-05-01T12:30:00"),
            ("04 March, 2031 2215", "2031-03-04T22:15:00"),
            ("Tuesday, 4 March 2031, 2:22 PM", "2031-03-04T14:22:00"),
        ] {
            assert_eq!(Time::from_words(written).unwrap().to_string(), expected);
        }
        for written in ["-", "4 mars 2031 905", "Feb 30, 2031 905 AM"] {
            assert_eq!(Time::from_words(written), None);
        }
    }

    #[test]
    fn a_local_time_is_read_in_the_zone_of_the_deadline() {
        let deadline = "2031-05-01T09:00[Australia/Melbourne]".parse().unwrap();
        let lateness = |written| Time::from_words(written).unwrap().lateness(&deadline);
        assert_eq!(lateness("May 1, 2031 900 AM"), Lateness::OnTime);
        let minute = SignedDuration::from_mins(1);
        assert_eq!(lateness("May 1, 2031 901 AM"), Lateness::Late(Some(minute)));
    }
}
