//! This crate's private parsers, for the fuzz targets.

use bytes::Bytes;
use futures_util::FutureExt;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use mamparo_wire::Message;

use crate::dialler::{line, proxy};
use crate::gateway::http::scrub::Scrubber;
use crate::gateway::opening;
use crate::orders::Report;

/// Something to do with a type of message that cannot be named from outside.
pub trait WithMessage {
    fn call<M: Message>(&self) -> bool;
}

/// Those that the two jails send. Returns whether `work` held for any.
pub fn each_message(work: &impl WithMessage) -> bool {
    work.call::<Report>() | work.call::<line::Question>() | work.call::<line::Answer>()
}

/// The verdict on a flow's first bytes, in words. `None` if it is too early to say.
pub fn recognise(bytes: &[u8]) -> Option<String> {
    opening::recognise(bytes).map(|opening| format!("{opening:?}"))
}

/// What a guest gets of a body that comes in these pieces, with no pause between them.
pub fn scrub<'a>(secrets: &[&str], pieces: impl Iterator<Item = &'a [u8]>) -> Option<Bytes> {
    let frames = pieces.map(|piece| Ok(Frame::data(Bytes::copy_from_slice(piece))));
    let response = http::Response::new(StreamBody::new(futures_util::stream::iter(frames)));
    let body = Scrubber::new(secrets.iter().copied())?.response(response).into_body();
    Some(body.collect().now_or_never()?.ok()?.to_bytes())
}

/// Leaves what follows the head in `reply`.
pub fn proxy_status(reply: &mut &[u8]) -> Option<u16> {
    proxy::read_status(reply).now_or_never()?.ok()
}
