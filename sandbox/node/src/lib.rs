//! A sandbox's lifecycle, and the templates that it starts from.
//!
//! ```text
//!  no template --boot, set up, save--> template --restore, refresh--> running --> stopped
//!       ^                                  |                             |
//!       +--------- stale or damaged -------+                             +------> failed
//! ```

mod agent;
mod audit_line;
mod blank_disk;
mod chores;
mod copy;
mod disks;
mod guest;
mod mode;
mod network;
mod node;
mod patience;
mod process;
mod sandbox;
pub mod service;
mod size;
mod template;
mod trust;

pub use agent::find_agent;
pub use audit_line::audit_line;
pub use copy::Extractor;
use mamparo_feedback::{Doing, Result};
pub use mode::{Confinement, EngineChoice, Mode, choose_engine};
pub use network::{Network, NetworkPlan, Notice};
pub use node::Node;
pub use process::{Controls, Ending, Process};
pub use sandbox::Sandbox;
pub use size::Size;

/// Runs work that blocks on a thread of its own.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.doing("finish a background job")?
}
