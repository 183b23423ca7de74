//! JAILED: control's directory, and its process, as the program that starts it sees them.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, lchown};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use libc::*;
use mamparo_channel::{receive, send};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_jail::{
    Argument, Child, Jail, KEEPER_ID, Limits, Owner, Program, Syscalls, is_privileged,
};
use mamparo_wire::Message;
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;

use crate::http::MAX_CONNECTIONS;
use crate::{FleetAccess, Settings};

/// The hidden first argument by which `main` knows to call [`serve`](crate::serve).
pub const CONTROL: &str = "__control";
/// Where its directory is in its jail.
pub(crate) const INSIDE: &str = "/control";
pub(crate) const STORE: &str = "store.sqlite";
pub(crate) const KEY: &str = "secrets.key";

/// Beside its clients: the store, the bucket, and a line to each host.
const OWN_FILES: u64 = 4096;

/// What SQLite and the key's file need.
#[rustfmt::skip]
const FILE_CALLS: &[c_long] = &[
    SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_unlink, SYS_unlinkat, SYS_rename, SYS_renameat,
    SYS_fchmod, SYS_flock, SYS_stat, SYS_lstat,
];

/// It holds the store and the key, and belongs to a uid that has nothing else.
pub struct Directory(PathBuf);

/// Where control's state is.
pub enum Seat {
    Alone(Directory),
    InFleet(Box<FleetAccess>),
}

/// The other ends of control's sockets.
pub struct Lines {
    pub audit: UnixStream,
    /// For a single host's own node.
    pub calls: UnixStream,
}

/// In DER.
#[derive(Serialize, Deserialize)]
pub struct Certificate {
    pub chain: Vec<Vec<u8>>,
    pub key: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Start(Box<Settings>, Option<Certificate>, Option<Box<FleetAccess>>),
    Renew(Certificate),
    Stop,
}

/// Whether control did as it was ordered.
#[derive(Serialize, Deserialize)]
pub(crate) struct Done(pub(crate) Result<()>);

impl Message for Order {
    const MAX_BYTES: usize = 16 << 20;
}
impl Message for Done {}

/// Dropping it kills control.
pub struct ControlProcess {
    child: Child,
    orders: UnixStream,
}

impl Directory {
    /// Makes it if it is missing.
    pub fn at(path: PathBuf) -> Result<Self> {
        let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(&path);
        made.doing(format_args!("make {}", path.display()))?;
        let directory = Self(path);
        directory.hand_over().map(|()| directory)
    }

    pub fn has_store(&self) -> bool {
        self.0.join(STORE).exists()
    }

    /// The store comes last, so that a copy which is cut short has none.
    pub fn restore_from(&self, saved: &Path) -> Result<()> {
        for name in [KEY, STORE] {
            let (source, draft) = (saved.join(name), self.0.join("restoring"));
            let copy = || {
                let _ = fs::remove_file(&draft);
                let mut file = File::create_new(&draft)?;
                std::io::copy(&mut File::open(&source)?, &mut file)?;
                file.sync_all()?;
                fs::rename(&draft, self.0.join(name))
            };
            copy().doing(format_args!("copy {}", source.display()))?;
        }
        self.hand_over()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Also what an operator has put there by hand.
    fn hand_over(&self) -> Result<()> {
        let entries =
            fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths = entries.chain([self.0.clone()]).filter(|_| is_privileged());
        let handed =
            paths.try_for_each(|path| match lchown(&path, Some(KEEPER_ID), Some(KEEPER_ID)) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
                handed => handed,
            });
        handed.doing(format_args!("hand over {}", self.0.display()))
    }

    pub(crate) fn furnish(&self, jail: &mut Jail) {
        jail.show_writable(&self.0, INSIDE).owner(Owner::Of(self.0.clone()));
    }
}

impl Seat {
    pub(crate) fn furnish(&self, jail: &mut Jail) {
        let most_files = rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
        jail.limits(Limits {
            address_space_bytes: 64 << 30,
            file_bytes: 1 << 40,
            open_files: most_files.unwrap_or(u64::MAX).min(MAX_CONNECTIONS as u64 + OWN_FILES),
            threads: 1024,
        });
        match self {
            Self::Alone(directory) => directory.furnish(jail),
            Self::InFleet(_) => _ = jail.keep_network(),
        }
    }

    pub(crate) fn access(&self) -> Option<Box<FleetAccess>> {
        if let Self::InFleet(access) = self { Some(access.clone()) } else { None }
    }
}

pub(crate) fn store_calls() -> Syscalls {
    Syscalls::base().allow_threads().allow_event_loop().allow(FILE_CALLS)
}

impl ControlProcess {
    /// Alone, control can accept on `listener`, and open no other socket.
    pub fn spawn(seat: &Seat, listener: TcpListener) -> Result<(Self, Lines)> {
        let pair = || {
            let (ours, theirs) = UnixStream::pair()?;
            std::io::Result::Ok((ours, theirs.into_std()?))
        };
        let pair = || pair().doing("make a socket");
        let [(orders, their_orders), (audit, their_audit), (calls, their_calls)] =
            [pair()?, pair()?, pair()?];
        let syscalls = store_calls()
            .allow_sending()
            .allow(&[SYS_accept4])
            .allow_if(SYS_getsockopt, &[Argument::is(1, SOL_SOCKET), Argument::is(2, SO_ERROR)]);
        let mut jail = Jail::new(Program::current()?, syscalls);
        seat.furnish(&mut jail);
        jail.args([CONTROL])
            .stderr(std::io::stderr().as_fd().try_clone_to_owned().doing("share stderr")?);
        jail.pass(their_orders);
        jail.pass(their_audit);
        jail.pass(their_calls);
        jail.pass(listener);
        Ok((Self { child: jail.spawn()?, orders }, Lines { audit, calls }))
    }

    /// Returns once it has recovered from any crash, and takes requests. The node must be serving.
    pub async fn start(
        &mut self,
        seat: &Seat,
        settings: Settings,
        certificate: Option<Certificate>,
    ) -> Result<()> {
        self.order(Order::Start(settings.into(), certificate, seat.access())).await
    }

    pub async fn renew(&mut self, certificate: Certificate) -> Result<()> {
        self.order(Order::Renew(certificate)).await
    }

    /// On a single host, it returns once every session has stopped.
    pub async fn stop(&mut self) -> Result<()> {
        self.order(Order::Stop).await
    }

    pub async fn wait(&self) -> ExitStatus {
        self.child.wait().await
    }

    async fn order(&mut self, order: Order) -> Result<()> {
        let exchange = async {
            send(&mut self.orders, &order).await?;
            receive::<Done>(&mut self.orders).await
        };
        let ended = |_| {
            Problem::new(
                "the control process has ended",
                "see the log above, and start the server again",
            )
        };
        exchange.await.map_err(ended)?.0
    }
}
