//! The operator's own jobs in the store, which work whether or not the server is running.
//!
//! They are done in control's jail, so that root never parses a file that control could have shaped.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use mamparo_feedback::{Doing, Problem, Result};
use mamparo_jail::Syscalls;
use mamparo_jail::helper::{Helper, Passed};
use mamparo_protocol::{Id, Project, now};
use rustix::fs::{MemfdFlags, memfd_create};
use serde::{Deserialize, Serialize};

use crate::fleet::Fleet;
use crate::jail::{INSIDE, KEY, STORE, store_calls};
use crate::node::NodeLink;
use crate::process::{logged, open_files};
use crate::store::{Batch, Snapshot, Store, text};
use crate::sweep::NAMED_DISKS;
use crate::{Directory, FleetAccess, Seat, Token};

const COPY: &str = "/copy";

#[derive(Serialize, Deserialize)]
pub enum Clerk {
    /// With no project, an operator's.
    IssueToken {
        project: Option<Project>,
        runs_the_fleet: bool,
        label: Option<String>,
        expires_at: Option<i64>,
    },
    ListTokens,
    RevokeToken(Id),
    /// The store and the key.
    Copy,
    /// Counts as a use of every snapshot, or an old backup's would expire at the first start.
    Revive,
    ListImages,
    /// Gives a fleet the image of this name, from the depot.
    PushImage(String),
    RemoveImage(String),
    /// Copies a single host into a fleet, whose ledger will know it by this name.
    Adopt(Id),
}

/// What only some jobs need.
#[derive(Default)]
pub struct Desk<'a> {
    /// Where a copy goes.
    pub destination: Option<&'a Directory>,
    /// Of the single host that is adopted.
    pub source: Option<&'a Directory>,
    /// A line to the disks and the images of a home.
    pub depot: Option<OwnedFd>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    pub tokens: Vec<Token>,
    /// The text of a new token.
    pub bearer: String,
    /// Those that a copy of the store names.
    pub disks: Vec<Id>,
    /// A fleet's, each with its digest.
    pub images: Vec<(String, String)>,
    /// How many of each kind of thing were adopted.
    pub counts: Vec<(String, usize)>,
}

impl Clerk {
    pub fn run(&self, seat: &Seat, desk: Desk<'_>) -> Result<Receipt> {
        let stderr = std::io::stderr().as_fd().try_clone_to_owned().doing("share stderr")?;
        // The job is on a command line, which anyone can read.
        let write_access = || {
            let mut file = File::from(memfd_create("access", MemfdFlags::CLOEXEC)?);
            file.write_all(&serde_json::to_vec(&seat.access())?)?;
            file.rewind().map(|()| file)
        };
        let access = write_access().doing("pass on the fleet's settings")?;
        self.run_jailed(
            |jail| {
                seat.furnish(jail.stderr(stderr));
                desk.source.inspect(|source| source.furnish(jail));
                desk.destination.map(|it| jail.show_writable(it.path(), COPY));
                jail.pass(access);
                desk.depot.map(|depot| jail.pass(depot));
            },
            |()| (),
        )
    }

    async fn perform_in_fleet(self, access: &FleetAccess, mut passed: Passed) -> Result<Receipt> {
        let (store, keys, fleet) = Fleet::join(access).await?;
        let mut depot = async || {
            let line = tokio::net::UnixStream::from_std(OwnedFd::from(passed.next_file()?).into());
            NodeLink::over(line.doing("reach the depot")?).await.doing("reach the depot")
        };
        let done = match self {
            Self::ListImages => Ok(()),
            Self::PushImage(name) => fleet.vault.push_image(&depot().await?, &name).await,
            Self::RemoveImage(name) => fleet.vault.remove_image(&name).await,
            Self::Adopt(host) => {
                let (source, depot) = (open_files().await?, depot().await?);
                let counts = fleet.adopt(&keys, &source, &depot, &host).await;
                source.0.close().await;
                return Ok(Receipt { counts: counts.map_err(logged)?, ..Receipt::default() });
            }
            other => return other.perform(&store).await,
        };
        done.map_err(logged)?;
        Ok(Receipt { images: fleet.vault.images().await.map_err(logged)?, ..Receipt::default() })
    }

    async fn perform(self, store: &Store) -> Result<Receipt> {
        let save =
            async |token: &Token| store.commit(Batch::default().save(token)).await.map_err(logged);
        match self {
            Self::IssueToken { project, runs_the_fleet, label, expires_at } => {
                let (token, bearer) = Token::issue(project, runs_the_fleet, label, expires_at);
                save(&token).await?;
                Ok(Receipt { tokens: vec![token], bearer, ..Receipt::default() })
            }
            Self::ListTokens => {
                let tokens = store.all("TRUE ORDER BY created_at", &[]).await.map_err(logged)?;
                Ok(Receipt { tokens, ..Receipt::default() })
            }
            Self::RevokeToken(id) => {
                let found = store.find::<Token>("id = $1", &[text(&id)]).await.map_err(logged)?;
                let unknown =
                    || Problem::new(format!("there is no token {id}"), "see `mamparo token list`");
                let mut token = found.ok_or_else(unknown)?;
                token.revoked_at.get_or_insert_with(now);
                save(&token).await?;
                Ok(Receipt { tokens: vec![token], ..Receipt::default() })
            }
            Self::Revive => {
                let mut batch = Batch::default();
                for mut snapshot in
                    store.all::<Snapshot>("disk <> ''", &[]).await.map_err(logged)?
                {
                    snapshot.mark_used();
                    batch.save(&snapshot);
                }
                store.commit(&batch).await.map(|()| Receipt::default()).map_err(logged)
            }
            Self::Copy => Ok(Receipt { disks: copy(store).await?, ..Receipt::default() }),
            Self::ListImages | Self::PushImage(_) | Self::RemoveImage(_) | Self::Adopt(_) => {
                let next_step = "give --config a control's file, which has a [fleet] table";
                Err(Problem::new("this is for a fleet", next_step))
            }
        }
    }
}

async fn copy(store: &Store) -> Result<Vec<Id>> {
    let path = Path::new(COPY).join(STORE);
    let failed = |error| {
        Problem::new("could not copy the store", "check that the destination has room")
            .because(&error)
    };
    store.copy_to(&path).await.map_err(failed)?;
    let copy_key = || {
        let mut copy = File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(Path::new(COPY).join(KEY))?;
        copy.write_all(&fs::read(Path::new(INSIDE).join(KEY))?)
    };
    copy_key().doing("copy the secrets key")?;
    let copy = Store::open(&path).await.map_err(failed)?;
    let disks = copy.texts(NAMED_DISKS, &[]).await.map_err(logged)?;
    copy.close().await;
    Ok(disks.iter().filter_map(|id| id.parse().ok()).collect())
}

impl Helper for Clerk {
    const NAME: &str = "__clerk";
    type News = ();
    type Outcome = Receipt;

    fn syscalls() -> Syscalls {
        store_calls()
    }

    fn work(self, mut passed: Passed, _: &mut dyn FnMut(())) -> Result<Receipt> {
        let access = std::io::BufReader::new(passed.next_file()?);
        let access: Option<FleetAccess> =
            serde_json::from_reader(access).doing("read the fleet's settings")?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.doing("start")?.block_on(async {
            if let Some(access) = &access {
                return self.perform_in_fleet(access, passed).await;
            }
            let (store, _) = open_files().await?;
            let receipt = self.perform(&store).await;
            store.close().await;
            receipt
        })
    }
}
