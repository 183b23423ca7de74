//! A drill's time is whole minutes from its start. What happened before that is negative.

use std::str::FromStr;

use jiff::Zoned;
use mamparo_estate::{Date, Language, parse_duration};
use serde::{Deserialize, Serialize};

pub type Minutes = i64;

pub(crate) const HOUR: Minutes = 60;
pub(crate) const DAY: Minutes = 24 * HOUR;
const FURTHEST: Minutes = 366 * DAY;

/// Like `90m`, `-3d` or `2h 30m`; or a range like `3h to 5h`, from which the seed draws.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Span {
    pub least: Minutes,
    pub most: Minutes,
}

impl Span {
    /// Each `label` has a draw of its own, so that an edit to one time moves no other.
    pub(crate) fn draw(&self, seed: u64, label: &str) -> Minutes {
        let bytes = seed.to_le_bytes().into_iter().chain(label.bytes());
        // FNV-1a, written out because stored drills must replay alike in every release.
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        self.least + ((hash >> 16) % (self.most - self.least + 1) as u64) as Minutes
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (least, most) = text.split_once(" to ").unwrap_or((text, text));
        match (minutes(least), minutes(most)) {
            (Some(least), Some(most)) if least <= most => Ok(Self { least, most }),
            (Some(_), Some(_)) => Err("this range runs backwards; put the earlier time first"),
            _ => Err("this is not a time within a year; write it like 30m, 4h, -2d or 3h to 5h"),
        }
    }
}

fn minutes(text: &str) -> Option<Minutes> {
    let text = text.trim();
    let (sign, length) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let minutes = Minutes::try_from(parse_duration(length)?.as_secs() / 60).ok()?;
    (minutes <= FURTHEST).then_some(sign * minutes)
}

impl TryFrom<String> for Span {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Span> for String {
    fn from(Span { least, most }: Span) -> Self {
        format!("{least}m to {most}m")
    }
}

/// Like `2 d 3 h` or `45 min`, which read the same in both languages.
pub fn duration_words(length: Minutes) -> String {
    let length = length.abs();
    let parts = [(length / DAY, "d"), (length % DAY / HOUR, "h"), (length % HOUR, "min")];
    let said =
        parts.iter().filter(|it| it.0 > 0).map(|(count, unit)| format!("{count}\u{a0}{unit}"));
    Some(Vec::from_iter(said).join(" ")).filter(|it| !it.is_empty()).unwrap_or("0\u{a0}min".into())
}

/// Like `3 Oct 2026, 14:30`.
pub fn moment_words(moment: &Zoned, language: Language) -> String {
    format!("{}, {}", language.short_date(Date(moment.date())), moment.strftime("%H:%M"))
}
