//! Files and trees on their way into and out of a sandbox. The host and the agent share this code.
//!
//! A parcel is a [`Parcel`] frame followed by a file's bytes or a tar archive. Announcing the kind
//! first lets the host store a single file without parsing anything that the guest made.

mod pack;
mod unpack;

use std::io::{self, Read, Write};
use std::path::Path;

pub use mamparo_wire::task::{FileFacts, Parcel};
use mamparo_wire::{LENGTH_BYTES, Message};
pub use pack::{pack, pack_root};
pub use unpack::{Rules, Unpacker, file_destination};

/// Something that was left out of a copy, and why.
pub type OnSkip<'a> = &'a mut dyn FnMut(&Path, &str);

/// Reads one message, such as the head of a parcel, and not a byte more.
pub fn read_message<M: Message>(from: &mut impl Read) -> io::Result<M> {
    let mut prefix = [0; LENGTH_BYTES];
    from.read_exact(&mut prefix)?;
    let mut body = vec![0; mamparo_wire::body_length::<M>(prefix).map_err(io::Error::other)?];
    from.read_exact(&mut body)?;
    mamparo_wire::decode(&body).map_err(io::Error::other)
}

pub fn write_message(to: &mut impl Write, message: &impl Message) -> io::Result<()> {
    to.write_all(&mamparo_wire::encode(message).map_err(io::Error::other)?)
}

/// Puts the path that an error concerns into its message, and keeps its kind.
fn at<T>(path: &Path, result: io::Result<T>) -> io::Result<T> {
    result.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

#[cfg(test)]
mod tests;
