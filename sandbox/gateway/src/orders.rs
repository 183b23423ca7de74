//! What the node and its two jailed processes say to each other.
//!
//! SECRETS-OUTSIDE: secrets travel here, over a socket, and never on a command line.

use std::io;
use std::os::fd::OwnedFd;

use mamparo_jail::helper::Passed;
use mamparo_policy::{Policy, Range, Reach, Site};
use mamparo_wire::Message;
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;

use crate::{Limits, Proxy, Record};

/// Room for the largest policy with long secrets, and for every authority that a host trusts.
const MAX_ORDER_BYTES: usize = 64 << 20;

/// The first message to the gateway. It answers with [`Report::Certificate`].
#[derive(Serialize, Deserialize)]
pub(crate) struct GatewaySetup {
    pub(crate) limits: Limits,
    pub(crate) terms: Terms,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) policy: Policy,
    /// Certificates in DER. Only a policy with rules needs any.
    pub(crate) authorities: Vec<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Replace(Terms),
    /// Let the last flows finish, report them, and exit.
    Close,
}

/// HOSTILE-GUEST: the gateway may have fallen to the guest, so these are bounded like its own.
#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    /// The sandbox's own authority, in PEM. Its key never leaves the gateway.
    Certificate(String),
    Replaced,
    Record(Box<Record>),
}

/// The first message to the dialler. Each later one is a [`DiallerOrder`].
#[derive(Serialize, Deserialize)]
pub(crate) struct DiallerSetup {
    pub(crate) site: Site,
    pub(crate) proxy: Option<Proxy>,
    pub(crate) reach: Reach,
    pub(crate) max_questions: u32,
}

/// Answered with [`Report::Replaced`].
#[derive(Serialize, Deserialize)]
pub(crate) enum DiallerOrder {
    Replace(Reach),
    /// Adds to the ranges that the site opens.
    Open(Vec<Range>),
}

impl Message for GatewaySetup {
    const MAX_BYTES: usize = MAX_ORDER_BYTES;
}
impl Message for Order {
    const MAX_BYTES: usize = MAX_ORDER_BYTES;
}
impl Message for DiallerSetup {
    const MAX_BYTES: usize = MAX_ORDER_BYTES;
}
impl Message for DiallerOrder {
    const MAX_BYTES: usize = MAX_ORDER_BYTES;
}
impl Message for Report {}

/// Inside a jail: the next of the sockets that it was given, none of which blocks.
pub(crate) fn next_socket(passed: &mut Passed) -> io::Result<OwnedFd> {
    passed.next_file().map(OwnedFd::from).map_err(io::Error::other)
}

pub(crate) fn stream(socket: OwnedFd) -> io::Result<UnixStream> {
    UnixStream::from_std(socket.into())
}
