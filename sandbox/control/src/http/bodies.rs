//! Bodies that are streams. None holds more than a chunk, however slow its reader.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use hyper::body::{Frame, SizeHint};
use serde::Serialize;
use tokio_util::io::ReaderStream;

use crate::quota::Place;

/// Proxies and clients give up on a connection that is silent for 30 or 60 seconds.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(15);

struct Holding {
    body: Body,
    _place: Place,
}

/// Keeps the place until the body has been sent, or its reader has gone.
pub(super) fn holding(body: Body, _place: Place) -> Body {
    Body::new(Holding { body, _place })
}

/// What follows the node's answer to a call.
pub(crate) fn rest_of(
    mut call: mamparo_channel::Stream,
) -> impl Stream<Item = io::Result<Bytes>> + Send {
    call.sender.finish();
    ReaderStream::with_capacity(call.receiver, 64 << 10)
}

pub(super) fn json_line(value: &impl Serialize) -> io::Result<Bytes> {
    Ok((serde_json::to_string(value)? + "\n").into())
}

/// Sends a blank line in each silence that falls between two lines.
pub(super) fn with_heartbeat(
    lines: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
) -> Body {
    Body::from_stream(stream::unfold(
        (Box::pin(lines), true),
        |(mut lines, is_between_lines)| async move {
            let chunk = loop {
                match tokio::time::timeout(HEARTBEAT, lines.next()).await {
                    Ok(chunk) => break chunk?,
                    Err(_) if is_between_lines => break Ok(Bytes::from_static(b"\n")),
                    Err(_) => {}
                }
            };
            let is_between_lines = chunk.as_ref().is_ok_and(|chunk| chunk.ends_with(b"\n"));
            Some((chunk, (lines, is_between_lines)))
        },
    ))
}

impl HttpBody for Holding {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
