//! The parts of a request, as handlers take them.
//!
//! A handler gets an object only from here, looked up within its token's project, and before the
//! body is read. So another tenant's id answers 404 whatever comes with it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use bytes::Bytes;
use futures_util::StreamExt;
use http::StatusCode;
use http::request::Parts;
use mamparo_api::{PRIVATE_PORTS, Status};
use mamparo_protocol::{Id, Project};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Control;
use crate::error::{Error, Result, require};
use crate::fleet::Host;
use crate::store::{Drive, Sandbox, Session, Snapshot};

const MAX_JSON_BYTES: usize = 2 << 20;
pub(super) const BODY_PATIENCE: Duration = Duration::from_secs(60);
/// The gate has checked these.
const SCOPE: [&str; 4] = ["teamId", "slug", "projectId", "project"];

pub(super) struct Tenant(pub(super) Project);
pub(super) struct Own<T>(pub(super) T);
pub(super) struct Running(pub(super) Session);
/// The `{name}` of the path.
pub(super) struct Name(pub(super) String);
/// With its session.
pub(super) struct OwnCommand(pub(super) Session, pub(super) Id);
/// Of the fleet, for an operator.
pub(super) struct NamedHost(pub(super) Host);
pub(super) struct Query<T>(pub(super) T);
/// An empty body is `{}`, whatever the content type says.
pub(super) struct Payload<T>(pub(super) T);

macro_rules! extractor {
    ($type:ty, |$parts:ident, $control:pat_param| $body:expr) => {
        impl FromRequestParts<Arc<Control>> for $type {
            type Rejection = Error;

            async fn from_request_parts(
                $parts: &mut Parts,
                $control: &Arc<Control>,
            ) -> Result<Self> {
                $body
            }
        }
    };
}

extractor!(Tenant, |parts, _| project(parts).map(Self));
extractor!(Name, |parts, _| parameter(parts, "name").await.map(Self));
extractor!(Own<Sandbox>, |parts, control| control
    .sandbox(&project(parts)?, &parameter(parts, "name").await?)
    .await
    .map(Self));
extractor!(Own<Drive>, |parts, control| control
    .drive(&project(parts)?, &parameter(parts, "name").await?)
    .await
    .map(Self));
extractor!(Own<Session>, |parts, control| control
    .session(&project(parts)?, &parameter(parts, "session").await?)
    .await
    .map(Self));
extractor!(Own<Snapshot>, |parts, control| control
    .snapshot(&project(parts)?, &parameter(parts, "snapshot").await?)
    .await
    .map(Self));
extractor!(NamedHost, |parts, control| control
    .host(&parameter(parts, "name").await?)
    .await
    .map(Self));
extractor!(Running, |parts, control| {
    let Own(session) = Own::<Session>::from_request_parts(parts, control).await?;
    match session.shown.status {
        Status::Running => Ok(Self(session)),
        status => Err(Error::not_running(status)),
    }
});
extractor!(OwnCommand, |parts, control| {
    let Own(session) = Own::<Session>::from_request_parts(parts, control).await?;
    let command = parameter(parts, "command").await?;
    Ok(Self(session, command.parse().map_err(|_| Error::not_found("command", &command))?))
});

fn project(parts: &Parts) -> Result<Project> {
    parts
        .extensions
        .get()
        .cloned()
        .ok_or_else(|| Error::internal("a tenant's route is outside the gate"))
}

async fn parameter(parts: &mut Parts, name: &str) -> Result<String> {
    let Path(mut all) = Path::<HashMap<String, String>>::from_request_parts(parts, &())
        .await
        .map_err(Error::invalid)?;
    all.remove(name).ok_or_else(|| Error::internal(format_args!("a route has no {{{name}}}")))
}

/// Vercel's clients send some of their own, which are no part of the contract.
fn is_private(field: &str) -> bool {
    field.starts_with("__") && field != PRIVATE_PORTS
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let pairs = pairs.filter(|(name, _)| !is_private(name) && !SCOPE.contains(&&**name));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        let reader = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(reader)
            .map(Self)
            .map_err(|error| Error::invalid(format!("the query: {error:.500}")))
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Payload<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = read_whole(request.into_body()).await?;
        let json = if bytes.trim_ascii().is_empty() { b"{}" } else { &bytes[..] };
        let mut value: Value = serde_json::from_slice(json)
            .map_err(|error| Error::invalid(format!("the body is not JSON: {error}")))?;
        require(value.is_object(), || "the body is not a JSON object")?;
        value
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|field, _| !is_private(field)));
        let explain = |error: serde_path_to_error::Error<_>| {
            Error::invalid(format!("{:.1000}", error.to_string()))
        };
        serde_path_to_error::deserialize(value).map(Self).map_err(explain)
    }
}

pub(super) async fn read_whole(body: Body) -> Result<Bytes> {
    let read = async {
        let (mut chunks, mut whole) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            whole.extend(chunk.map_err(|_| Error::invalid("the body was cut short"))?);
            if whole.len() > MAX_JSON_BYTES {
                let message = "a JSON body has at most 2 MiB; write large input to a file";
                return Err(Error::new(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    "payload_too_large",
                    message,
                ));
            }
        }
        Ok(whole.into())
    };
    tokio::time::timeout(BODY_PATIENCE, read).await.map_err(|_| too_slow())?
}

pub(super) fn too_slow() -> Error {
    Error::new(
        StatusCode::REQUEST_TIMEOUT,
        "request_timeout",
        "the body did not arrive within a minute; send it again",
    )
}
