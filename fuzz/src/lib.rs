//! What the fuzz targets do, as plain functions, so that they are linted and tested with the rest.
//!
//! A target is a list of [`Parser`]s, and an input's first byte chooses one of them.

#![cfg(feature = "targets")]

mod input;
mod sandbox;
mod studio;

use std::path::Path;

pub use sandbox::{gateway, image, messages, policy, transfer};
pub use studio::{advisories, drills, estate, imports, replies, sheets};

pub struct Parser {
    /// Panics if a property is broken. Returns whether the bytes were accepted.
    pub read: fn(&[u8]) -> bool,
    /// Each is accepted, so that the fuzzer starts behind the first checks.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub fn run(target: &[Parser], input: &[u8]) -> bool {
    let Some((first, bytes)) = input.split_first() else { return false };
    (target[usize::from(*first) % target.len()].read)(bytes)
}

pub fn seeds(target: &[Parser]) -> impl Iterator<Item = Vec<u8>> {
    (0..).zip(target).flat_map(|(first, parser)| {
        (parser.seeds)().into_iter().map(move |seed| [&[first][..], &seed].concat())
    })
}

/// Into the directory that `FUZZ_SEEDS` names, if it names one.
pub fn write_seeds(target: &[Parser]) {
    let Some(corpus) = std::env::var_os("FUZZ_SEEDS") else { return };
    for (number, seed) in seeds(target).enumerate() {
        let path = Path::new(&corpus).join(format!("seed-{number}"));
        std::fs::write(path, seed).expect("FUZZ_SEEDS names a directory");
    }
}

/// The whole of a target's program. It writes the seeds before libFuzzer reads its corpus.
#[macro_export]
macro_rules! main {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::write_seeds($crate::$target::TARGET), |input| {
            $crate::run($crate::$target::TARGET, input);
        });
    };
}
