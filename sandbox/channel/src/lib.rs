//! Many streams over one byte stream, each with its own flow control.
//!
//! The multiplexer is HTTP/2. One side opens streams and the other accepts them, and the
//! protocol has no way to swap those roles: on the command channel, a guest cannot open anything.

mod accept;
mod frames;
mod meter;
mod open;
mod receiver;
mod relay;
mod sender;
mod splice;

use std::io;

pub use accept::Acceptor;
pub use frames::{receive, send};
pub use meter::{Link, Traffic};
pub use open::{Driver, Opener, Pulse, connect};
pub use receiver::Receiver;
pub use relay::{Connection, relay};
pub use sender::Sender;
pub use splice::{pour, splice};

/// The protocol's maximum, so that stalled streams never starve the others.
const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
const MAX_FRAME: u32 = 128 << 10;
const MAX_HEADERS: u32 = 1 << 10;
/// Bookkeeping that small frames may cost before their stream's receiver has merged them.
const SMALL_FRAME_BUDGET: usize = 64 << 20;

/// The channels, which are split by privilege.
#[derive(Clone, Copy)]
pub enum Kind {
    /// The node opens streams to the agent.
    Command,
    /// The agent opens streams to the gateway.
    Egress,
    /// The same, at the agent's end.
    OwnEgress { memory_bytes: u64 },
    /// Control opens streams to the node.
    Calls,
}

impl Kind {
    /// HOSTILE-GUEST: the most that a peer can make us hold for one stream.
    fn window(self) -> u32 {
        match self {
            Self::Command => 1 << 20,
            Self::Egress => 256 << 10,
            // A larger window keeps a download flowing, but a guest must have room for hundreds
            // that it is slow to read.
            Self::OwnEgress { memory_bytes } => {
                (memory_bytes.next_power_of_two() >> 10).clamp(256 << 10, 1 << 20) as u32
            }
            // If every client stalled, they would still leave room in the connection's window.
            Self::Calls => 64 << 10,
        }
    }
}

/// What a stream is for. The acceptor learns this without reading from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Carries messages.
    Call,
    /// Carries bytes for a later call, which names it by its id.
    Pipe,
    /// Carries one message, and then a connection.
    Flow,
    /// Carries one message, and its answer.
    Query,
}

impl Purpose {
    fn uri(self) -> &'static str {
        match self {
            Self::Call => "http://m/call",
            Self::Pipe => "http://m/pipe",
            Self::Flow => "http://m/flow",
            Self::Query => "http://m/query",
        }
    }

    fn of_path(path: &str) -> Option<Self> {
        match path {
            "/call" => Some(Self::Call),
            "/pipe" => Some(Self::Pipe),
            "/flow" => Some(Self::Flow),
            "/query" => Some(Self::Query),
            _ => None,
        }
    }
}

/// Dropping both halves before they have ended resets the stream.
pub struct Stream {
    pub id: u32,
    pub sender: Sender,
    pub receiver: Receiver,
}

impl Stream {
    /// From here on, its bytes are counted, and held to the link's bandwidth.
    pub fn meter(&mut self, link: &Link) -> Traffic {
        let traffic = Traffic::default();
        [self.sender.meter, self.receiver.meter] = link.meters(&traffic).map(Some);
        self.receiver.count_unread();
        traffic
    }
}

fn to_io(error: h2::Error) -> io::Error {
    if error.is_io() {
        return error.into_io().expect("checked on the line above");
    }
    let broke_protocol = error.is_library() && error.is_go_away();
    let kind =
        if broke_protocol { io::ErrorKind::InvalidData } else { io::ErrorKind::ConnectionReset };
    io::Error::new(kind, error)
}

#[cfg(test)]
mod tests;
