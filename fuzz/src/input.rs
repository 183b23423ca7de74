//! Ways to take a fuzzer's bytes apart, and to write seeds.

use std::fmt::{Debug, Display};
use std::str::FromStr;

/// The contents of these files, by their paths from the root of the repository.
macro_rules! files {
    ($($path:literal),* $(,)?) => {
        vec![$(include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../", $path)).to_vec()),*]
    };
}
pub(crate) use files;

pub(crate) fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().into()).collect()
}

pub(crate) fn as_text(bytes: &[u8], read: impl FnOnce(&str) -> bool) -> bool {
    str::from_utf8(bytes).is_ok_and(read)
}

/// The first line, and the rest.
pub(crate) fn headed(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&bytes[..end]).ok()?, &bytes[end + 1..]))
}

/// Pieces of 1 to 16 bytes. Each one's first byte gives its length, so the fuzzer moves the cuts.
pub(crate) fn pieces(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = bytes.len().min(1 + usize::from(bytes.first()? % 16));
        bytes.split_off(..length)
    })
}

/// Whether it parses. If so, it must be shown in a way that reads as the same.
pub(crate) fn survives_display<T: FromStr + Display + PartialEq + Debug>(text: &str) -> bool {
    let Ok(value) = text.parse::<T>() else { return false };
    assert_eq!(value.to_string().parse().ok(), Some(value));
    true
}
