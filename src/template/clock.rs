//! The moment and the time zone that templates see. Both are handed in.

use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use jiff::{Timestamp, ZonedDateTime};

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// Without one, `now` is undefined.
    pub instant: Option<Timestamp>,
    pub zone: Zone,
}

#[derive(Clone, Debug, Default)]
pub enum Zone {
    #[default]
    Utc,
    Given(TimeZone),
    /// Called only if a template asks, as finding the system's zone reads files.
    Lazy(fn() -> TimeZone),
}

impl Zone {
    /// A name such as `Europe/Lisbon`, or an offset such as `+05:30`.
    pub fn named(name: &str, database: &TimeZoneDatabase) -> Result<Self> {
        let parsed =
            jiff::fmt::temporal::DateTimeParser::new().parse_time_zone_with(database, name);
        parsed.ok().filter(|zone| !zone.is_unknown()).map(Zone::Given).ok_or_else(|| {
            let known: Vec<String> = database.available().map(|zone| zone.to_string()).collect();
            Diagnostic::error(
                Code::InvalidTime,
                format!("there is no time zone named {}", quoted(name)),
            )
            .suggest(name, known.iter().map(String::as_str))
            .with_help(if known.is_empty() {
                "give an offset such as +05:30, or build promptc with the feature `time-zones`"
            } else {
                "give a name such as Europe/Lisbon or UTC, or an offset such as +05:30"
            })
        })
    }
}

impl Clock {
    /// Stands at an RFC 3339 time, in the zone of its offset. `subject` is what gave the text.
    pub fn at(subject: &str, time: &str) -> Result<Self> {
        let instant = time.parse().map_err(|_| {
            let message = format!("{subject} takes an RFC 3339 time, not {}", quoted(time));
            Diagnostic::error(Code::InvalidTime, message)
                .with_help("write it like 2026-03-01T09:30:00Z or 2026-03-01T09:30:00+01:00")
        })?;
        let zone = match Pieces::parse(time).ok().and_then(|pieces| pieces.to_numeric_offset()) {
            None | Some(Offset::UTC) => Zone::Utc,
            Some(offset) => Zone::Given(TimeZone::fixed(offset)),
        };
        Ok(Clock { instant: Some(instant), zone })
    }

    /// The fields of `now`.
    pub fn fields(&self) -> Option<[(&'static str, String); 5]> {
        let zone = match &self.zone {
            Zone::Utc => TimeZone::UTC,
            Zone::Given(zone) => zone.clone(),
            Zone::Lazy(find) => find(),
        };
        let now = ZonedDateTime::new(self.instant?, zone);
        let formats = [
            ("date", "%Y-%m-%d"),
            ("time", "%H:%M"),
            ("weekday", "%A"),
            ("zone", "%:Q"),
            ("iso", "%Y-%m-%dT%H:%M:%S%:z"),
        ];
        Some(formats.map(|(name, format)| (name, now.strftime(format).to_string())))
    }
}
