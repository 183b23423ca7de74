//! `Idempotency-Key`: a request that is sent again gets the first answer, and is not done twice.

use axum::body::Body;
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::CONTENT_TYPE;
use http::{Method, StatusCode};
use mamparo_api::IDEMPOTENCY_KEY;
use mamparo_protocol::{Id, Project, now};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::extract::read_whole;
use crate::Control;
use crate::error::{Error, Result, require};
use crate::store::{Batch, Record, Value, number, text};

/// Doing one of these again changes nothing, and their bodies may be far too large to keep.
const REPEATABLE: [&str; 3] = ["/fs/write", "/fs/read", "/interactive"];
/// About what a row takes beside its reply.
const ROW_BYTES: usize = 400;
/// Past this, a project could outrun the sweep that comes each minute.
const LARGE_REPLY_BYTES: usize = 8 << 10;

/// The id for a command. The node runs no id twice, so a repeat follows the first run's stream.
#[derive(Clone)]
pub(super) struct CommandId(pub(super) Id);

#[derive(Serialize, Deserialize)]
struct Answer {
    id: String,
    project: Project,
    created_at: i64,
    /// Signed, since a plain digest of a body would confirm a guess at a secret in it.
    request: String,
    /// The status and the body. A command has none here.
    reply: Option<(u16, String)>,
}

pub(super) async fn once(
    control: &Control,
    project: &Project,
    request: Request,
    next: Next,
) -> Result<Response> {
    let path = request.uri().path();
    let is_of_session = path.starts_with("/v2/sandboxes/sessions/");
    let is_repeatable = request.method() == Method::GET
        || is_of_session && REPEATABLE.iter().any(|it| path.ends_with(it));
    let Some(key) = request.headers().get(IDEMPOTENCY_KEY).filter(|_| !is_repeatable) else {
        return Ok(next.run(request).await);
    };
    require((1..=255).contains(&key.len()), || "an Idempotency-Key has 1 to 255 bytes")?;
    let is_command = is_of_session && path.ends_with("/cmd");
    let digest = Sha256::new().chain_update(format!("{project} ")).chain_update(key).finalize();
    let (id, (mut head, body)) = (hex::encode(digest), request.into_parts());
    let body = read_whole(body).await?;
    let claim =
        format!("request {} {} {}", head.method, head.uri, hex::encode(Sha256::digest(&body)));

    let _alone = control.store.lock(format!("key {id}")).await?;
    let earlier = control.store.find::<Answer>("id = $1", &[text(&id)]).await?;
    if earlier.as_ref().is_some_and(|earlier| !control.keys.has_signed(&claim, &earlier.request)) {
        return Err(Error::conflict(
            "idempotency_key_reused",
            "this Idempotency-Key went with another request; use a new one",
        ));
    }
    if let Some((status, json)) = earlier.and_then(|earlier| earlier.reply) {
        let headers =
            [(CONTENT_TYPE.as_str(), "application/json"), ("idempotent-replayed", "true")];
        return Ok(
            (StatusCode::from_u16(status).map_err(Error::internal)?, headers, json).into_response()
        );
    }
    head.extensions
        .insert(CommandId(crate::id_from("cmd", &Sha256::digest(format!("{id} {claim}")))));
    let mut response = next.run(Request::from_parts(head, body.into())).await;
    // A refusal changed nothing, so the same key may be tried again.
    if !response.status().is_success() {
        return Ok(response);
    }
    let mut answer = Answer {
        id,
        project: project.clone(),
        created_at: now(),
        request: control.keys.sign(&claim),
        reply: None,
    };
    if !is_command {
        let json = axum::body::to_bytes(std::mem::take(response.body_mut()), usize::MAX)
            .await
            .map_err(Error::internal)?;
        answer.reply = Some((response.status().as_u16(), String::from_utf8_lossy(&json).into()));
        if json.len() > LARGE_REPLY_BYTES {
            control.sweep_is_due.notify_one();
        }
        *response.body_mut() = Body::from(json);
    }
    // It has been done, and an error now would make the client do it again.
    let _ = control.store.commit(Batch::default().save(&answer)).await;
    Ok(response)
}

impl Record for Answer {
    const TABLE: &str = "answers";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        let bytes = ROW_BYTES + self.reply.as_ref().map_or(0, |(_, json)| json.len());
        vec![
            ("id", text(&self.id)),
            ("project", text(&self.project)),
            ("bytes", number(bytes)),
            ("created_at", number(self.created_at)),
        ]
    }
}
