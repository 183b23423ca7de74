//! Messages between the host and the guest's agent. No I/O.
//!
//! A conversation has two phases. In [`setup`] the host sends one step at a time down the bare
//! channel; a template is taken between two steps, when neither side holds any state. After the
//! last step the channel carries a multiplexer, and each [`task`] gets streams of its own.
//! A second channel carries [`flow`]s out of the sandbox.

pub mod flow;
mod frame;
pub mod setup;
pub mod task;

pub use frame::{FrameError, LENGTH_BYTES, Message, body_length, decode, encode};

/// Raised whenever a message changes. Host and agent must agree exactly.
pub const PROTOCOL_VERSION: u32 = 5;

/// The name of the virtio-serial port that carries the command channel.
pub const COMMAND_PORT: &str = "mamparo.command";

/// The name of the port that carries the egress channel, which ends in the gateway.
pub const EGRESS_PORT: &str = "mamparo.egress";

/// Where the channels are vsocks, the kernel's command line sets this variable for the agent.
pub const VSOCK_VARIABLE: &str = "MAMPARO_VSOCK";
pub const COMMAND_VSOCK_PORT: u32 = 1;
pub const EGRESS_VSOCK_PORT: u32 = 2;

/// The uid of commands that do not run as root.
pub const USER_ID: u32 = 1000;

/// Where the agent finds kernel modules, named so that they sort in the order of loading.
pub const MODULE_DIRECTORY: &str = "modules";
