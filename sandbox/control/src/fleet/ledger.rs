//! Who ran where and when, and the names of what they brought. Each entry is in the store before
//! the host has what it names, and no tenant can delete one.

use mamparo_protocol::{Id, now};
use serde_json::Value;

use crate::Control;
use crate::error::Result;
use crate::store::{Batch, Session, number, text};

/// In place of an end.
pub(super) const OPEN: i64 = i64::MAX;
/// Of one kind, for one session.
const MAX_NAMES: usize = 1000;
/// Stands for those past that limit.
const MORE: &str = "(and more)";
const KEPT_MS: i64 = 400 * 24 * 3_600_000;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// A header that the gateway sets, like `api.example.com: authorization`.
    Secret,
    /// It is in the guest, and may or may not be a secret.
    Variable,
    Drive,
}

impl Kind {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Secret => "secret",
            Self::Variable => "variable",
            Self::Drive => "drive",
        }
    }
}

pub(crate) fn open(session: &Session, batch: &mut Batch) {
    let Session { id, host, project, shown, .. } = session;
    let who = [text(id), text(host), text(project), text(&shown.source_sandbox_name)];
    let values = [&who[..], &[number(shown.created_at), number(OPEN)]].concat();
    batch.run("INSERT INTO ledger VALUES ($1, $2, $3, $4, $5, $6)", &values);
}

pub(crate) fn note(
    session: &Id,
    kind: Kind,
    names: impl IntoIterator<Item = impl AsRef<str>>,
    batch: &mut Batch,
) {
    let names =
        names.into_iter().take(MAX_NAMES + 1).map(|it| text(format!("{:.400}", it.as_ref())));
    let values = Vec::from_iter([text(session), text(kind.as_str())].into_iter().chain(names));
    let rows = Vec::from_iter((3..=values.len()).map(|place| format!("(${place})"))).join(", ");
    let known = "FROM belongings WHERE session_id = $1 AND kind = $2";
    let add = format!(
        "INSERT INTO belongings SELECT $1, $2, CASE
            WHEN (SELECT COUNT(*) {known}) + ROW_NUMBER() OVER () <= {MAX_NAMES} THEN column1 ELSE '{MORE}' END
        FROM (VALUES {rows}) AS names WHERE column1 NOT IN (SELECT name {known}) ON CONFLICT DO NOTHING"
    );
    if !rows.is_empty() {
        batch.run(&add, &values);
    }
}

/// From a policy as the API shows it, which has no value of a header.
pub(crate) fn note_policy(session: &Id, shown: &Value, batch: &mut Batch) {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let names = items(&shown["injectionRules"]).into_iter().flat_map(|rule| {
        let domain = rule["domain"].as_str().unwrap_or_default().to_owned();
        let headers = items(&rule["headerNames"]).into_iter();
        headers.map(move |name| format!("{domain}: {}", name.as_str().unwrap_or_default()))
    });
    note(session, Kind::Secret, names, batch);
}

pub(crate) fn close(session: &Id, batch: &mut Batch) {
    batch.run(
        "UPDATE ledger SET ended_at = $2 WHERE session_id = $1",
        &[text(session), number(now())],
    );
}

/// A lost host may still have its sessions, so theirs stay open until it is known to be rid of them.
pub(crate) fn close_all_but_the_live(host: &Id, batch: &mut Batch) {
    let close = "UPDATE ledger SET ended_at = $2 WHERE host = $1 AND ended_at = $3
        AND session_id NOT IN (SELECT id FROM sessions WHERE is_live = 1 AND host = $1)";
    batch.run(close, &[text(host), number(now()), number(OPEN)]);
}

pub(crate) fn forget_the_old(batch: &mut Batch) {
    batch.run("DELETE FROM ledger WHERE ended_at < $1", &[number(now() - KEPT_MS)]);
}

impl Control {
    /// For each command, so it writes only what is new.
    pub(crate) async fn note_variables(&self, session: &Id, mut names: Vec<&str>) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let known = "SELECT name FROM belongings WHERE session_id = $1 AND kind = $2";
        let known =
            self.store.texts(known, &[text(session), text(Kind::Variable.as_str())]).await?;
        names.retain(|name| !known.iter().any(|it| it == name || it == MORE));
        let mut batch = Batch::default();
        note(session, Kind::Variable, names, &mut batch);
        self.store.commit(&batch).await
    }
}
