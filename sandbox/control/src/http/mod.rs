//! The listener. By its `Host`, a request is for a published port or for the API.

mod bodies;
mod extract;
mod gate;
mod idempotency;
mod openapi;
mod ports;
mod routes;

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
pub(crate) use bodies::rest_of;
use http::header::HOST;
use http::{StatusCode, Uri};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use mamparo_feedback::Problem;
pub use openapi::openapi;
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;
use tokio_util::task::TaskTracker;
use tower_service::Service;

use crate::error::Error;
use crate::{Certificate, Control};

pub(crate) const MAX_CONNECTIONS: usize = 16_384;
/// For a handshake, for the head of a request, and between two requests.
const CLIENT_PATIENCE: Duration = Duration::from_secs(30);
const MAX_HEAD_BYTES: usize = 128 << 10;
/// At a shutdown, for the answers that are on their way.
const LAST_ANSWERS: Duration = Duration::from_secs(5);
/// The same routes, under the name that the older clients know.
const OLDER_DRIVES: (&str, &str) = ("/v2/sandboxes/drives", "/v1/drives");

type Shared = axum::extract::State<Arc<Control>>;

#[derive(Clone, Copy)]
struct Peer(IpAddr);

pub(crate) fn tls_acceptor(
    Certificate { chain, key }: Certificate,
) -> Result<TlsAcceptor, Problem> {
    let configure = || {
        let key = PrivateKeyDer::try_from(key).map_err(|why| rustls::Error::General(why.into()))?;
        let builder = ServerConfig::builder_with_provider(
            rustls::crypto::aws_lc_rs::default_provider().into(),
        );
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        builder.with_single_cert(chain.into_iter().map(Into::into).collect(), key)
    };
    let next_step =
        "give a certificate chain with the server's own first, and the key that belongs to it";
    let config = configure().map_err(|error| {
        Problem::new("the TLS certificate is unusable", next_step).because(&error)
    })?;
    Ok(Arc::new(config).into())
}

/// Returns soon after the server has begun to close.
pub(crate) async fn listen(
    control: Arc<Control>,
    listener: TcpListener,
    tls: watch::Receiver<Option<TlsAcceptor>>,
) {
    let (api, connections) = (router(&control), TaskTracker::new());
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let accept = async {
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((socket, peer)) = listener.accept().await else {
                // Out of descriptors, until some clients leave.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let peer = Peer(peer.ip().to_canonical());
            let conversation =
                converse(control.clone(), api.clone(), socket, peer, tls.borrow().clone());
            connections.spawn(async move { (conversation.await, place) });
        }
    };
    control.closing.run_until_cancelled(accept).await;
    connections.close();
    let _ = tokio::time::timeout(LAST_ANSWERS, connections.wait()).await;
}

fn router(control: &Arc<Control>) -> Router {
    let gate = axum::middleware::from_fn_with_state(control.clone(), gate::admit_tenant);
    let tenants = Router::from(routes::for_tenants()).route_layer(gate);
    let gate = axum::middleware::from_fn_with_state(control.clone(), gate::admit_operator);
    let operators = Router::from(routes::for_operators()).route_layer(gate);
    let no_route = async || {
        Error::new(StatusCode::NOT_FOUND, "not_found", "there is no such route; see /openapi.json")
    };
    let no_method = async || {
        Error::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "method_not_allowed",
            "this route takes other methods",
        )
    };
    tenants
        .merge(operators)
        .merge(Router::from(routes::for_others()))
        .method_not_allowed_fallback(no_method)
        .fallback(no_route)
        .layer(axum::middleware::from_fn_with_state(control.clone(), gate::keep_record))
        .with_state(control.clone())
}

async fn converse(
    control: Arc<Control>,
    api: Router,
    socket: TcpStream,
    peer: Peer,
    tls: Option<TlsAcceptor>,
) -> Option<()> {
    let socket = match tls {
        Some(tls) => Either::Left(
            tokio::time::timeout(CLIENT_PATIENCE, tls.accept(socket)).await.ok()?.ok()?,
        ),
        None => Either::Right(socket),
    };
    let service = service_fn(|request: Request<_>| {
        let answering = answer(control.clone(), api.clone(), request.map(Body::new), peer);
        async move { Ok::<_, Infallible>(answering.await) }
    });
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(CLIENT_PATIENCE)
        .max_buf_size(MAX_HEAD_BYTES);
    let mut connection =
        std::pin::pin!(builder.serve_connection(TokioIo::new(socket), service).with_upgrades());
    tokio::select! {
        ended = &mut connection => return ended.ok(),
        () = control.closing.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    connection.await.ok()
}

async fn answer(
    control: Arc<Control>,
    mut api: Router,
    mut request: Request,
    peer: Peer,
) -> Response {
    let host = request
        .headers()
        .get(HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default()
        .to_ascii_lowercase();
    // No name that a guest answers for ever reaches the API, so the two share no origin.
    if let Some(subdomain) = control.settings.origins.subdomain_of(&host) {
        return ports::visit(&control, subdomain, request, peer).await.into_response();
    }
    if let Some(uri) = usual_spelling(request.uri()) {
        *request.uri_mut() = uri;
    }
    request.extensions_mut().insert(peer);
    api.call(request).await.into_response()
}

fn usual_spelling(uri: &Uri) -> Option<Uri> {
    let target = uri.path_and_query()?.as_str();
    let target = target.strip_prefix("/api").filter(|rest| rest.starts_with('/')).unwrap_or(target);
    match target.strip_prefix(OLDER_DRIVES.0) {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '?']) => {
            format!("{}{rest}", OLDER_DRIVES.1).parse().ok()
        }
        _ => target.parse().ok(),
    }
}
