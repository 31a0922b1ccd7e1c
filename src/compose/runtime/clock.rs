//! The moment and the time zone that templates see. Both are handed in.

use jiff::tz::{TimeZone, TimeZoneDatabase};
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
            .with_help(
                "--tz takes a name such as Europe/Lisbon or UTC, or an offset such as +05:30",
            )
        })
    }
}

impl Clock {
    /// The fields of `now`.
    pub(super) fn fields(&self) -> Option<[(&'static str, String); 5]> {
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
