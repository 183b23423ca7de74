use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use futures_util::{StreamExt, stream};
use http::header::CONTENT_TYPE;
use mamparo_api::{
    self as api, CommandReply, CommandRequest, KillRequest, LogLine, NDJSON, StdinReply,
    StdinRequest, WaitQuery,
};
use mamparo_protocol::{CommandState, FaultKind, Feed, Id, Program, Run, Signal};

use super::resolve;
use crate::Control;
use crate::error::{Error, Result, require};
use crate::http::Shared;
use crate::http::bodies::{HEARTBEAT, json_line, with_heartbeat};
use crate::http::extract::{Own, OwnCommand, Payload, Query, Running};
use crate::http::idempotency::CommandId;
use crate::sandboxes::check_env;
use crate::store::Session;

/// Keeps nginx from holding a stream's lines back.
const UNBUFFERED: (&str, &str) = ("x-accel-buffering", "no");

/// Run a command
///
/// With `wait`, the answer is NDJSON: the command, its output if `logs` is set, and the command
/// again with its exit code. The command goes on if the client leaves.
#[utoipa::path(
    post,
    path = "/v2/sandboxes/sessions/{session}/cmd",
    request_body = CommandRequest,
    responses((status = OK, content((CommandReply = "application/json"), (String = "application/x-ndjson")))),
)]
pub(super) async fn run_command(
    State(control): Shared,
    Running(session): Running,
    id: Option<Extension<CommandId>>,
    Payload(request): Payload<CommandRequest>,
) -> Result<Response> {
    let CommandRequest { command: name, args, cwd, env, sudo, timeout, attach_stdin, wait, logs } =
        request;
    require(timeout != Some(0), || "timeout is at least 1; leave it out for none")?;
    let program = control
        .program(&session, name, args.unwrap_or_default(), cwd, env.unwrap_or_default())
        .await?;
    let command = id.map_or_else(|| crate::new_id("cmd"), |Extension(CommandId(id))| id);
    let run = Run {
        session: session.id.clone(),
        command: command.clone(),
        program: Program { as_root: sudo == Some(true), ..program },
        timeout: timeout.map(Duration::from_millis),
        has_stdin: attach_stdin == Some(true),
    };
    let started = control.reach(&session).await?.call(run).await?;
    if wait != Some(true) {
        return Ok(Json(reply(&session, started)).into_response());
    }
    let first = json_line(&reply(&session, CommandState { exit_code: None, ..started }));
    let log = if logs == Some(true) {
        Some(control.follow(&session, command.clone()).await?)
    } else {
        None
    };
    let last = async move {
        match control.reply_to_look(session, command, true).await {
            Ok(ended) => json_line(&ended),
            Err(error) => json_line(&LogLine::Error(error.detail)),
        }
    };
    let lines = stream::iter([first]).chain(stream::iter(log).flatten()).chain(stream::once(last));
    Ok(([(CONTENT_TYPE, NDJSON)], [UNBUFFERED], with_heartbeat(lines)).into_response())
}

/// List a session's latest commands
#[utoipa::path(get, path = "/v2/sandboxes/sessions/{session}/cmd", responses((status = OK, body = api::Commands)))]
pub(super) async fn list_commands(
    State(control): Shared,
    Own(session): Own<Session>,
) -> Result<Json<api::Commands>> {
    let states = control.commands(&session).await?;
    Ok(Json(api::Commands {
        commands: states.into_iter().map(|state| reply(&session, state).command).collect(),
    }))
}

/// Get a command, or wait for its end
#[utoipa::path(get, path = "/v2/sandboxes/sessions/{session}/cmd/{command}", params(WaitQuery), responses((status = OK, body = CommandReply)))]
pub(super) async fn get_command(
    State(control): Shared,
    OwnCommand(session, command): OwnCommand,
    Query(query): Query<WaitQuery>,
) -> Result<Response> {
    let mut looking = Box::pin(control.reply_to_look(session, command, query.wait == Some(true)));
    if let Ok(found) = tokio::time::timeout(HEARTBEAT, &mut looking).await {
        return Ok(Json(found?).into_response());
    }
    // Clients give up on a head that takes minutes, and JSON may start with blank lines.
    let ended = async {
        json_line(&looking.await.map_err(|error| io::Error::other(error.detail.message))?)
    };
    Ok(([(CONTENT_TYPE, "application/json")], [UNBUFFERED], with_heartbeat(stream::once(ended)))
        .into_response())
}

/// Replay a command's output from its start, and follow it to its end
///
/// Each line is a `LogLine`. It works after the session has stopped.
#[utoipa::path(get, path = "/v2/sandboxes/sessions/{session}/cmd/{command}/logs", responses((status = OK, body = String, content_type = "application/x-ndjson")))]
pub(super) async fn follow_logs(
    State(control): Shared,
    OwnCommand(session, command): OwnCommand,
) -> Result<Response> {
    let log = control.follow(&session, command).await?;
    Ok(([(CONTENT_TYPE, NDJSON)], [UNBUFFERED], with_heartbeat(log)).into_response())
}

/// Send a command a signal
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/cmd/{command}/kill", request_body = KillRequest, responses((status = OK, body = CommandReply)))]
pub(super) async fn kill_command(
    State(control): Shared,
    OwnCommand(session, command): OwnCommand,
    Payload(request): Payload<KillRequest>,
) -> Result<Json<CommandReply>> {
    require((1..=64).contains(&request.signal), || "signal is from 1 to 64")?;
    let state = match session.shown.status.is_live() {
        true => {
            let signal =
                Signal { session: session.id.clone(), command, number: request.signal.into() };
            control.reach(&session).await?.call(signal).await?
        }
        false => control.look(&session, command, false).await?,
    };
    Ok(Json(reply(&session, state)))
}

/// Write to the stdin of a command that was run with `attachStdin`
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/cmd/{command}/stdin", request_body = StdinRequest, responses((status = OK, body = StdinReply)))]
pub(super) async fn write_stdin(
    State(control): Shared,
    OwnCommand(session, command): OwnCommand,
    Payload(request): Payload<StdinRequest>,
) -> Result<Json<StdinReply>> {
    let bytes = BASE64
        .decode(request.data.unwrap_or_default())
        .map_err(|_| Error::invalid("data is not base64"))?;
    if !session.shown.status.is_live() {
        control.look(&session, command, false).await?;
        return Err(FaultKind::NoStdin.because("the command has ended").into());
    }
    let feed = Feed {
        session: session.id.clone(),
        command,
        bytes,
        offset: request.offset,
        closes: request.close == Some(true),
    };
    let (state, bytes_written) = control.reach(&session).await?.call(feed).await?;
    Ok(Json(StdinReply { command: reply(&session, state).command, bytes_written }))
}

impl Control {
    pub(super) async fn program(
        &self,
        session: &Session,
        name: String,
        args: Vec<String>,
        cwd: Option<String>,
        env: BTreeMap<String, String>,
    ) -> Result<Program> {
        let are_words = args.iter().chain([&name]).all(|word| !word.contains('\0'));
        require(
            are_words && !name.is_empty(),
            || "command names a program, and neither it nor an argument may hold a NUL",
        )?;
        check_env(&env)?;
        let usual = self.secrets(&self.sandbox_of(session).await?)?.env;
        let (env, workdir) =
            (Vec::from_iter(usual.into_iter().chain(env)), resolve(session, [cwd.as_deref()])?);
        self.note_variables(&session.id, env.iter().map(|(name, _)| &**name).collect()).await?;
        Ok(Program { name, args, env, workdir, as_root: false })
    }

    async fn reply_to_look(
        self: Arc<Self>,
        session: Session,
        command: Id,
        waits_for_end: bool,
    ) -> Result<CommandReply> {
        Ok(reply(&session, self.look(&session, command, waits_for_end).await?))
    }
}

fn reply(session: &Session, state: CommandState) -> CommandReply {
    let CommandState { id, name, args, workdir: cwd, started_at, exit_code, duration_ms } = state;
    let (id, session_id) = (id.to_string(), session.id.to_string());
    CommandReply {
        command: api::Command {
            id,
            session_id,
            name,
            args,
            cwd,
            started_at,
            exit_code,
            duration_ms,
        },
    }
}
