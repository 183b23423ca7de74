pub(crate) mod api;
mod backing;
pub(crate) mod fleet;
mod home;
pub(crate) mod oci;
pub(crate) mod plain_qemu;
mod process;
mod running;
pub(crate) mod server;
pub(crate) mod web;
pub(crate) mod world;

use std::time::{Duration, Instant};

pub(crate) use home::{Home, MAMPARO, mamparo, run, sh, shared_home};
pub(crate) use process::Process;
pub(crate) use running::{Finished, Invoke, Running};
use tempfile::TempDir;

/// Only there to turn a hang into a failure. No test measures speed.
pub(crate) fn patience() -> Duration {
    Duration::from_secs(if is_in_lab() { 3_000 } else { 400 })
}

/// There, a guest runs under two layers of emulation and on one CPU.
pub(crate) fn is_in_lab() -> bool {
    std::env::var_os("LAB_CGROUP").is_some()
}

pub(crate) fn scratch() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

pub(crate) fn random_bytes(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).unwrap();
    bytes
}

#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < patience(), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
