//! The moment and the time zone, captured once for a whole command.

use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Clone, Debug, Default)]
pub struct Clock {
    pub instant: Timestamp,
    /// Whether the instant was given, and not read from the system.
    pub is_pinned: bool,
    /// `None` is the system's zone, which is looked up only if a template asks.
    zone: Option<TimeZone>,
}

impl Clock {
    /// From `--now`, `--tz`, `SOURCE_DATE_EPOCH`, and whether `TZ` is set.
    pub fn new(
        now: Option<&str>,
        tz: Option<&str>,
        epoch: Option<&str>,
        has_tz_variable: bool,
    ) -> Result<Self> {
        let pinned = match (now, epoch) {
            (Some(now), _) => Some(now.parse().map_err(|_| {
                Diagnostic::error(
                    Code::InvalidTime,
                    format!("--now takes an RFC 3339 time, not {}", quoted(now)),
                )
                .with_help("write it like 2026-03-01T09:30:00Z or 2026-03-01T09:30:00+01:00")
            })?),
            (None, Some(epoch)) => {
                let instant =
                    epoch.parse().ok().and_then(|seconds| Timestamp::from_second(seconds).ok());
                Some(instant.ok_or_else(|| {
                    Diagnostic::error(
                        Code::InvalidTime,
                        format!(
                            "SOURCE_DATE_EPOCH must be seconds since 1970, not {}",
                            quoted(epoch)
                        ),
                    )
                })?)
            }
            (None, None) => None,
        };
        let offset = now.and_then(|now| Pieces::parse(now).ok()?.to_numeric_offset());
        let zone = match (tz, offset.filter(|offset| *offset != Offset::UTC)) {
            (Some(name), _) => Some(zone_named(name)?),
            (None, Some(offset)) => Some(TimeZone::fixed(offset)),
            // A pinned time gives the same bytes on every machine.
            (None, None) => (pinned.is_some() && !has_tz_variable).then_some(TimeZone::UTC),
        };
        Ok(Clock {
            instant: pinned.unwrap_or_else(Timestamp::now),
            is_pinned: pinned.is_some(),
            zone,
        })
    }

    /// The time to record for something that happens now.
    pub fn stamp(&self) -> Timestamp {
        if self.is_pinned { self.instant } else { Timestamp::now() }
    }

    /// The fields of `now`.
    pub(super) fn fields(&self) -> [(&'static str, String); 5] {
        let now =
            ZonedDateTime::new(self.instant, self.zone.clone().unwrap_or_else(TimeZone::system));
        [
            ("date", "%Y-%m-%d"),
            ("time", "%H:%M"),
            ("weekday", "%A"),
            ("zone", "%:Q"),
            ("iso", "%Y-%m-%dT%H:%M:%S%:z"),
        ]
        .map(|(name, format)| (name, now.strftime(format).to_string()))
    }
}

fn zone_named(name: &str) -> Result<TimeZone> {
    let parsed = jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(name);
    parsed.ok().filter(|zone| !zone.is_unknown()).ok_or_else(|| {
        let known: Vec<String> = jiff::tz::db().available().map(|zone| zone.to_string()).collect();
        Diagnostic::error(
            Code::InvalidTime,
            format!("there is no time zone named {}", quoted(name)),
        )
        .suggest(name, known.iter().map(String::as_str))
        .with_help("--tz takes a name such as Europe/Lisbon or UTC, or an offset such as +05:30")
    })
}
