//! Connections into and out of a sandbox.
//!
//! NO-PACKETS: all that crosses the wall is a destination, and then a stream of bytes. Each stream
//! on the egress channel starts with a [`Request`], and each flow that the host opens on the
//! command channel starts with a [`Visit`].

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use crate::Message;

/// The most flows that any sandbox may have open in one direction.
pub const MAX_FLOWS: u32 = 8192;

/// Where a [`Furnishing`](crate::setup::Furnishing) leaves every certificate that is trusted.
pub const CA_BUNDLE: &str = "/etc/ssl/certs/ca-certificates.crt";

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Answered with a [`Lookup`]. The guest never learns a real address.
    LookUp {
        name: String,
    },
    /// The connection's own bytes follow, both ways. A refusal is a reset.
    ToName {
        name: String,
        port: u16,
    },
    ToAddress(SocketAddr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lookup {
    Found,
    /// It does not exist, or is not allowed.
    Missing,
    /// A later try may do better.
    Failed,
}

/// A connection to a published port. Its bytes follow.
#[derive(Debug, Serialize, Deserialize)]
pub struct Visit {
    pub port: u16,
}

impl Message for Request {
    /// A DNS name with every byte escaped.
    const MAX_BYTES: usize = 2 << 10;
}
impl Message for Lookup {}
impl Message for Visit {}
