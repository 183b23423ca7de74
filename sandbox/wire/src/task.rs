//! One process in the container, from request to exit.
//!
//! The host opens three pipes, then a call on which it sends a [`Launch`] and any number of
//! [`Control`]s. The agent answers with [`Event`]s. Each stream has its own flow control, so a
//! full stdout holds up neither stderr nor a signal.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::Message;

#[derive(Debug, Serialize, Deserialize)]
pub struct Launch {
    pub task: Task,
    /// The ids of the pipes that carry stdin, stdout and stderr.
    pub pipes: [u32; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Run(Command),
    /// Reads a parcel from stdin and stores it at this path, for the default user.
    Unpack(Place),
    /// Writes what is at this path to stdout, as a parcel.
    Pack(OsString),
    /// Ends every other task.
    EndAll,
    /// Ends every other task and writes the whole root filesystem to stdout, as a tar archive.
    ExportRoot,
    /// Done with the default user's rights, and no more.
    AsUser(FileJob),
    /// Makes a disk consistent, writes a byte, and holds it so until stdin ends.
    Freeze {
        /// Of a drive. Without one, it is the sandbox's own disk.
        slot: Option<u8>,
    },
    /// Ends every other task and writes every disk out, for good. Then writes to stdout a
    /// [`FreeSpace`] for each of these sizes.
    Settle {
        /// What the writable disk, and then each drive, takes on the host.
        stored_bytes: Vec<u64>,
    },
}

/// Parts of a disk that hold nothing.
#[derive(Debug, Serialize, Deserialize)]
pub struct FreeSpace(pub Vec<Extent>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extent {
    pub offset: u64,
    pub length: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FileJob {
    /// Writes this file to stdout.
    Read(OsString),
    /// Reads a gzipped tar archive from stdin, and stores its files beneath this directory.
    Write {
        directory: OsString,
        max_bytes: u64,
    },
    MakeDirectory {
        path: OsString,
        with_parents: bool,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Command {
    pub argv: Vec<OsString>,
    /// Later entries win. `HOME`, `USER`, `LOGNAME` and `PATH` have defaults.
    pub env: Vec<(OsString, OsString)>,
    /// Relative to the container's own working directory.
    pub workdir: Option<OsString>,
    pub as_root: bool,
    /// Names the default user in the variables that `sudo` sets.
    pub as_if_by_sudo: bool,
    /// With a terminal, stdout carries all output and stderr stays empty.
    pub terminal: Option<TerminalSize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    /// Relative to the container's own working directory.
    pub path: OsString,
    /// What a single file is called when `path` is a directory.
    pub file_name: OsString,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TerminalSize {
    pub rows: u16,
    pub columns: u16,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Control {
    SignalProcess(i32),
    SignalGroup(i32),
    /// Kills the process and all its descendants.
    Kill,
    Resize(TerminalSize),
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Started,
    Refused(Refusal),
    Ended(Exit),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    NotFound,
    NotExecutable(String),
    NoWorkdir(String),
    NoSuchFile(String),
    UnusableFile(String),
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    pub status: Status,
    pub exhausted: Option<Resource>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Code(u8),
    Signal(u8),
}

/// What the sandbox ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resource {
    Memory,
    Processes { limit: u32 },
    Disk,
}

/// The head of a parcel: a file or a tree on its way into or out of a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parcel {
    /// The file's bytes follow.
    File(FileFacts),
    /// A tar archive of the directory's contents follows.
    Directory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFacts {
    pub size: u64,
    pub mode: u32,
    /// Seconds since the epoch.
    pub modified: i64,
}

impl FreeSpace {
    pub const MAX_EXTENTS: usize = 1 << 15;
}

impl Status {
    /// The code that a shell would report.
    pub fn shell_code(self) -> u8 {
        match self {
            Self::Code(code) => code,
            Self::Signal(signal) => 128 | signal,
        }
    }
}

impl Message for Launch {
    /// Twice what Linux lets a process have in arguments and environment by default.
    const MAX_BYTES: usize = 4 << 20;
}
impl Message for FreeSpace {
    const MAX_BYTES: usize = Self::MAX_EXTENTS * size_of::<Extent>();
}
impl Message for Control {}
impl Message for Event {}
impl Message for Refusal {}
impl Message for Parcel {}
