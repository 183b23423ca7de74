use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, StatusCode};
use mamparo_api::{Empty, MkdirRequest, ReadRequest};
use mamparo_protocol::{MakeDirectory, ReadFile, WriteFiles};
use tokio::io::AsyncWriteExt;

use super::resolve;
use crate::error::{Error, Result};
use crate::http::Shared;
use crate::http::bodies::rest_of;
use crate::http::extract::{BODY_PATIENCE, Payload, Running, too_slow};
use crate::node::answer;

/// Write files, from a gzipped tar archive
///
/// They belong to the default user, and missing directories are made. An entry that is a link, or
/// has `..` in its path, ends the upload there.
#[utoipa::path(
    post,
    path = "/v2/sandboxes/sessions/{session}/fs/write",
    params(("x-cwd" = Option<String>, Header, description = "Where to unpack it")),
    request_body(content((String = "application/gzip"), (String = "application/octet-stream"))),
    responses((status = OK, body = Empty)),
)]
pub(super) async fn write_files(
    State(control): Shared,
    Running(session): Running,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Empty>> {
    let cwd = headers.get("x-cwd").map(|cwd| String::from_utf8_lossy(cwd.as_bytes()));
    let directory = resolve(&session, [cwd.as_deref()])?;
    let mut call = control
        .reach(&session)
        .await?
        .ask(WriteFiles { session: session.id.clone(), directory })
        .await?;
    let limit_mib = control.settings.sandbox.upload_mib;
    let upload = async {
        let (mut chunks, mut total) = (body.into_data_stream(), 0);
        while let Some(chunk) =
            tokio::time::timeout(BODY_PATIENCE, chunks.next()).await.map_err(|_| too_slow())?
        {
            let chunk = chunk.map_err(|_| Error::invalid("the body was cut short"))?;
            total += chunk.len() as u64;
            if total > u64::from(limit_mib) << 20 {
                let message =
                    format!("an upload has at most {limit_mib} MiB; send the files in several");
                return Err(Error::new(
                    StatusCode::PAYLOAD_TOO_LARGE,
                    "payload_too_large",
                    message,
                ));
            }
            // If the node has stopped reading, its answer says why.
            let _ = call.sender.write_all(&chunk).await;
        }
        call.sender.finish();
        Ok(())
    };
    // Many clients read no answer before they have sent all, so a refusal waits for that too.
    upload.await?;
    answer::<WriteFiles>(&mut call.receiver).await.map(|()| Json(Empty {}))
}

/// Read a file, with the default user's rights
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/fs/read", request_body = ReadRequest, responses((status = OK, body = String, content_type = "application/octet-stream")))]
pub(super) async fn read_file(
    State(control): Shared,
    Running(session): Running,
    Payload(request): Payload<ReadRequest>,
) -> Result<Response> {
    let path = resolve(&session, [request.cwd.as_deref(), Some(&request.path)])?;
    let file =
        control.reach(&session).await?.open(ReadFile { session: session.id.clone(), path }).await?;
    Ok(([(CONTENT_TYPE, "application/octet-stream")], Body::from_stream(rest_of(file)))
        .into_response())
}

/// Make a directory, with the default user's rights
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/fs/mkdir", request_body = MkdirRequest, responses((status = OK, body = Empty)))]
pub(super) async fn make_directory(
    State(control): Shared,
    Running(session): Running,
    Payload(request): Payload<MkdirRequest>,
) -> Result<Json<Empty>> {
    let path = resolve(&session, [request.cwd.as_deref(), Some(&request.path)])?;
    let make = MakeDirectory {
        session: session.id.clone(),
        path,
        with_parents: request.recursive != Some(false),
    };
    control.reach(&session).await?.call(make).await.map(|()| Json(Empty {}))
}
