use axum::Json;
use axum::extract::State;
use mamparo_api::{
    ExtendRequest, HistoryQuery, SandboxRequest, SessionReply, Sessions, SnapshotRequest, Status,
    StopReply,
};
use mamparo_protocol::Measure;
use serde_json::Value;

use crate::Control;
use crate::error::{Error, Result};
use crate::http::Shared;
use crate::http::extract::{Own, Payload, Query, Running, Tenant};
use crate::sandboxes::{Ending, Locked, check_lifetime};
use crate::store::{Listing, Paging, Session};

const WEEK: i64 = 7 * 24 * 3_600_000;

/// List sessions
#[utoipa::path(get, path = "/v2/sandboxes/sessions", params(HistoryQuery), responses((status = OK, body = Sessions)))]
pub(super) async fn list_sessions(
    State(control): Shared,
    Tenant(project): Tenant,
    Query(query): Query<HistoryQuery>,
) -> Result<Json<Sessions>> {
    let HistoryQuery { limit, cursor, sort_order, name } = query;
    let listing = Listing::new(&project, "created_at").only("sandbox_name = ?", name);
    let (found, pagination) =
        control.store.page::<Session>(listing, Paging { limit, cursor, sort_order }).await?;
    Ok(Json(Sessions { sessions: found.into_iter().map(|it| it.shown).collect(), pagination }))
}

/// Get a session, with what it has used so far
#[utoipa::path(get, path = "/v2/sandboxes/sessions/{session}", responses((status = OK, body = SessionReply)))]
pub(super) async fn get_session(
    State(control): Shared,
    Own(mut session): Own<Session>,
) -> Result<Json<SessionReply>> {
    if session.shown.status.is_live()
        && let Ok(node) = control.contacts.node(&session.host)
        && let Ok(usage) =
            control.patiently(node.call(Measure { session: session.id.clone() })).await
    {
        session.show_usage(usage);
    }
    Ok(Json(SessionReply {
        routes: control.routes(&control.sandbox_of(&session).await?),
        session: session.shown,
    }))
}

/// Stop a session, and answer once it has stopped
///
/// A persistent sandbox keeps its files as a snapshot. It may be repeated.
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/stop", responses((status = OK, body = StopReply)))]
pub(super) async fn stop_session(
    State(control): Shared,
    Own(asked): Own<Session>,
) -> Result<Json<StopReply>> {
    let mut locked = control.lock(&asked.project, &asked.shown.source_sandbox_name).await?;
    let snapshot = match locked.session.id == asked.id {
        true => control.end(&mut locked, Ending::Requested).await?,
        false => None,
    };
    let session = control.session(&asked.project, asked.id.as_str()).await?.shown;
    Ok(Json(StopReply { session, sandbox: locked.sandbox.shown, snapshot }))
}

/// Give a session longer
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/extend-timeout", request_body = ExtendRequest, responses((status = OK, body = SessionReply)))]
pub(super) async fn extend_session(
    State(control): Shared,
    Running(session): Running,
    Payload(request): Payload<ExtendRequest>,
) -> Result<Json<SessionReply>> {
    let mut locked = control.lock_running(&session).await?;
    control.extend(&mut locked, request.duration).await?;
    Ok(reply(&control, locked))
}

/// Replace the network policy, now and for later sessions
///
/// Connections that it no longer allows have been cut when this answers.
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/network-policy", request_body = Object, responses((status = OK, body = SessionReply)))]
pub(super) async fn replace_policy(
    State(control): Shared,
    Running(session): Running,
    Payload(policy): Payload<Value>,
) -> Result<Json<SessionReply>> {
    let mut locked = control.lock_running(&session).await?;
    control
        .update(
            &mut locked,
            SandboxRequest { network_policy: Some(policy), ..SandboxRequest::default() },
        )
        .await?;
    Ok(reply(&control, locked))
}

/// End a session, and keep its files as a snapshot
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/snapshot", request_body = SnapshotRequest, responses((status = OK, body = StopReply)))]
pub(super) async fn take_snapshot(
    State(control): Shared,
    Running(session): Running,
    Payload(request): Payload<SnapshotRequest>,
) -> Result<Json<StopReply>> {
    let lifetime = request.expiration.map(|it| check_lifetime("expiration", it)).transpose()?;
    let mut locked = control.lock_running(&session).await?;
    let snapshot = control.end(&mut locked, Ending::Snapshot { lifetime }).await?;
    let snapshot = Some(snapshot.ok_or_else(|| match locked.session.shown.status {
        Status::Failed => Error::not_running(Status::Failed),
        _ => Error::internal(format_args!("the disk of {} is missing", session.id)),
    })?);
    Ok(Json(StopReply { session: locked.session.shown, sandbox: locked.sandbox.shown, snapshot }))
}

/// The same, with a default expiration of 7 days
#[utoipa::path(post, path = "/v3/sandboxes/sessions/{session}/snapshot", request_body = SnapshotRequest, responses((status = OK, body = StopReply)))]
pub(super) async fn take_snapshot_v3(
    control: Shared,
    session: Running,
    Payload(request): Payload<SnapshotRequest>,
) -> Result<Json<StopReply>> {
    take_snapshot(
        control,
        session,
        Payload(SnapshotRequest { expiration: request.expiration.or(Some(WEEK)) }),
    )
    .await
}

fn reply(control: &Control, locked: Locked) -> Json<SessionReply> {
    Json(SessionReply { routes: control.routes(&locked.sandbox), session: locked.session.shown })
}
