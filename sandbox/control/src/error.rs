//! Why a request was not done, in the shape and with the codes that Vercel's clients act on.

use std::fmt::Display;
use std::sync::atomic::{AtomicI64, Ordering};

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::StatusCode;
use http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use mamparo_api::{ErrorDetail, ErrorReply, Status};
use mamparo_protocol::{Fault, FaultKind, now};

/// Under 20, past which the JavaScript SDK gives up at once.
const USUAL_WAIT_SECONDS: u64 = 5;
const HOST_UNAVAILABLE: &str = "host_unavailable";
const OUTAGE_LOGGED_EVERY_MS: i64 = 5000;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub(crate) status: StatusCode,
    pub(crate) detail: ErrorDetail,
    retry_after: Option<u64>,
    is_of_another_host: bool,
}

/// What a fleet can lose for a while.
#[derive(Clone, Copy)]
pub(crate) enum Outage {
    Database,
    Bucket,
}

impl Error {
    pub(crate) fn new(status: StatusCode, code: &str, message: impl Display) -> Self {
        let detail =
            ErrorDetail { code: code.into(), message: message.to_string(), bytes_written: None };
        Self { status, detail, retry_after: None, is_of_another_host: false }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    /// Another tenant's object gets the very same answer.
    pub(crate) fn not_found(kind: &str, name: &str) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "not_found",
            format!("this project has no {kind} `{name:.128}`"),
        )
    }

    /// The request names a team or a project that is not its token's.
    pub(crate) fn foreign(kind: &str, name: &str) -> Self {
        let message =
            format!("this token has no {kind} `{name:.128}`; give the one that it was made for");
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub(crate) fn conflict(code: &str, message: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, code, message)
    }

    pub(crate) fn busy(code: &str, message: impl Display) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, code, message).retry_after(USUAL_WAIT_SECONDS)
    }

    /// After any of these, the official clients resume the sandbox and try once more.
    pub(crate) fn not_running(status: Status) -> Self {
        let (http_status, code) = match status {
            Status::Stopping => (StatusCode::UNPROCESSABLE_ENTITY, "sandbox_stopping"),
            Status::Snapshotting => (StatusCode::UNPROCESSABLE_ENTITY, "sandbox_snapshotting"),
            _ => (StatusCode::GONE, "sandbox_stopped"),
        };
        Self::new(http_status, code, format!("the session is {status}; resume the sandbox"))
    }

    /// The cause may name the host's files, so only the log has it.
    pub(crate) fn internal(cause: impl Display) -> Self {
        let incident = hex::encode(crate::random::<6>());
        tracing::error!(incident, "{cause}");
        let message = format!("the server failed; its operator can find {incident} in its log");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_server_error", message)
    }

    pub(crate) fn unavailable(code: &str, message: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, code, message).retry_after(USUAL_WAIT_SECONDS)
    }

    pub(crate) fn closing() -> Self {
        Self::unavailable("shutting_down", "the server is shutting down; try again soon")
    }

    /// Every request and every pass of the upkeep meets it, so the log has it only now and then.
    pub(crate) fn outage(of: Outage, cause: impl Display) -> Self {
        static LOGGED_AT: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
        let what = ["database", "object store"][of as usize];
        let logged_at = &LOGGED_AT[of as usize];
        if now() - logged_at.load(Ordering::Relaxed) > OUTAGE_LOGGED_EVERY_MS {
            logged_at.store(now(), Ordering::Relaxed);
            tracing::error!("the {what} failed: {cause}");
        }
        Self::unavailable(
            "store_unavailable",
            format!("the server cannot use its {what}; try again soon"),
        )
    }

    pub(crate) fn host_unavailable() -> Self {
        let message = "the session's host does not answer; try again soon, as the sandbox can \
            resume elsewhere once that host's lease has ended";
        Self::unavailable(HOST_UNAVAILABLE, message)
    }

    pub(crate) fn contained() -> Self {
        let message = "the operator has contained this sandbox; ask them when it will be released";
        Self::new(StatusCode::LOCKED, "contained", message)
    }

    /// Another host might do what this one did not.
    pub(crate) fn is_of_one_host(&self) -> bool {
        !self.is_of_another_host && [HOST_UNAVAILABLE, "busy"].contains(&&*self.detail.code)
    }

    /// It did not come from the host that a session is to start on.
    pub(crate) fn of_another_host(self) -> Self {
        Self { is_of_another_host: true, ..self }
    }

    /// Of a commit: it may have been written, or another control may be acting on it.
    pub(crate) fn is_in_doubt(&self) -> bool {
        ["store_unavailable", "interrupted"].contains(&&*self.detail.code)
    }

    pub(crate) fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

/// `message` is made only if it is needed.
pub(crate) fn require<M: Display>(holds: bool, message: impl FnOnce() -> M) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(message())) }
}

impl From<Fault> for Error {
    fn from(Fault { kind, message }: Fault) -> Self {
        let message = format!("{message:.8192}");
        let refuse = |code| Self::new(StatusCode::BAD_REQUEST, code, &message);
        match kind {
            FaultKind::NotRunning => Self::not_running(Status::Stopped),
            FaultKind::NotFound => Self::new(StatusCode::NOT_FOUND, "not_found", message),
            FaultKind::Invalid => refuse("bad_request"),
            FaultKind::NoProgram => refuse("executable_not_found"),
            FaultKind::NoStdin => refuse("command_stdin_unavailable"),
            FaultKind::EmptyDrive => refuse("drive_not_initialized"),
            FaultKind::StdinStalled { written } => {
                let mut error =
                    Self::new(StatusCode::GATEWAY_TIMEOUT, "command_stdin_timeout", message);
                error.detail.bytes_written = Some(written);
                error
            }
            FaultKind::Busy => Self::busy("busy", message),
            FaultKind::Contained => Self::contained(),
            FaultKind::Unavailable => Self::unavailable(HOST_UNAVAILABLE, message),
            FaultKind::Host => Self::internal(message),
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::internal(format_args!("the store failed: {error}"))
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let wait = self.retry_after.map(|seconds| [(RETRY_AFTER, seconds.to_string())]);
        let challenge =
            (self.status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (self.status, wait, challenge, Json(ErrorReply { error: self.detail })).into_response()
    }
}
