//! The node's half of `mamparo serve`: it does what control asks, and has no store and no key.
//!
//! ```text
//! serve/disks/<id>/       a session's disk, which a snapshot then names; or a drive
//! serve/logs/<session>/   its commands, and what they printed
//! serve/audit/            a log for each project
//! ```
//!
//! In a fleet it keeps a disk or a log only while its session lasts, and needs a lease to run one.

mod audit;
mod backup;
mod capacity;
mod commands;
mod copies;
mod depot;
mod dispatch;
mod drives;
mod facts;
mod files;
mod lease;
mod lifecycle;
mod listener;
mod logs;
mod packing;
mod pool;
mod restraint;
mod session;
mod shelf;
mod start;
mod terminal;
mod watchdog;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use audit::AuditLog;
pub use backup::{Backup, SavedDisk};
use capacity::Capacity;
pub use capacity::HostLimits;
pub use depot::Depot;
use lease::Lease;
#[doc(hidden)]
pub use logs::Decoder;
use mamparo_feedback::{Problem, Result};
use mamparo_gateway::Settings;
use mamparo_home::Home;
use mamparo_policy::Range;
use mamparo_protocol::{Fault, FaultKind, Id, Project, Restraint};
#[doc(hidden)]
pub use packing::unpack;
use pool::Pool;
pub use pool::Stock;
use session::Session;

use crate::Node;

/// Beneath the home's data.
pub const DIRECTORY: &str = "serve";

/// What the operator has decided. Control can change none of it.
pub struct Terms {
    pub network: Settings,
    /// The authorities of `network` again, in PEM.
    pub authorities: String,
    /// Private ranges that are open to one project alone.
    pub opened: BTreeMap<Project, Vec<Range>>,
    pub host: HostLimits,
    pub disk_mib_per_second: u32,
    pub max_command_log_bytes: u64,
    pub max_session_log_bytes: u64,
    /// Once it is unpacked.
    pub max_upload_bytes: u64,
    pub pool: Vec<Stock>,
    pub logs_timings: bool,
    pub is_in_a_fleet: bool,
}

pub struct Service {
    node: Node,
    terms: Terms,
    capacity: Arc<Capacity>,
    pool: Pool,
    depot: Depot,
    audit: AuditLog,
    sessions: Mutex<HashMap<Id, Arc<Session>>>,
    /// In a fleet, those whose disks or logs may still be here.
    ended: Mutex<HashMap<Id, Project>>,
    lease: Lease,
    /// Held while a session is added, so that none slips past a new one.
    restraint: Mutex<Restraint>,
    /// Held from a freeze or a thaw until the network has followed.
    restraining: tokio::sync::RwLock<()>,
    is_leaving: AtomicBool,
}

type Outcome<T> = Result<T, Fault>;

impl Service {
    pub fn new(node: Node, home: &Home, audit: AuditLog, terms: Terms) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            node,
            capacity: Arc::new(Capacity::new(terms.host, home.data.root().into())),
            pool: Pool::new(terms.pool.clone()),
            depot: Depot::new(&home.data)?,
            audit,
            sessions: Mutex::default(),
            ended: Mutex::default(),
            lease: Lease::new(terms.is_in_a_fleet),
            restraint: Mutex::default(),
            restraining: Default::default(),
            is_leaving: false.into(),
            terms,
        }))
    }

    /// A session that takes new work.
    fn running(&self, session: &Id) -> Outcome<Arc<Session>> {
        let session = self.present(session)?;
        if session.sandbox.is_frozen() { Err(restraint::contained()) } else { Ok(session) }
    }

    /// The same, or one that would if it were not frozen.
    fn present(&self, session: &Id) -> Outcome<Arc<Session>> {
        let found = lock(&self.sessions).get(session).cloned();
        found.filter(|it| it.is_running() && self.lease.covers(it.term)).ok_or_else(not_running)
    }
}

fn not_running() -> Fault {
    FaultKind::NotRunning.because("the session has stopped; resume the sandbox")
}

fn host_fault(problem: Problem) -> Fault {
    FaultKind::Host.because(problem.to_string())
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
