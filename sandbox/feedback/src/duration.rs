//! Durations as people write them, like `90d` or `2h 30m`. Serde's `with` takes this module.

use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

// `humantime` panics on a sum of exactly 2^64 seconds, which is out of reach within these.
const MAX_BYTES: usize = 64;
const MAX_DIGITS: usize = 11;

pub fn parse(text: &str) -> Option<Duration> {
    let mut numbers = text.split(|it: char| it.is_alphabetic());
    let is_short = |number: &str| number.bytes().filter(u8::is_ascii_digit).count() <= MAX_DIGITS;
    (text.len() <= MAX_BYTES && numbers.all(is_short))
        .then(|| humantime::parse_duration(text).ok())
        .flatten()
}

pub fn show(duration: Duration) -> String {
    humantime::format_duration(duration).to_string()
}

pub fn serialize<S: Serializer>(duration: &Duration, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&show(*duration))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let text = String::deserialize(from)?;
    parse(&text).ok_or_else(|| D::Error::custom("expected a duration, like \"90s\" or \"7d\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_that_would_overflow_is_refused_and_a_wordy_one_is_read() {
        assert_eq!(parse("18446744073709551615s 1000ms"), None);
        assert_eq!(parse("18446744073 709551615s 1000ms"), None);
        assert_eq!(parse("1h 30m 15s 500ms 200us 100ns"), Some(Duration::new(5415, 500_200_100)));
    }
}
