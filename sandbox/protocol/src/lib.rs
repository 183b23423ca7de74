//! The messages between control and a node. No I/O.
//!
//! Control opens a stream for each [`Call`], and the node answers it with one [`Answer`]. Some calls
//! then go on as a stream of bytes or of messages. A node never opens a stream.

mod calls;
mod fault;
mod host;
mod names;

pub use calls::*;
pub use fault::{Fault, FaultKind};
pub use host::{Facts, Restraint, Versions, Vitals};
use mamparo_wire::Message;
pub use names::{Id, Project};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Room for the largest policy, or for the ids of every disk on a node.
const MAX_MESSAGE_BYTES: usize = 32 << 20;

pub trait Request: Into<Call> {
    type Reply: Serialize + DeserializeOwned;
}

#[derive(Serialize, Deserialize)]
pub struct Answer<Reply>(pub Result<Reply, Fault>);

impl Message for Call {
    const MAX_BYTES: usize = MAX_MESSAGE_BYTES;
}

impl<Reply: Serialize + DeserializeOwned> Message for Answer<Reply> {
    const MAX_BYTES: usize = MAX_MESSAGE_BYTES;
}

/// Every time in a message is like this one: milliseconds since the epoch.
pub fn now() -> i64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}
