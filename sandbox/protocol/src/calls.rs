//! All that control can ask of a node.

use std::net::IpAddr;
use std::time::Duration;

use mamparo_policy::Policy;
use mamparo_wire::Message;
use mamparo_wire::setup::DriveMount;
use mamparo_wire::task::TerminalSize;
use serde::{Deserialize, Serialize};

use crate::{Facts, Id, Project, Request, Restraint, Vitals};

macro_rules! calls {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? } -> $reply:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Call {
            $($name($name)),*
        }
        $(
            $(#[$doc])*
            #[derive(Serialize, Deserialize)]
            pub struct $name {
                $(pub $field: $type),*
            }

            impl From<$name> for Call {
                fn from(request: $name) -> Self {
                    Self::$name(request)
                }
            }

            impl Request for $name {
                type Reply = $reply;
            }
        )*
    };
}

calls! {
    Describe {} -> Facts;
    Beat {} -> Vitals;
    /// In a fleet, a node runs sessions only of the term that it holds, and only until then.
    Renew { term: i64, until_clock_ms: u64 } -> ();
    /// Answered once the sessions that it covers are frozen, and have lost their network.
    Restrain { restraint: Restraint } -> ();

    Start { session: Id, term: i64, plan: Box<Plan> } -> Started;
    /// It may be repeated, and also tells what is left of a session that a crash ended.
    Stop { session: Id, keeps_disk: bool } -> Remains;
    Measure { session: Id } -> Usage;
    /// It also thaws a session that is no longer restrained.
    ReplacePolicy { session: Id, policy: Box<Policy> } -> ();

    /// If the session has a command with this id, that is the answer, and nothing is run.
    Run { session: Id, command: Id, program: Program, timeout: Option<Duration>, has_stdin: bool } -> CommandState;
    /// The newest first.
    Commands { session: Id } -> Vec<CommandState>;
    Look { session: Id, command: Id, waits_for_end: bool } -> CommandState;
    /// The log follows, from its start to the command's end, as the API's NDJSON.
    Follow { session: Id, command: Id } -> ();
    Signal { session: Id, command: Id, number: i32 } -> CommandState;
    /// Answered with the number of bytes that the command has been given in all.
    Feed { session: Id, command: Id, bytes: Vec<u8>, offset: Option<u64>, closes: bool } -> (CommandState, u64);
    /// [`Typed`] and [`Shown`] messages follow.
    OpenTerminal { session: Id, program: Program, size: TerminalSize } -> ();

    /// Its bytes follow.
    ReadFile { session: Id, path: String } -> ();
    /// A gzipped tar archive comes between this and its answer.
    WriteFiles { session: Id, directory: String } -> ();
    MakeDirectory { session: Id, path: String, with_parents: bool } -> ();
    /// A connection to that port follows.
    Visit { session: Id, port: u16, from: IpAddr } -> ();

    /// Copies a running session's own disk, and is answered with the room that this takes.
    Checkpoint { session: Id, to: Id } -> u64;
    CopyDrive { from: Id, to: Id } -> ();
    Inventory {} -> Holdings;
    /// What is in use stays, and so does everything while a backup is being taken.
    Remove { holdings: Holdings } -> ();

    /// The packed disk follows.
    SendDisk { disk: Id } -> ();
    /// A packed disk comes between this and its answer. `image` is a digest.
    TakeDisk { disk: Id, image: Option<String>, max_bytes: u64 } -> ();
    /// If it has the image, it pins it, and gives it the name.
    KeepImage { image: String, name: Option<String> } -> bool;
    /// Its packed disk follows. Answered with the node's own record of it.
    SendImage { image: String } -> String;
    /// Its packed disk comes between this and its answer.
    TakeImage { image: String, record: String } -> ();
    /// A [`LogIndex`] follows, and then each of its logs.
    SendLogs { session: Id } -> ();
    /// The digest of each image, by its name.
    ImageNames {} -> Vec<(String, String)>;
    ImageBeneath { disk: Id } -> Option<String>;
}

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub project: Project,
    pub origin: Origin,
    pub vcpus: u32,
    pub memory_mib: u32,
    pub disk_gib: u32,
    /// It is made if it is missing. Without one, commands start where the image says.
    pub workdir: Option<String>,
    pub drives: Vec<Attachment>,
    pub policy: Policy,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Origin {
    /// By its name on the node.
    Image(String),
    /// A copy of what an earlier session left, over the image that it had.
    Disk(Id),
    /// The same, where it was sent for this session alone and needs no copying.
    Delivered(Id),
}

#[derive(Serialize, Deserialize)]
pub struct Attachment {
    pub drive: Id,
    pub bytes: u64,
    /// One that is read-only gets a copy of the drive as it is now.
    pub mount: DriveMount,
}

#[derive(Serialize, Deserialize)]
pub struct Started {
    pub image_digest: String,
    pub workdir: String,
    pub is_from_pool: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Remains {
    /// `None` if it was not running here.
    pub usage: Option<Usage>,
    /// The room that its disk takes, if that was to be kept and is there.
    pub disk_bytes: Option<u64>,
    pub log_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub session: Id,
    pub has_failed: bool,
    /// For how long it has been frozen, if it is.
    pub frozen_ms: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_ms: u64,
    pub ingress_bytes: u64,
    pub egress_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub workdir: String,
    pub as_root: bool,
}

/// A node also stores this, as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommandState {
    pub id: Id,
    pub name: String,
    pub args: Vec<String>,
    pub workdir: String,
    pub started_at: i64,
    pub exit_code: Option<u8>,
    pub duration_ms: Option<i64>,
}

#[derive(Serialize, Deserialize)]
pub enum Typed {
    Bytes(Vec<u8>),
    Resize(TerminalSize),
}

#[derive(Serialize, Deserialize)]
pub enum Shown {
    Bytes(Vec<u8>),
    Exit(u8),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Holdings {
    pub disks: Vec<Id>,
    /// By session.
    pub logs: Vec<Id>,
}

/// Each command with the length of its log, the newest first. A fleet stores this as it is.
#[derive(Serialize, Deserialize)]
pub struct LogIndex(pub Vec<(CommandState, u64)>);

/// From control to the process that started it, on a socket of their own.
#[derive(Serialize, Deserialize)]
pub struct AuditEntry {
    pub file: AuditFile,
    /// A JSON object.
    pub record: String,
}

/// They are apart so that nobody can push another's lines out.
#[derive(Serialize, Deserialize)]
pub enum AuditFile {
    Project(Project),
    /// For calls that no tenant made, which anyone can.
    Server,
    /// For what operators ask of the fleet.
    Fleet,
}

impl Renew {
    /// Within this of its lease's end, a node has cut its sessions off or has been killed.
    pub const GRACE_MS: u64 = 2000;
}

impl CommandState {
    /// How many a list has at most.
    pub const MAX_LISTED: usize = 1000;
}

impl Typed {
    pub const MAX_TYPED: usize = 1 << 20;
}

impl Message for Typed {
    const MAX_BYTES: usize = 2 * Self::MAX_TYPED;
}
impl Message for Shown {
    const MAX_BYTES: usize = Typed::MAX_BYTES;
}
impl Message for LogIndex {
    const MAX_BYTES: usize = crate::MAX_MESSAGE_BYTES;
}
impl Message for AuditEntry {}
