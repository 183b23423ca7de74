//! Masks a secret that a server sends back. It is best effort: an encoded one passes.
//!
//! How long a byte is held back never depends on whether it looks like the start of a secret. If
//! it did, a guest with any echo to play with could time its way to the secret, letter by letter.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use aho_corasick::AhoCorasick;
use bytes::{Bytes, BytesMut};
use http::{HeaderMap, HeaderValue, Response};
use hyper::body::{Body, Frame};
use tokio::time::{Sleep, sleep};

/// As long as what it hides, so that every length in the message stays true.
const MASK: u8 = b'*';
/// How long the end of a piece waits for the rest of a secret that it might begin.
const HOLD_TIME: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct Scrubber {
    secrets: AhoCorasick,
    /// The last bytes that passed, as they came.
    recent: Vec<u8>,
}

pub(crate) struct Scrubbed<B> {
    body: B,
    scrubber: Scrubber,
    held: BytesMut,
    release: Option<Pin<Box<Sleep>>>,
    /// Trailers, or an error or the end, which must wait for `held`.
    last: Option<Option<Result<Frame<Bytes>, hyper::Error>>>,
}

impl Scrubber {
    /// `None` if there is nothing to look for.
    pub(crate) fn new<'a>(secrets: impl Iterator<Item = &'a str>) -> Option<Self> {
        let secrets =
            AhoCorasick::new(secrets).ok().filter(|secrets| secrets.patterns_len() > 0)?;
        Some(Self { secrets, recent: Vec::new() })
    }

    /// Masks the next bytes of a stream. Of a secret that began earlier, it masks the rest.
    pub(super) fn pass(&mut self, bytes: &mut [u8]) {
        let length = bytes.len();
        self.pass_with_tail(bytes, length);
    }

    /// `bytes` ends with `new` bytes, and starts with some that have passed and are not yet sent.
    fn pass_with_tail(&mut self, bytes: &mut [u8], new: usize) {
        self.recent.extend_from_slice(&bytes[bytes.len() - new..]);
        let (seen, at_hand) = (self.recent.len(), bytes.len());
        for found in self.secrets.find_overlapping_iter(&self.recent) {
            let [start, end] =
                [found.start(), found.end()].map(|at| (at + at_hand).saturating_sub(seen));
            bytes[start..end].fill(MASK);
        }
        self.recent.drain(..seen.saturating_sub(self.reach()));
    }

    /// How far back a secret that is not yet whole can have begun.
    fn reach(&self) -> usize {
        self.secrets.max_pattern_len() - 1
    }

    pub(crate) fn response<B>(self, mut response: Response<B>) -> Response<Scrubbed<B>> {
        self.headers(response.headers_mut());
        response.extensions_mut().remove::<hyper::ext::ReasonPhrase>();
        response.map(|body| Scrubbed {
            body,
            scrubber: self,
            held: BytesMut::new(),
            release: None,
            last: None,
        })
    }

    fn headers(&self, headers: &mut HeaderMap) {
        for value in headers.values_mut().filter(|value| self.secrets.is_match(value.as_bytes())) {
            let mut bytes = value.as_bytes().to_vec();
            Self { secrets: self.secrets.clone(), recent: Vec::new() }.pass(&mut bytes);
            *value = HeaderValue::from_bytes(&bytes).unwrap_or(HeaderValue::from_static(""));
        }
    }
}

impl<B> Scrubbed<B> {
    /// Takes in a piece, and returns what can go out now.
    fn take(&mut self, piece: &[u8]) -> Bytes {
        self.held.extend_from_slice(piece);
        self.scrubber.pass_with_tail(&mut self.held, piece.len());
        // No header holds a line's end, so events and lines go out at once.
        let tail = self
            .held
            .iter()
            .rev()
            .take(self.scrubber.reach())
            .take_while(|byte| **byte != b'\n')
            .count();
        self.release = None;
        self.held.split_to(self.held.len() - tail).freeze()
    }
}

impl<B: Body<Data = Bytes, Error = hyper::Error> + Unpin> Body for Scrubbed<B> {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, hyper::Error>>> {
        let this = self.get_mut();
        while this.last.is_none() {
            let Poll::Ready(next) = Pin::new(&mut this.body).poll_frame(context) else {
                if this.held.is_empty() {
                    return Poll::Pending;
                }
                ready!(
                    this.release
                        .get_or_insert_with(|| Box::pin(sleep(HOLD_TIME)))
                        .as_mut()
                        .poll(context)
                );
                break;
            };
            match next.map(|next| next.map(Frame::into_data)) {
                Some(Ok(Ok(piece))) => {
                    let ready = this.take(&piece);
                    if !ready.is_empty() {
                        return Poll::Ready(Some(Ok(Frame::data(ready))));
                    }
                }
                Some(Ok(Err(mut frame))) => {
                    frame
                        .trailers_mut()
                        .into_iter()
                        .for_each(|trailers| this.scrubber.headers(trailers));
                    this.last = Some(Some(Ok(frame)));
                }
                Some(Err(error)) => this.last = Some(Some(Err(error))),
                None => this.last = Some(None),
            }
        }
        if !this.held.is_empty() {
            return Poll::Ready(Some(Ok(Frame::data(this.held.split().freeze()))));
        }
        Poll::Ready(this.last.replace(None).flatten())
    }

    fn is_end_stream(&self) -> bool {
        self.held.is_empty() && !matches!(self.last, Some(Some(_))) && self.body.is_end_stream()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;
    use http_body_util::{BodyExt, StreamBody};

    use super::*;

    const TEXT: &str = "a top-secret and top-secrets-too, top-secre";
    const MASKED: &str = "a ********** and ***************, top-secre";

    /// The pieces come `pause` apart, and then no more do. Returns what went out, and when.
    async fn scrubbed(pieces: Vec<&'static [u8]>, pause: Duration) -> Vec<(Bytes, Duration)> {
        let frames = futures_util::stream::iter(pieces).then(move |piece| async move {
            sleep(pause).await;
            Ok(Frame::data(Bytes::from_static(piece)))
        });
        let body = StreamBody::new(Box::pin(frames.chain(futures_util::stream::pending())));
        let scrubber = Scrubber::new(["top-secret", "secrets-too"].into_iter()).unwrap();
        let mut body = scrubber.response(Response::new(body)).into_body();
        let (start, mut out) = (tokio::time::Instant::now(), Vec::new());
        while let Ok(frame) = tokio::time::timeout(Duration::from_secs(60), body.frame()).await {
            out.push((frame.unwrap().unwrap().into_data().unwrap(), start.elapsed()));
        }
        out
    }

    fn joined(out: Vec<(Bytes, Duration)>) -> String {
        String::from_utf8(out.into_iter().flat_map(|(bytes, _)| bytes).collect()).unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn secrets_are_masked_wherever_the_pieces_end() {
        for size in 1..=TEXT.len() {
            let out = scrubbed(TEXT.as_bytes().chunks(size).collect(), HOLD_TIME / 2).await;
            assert_eq!(joined(out), MASKED, "pieces of {size}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn after_a_long_pause_the_rest_of_a_secret_is_still_masked() {
        assert_eq!(
            joined(scrubbed(vec![b"a top-s", b"ecret!"], HOLD_TIME * 2).await),
            "a top-s*****!"
        );
    }

    #[tokio::test(start_paused = true)]
    async fn timing_tells_nothing_of_the_secret_and_lines_do_not_wait() {
        let shape = async |piece| {
            let out = scrubbed(vec![piece], Duration::ZERO).await;
            out.into_iter().map(|(bytes, at)| (bytes.len(), at)).collect::<Vec<_>>()
        };
        assert_eq!(shape(b"my guess is top-s").await, shape(b"my guess is top-x").await);
        assert_eq!(shape(b"data: top-s\n\n").await, [(13, Duration::ZERO)]);
    }
}
