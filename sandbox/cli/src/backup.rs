//! `mamparo backup` and `mamparo restore`.
//!
//! A backup is a directory: `control/` has the store and the key, the node adds its own parts, and
//! `backup.json` comes last, so one that was cut short is known by its lack.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use clap::Args;
use mamparo_control::{Clerk, Desk, Directory, Seat};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_home::read_json;
use mamparo_node::service::{self, SavedDisk};
use serde::{Deserialize, Serialize};

use crate::screen::say;
use crate::serve::State;

const FORMAT: u32 = 1;
const MANIFEST: &str = "backup.json";
const CONTROL: &str = "control";

#[derive(Args)]
#[command(
    after_help = "The server may be running. Without reflinks, a running sandbox is saved as its last snapshot.\n\
    The backup has the secrets key, so keep it as you would the secrets. Its disks are sparse files."
)]
pub(crate) struct Backup {
    /// It must not exist yet
    directory: PathBuf,
}

#[derive(Args)]
pub(crate) struct Restore {
    /// From `mamparo backup`
    directory: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    disks: Vec<SavedDisk>,
}

impl Backup {
    pub(crate) fn execute(&self) -> Result<()> {
        let state = State::open()?;
        if !state.control.has_store() {
            let what = format!("no server has used {}", state.home.data.root().display());
            return Err(Problem::new(what, "set MAMPARO_HOME as the server has it"));
        }
        DirBuilder::new()
            .mode(0o700)
            .create(&self.directory)
            .doing(format_args!("make {}", self.directory.display()))?;
        let count = self.fill(state).inspect_err(|_| drop(fs::remove_dir_all(&self.directory)))?;
        say(format_args!(
            "{} has the store, the secrets key and {count} disks",
            self.directory.display()
        ));
        Ok(())
    }

    fn fill(&self, state: State) -> Result<usize> {
        let node = service::Backup::begin(&state.home)?;
        let copy = Directory::at(self.directory.join(CONTROL))?;
        let desk = Desk { destination: Some(&copy), ..Desk::default() };
        let named = Clerk::Copy.run(&Seat::Alone(state.control), desk)?.disks;
        let (disks, left_out) = node.save(&named, &self.directory)?;
        if left_out > 0 {
            say(format_args!(
                "running sandboxes will come back at their last snapshots, if they have any: {left_out}"
            ));
        }
        let (count, manifest) = (disks.len(), Manifest { format: FORMAT, disks });
        let finish = || {
            let directory = File::open(&self.directory)?;
            rustix::fs::syncfs(&directory)?;
            fs::write(self.directory.join(MANIFEST), serde_json::to_vec_pretty(&manifest)?)?;
            std::io::Result::Ok(rustix::fs::syncfs(&directory)?)
        };
        finish().map(|()| count).doing("write the backup")
    }
}

impl Restore {
    pub(crate) fn execute(&self) -> Result<()> {
        let (path, place) = (self.directory.join(MANIFEST), self.directory.display());
        let not_whole = || {
            Problem::new(
                format!("{place} is no backup, or was cut short"),
                "give a directory that has a backup.json",
            )
        };
        let written: serde_json::Value = read_json(&path)?.ok_or_else(not_whole)?;
        if written["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(Problem::new(
                format!("{place} is from a newer Mamparo"),
                "upgrade this one",
            ));
        }
        let Manifest { disks, .. } = serde_json::from_value(written).map_err(|_| not_whole())?;
        let state = State::open_unchecked()?;
        let _no_server = state.claim()?;
        if state.control.has_store() || state.has_disks() {
            let what = format!(
                "{} has a server's store or disks already",
                state.home.data.root().display()
            );
            return Err(Problem::new(
                what,
                "move its `serve` directory away, or set another MAMPARO_HOME",
            ));
        }
        service::Backup::begin(&state.home)?.restore(&disks, &self.directory)?;
        state.control.restore_from(&self.directory.join(CONTROL))?;
        Clerk::Revive.run(&Seat::Alone(state.control), Desk::default())?;
        say(format_args!("restored the store, the secrets key and {} disks", disks.len()));
        Ok(())
    }
}
