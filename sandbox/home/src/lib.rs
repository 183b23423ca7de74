//! Mamparo's files on the host.
//!
//! Any number of Mamparo processes share these files, and any of them may be killed at any moment.
//! So whatever takes time is made in a [`Staging`] directory and appears by one rename, and the
//! next process sweeps away the staging directories that nobody holds.

mod area;
mod passing;
mod sparse;
mod staging;
mod stamp;

use std::path::PathBuf;

pub use area::{Area, Lock, read_json};
use mamparo_feedback::{Doing, Problem, Result};
pub use passing::PassingFile;
pub use sparse::{copy_sparse, next_data, write_sparse};
pub use staging::{Staging, sync_tree};
pub use stamp::Stamp;

#[derive(Clone, Debug)]
pub struct Home {
    /// What took a download or a build: the kernel and the images.
    pub data: Area,
    /// What can be made again in seconds, and the disks of running sandboxes.
    pub cache: Area,
}

impl Home {
    /// `MAMPARO_HOME`, or else the XDG directories. Touches nothing.
    pub fn locate() -> Result<Self> {
        if let Some(home) = variable("MAMPARO_HOME") {
            return Ok(Self::at(std::path::absolute(home).doing("find MAMPARO_HOME")?));
        }
        let directory = |name, below_home| {
            // The XDG specification says to ignore a relative path.
            let chosen = variable(name).filter(|path| path.is_absolute());
            let base = chosen.or_else(|| Some(std::env::home_dir()?.join(below_home)));
            let homeless = || Problem::new("this user has no home directory", "set MAMPARO_HOME");
            base.map(|base| Area::new(base.join("mamparo"))).ok_or_else(homeless)
        };
        Ok(Self {
            data: directory("XDG_DATA_HOME", ".local/share")?,
            cache: directory("XDG_CACHE_HOME", ".cache")?,
        })
    }

    pub fn at(root: PathBuf) -> Self {
        Self { cache: Area::new(root.join("cache")), data: Area::new(root) }
    }

    /// Makes the directories, and clears away what killed processes left in them.
    pub fn prepare(self) -> Result<Self> {
        self.data.prepare()?;
        self.cache.prepare()?;
        Ok(self)
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
