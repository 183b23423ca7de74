//! What control and a node tell each other about the host as a whole.

use std::collections::BTreeSet;
use std::fmt;

use mamparo_wire::Message;
use serde::{Deserialize, Serialize};

use crate::{Project, Report};

/// The first message on a link, from both ends. Its shape never changes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Versions {
    pub oldest: u32,
    pub newest: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Vitals {
    /// By a clock of the node's own that never goes back. A lease is granted from this reading.
    pub clock_ms: u64,
    /// Of the last [`Restraint`] that it has.
    pub edition: u64,
    /// Those that have been started and not stopped.
    pub sessions: Vec<Report>,
    /// How many sandboxes wait in the warm pool.
    pub spares: u32,
    /// It has been asked to shut down, and waits for its sessions to be saved.
    pub is_leaving: bool,
}

/// Control also stores this, as JSON.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub kernel: String,
    /// As `--engine` names it.
    pub engine: String,
    pub vmm: String,
    pub vmm_version: String,
    pub mamparo: String,
    /// All that it would promise to sessions.
    pub vcpus: u64,
    pub memory_mib: u64,
}

/// Whose sessions a node must keep frozen.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Restraint {
    /// Several controls may send one, so a node takes only a later edition than it has.
    pub edition: u64,
    pub is_total: bool,
    pub projects: BTreeSet<Project>,
}

impl Versions {
    /// A change to any message takes a new version, and a release also speaks the one before it.
    pub const OURS: Self = Self { oldest: 1, newest: 1 };

    pub fn shared_with(self, other: Self) -> Option<u32> {
        Some(self.newest.min(other.newest)).filter(|it| *it >= self.oldest.max(other.oldest))
    }
}

impl Restraint {
    pub fn covers(&self, project: &Project) -> bool {
        self.is_total || self.projects.contains(project)
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { oldest, newest } if oldest == newest => write!(f, "{newest}"),
            Self { oldest, newest } => write!(f, "{oldest} to {newest}"),
        }
    }
}

impl Message for Versions {}
