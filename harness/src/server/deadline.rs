//! When submissions close.

use std::str::FromStr;

use jiff::civil::Time;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deadline {
    pub at: Timestamp,
    /// In the lecturer's time zone, for people to read.
    pub text: String,
}

impl Deadline {
    pub fn has_passed(&self, now: Timestamp) -> bool {
        now > self.at
    }

    /// The zone in which it was written. Only its text keeps that: as a last word, or as an offset.
    pub fn zone(&self) -> Option<TimeZone> {
        let last = self.text.rsplit(' ').next()?;
        let offset = || Pieces::parse(&self.text).ok()?.to_numeric_offset();
        let named = DateTimeParser::new().parse_time_zone(last).ok();
        named.or_else(|| offset().map(TimeZone::fixed))
    }
}

impl FromStr for Deadline {
    type Err = String;

    fn from_str(written: &str) -> Result<Deadline, String> {
        let advice = |cause: jiff::Error| {
            format!(
                "write a date, a time and a zone, as in 2030-05-01T09:00[Australia/Melbourne] \
                 or 2030-05-01T09:00+10:00 ({cause})"
            )
        };
        if written.contains('[') {
            // A date alone would be taken for the start of that day.
            written.parse::<Time>().map_err(advice)?;
            let zoned: ZonedDateTime = written.parse().map_err(advice)?;
            return Ok(Deadline {
                at: zoned.timestamp(),
                text: zoned.strftime("%F %T %:Q").to_string(),
            });
        }
        Ok(Deadline {
            at: written.parse().map_err(advice)?,
            text: written.replace('T', " "),
        })
    }
}
