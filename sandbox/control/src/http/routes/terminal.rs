//! The terminal: a ticket from the API, and then a WebSocket that shows it.

use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use axum::{Extension, Json};
use futures_util::{SinkExt, StreamExt};
use http::HeaderMap;
use http::header::HOST;
use mamparo_api::{TerminalFrame, TerminalReply};
use mamparo_channel::{Stream, receive, send};
use mamparo_feedback::printable;
use mamparo_protocol::{OpenTerminal, Shown, Typed, now};
use mamparo_wire::task::TerminalSize;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use utoipa::IntoParams;

use crate::error::{Error, Result};
use crate::http::Shared;
use crate::http::bodies::HEARTBEAT;
use crate::http::extract::{Query, Running};
use crate::http::gate::unauthorized;
use crate::store::{Session, text};
use crate::{Control, Token};

const TICKET_LIFE_MS: i64 = 120_000;
const START_PATIENCE: Duration = Duration::from_secs(30);
/// As a shell has it.
const COULD_NOT_RUN: u8 = 127;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Ticket {
    /// From `interactive`.
    token: Option<String>,
}

/// Get a ticket for a terminal
#[utoipa::path(post, path = "/v2/sandboxes/sessions/{session}/interactive", responses((status = OK, body = TerminalReply)))]
pub(super) async fn offer_terminal(
    State(control): Shared,
    Running(session): Running,
    Extension(token): Extension<Token>,
    headers: HeaderMap,
) -> Json<TerminalReply> {
    let origins = &control.settings.origins;
    let host = origins
        .api_host
        .as_deref()
        .or_else(|| headers.get(HOST)?.to_str().ok())
        .unwrap_or("localhost");
    let claim = format!("{}.{}.{}", session.id, token.id, now() + TICKET_LIFE_MS);
    let signature = control.keys.sign(&format!("terminal {claim}"));
    let scheme = if origins.is_secure { "wss" } else { "ws" };
    Json(TerminalReply {
        url: format!("{scheme}://{host}/v1/terminal"),
        token: format!("{claim}.{signature}"),
    })
}

/// Open a terminal, as a WebSocket
///
/// The client sends `{"type":"start","command",...}`, then bytes and `{"type":"resize"}`. The server
/// sends bytes, then `{"type":"exit","code"}`. The command is killed if the client leaves.
#[utoipa::path(get, path = "/v1/terminal", params(Ticket), responses((status = SWITCHING_PROTOCOLS)))]
pub(super) async fn open_terminal(
    State(control): Shared,
    Query(ticket): Query<Ticket>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let (token, session) = control.honour(&ticket.token.unwrap_or_default()).await?;
    let (upgrade, place) =
        (upgrade.map_err(Error::invalid)?, control.admit_request(&session.project)?);
    let upgrade = upgrade.max_message_size(Typed::MAX_TYPED).max_frame_size(Typed::MAX_TYPED);
    let token_id = token.id.clone();
    let mut response = upgrade.on_upgrade(|socket| async move {
        let while_valid = async {
            while control.valid_token(token_id.as_str()).await.is_ok() {
                tokio::time::sleep(HEARTBEAT).await;
            }
        };
        tokio::select! {
            _ = control.attend(&session, socket) => {}
            () = while_valid => {}
        }
        drop(place);
    });
    response.extensions_mut().insert(token);
    Ok(response)
}

impl Control {
    /// A ticket is good only while the token that asked for it is.
    async fn honour(&self, ticket: &str) -> Result<(Token, Session)> {
        let refusal = || unauthorized("the terminal's token is missing, old or not this server's");
        let (claim, signature) = ticket.rsplit_once('.').ok_or_else(refusal)?;
        let [session, token, expiry] = Vec::from_iter(claim.split('.'))[..] else {
            return Err(refusal());
        };
        if !self.keys.has_signed(&format!("terminal {claim}"), signature)
            || !expiry.parse().is_ok_and(|it: i64| it > now())
        {
            return Err(refusal());
        }
        let token = self.valid_token(token).await?;
        let session = self.session(token.project.as_ref().ok_or_else(refusal)?, session).await?;
        Ok((token, session))
    }

    async fn valid_token(&self, id: &str) -> Result<Token> {
        let found: Option<Token> = self.store.find("id = $1", &[text(id)]).await?;
        let token = found.ok_or_else(|| unauthorized("the token is not one of this server's"))?;
        token.require_valid().map(|()| token)
    }

    async fn attend(&self, session: &Session, mut socket: WebSocket) -> Option<()> {
        let first = tokio::time::timeout(START_PATIENCE, socket.recv()).await.ok()??.ok()?;
        let code = match self.launch(session, first).await {
            Ok(line) => relay(&mut socket, line).await?,
            Err(error) => {
                socket
                    .send(Message::binary(format!(
                        "mamparo: {}\r\n",
                        printable(&error.detail.message)
                    )))
                    .await
                    .ok()?;
                COULD_NOT_RUN
            }
        };
        socket.send(Message::text(json!(TerminalFrame::Exit { code }).to_string())).await.ok()?;
        socket.send(Message::Close(None)).await.ok()?;
        // Closing with input unread would reset the connection, perhaps ahead of those two.
        tokio::time::timeout(
            HEARTBEAT,
            socket.take_while(|it| std::future::ready(it.is_ok())).count(),
        )
        .await
        .ok()
        .map(drop)
    }

    async fn launch(&self, session: &Session, first: Message) -> Result<Stream> {
        let Ok(TerminalFrame::Start { command, args, env, cwd, cols, rows }) =
            serde_json::from_slice(&first.into_data())
        else {
            return Err(Error::invalid(
                "the first frame must be JSON with the type `start` and a command",
            ));
        };
        let env = env
            .iter()
            .filter_map(|entry| entry.split_once('='))
            .map(|(name, value)| (name.into(), value.into()));
        let program = self.program(session, command, args, cwd, env.collect()).await?;
        self.reach(session)
            .await?
            .open(OpenTerminal { session: session.id.clone(), program, size: size(cols, rows) })
            .await
    }
}

/// Returns the exit code, unless the client or the sandbox has gone.
async fn relay(socket: &mut WebSocket, mut line: Stream) -> Option<u8> {
    let (to_client, mut from_client) = socket.split();
    let to_client = Mutex::new(to_client);
    let show = async |message| to_client.lock().await.send(message).await.ok();
    let take_input = async {
        loop {
            let typed = match from_client.next().await?.ok()? {
                Message::Binary(bytes) => Typed::Bytes(bytes.into()),
                Message::Text(json) => match serde_json::from_str(&json) {
                    Ok(TerminalFrame::Resize { cols, rows }) => Typed::Resize(size(cols, rows)),
                    _ => continue,
                },
                _ => continue,
            };
            // If the command has ended, its exit code is on its way.
            let _ = send(&mut line.sender, &typed).await;
        }
    };
    let show_output = async {
        loop {
            match receive(&mut line.receiver).await.ok()? {
                Shown::Bytes(bytes) => show(Message::binary(bytes)).await?,
                Shown::Exit(code) => return Some(code),
            }
        }
    };
    let keep_alive = async {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            show(Message::Ping(Default::default())).await?;
        }
    };
    tokio::select! {
        code = show_output => code,
        left = take_input => left,
        left = keep_alive => left,
    }
}

fn size(columns: Option<u16>, rows: Option<u16>) -> TerminalSize {
    let or = |given: Option<u16>, usual| given.filter(|it| *it > 0).unwrap_or(usual);
    TerminalSize { columns: or(columns, 80), rows: or(rows, 24) }
}
