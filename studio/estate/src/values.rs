//! Values that are checked as they are read. In an error, the repair follows a semicolon.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Far above any real loss, and far below where a sum of them would overflow.
const MAX_AMOUNT: f64 = 1e15;

/// A three-point estimate, which is drawn from as a PERT distribution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "ThreePoints")]
pub struct Estimate {
    pub min: f64,
    pub likely: f64,
    pub max: f64,
}

/// The least, the most likely and the most that it could be.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ThreePoints {
    #[schemars(range(min = 0))]
    min: f64,
    likely: f64,
    max: f64,
}

impl TryFrom<ThreePoints> for Estimate {
    type Error = &'static str;

    fn try_from(ThreePoints { min, likely, max }: ThreePoints) -> Result<Self, Self::Error> {
        if !(0.0 <= min && max <= MAX_AMOUNT) {
            return Err("this estimate is out of range; keep it from 0 to 1e15");
        }
        if !(min <= likely && likely <= max) {
            return Err("this estimate is out of order; put `likely` from `min` to `max`");
        }
        Ok(Self { min, likely, max })
    }
}

impl Estimate {
    pub fn mean(&self) -> f64 {
        (self.min + 4.0 * self.likely + self.max) / 6.0
    }
}

/// Where a fact came from.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// The field that it supports. Without one, it supports them all.
    pub about: Option<String>,
    /// A URL, a file and line, a ticket or a person.
    pub source: String,
    /// When the source was read.
    pub date: Option<Date>,
    pub grade: Option<Grade>,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Grade {
    /// The provider's own file.
    A,
    /// Part of the provider's own page.
    B,
    /// Someone else's copy of the provider's page.
    C,
    /// A third party's account.
    D,
}

/// Like 2026-10-15.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
pub struct Date(pub jiff::civil::Date);

impl Date {
    /// Negative if that day is later.
    pub fn days_since(self, earlier: Self) -> i32 {
        (self.0 - earlier.0).get_days()
    }
}

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self).map_err(|_| "this is not a date; write it like 2026-10-15")
    }
}

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.0.to_string()
    }
}

/// Like `90d` or `2h 30m`.
pub fn parse_duration(text: &str) -> Option<Duration> {
    // `humantime` panics on a sum of exactly 2^64 seconds, which so few digits cannot reach.
    const MAX_DIGITS: usize = 11;
    let is_short = text.bytes().filter(u8::is_ascii_digit).count() <= MAX_DIGITS;
    is_short.then(|| humantime::parse_duration(text).ok()).flatten()
}

/// Like 15m, 12h or 90d; or `never`, for one that does not expire.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Lifetime {
    text: String,
    /// `None` if it never expires.
    pub duration: Option<Duration>,
}

impl TryFrom<String> for Lifetime {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let malformed = "this is not a lifetime; write it like 15m, 12h or 90d, or write `never`";
        let duration = (text != "never").then(|| parse_duration(&text).ok_or(malformed));
        Ok(Self { duration: duration.transpose()?, text })
    }
}

impl From<Lifetime> for String {
    fn from(lifetime: Lifetime) -> Self {
        lifetime.text
    }
}

impl fmt::Display for Lifetime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
