//! The node's half of `mamparo serve`: it does what control asks, and has no store and no key.
//!
//! ```text
//! serve/disks/<id>/       a session's disk, which a snapshot then names; or a drive
//! serve/logs/<session>/   its commands, and what they printed
//! serve/audit/            a log for each project
//! ```

mod audit;
mod backup;
mod capacity;
mod commands;
mod dispatch;
mod drives;
mod files;
mod lifecycle;
mod logs;
mod pool;
mod session;
mod shelf;
mod start;
mod sweep;
mod terminal;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use audit::AuditLog;
pub use backup::{Backup, SavedDisk};
use capacity::Capacity;
pub use capacity::HostLimits;
#[doc(hidden)]
pub use logs::Decoder;
use logs::Logs;
use mamparo_feedback::{Problem, Result};
use mamparo_gateway::Settings;
use mamparo_home::Home;
use mamparo_image::Images;
use mamparo_policy::Range;
use mamparo_protocol::{Fault, FaultKind, Id, Project};
use pool::Pool;
pub use pool::Stock;
use session::Session;
use shelf::Shelf;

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
}

pub struct Service {
    node: Node,
    home: Home,
    images: Images,
    terms: Terms,
    capacity: Arc<Capacity>,
    pool: Pool,
    shelf: Shelf,
    logs: Logs,
    audit: AuditLog,
    sessions: Mutex<HashMap<Id, Arc<Session>>>,
    /// Held while an image is pinned, and while those that no disk needs are unpinned.
    pinning: Mutex<()>,
}

type Outcome<T> = Result<T, Fault>;

impl Service {
    pub fn new(node: Node, home: Home, terms: Terms) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            node,
            images: Images::new(&home.data)?,
            capacity: Arc::new(Capacity::new(terms.host, home.data.root().into())),
            pool: Pool::new(terms.pool.clone()),
            shelf: Shelf::new(&home.data)?,
            logs: Logs::new(&home.data)?,
            audit: AuditLog::open(&home.data)?,
            sessions: Mutex::default(),
            pinning: Mutex::default(),
            terms,
            home,
        }))
    }

    /// A session that takes new work.
    fn running(&self, session: &Id) -> Outcome<Arc<Session>> {
        let found = lock(&self.sessions).get(session).cloned();
        found.filter(|session| session.is_running()).ok_or_else(not_running)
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
