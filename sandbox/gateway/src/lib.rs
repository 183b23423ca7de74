//! A sandbox's way out, as two jailed processes.
//!
//! ```text
//!             node --policy, secrets--+--------reach--------+
//!                                     v                     v
//! guest --egress channel--> [ gateway ] --name, port--> [ dialler ]
//!                                 |     <--a socket---
//!                                 +--bytes--> the server
//! ```
//!
//! The gateway reads the guest's bytes, so it has no network and cannot connect a socket. The
//! dialler has the host's network, so it reads none of the guest's bytes and holds no secret.

mod admission;
mod dialler;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod gateway;
mod jails;
mod orders;
mod record;
mod settings;

use std::process::ExitCode;

pub use admission::{Admission, Admitted};
pub use jails::{Gateway, Records};
use mamparo_jail::helper::Passed;
pub use record::{Event, Record, Verdict};
pub use settings::{Limits, Proxy, Settings};

/// The hidden first arguments by which `main` knows to call [`serve`].
pub const GATEWAY: &str = "__gateway";
pub const DIALLER: &str = "__dialler";

/// The `main` of either process.
pub fn serve(role: &str) -> ExitCode {
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
        return ExitCode::FAILURE;
    };
    let passed = Passed::inherited();
    let outcome = match role {
        GATEWAY => runtime.block_on(gateway::run(passed)),
        _ => runtime.block_on(dialler::run(passed)),
    };
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests;
