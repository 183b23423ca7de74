//! Published ports: each has a subdomain, and its requests go to the guest as they came.

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{CONNECTION, COOKIE, HOST, LOCATION, ORIGIN, SET_COOKIE, UPGRADE};
use http::{HeaderMap, HeaderValue, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use mamparo_api::{PORT_TOKEN_HEADER, Route, Status};
use mamparo_protocol::{Visit, now};

use super::{Peer, bodies};
use crate::Control;
use crate::error::{Error, Result};
use crate::store::{Port, Sandbox, text};

/// The name of a link's parameter, and of the cookie that it leaves.
const PASS: &str = "mamparo_pass";
const OF_ONE_HOP: [&str; 6] =
    ["connection", "keep-alive", "proxy-connection", "proxy-authorization", "te", "upgrade"];
/// HOSTILE-GUEST: the most that one visit makes us hold of an answer.
const MAX_HEAD_BYTES: usize = 128 << 10;

impl Control {
    pub(crate) fn routes(&self, sandbox: &Sandbox) -> Vec<Route> {
        let route = |Port { number, subdomain }: &Port| {
            let url = self.settings.origins.url_of(subdomain);
            let link =
                self.is_private(sandbox).then(|| format!("{url}/?{PASS}={}", self.pass(subdomain)));
            Route { port: *number, subdomain: subdomain.clone(), url, link }
        };
        sandbox.ports.iter().map(route).collect()
    }

    /// It names the last day on which it is good, which is tomorrow.
    fn pass(&self, subdomain: &str) -> String {
        let last_day = today() + 1;
        format!("{last_day}.{}", self.keys.sign(&format!("port {subdomain} {last_day}")))
    }

    fn honours(&self, subdomain: &str, pass: &str) -> bool {
        let (last_day, signature) = pass.split_once('.').unwrap_or_default();
        last_day.parse().is_ok_and(|day: i64| day >= today())
            && self.keys.has_signed(&format!("port {subdomain} {last_day}"), signature)
    }

    fn is_private(&self, sandbox: &Sandbox) -> bool {
        sandbox.has_private_ports || self.settings.keeps_ports_private(&sandbox.project)
    }
}

fn today() -> i64 {
    now() / 86_400_000
}

pub(super) async fn visit(
    control: &Control,
    subdomain: &str,
    mut request: Request,
    Peer(from): Peer,
) -> Result<Response> {
    let unknown = || {
        Error::new(
            StatusCode::NOT_FOUND,
            "not_found",
            "no sandbox publishes a port at this address",
        )
    };
    let found = control
        .store
        .find("id = (SELECT sandbox_id FROM routes WHERE subdomain = $1)", &[text(subdomain)])
        .await?;
    let sandbox: Sandbox = found.ok_or_else(unknown)?;
    let port =
        sandbox.ports.iter().find(|port| port.subdomain == subdomain).ok_or_else(unknown)?.number;
    // Whatever the port, so that a token sent by mistake does not reach the guest either.
    let (token, passes) =
        (request.headers_mut().remove(PORT_TOKEN_HEADER), take_passes(request.headers_mut()));
    if control.is_private(&sandbox) {
        let is_genuine = |pass: &str| control.honours(subdomain, pass);
        let own_origin = control.settings.origins.url_of(subdomain);
        if let Some((pass, rest)) = split_link(request.uri()).filter(|(pass, _)| is_genuine(pass)) {
            let secure = if control.settings.origins.is_secure { "; Secure" } else { "" };
            let cookie = format!("{PASS}={pass}; Path=/; HttpOnly; SameSite=Lax{secure}");
            let location = own_origin + &rest;
            return Ok((
                StatusCode::TEMPORARY_REDIRECT,
                [(LOCATION, location), (SET_COOKIE, cookie)],
            )
                .into_response());
        }
        // To a browser every port is the same site, so it sends the cookie for another tenant's page too.
        let is_foreign = request.headers().get(ORIGIN).is_some_and(|origin| *origin != own_origin);
        if is_foreign || !passes.iter().any(|pass| is_genuine(pass)) {
            let token = control
                .store
                .token(token.as_ref().and_then(|it| it.to_str().ok()).unwrap_or_default())
                .await?;
            if !token.is_some_and(|token| {
                token.is_valid() && token.project.as_ref() == Some(&sandbox.project)
            }) {
                let message = "this port is private; open its link, or send the project's token as Mamparo-Token";
                return Err(Error::new(StatusCode::UNAUTHORIZED, "unauthorized", message));
            }
        }
    }
    if sandbox.shown.status != Status::Running {
        return Err(Error::not_running(Status::Stopped));
    }
    let place = control.admit_visitor(&sandbox.project)?;
    let session = control.session(&sandbox.project, &sandbox.shown.current_session_id).await?;
    let line =
        control.reach(&session).await?.open(Visit { session: session.id, port, from }).await?;

    let headers = request.headers_mut();
    let wants_upgrade = keep_to_one_hop(headers);
    let host = headers.get(HOST).cloned().ok_or_else(unknown)?;
    headers.insert("x-forwarded-host", host);
    headers
        .insert("x-forwarded-proto", HeaderValue::from_static(control.settings.origins.scheme()));
    headers.append(
        "x-forwarded-for",
        HeaderValue::try_from(from.to_string()).map_err(Error::internal)?,
    );
    let visitor = wants_upgrade.then(|| hyper::upgrade::on(&mut request));
    let exchange = async {
        let mut builder = hyper::client::conn::http1::Builder::new();
        let guest = TokioIo::new(tokio::io::join(line.receiver, line.sender));
        let (mut sender, connection) =
            builder.max_buf_size(MAX_HEAD_BYTES).handshake(guest).await?;
        tokio::spawn(connection.with_upgrades());
        sender.send_request(request).await
    };
    let silent = || {
        let message =
            format!("no HTTP server answered on port {port} of the sandbox; start one there");
        Error::new(StatusCode::BAD_GATEWAY, "sandbox_not_listening", message)
    };
    let mut response = exchange.await.map_err(|_| silent())?;
    keep_to_one_hop(response.headers_mut());
    keep_cookies_to_their_host(response.headers_mut());
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let (visitor, guest, place) =
            (visitor.ok_or_else(silent)?, hyper::upgrade::on(&mut response), place.clone());
        tokio::spawn(async move {
            let (visitor, guest) = tokio::try_join!(visitor, guest).ok()?;
            let _ =
                tokio::io::copy_bidirectional(&mut TokioIo::new(visitor), &mut TokioIo::new(guest))
                    .await;
            Some(place)
        });
    }
    Ok(response.map(|body| bodies::holding(Body::new(body), place)))
}

/// The pass in a link, and the path and query without it.
fn split_link(uri: &Uri) -> Option<(&str, String)> {
    let pass_in = |pair| str::strip_prefix(pair, PASS)?.strip_prefix('=');
    let pairs = uri.query()?.split('&');
    let rest = Vec::from_iter(pairs.clone().filter(|pair| pass_in(pair).is_none())).join("&");
    let mark = if rest.is_empty() { "" } else { "?" };
    Some((pairs.into_iter().find_map(pass_in)?, format!("{}{mark}{rest}", uri.path())))
}

/// Takes our own cookie out from among the guest's.
fn take_passes(headers: &mut HeaderMap) -> Vec<String> {
    let lines = Vec::from_iter(headers.get_all(COOKIE).iter().map(|line| line.as_bytes().to_vec()));
    let cookies =
        lines.iter().flat_map(|line| line.split(|byte| *byte == b';')).map(<[u8]>::trim_ascii);
    let prefix = format!("{PASS}=");
    let (ours, theirs): (Vec<_>, Vec<_>) =
        cookies.partition(|cookie| cookie.starts_with(prefix.as_bytes()));
    if !ours.is_empty() {
        headers.remove(COOKIE);
        let rest =
            HeaderValue::from_bytes(&theirs.join(&b"; "[..])).ok().filter(|rest| !rest.is_empty());
        headers.extend(rest.map(|rest| (COOKIE, rest)));
    }
    ours.iter().map(|cookie| String::from_utf8_lossy(&cookie[prefix.len()..]).into()).collect()
}

/// Returns whether there is an upgrade, which is the one such header that goes on.
fn keep_to_one_hop(headers: &mut HeaderMap) -> bool {
    let upgrade = headers.get(UPGRADE).cloned();
    OF_ONE_HOP.iter().for_each(|name| drop(headers.remove(*name)));
    let Some(protocol) = upgrade else { return false };
    headers.extend([(UPGRADE, protocol), (CONNECTION, HeaderValue::from_static("upgrade"))]);
    true
}

/// With a `Domain`, one tenant's cookie would be sent to every other's ports.
fn keep_cookies_to_their_host(headers: &mut HeaderMap) {
    let cookies = Vec::from_iter(headers.get_all(SET_COOKIE).iter().cloned());
    headers.remove(SET_COOKIE);
    for cookie in cookies {
        let is_domain = |part: &[u8]| {
            part.split(|byte| *byte == b'=')
                .next()
                .is_some_and(|it| it.trim_ascii().eq_ignore_ascii_case(b"domain"))
        };
        let parts = cookie.as_bytes().split(|byte| *byte == b';').enumerate();
        let kept = Vec::from_iter(
            parts
                .filter(|(position, part)| *position == 0 || !is_domain(part))
                .map(|(_, part)| part),
        );
        if let Ok(cookie) = HeaderValue::from_bytes(&kept.join(&b';')) {
            headers.append(SET_COOKIE, cookie);
        }
    }
}
