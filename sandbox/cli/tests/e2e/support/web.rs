//! A web server for every name in the test's world, which remembers what it was sent.

use std::convert::Infallible;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::http::request::Parts;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, KeyUsagePurpose,
};
use rustls::pki_types::PrivateKeyDer;
use tokio::sync::Notify;
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Message, Role};
use tokio_util::either::Either;

use super::Invoke;
use super::world::World;

/// `impostor.test` leads here too, and is not among them.
const CERTIFIED: [&str; 7] =
    ["web.test", "api.test", "other.test", "proxy.test", "v6.test", "second.test", "inside.corp"];
/// Speaks TLS, and of HTTP only version 1.1.
pub(crate) const OLD_PORT: u16 = 8443;

type Reply = Response<UnsyncBoxBody<Bytes, hyper::Error>>;

pub(crate) struct Web {
    root: PathBuf,
    seen: Mutex<Vec<Parts>>,
    go_on: Notify,
    pub(crate) tls: Arc<rustls::ServerConfig>,
}

impl Web {
    /// Serves the files in `root`, where it also leaves its authority as `ca.pem`.
    pub(crate) fn start(world: &World, root: &Path) -> Arc<Self> {
        let tls = certify(&root.join("ca.pem"));
        let web =
            Arc::new(Self { root: root.into(), seen: Mutex::default(), go_on: Notify::new(), tls });
        for (port, protocols) in
            [(80, &[][..]), (443, &["h2", "http/1.1"]), (OLD_PORT, &["http/1.1"])]
        {
            let mut config = (*web.tls).clone();
            config.alpn_protocols = protocols.iter().map(|name| name.as_bytes().into()).collect();
            let tls = (port != 80).then(|| TlsAcceptor::from(Arc::new(config)));
            let (web, listener) = (web.clone(), world.listen(port));
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            thread::spawn(move || runtime.block_on(web.serve(listener, tls)));
        }
        web
    }

    /// For each request so far: its host and path, and the values of this header.
    pub(crate) fn seen(&self, header: &str) -> Vec<String> {
        let describe = |request: &Parts| {
            let host = request.headers.get("host").map(|host| host.to_str().unwrap());
            let values =
                request.headers.get_all(header).iter().map(|value| value.to_str().unwrap());
            let place = format!(
                "{}{}",
                host.or(request.uri.host()).unwrap(),
                request.uri.path_and_query().unwrap()
            );
            [&*place].into_iter().chain(values).collect::<Vec<_>>().join(" ")
        };
        self.seen.lock().unwrap().iter().map(describe).collect()
    }

    async fn serve(self: Arc<Self>, listener: TcpListener, tls: Option<TlsAcceptor>) {
        listener.set_nonblocking(true).unwrap();
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        while let Ok((socket, _)) = listener.accept().await {
            let (web, tls) = (self.clone(), tls.clone());
            tokio::spawn(async move {
                let io = match tls {
                    Some(tls) => Either::Left(tls.accept(socket).await.ok()?),
                    None => Either::Right(socket),
                };
                let service = service_fn(|request| web.clone().answer(request));
                auto::Builder::new(TokioExecutor::new())
                    .serve_connection_with_upgrades(TokioIo::new(io), service)
                    .await
                    .ok()
            });
        }
    }

    async fn answer(self: Arc<Self>, mut request: Request<Incoming>) -> Result<Reply, Infallible> {
        let upgrade = hyper::upgrade::on(&mut request);
        let (request, body) = request.into_parts();
        self.seen.lock().unwrap().push(request.clone());
        let header = |name| request.headers.get(name).map_or("", |value| value.to_str().unwrap());
        let (reply, login) = (Response::builder(), header("authorization").to_owned());
        let reply = match request.uri.path() {
            "/version" => reply.body(whole(format!("{:?}\n", request.version))),
            "/mirror" => reply.body(body.boxed_unsync()),
            "/redirect" => {
                reply.status(302).header("location", "https://other.test/landed").body(whole(""))
            }
            "/reflect" => {
                let pieces =
                    format!("[{login}]\n").into_bytes().into_iter().map(|byte| data(vec![byte]));
                reply
                    .header("x-login", &login)
                    .body(StreamBody::new(stream::iter(pieces)).boxed_unsync())
            }
            "/events" => {
                let second = async move {
                    self.go_on.notified().await;
                    data("data: two\n\n")
                };
                let events = stream::iter([data("data: one\n\n")]).chain(stream::once(second));
                reply
                    .header("content-type", "text/event-stream")
                    .body(StreamBody::new(events).boxed_unsync())
            }
            "/go-on" => {
                self.go_on.notify_one();
                reply.body(whole(""))
            }
            "/socket" => {
                tokio::spawn(async move {
                    let mut socket = WebSocketStream::from_raw_socket(
                        TokioIo::new(upgrade.await.unwrap()),
                        Role::Server,
                        None,
                    )
                    .await;
                    while let Some(Ok(Message::Text(text))) = socket.next().await {
                        socket.send(format!("{text}, {login}").into()).await.unwrap();
                    }
                });
                let accept = derive_accept_key(header("sec-websocket-key").as_bytes());
                let reply = reply
                    .status(101)
                    .header("connection", "upgrade")
                    .header("upgrade", "websocket");
                reply.header("sec-websocket-accept", accept).body(whole(""))
            }
            path if path.starts_with("/repo.git/") => {
                let mut git = Command::new("git");
                git.arg("http-backend")
                    .env("GIT_PROJECT_ROOT", &self.root)
                    .env("GIT_HTTP_EXPORT_ALL", "1");
                git.env("PATH_INFO", path)
                    .env("QUERY_STRING", request.uri.query().unwrap_or_default());
                git.env("REQUEST_METHOD", request.method.as_str())
                    .env("CONTENT_TYPE", header("content-type"));
                let output = git
                    .env("REMOTE_USER", "test")
                    .feed(&body.collect().await.unwrap().to_bytes())
                    .stdout;
                let (head, body) =
                    output.split_at(memchr::memmem::find(&output, b"\r\n\r\n").unwrap() + 4);
                let fields =
                    str::from_utf8(head).unwrap().lines().filter_map(|line| line.split_once(": "));
                fields
                    .fold(reply, |reply, (name, value)| reply.header(name, value))
                    .body(whole(body.to_vec()))
            }
            path => match fs::read(self.root.join(path.trim_matches('/'))) {
                Ok(contents) => reply.header("content-type", "text/html").body(whole(contents)),
                Err(_) if path.starts_with("/apt/") => reply.status(404).body(whole("")),
                Err(_) => reply.body(whole("hello\n")),
            },
        };
        Ok(reply.unwrap())
    }
}

fn data(bytes: impl Into<Bytes>) -> Result<Frame<Bytes>, hyper::Error> {
    Ok(Frame::data(bytes.into()))
}

fn whole(bytes: impl Into<Bytes>) -> UnsyncBoxBody<Bytes, hyper::Error> {
    Full::new(bytes.into()).map_err(|never| match never {}).boxed_unsync()
}

fn certify(authority_file: &Path) -> Arc<rustls::ServerConfig> {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, "Test authority");
    (params.is_ca, params.key_usages) =
        (IsCa::Ca(BasicConstraints::Unconstrained), vec![KeyUsagePurpose::KeyCertSign]);
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    fs::write(authority_file, authority.pem()).unwrap();

    let (mut params, key) = (
        CertificateParams::new(CERTIFIED.map(String::from)).unwrap(),
        KeyPair::generate().unwrap(),
    );
    params.use_authority_key_identifier_extension = true;
    server_config(params.signed_by(&key, &authority).unwrap(), &key)
}

pub(crate) fn server_config(
    certificate: rcgen::Certificate,
    key: &KeyPair,
) -> Arc<rustls::ServerConfig> {
    let chain = vec![certificate.into()];
    let config = rustls::ServerConfig::builder_with_provider(
        rustls::crypto::aws_lc_rs::default_provider().into(),
    );
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    config.with_single_cert(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into())).unwrap().into()
}
