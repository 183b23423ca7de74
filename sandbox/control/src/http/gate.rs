//! What every request passes through: its token, its project's quota, and the audit log.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::AUTHORIZATION;
use http::{HeaderMap, Method, StatusCode};
use mamparo_protocol::{AuditFile, Project};
use serde_json::{Value, json};

use super::extract::read_whole;
use super::{Peer, Shared, bodies, idempotency};
use crate::error::{Error, Result, require};
use crate::{Control, Token};

/// Probes come every few seconds, and change nothing.
const UNAUDITED: [&str; 3] = ["/health", "/healthz", "/metrics"];
const MAX_AUDITED_BYTES: usize = 2 << 10;

impl Control {
    /// The token is returned even if it is no longer valid, so that its use can be audited.
    pub(super) async fn identify(&self, headers: &HeaderMap) -> Result<Token> {
        let header =
            headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let bearer =
            header.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let (_, bearer) = bearer
            .ok_or_else(|| unauthorized("the request has no `Authorization: Bearer` token"))?;
        self.store
            .token(bearer.trim())
            .await?
            .ok_or_else(|| unauthorized("the token is not one of this server's"))
    }
}

impl Token {
    pub(super) fn require_valid(&self) -> Result<()> {
        if self.is_valid() {
            Ok(())
        } else {
            Err(unauthorized("the token has expired or was revoked"))
        }
    }
}

pub(super) fn unauthorized(why: &str) -> Error {
    Error::new(
        StatusCode::UNAUTHORIZED,
        "unauthorized",
        format!("{why}; the operator makes one with `mamparo token create`"),
    )
}

pub(super) fn forbidden(why: &str) -> Error {
    Error::new(StatusCode::FORBIDDEN, "forbidden", why)
}

pub(super) async fn admit_tenant(
    State(control): Shared,
    request: Request,
    next: Next,
) -> Result<Response> {
    let token = control.identify(request.headers()).await?;
    let mut response = serve_tenant(control, &token, request, next).await.into_response();
    response.extensions_mut().insert(token);
    Ok(response)
}

async fn serve_tenant(
    control: Arc<Control>,
    token: &Token,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    token.require_valid()?;
    let project = token
        .project
        .clone()
        .ok_or_else(|| forbidden("an operator's token reaches no project; use a project's"))?;
    let place = control.admit_request(&project)?;
    check_scope(&project, request.uri().query().unwrap_or_default())?;
    request.extensions_mut().insert(project.clone());
    request.extensions_mut().insert(token.clone());
    let response = idempotency::once(&control, &project, request, next).await?;
    Ok(response.map(|body| bodies::holding(body, place)))
}

/// What the operator asks is audited before it is done, as doing it may take long or fail halfway.
pub(super) async fn admit_operator(
    State(control): Shared,
    request: Request,
    next: Next,
) -> Result<Response> {
    let token = control.identify(request.headers()).await?;
    let serve = async {
        token.require_valid()?;
        if !token.runs_the_fleet {
            return Err(forbidden(
                "this token does not run the fleet; make one with `mamparo token create --operator`",
            ));
        }
        let (head, body) = request.into_parts();
        let body = read_whole(body).await?;
        if head.method != Method::GET {
            let asked = serde_json::from_slice::<Value>(&body)
                .ok()
                .filter(|_| body.len() <= MAX_AUDITED_BYTES);
            require(
                asked.is_some() || body.trim_ascii().is_empty(),
                || "the body is not JSON of up to 2 KiB",
            )?;
            let (method, path) = (head.method.as_str(), format!("{:.512}", head.uri.path()));
            let record = json!({ "event": "fleet", "token": token.id, "method": method, "path": path, "request": asked });
            control.audit.record(AuditFile::Fleet, record).await;
        }
        Ok(next.run(Request::from_parts(head, body.into())).await)
    };
    let mut response = serve.await.into_response();
    response.extensions_mut().insert(token);
    Ok(response)
}

fn check_scope(project: &Project, query: &str) -> Result<()> {
    form_urlencoded::parse(query.as_bytes()).try_for_each(|(name, value)| match &*name {
        "teamId" | "slug" if value != project.team() => Err(Error::foreign("team", &value)),
        "projectId" | "project" if value != project.name() => {
            Err(Error::foreign("project", &value))
        }
        _ => Ok(()),
    })
}

/// A request is seen through, and recorded, even if its client leaves.
pub(super) async fn keep_record(State(control): Shared, request: Request, next: Next) -> Response {
    let (method, began) = (request.method().clone(), Instant::now());
    let route = request.extensions().get::<MatchedPath>().map(|route| route.as_str().to_owned());
    // The query is left out, as a terminal's has a token.
    let (path, peer) = (
        format!("{:.512}", request.uri().path()),
        request.extensions().get::<Peer>().map(|peer| peer.0),
    );
    let serve = async move {
        let mut response = next.run(request).await;
        let (status, token) =
            (response.status().as_u16(), response.extensions_mut().remove::<Token>());
        let known = route.as_ref().filter(|_| status != StatusCode::METHOD_NOT_ALLOWED);
        control.metrics.count_request(
            known.map_or("none".into(), |route| format!("{method} {route}")),
            status,
            began.elapsed(),
        );
        if route.is_some_and(|route| !UNAUDITED.contains(&&*route)) {
            let (token, project) = token.map(|token| (token.id, token.project)).unzip();
            let (method, ms) = (format!("{:.16}", method.as_str()), began.elapsed().as_millis());
            let record = json!({ "event": "api", "token": token, "peer": peer, "method": method, "path": path, "status": status, "ms": ms });
            control
                .audit
                .record(project.flatten().map_or(AuditFile::Server, AuditFile::Project), record)
                .await;
        }
        response
    };
    tokio::spawn(serve).await.unwrap_or_else(|panic| Error::internal(panic).into_response())
}
