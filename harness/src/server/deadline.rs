//! When submissions close.

use std::str::FromStr;

use jiff::civil::{DateTime, Time};
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

/// A moment, with the text that people are shown for it.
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
        let is_bare = Pieces::parse(written).is_ok_and(|pieces| {
            pieces.time().is_some()
                && pieces.offset().is_none()
                && pieces.time_zone_annotation().is_none()
        });
        if is_bare {
            let time = written
                .parse::<DateTime>()
                .and_then(|time| zone.to_zoned_datetime(time));
            return time
                .map(|time| Deadline::from(&time))
                .map_err(|cause| cause.to_string());
        }
        // In an address, the `+` of an offset arrives as a space.
        let with_plus = written
            .rsplit_once(' ')
            .map(|(time, offset)| format!("{time}+{offset}"));
        let deadline: Deadline = match with_plus.map(|text| text.parse()) {
            Some(Ok(deadline)) => deadline,
            _ => written.parse()?,
        };
        // A mere offset must not change the zone in which a contest's pages give their times.
        if written.contains('[') || *zone == TimeZone::UTC {
            return Ok(deadline);
        }
        Ok(Deadline::from(&deadline.at.to_zoned_datetime(zone.clone())))
    }

    /// Returns the zone in which it was written. Only its text keeps that: as a last word, or as an
    /// offset.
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
