//! When submissions close.

use std::str::FromStr;

use jiff::civil::{DateTime, Time};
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

    /// Reads a time from a form or an address. One that has no zone of its own is in `zone`.
    pub fn read_in(written: &str, zone: &TimeZone) -> Result<Deadline, String> {
        let written = written.trim();
        // In an address, the `+` of an offset arrives as a space.
        let with_plus = written
            .rsplit_once(' ')
            .map(|(time, offset)| format!("{time}+{offset}"));
        if let Some(Ok(deadline)) = with_plus.map(|text| text.parse()) {
            return Ok(deadline);
        }
        written.parse().or_else(|advice| {
            let is_bare = Pieces::parse(written).is_ok_and(|pieces| {
                pieces.time().is_some()
                    && pieces.offset().is_none()
                    && pieces.time_zone_annotation().is_none()
            });
            let time = written.parse::<DateTime>().ok().filter(|_| is_bare);
            let zoned = time.and_then(|time| zone.to_zoned_datetime(time).ok());
            zoned.map(|zoned| Deadline::from(&zoned)).ok_or(advice)
        })
    }

    /// The zone in which it was written. Only its text keeps that: as a last word, or as an offset.
    pub fn zone(&self) -> Option<TimeZone> {
        let last = self.text.rsplit(' ').next()?;
        let offset = || Pieces::parse(&self.text).ok()?.to_numeric_offset();
        let named = DateTimeParser::new().parse_time_zone(last).ok();
        named.or_else(|| offset().map(TimeZone::fixed))
    }
}

impl From<&ZonedDateTime> for Deadline {
    fn from(zoned: &ZonedDateTime) -> Deadline {
        Deadline {
            at: zoned.timestamp(),
            text: zoned.strftime("%F %T %:Q").to_string(),
        }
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
            return Ok(Deadline::from(&zoned));
        }
        Ok(Deadline {
            at: written.parse().map_err(advice)?,
            text: written.replace('T', " "),
        })
    }
}
