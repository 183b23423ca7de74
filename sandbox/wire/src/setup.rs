//! The steps that take a booted guest to one that accepts tasks.
//!
//! ```text
//! template:  Greet, Refresh, [Assemble], Warm      then the snapshot
//! sandbox:   Refresh, [Assemble], Serve            after the restore
//! ```

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Message;
use crate::task::Command;

#[derive(Debug, Serialize, Deserialize)]
pub enum Step {
    /// Stays the first variant in every version, so that a mismatch can be named.
    Greet,
    /// FRESH-CLONE: reseeds the kernel's generator and sets the clock.
    Refresh { seed: [u8; 32], since_epoch: Duration },
    /// Mounts the writable disk, the drives and, unless it is mounted, the image; and makes them
    /// the container's root.
    Assemble { workdir: Option<String>, drives: Vec<DriveMount> },
    /// Runs commands so that their files are in memory when the template is taken, and readies
    /// a process for the first task. With no root yet, any commands run in the image alone.
    Warm { commands: Vec<Command> },
    /// Names the sandbox and hands the channel to the multiplexer. It sets the clock again, as
    /// the first step after a restore is slow to arrive, and its time was late by as much.
    Serve { hostname: String, machine_id: String, since_epoch: Duration },
}

/// Where a drive appears in the container. Its slot is its position in the list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DriveMount {
    pub path: String,
    pub is_read_only: bool,
}

/// What a running sandbox needs for its tenant. It is sent as a query, and gets a [`Reply`].
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Furnishing {
    /// FRESH-CLONE: a sandbox's clock may have drifted while it waited in a pool.
    pub since_epoch: Option<Duration>,
    /// Programs are to trust these, in PEM, in place of those that were named before.
    pub certificates: Option<String>,
    /// It is made, and the default user gets each part of it that was missing.
    pub directory: Option<OsString>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// Stays the first variant in every version.
    Greeting {
        protocol: u32,
    },
    Done,
    Failed(String),
}

impl Reply {
    pub fn into_result(self) -> io::Result<()> {
        match self {
            Self::Failed(why) => Err(io::Error::other(why)),
            Self::Greeting { .. } | Self::Done => Ok(()),
        }
    }
}

impl Message for Step {}
impl Message for Reply {}
impl Message for Furnishing {
    const MAX_BYTES: usize = crate::task::Launch::MAX_BYTES;
}
