//! Control: tenants, the store and the HTTP API of `mamparo serve`.
//!
//! ```text
//! clients --HTTP--> [ control ] --calls--> its own node, or each node of a fleet
//!                       |
//!             the store, and the key
//! ```
//!
//! JAILED: it faces the internet, so it runs with no privilege, and is handed its listener. On one
//! host it cannot open a connection, and sees only its own directory. In a fleet it connects, and
//! sees no file.

mod audit;
mod clerk;
mod drives;
mod error;
mod fleet;
mod http;
mod jail;
mod keys;
mod logs;
mod metrics;
mod node;
mod process;
mod quota;
mod sandboxes;
mod settings;
mod snapshots;
mod store;
mod sweep;
mod tokens;
mod upkeep;

use std::collections::HashSet;

pub use clerk::{Clerk, Desk, Receipt};
pub use fleet::{BucketAccess, FleetAccess};
pub use http::openapi;
pub use jail::{CONTROL, Certificate, ControlProcess, Directory, Lines, Seat};
use mamparo_protocol::Id;
pub use process::serve;
pub use settings::{Origins, ProjectSettings, Quota, SandboxLimits, Settings};
pub use tokens::Token;
use tokio::sync::{Mutex, Notify};
use tokio_util::sync::CancellationToken;

/// `sbx_`, and 24 digits.
const ID_OF_SESSION_BYTES: usize = 28;

struct Control {
    settings: Settings,
    store: store::Store,
    keys: keys::Keys,
    /// `None` on a single host.
    fleet: Option<fleet::Fleet>,
    contacts: fleet::Contacts,
    audit: audit::Audit,
    metrics: metrics::Metrics,
    turnstiles: quota::Turnstiles,
    /// Copies that a single host has or is making, and that the store does not name yet.
    unnamed_disks: Mutex<HashSet<Id>>,
    sweep_is_due: Notify,
    closing: CancellationToken,
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the kernel has random bytes");
    bytes
}

fn new_id(kind: &str) -> Id {
    id_from(kind, &random::<12>())
}

fn id_from(kind: &str, bytes: &[u8]) -> Id {
    format!("{kind}_{}", hex::encode(&bytes[..12])).parse().expect("letters and digits")
}
