//! Options that several commands share, and their parsers.

use std::ffi::{OsStr, OsString};
use std::io;
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{OsStringValueParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use mamparo_image::ImageName;
use mamparo_machine::EngineKind;
use mamparo_node::{EngineChoice, Size};

#[derive(Args)]
pub(crate) struct SandboxOptions {
    /// Virtual CPUs
    #[arg(long, value_name = "N", default_value_t = Size::DEFAULT.cpus, value_parser = within(Size::CPUS))]
    cpus: u32,
    /// Memory, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Size::DEFAULT.memory_mib, value_parser = within(Size::MEMORY_MIB))]
    memory: u32,
    /// The private writable disk, in GiB; it takes host space only as it fills
    #[arg(long, value_name = "GIB", default_value_t = Size::DEFAULT.disk_gib, value_parser = within(Size::DISK_GIB))]
    disk: u32,
    /// The most that each disk reads and writes, in MiB a second
    #[arg(long, value_name = "MIB", default_value_t = Size::DEFAULT.disk_mib_per_second, value_parser = within(Size::DISK_MIB_PER_SECOND))]
    disk_bandwidth: u32,
    /// Kill the command after this long, like 30s or 5m
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub(crate) timeout: Option<Duration>,
    /// Set a variable; NAME alone passes on the host's value
    #[arg(short, long = "env", value_name = "NAME=VALUE", value_parser = OsStringValueParser::new().try_map(variable))]
    pub(crate) env: Vec<(OsString, OsString)>,
    /// Copy a file, or a directory's contents, in before the command starts
    #[arg(long, value_name = "SRC:DST", value_parser = OsStringValueParser::new().try_map(CopyPair::inward))]
    pub(crate) copy_in: Vec<CopyPair>,
    #[command(flatten)]
    pub(crate) engine: EngineOption,
    /// Boot a kernel for this sandbox alone, rather than restore a template; takes seconds
    #[arg(long)]
    pub(crate) cold_boot: bool,
    /// Say which engine and confinement are in force
    #[arg(short, long)]
    pub(crate) verbose: bool,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct EngineOption {
    /// The engine; any but `auto` fails rather than fall back
    #[arg(long, env = "MAMPARO_ENGINE", default_value = "auto")]
    engine: Engine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    Auto,
    Firecracker,
    QemuKvm,
    QemuEmulated,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CopyPair {
    pub(crate) host: PathBuf,
    pub(crate) guest: OsString,
}

impl SandboxOptions {
    pub(crate) fn size(&self) -> Size {
        Size {
            cpus: self.cpus,
            memory_mib: self.memory,
            disk_gib: self.disk,
            disk_mib_per_second: self.disk_bandwidth,
        }
    }
}

impl EngineOption {
    pub(crate) fn choice(self) -> EngineChoice {
        match self.engine {
            Engine::Auto => EngineChoice::Automatic,
            Engine::Firecracker => EngineChoice::Only(EngineKind::Firecracker),
            Engine::QemuKvm => EngineChoice::Only(EngineKind::QemuKvm),
            Engine::QemuEmulated => EngineChoice::Only(EngineKind::QemuEmulated),
        }
    }
}

/// The host's path may hold colons, so each splits at the colon nearest to the guest's.
impl CopyPair {
    fn inward(text: OsString) -> Result<Self, String> {
        let (host, guest) = split(&text, text.as_bytes().iter().rposition(|&byte| byte == b':'))?;
        let host = PathBuf::from(host);
        let found = host.metadata().map_err(|error| format!("{}: {error}", host.display()))?;
        if !found.is_file() && !found.is_dir() {
            return Err("it is a pipe or a device; send that to the command's stdin".into());
        }
        Ok(Self { host, guest })
    }

    pub(crate) fn outward(text: OsString) -> Result<Self, String> {
        let (guest, host) = split(&text, text.as_bytes().iter().position(|&byte| byte == b':'))?;
        let host = PathBuf::from(host);
        check_writable(&host)?;
        Ok(Self { host, guest })
    }
}

/// Found out after the command has run, this would cost its results.
fn check_writable(destination: &Path) -> Result<(), String> {
    let mut places =
        destination.ancestors().map(|place| if place == "" { ".".as_ref() } else { place });
    let Some(nearest) = places.find(|place| place.exists()) else { return Ok(()) };
    if nearest != destination && !nearest.is_dir() {
        return Err(format!("{} is not a directory", nearest.display()));
    }
    rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK)
        .map_err(|error| format!("{}: {}", nearest.display(), io::Error::from(error).kind()))
}

fn split(text: &OsStr, colon: Option<usize>) -> Result<(OsString, OsString), String> {
    let halves = colon.map(|at| split_around(text, at));
    let whole =
        halves.filter(|(source, destination)| !source.is_empty() && !destination.is_empty());
    whole.ok_or_else(|| "write it as SRC:DST, with both paths".into())
}

fn split_around(text: &OsStr, at: usize) -> (OsString, OsString) {
    let bytes = text.as_bytes();
    (OsStr::from_bytes(&bytes[..at]).into(), OsStr::from_bytes(&bytes[at + 1..]).into())
}

pub(crate) fn variable(text: OsString) -> Result<(OsString, OsString), &'static str> {
    match text.as_bytes().iter().position(|&byte| byte == b'=') {
        Some(0) => Err("it has no name; write it as NAME=VALUE"),
        Some(equals) => Ok(split_around(&text, equals)),
        None => std::env::var_os(&text)
            .map(|value| (text, value))
            .ok_or("it is not set here; write it as NAME=VALUE"),
    }
}

/// A bare number is seconds, as for `timeout`.
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    match mamparo_feedback::duration::parse(text).or_else(seconds) {
        Some(Duration::ZERO) => Err("for no limit, leave --timeout out"),
        parsed => parsed.ok_or("write it like 30s, 5m or 1h30m"),
    }
}

fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

pub(crate) fn image_name(text: &str) -> Result<ImageName, String> {
    text.parse().map_err(|problem: mamparo_feedback::Problem| problem.next_step())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_people_type_them() {
        for (text, millis) in
            [("30s", 30_000), ("90", 90_000), ("0.5", 500), ("1m 30s", 90_000), ("250ms", 250)]
        {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in ["0", "0s", "-1", "soon", "", "inf"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_host_path_may_hold_colons() {
        let pair = CopyPair::outward("/out:runs/12:30".into()).unwrap();
        assert_eq!(pair, CopyPair { host: "runs/12:30".into(), guest: "/out".into() });
        assert!(CopyPair::outward("/out:".into()).is_err());
    }
}
