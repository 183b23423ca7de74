//! Flows that are taken apart into requests, by a real HTTP stack on either side.

mod bodies;
mod exchange;
mod guest;
mod link;
pub(crate) mod scrub;
mod upstream;

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use exchange::Session;
use guest::Guest;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use hyper_util::server::conn::auto;
use mamparo_channel::Stream;
use mamparo_policy::{Denial, Name, Protocol};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
pub(super) use upstream::Verifier;

use super::flow::{Carriage, Flow};
use super::route::Carried;
use crate::record::Trouble;

const HANDSHAKE_TIME: Duration = Duration::from_secs(30);
const MAX_REQUESTS_AT_ONCE: u32 = 100;
const MAX_HEADERS: usize = 500;
const STREAM_WINDOW: u32 = 512 << 10;
/// Room for every request at once, so that a stalled one holds up no other.
const CONNECTION_WINDOW: u32 = STREAM_WINDOW * (MAX_REQUESTS_AT_ONCE + 1);

/// SECRETS-OUTSIDE: the guest's TLS ends here, and what is added after it is never sent back.
pub(super) async fn terminate(
    flow: &Arc<Flow>,
    name: &Name,
    stream: Stream,
    early: Option<TcpStream>,
) -> Carried {
    flow.settle(Carriage::Parsed(Protocol::Tls))?;
    let remedy = "the client must speak HTTP, and trust /etc/ssl/certs/ca-certificates.crt";
    let failed = |error: &dyn std::fmt::Display| {
        Trouble::failed(format_args!("the guest's TLS with the gateway failed: {error}"), remedy)
    };
    let config = flow.gateway.authority.stand_in_for(name).map_err(|error| failed(&error))?;
    let guest = Guest::new(stream);
    let handshake = TlsAcceptor::from(config).accept(guest.clone());
    let secured =
        tokio::time::timeout(HANDSHAKE_TIME, handshake).await.map_err(|error| failed(&error))?;
    let secured = secured.map_err(|error| failed(&error))?;
    serve(Session::new(flow, name, Protocol::Tls, early), guest, secured).await
}

pub(super) async fn serve_plain(
    flow: &Arc<Flow>,
    name: &Name,
    stream: Stream,
    early: Option<TcpStream>,
) -> Carried {
    // Each request is judged too, and its refusal is a 403 that says why.
    let _ = flow.settle(Carriage::Parsed(Protocol::Http));
    let guest = Guest::new(stream);
    serve(Session::new(flow, name, Protocol::Http, early), guest.clone(), guest).await
}

/// `io` is `guest`, or TLS over it.
async fn serve(
    session: Arc<Session>,
    guest: Guest,
    io: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
) -> Carried {
    let mut server = auto::Builder::new(Executor(session.flow.ended.clone()));
    server
        .http1()
        .half_close(true)
        .preserve_header_case(true)
        .max_headers(MAX_HEADERS)
        .auto_date_header(false);
    server
        .http2()
        .max_concurrent_streams(MAX_REQUESTS_AT_ONCE)
        .initial_stream_window_size(STREAM_WINDOW)
        .initial_connection_window_size(CONNECTION_WINDOW)
        .max_header_list_size(64 << 10)
        .auto_date_header(false);
    let service = service_fn(|request| {
        let session = session.clone();
        async move { session.exchange(request).await.ok_or("the server hung up") }
    });
    let served = async {
        server.serve_connection_with_upgrades(TokioIo::new(io), service).await?;
        Ok::<_, Box<dyn Error + Send + Sync>>(session.carry_upgrade().await?)
    };
    let error = tokio::select! {
        biased;
        served = served => match served {
            Ok(()) => return Ok(Ok(())),
            Err(error) => error,
        },
        () = guest.watch(&session.flow.guest_finished) => "the guest reset it".into(),
    };
    guest.abort();
    match error.downcast_ref::<hyper::Error>().filter(|error| error.is_parse()) {
        Some(error) => {
            Err(Denial::malformed(format!("its request is not valid HTTP: {error}")).into())
        }
        None => Ok(Err(io::Error::other(error))),
    }
}

/// Starts tasks that end with their flow.
#[derive(Clone)]
struct Executor(CancellationToken);

impl<F: Future<Output: Send> + Send + 'static> hyper::rt::Executor<F> for Executor {
    fn execute(&self, task: F) {
        let ended = self.0.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = ended.cancelled() => {}
                _ = task => {}
            }
        });
    }
}
