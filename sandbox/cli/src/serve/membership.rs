//! The tables that make a server part of a fleet: `[fleet]` for a control, and `[node]` for a host.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use mamparo_control::{BucketAccess, FleetAccess, Seat};
use mamparo_feedback::{Problem, Result};
use serde::Deserialize;

use super::State;
use super::config::read_toml;
use crate::network::authorities;
use crate::text_file;

const LEASES: RangeInclusive<Duration> = Duration::from_secs(5)..=Duration::from_secs(3600);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FleetTable {
    database: String,
    bucket: BucketAccess,
    secrets_key: PathBuf,
    #[serde(default)]
    ca: Vec<PathBuf>,
    #[serde(default = "usual_lease", with = "mamparo_feedback::duration")]
    lease: Duration,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NodeTable {
    pub(super) identity: PathBuf,
}

/// For a command that works in the store itself.
#[derive(Args)]
pub(crate) struct SeatOption {
    /// A control's configuration; with no [fleet] in it, this host's own store is used
    #[arg(long, global = true, value_name = "FILE", env = "MAMPARO_CONFIG")]
    config: Option<PathBuf>,
}

/// The rest of the file is for `serve` to find fault with.
#[derive(Deserialize)]
struct Tables {
    fleet: Option<FleetTable>,
    node: Option<NodeTable>,
}

fn usual_lease() -> Duration {
    Duration::from_secs(30)
}

impl FleetTable {
    pub(super) fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.ca.iter_mut().chain([&mut self.secrets_key])
    }

    pub(super) fn seat(&self) -> Result<Seat> {
        if !LEASES.contains(&self.lease) {
            return Err(Problem::new("fleet.lease is out of range", "set it from 5s to 1h"));
        }
        let next_step = "make it with `openssl rand -hex 32`, and give every control the same";
        let key = text_file::read(&self.secrets_key, 1, next_step).map_err(|problem| {
            Problem::new(problem.within("fleet.secrets_key").what(), next_step)
        })?;
        let own = rustls_native_certs::load_native_certs().certs;
        let trusted = own.iter().map(|der| der.to_vec()).chain(authorities::read(&self.ca)?);
        Ok(Seat::InFleet(Box::new(FleetAccess {
            database: self.database.clone(),
            bucket: self.bucket.clone(),
            secrets_key: String::from_utf8_lossy(&key).into(),
            authorities: authorities::to_pem(&Vec::from_iter(trusted)),
            lease: self.lease,
        })))
    }
}

impl SeatOption {
    pub(crate) fn open(&self) -> Result<Seat> {
        let Some(path) = &self.config else { return Ok(Seat::Alone(State::open()?.control)) };
        match read_toml(path)? {
            Tables { fleet: Some(mut fleet), .. } => {
                let directory = path.parent().unwrap_or(Path::new(""));
                fleet.files().for_each(|file| *file = directory.join(&file));
                fleet.seat()
            }
            Tables { node: Some(_), .. } => {
                let what = format!("{} is a node's, and a node has no store", path.display());
                Err(Problem::new(what, "run this on a control, with its --config"))
            }
            _ => Ok(Seat::Alone(State::open()?.control)),
        }
    }
}
