//! A repository or a tarball for a new sandbox. Its own guest fetches it, through its gateway.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use mamparo_api::{LogLine, Source};
use mamparo_feedback::last_lines;
use mamparo_policy::Policy;
use mamparo_protocol::{Follow, Look, Program, Run};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;
use url::{Host, Url};

use super::configure::read_policy;
use crate::Control;
use crate::error::{Error, Result, require};
use crate::node::NodeLink;
use crate::store::{Base, Session};

const TIME_LIMIT: Duration = Duration::from_secs(600);
const MAX_QUOTED_BYTES: u64 = 64 << 10;

/// The tenant's text is only ever an argument. A revision that is no branch or tag is a commit.
const CLONE: &str = r#"url=$1 into=$2 revision=$3 depth=${4:+--depth=$4}
export GIT_TERMINAL_PROMPT=0
[ -n "$revision" ] || exec git clone -q $depth -- "$url" "$into"
git clone -q $depth --branch "$revision" -- "$url" "$into" 2>/dev/null && exit
git clone -q $depth --no-checkout -- "$url" "$into" && cd "./$into" || exit
git fetch -q $depth origin "$revision" 2>/dev/null && revision=FETCH_HEAD
git checkout -q --detach "$revision""#;
const DOWNLOAD: &str =
    r#"file=$(mktemp) && curl -fsSL -o "$file" --url "$1" && tar -xf "$file" && rm "$file""#;

pub(crate) struct Fetch {
    /// Without its login.
    url: Url,
    /// The value of `Authorization`.
    login: Option<String>,
    /// The revision and the depth; either may be empty.
    git: Option<[String; 2]>,
}

impl Fetch {
    pub(super) fn new(source: Source) -> Result<Self> {
        let (text, git, username, password) = match source {
            Source::Git { url, depth, revision, username, password } => {
                let revision = revision.unwrap_or_default();
                require(
                    !revision.starts_with('-') && depth != Some(0),
                    || "source.revision cannot start with `-`, nor depth be 0",
                )?;
                (
                    url,
                    Some([revision, depth.map(|it| it.to_string()).unwrap_or_default()]),
                    username,
                    password,
                )
            }
            Source::Tarball { url } => (url, None, None, None),
            Source::Snapshot { .. } => return Err(Error::invalid("a snapshot is not fetched")),
        };
        let url = Url::parse(&text)
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()) && text.len() <= 8192);
        let mut url =
            url.ok_or_else(|| Error::invalid("source.url is an https:// or http:// URL"))?;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let username = username.unwrap_or_else(|| decoded(url.username()));
        let password = password.or(url.password().map(decoded)).unwrap_or_default();
        let login = Some(format!("{username}:{password}")).filter(|login| login != ":");
        let is_safe = url.scheme() == "https" && matches!(url.host(), Some(Host::Domain(_)));
        require(
            login.is_none() || is_safe,
            || "a password is sent only over https://, and to a name rather than an address",
        )?;
        let _ = (url.set_username(""), url.set_password(None));
        Ok(Self { url, login: login.map(|login| format!("Basic {}", BASE64.encode(login))), git })
    }

    /// For the ledger.
    pub(super) fn secret_name(&self) -> Option<String> {
        self.login.as_ref().and(self.url.domain()).map(|host| format!("{host}: authorization"))
    }

    /// In force until the tenant's own, before any command of theirs. A download may be redirected
    /// anywhere, so only the ranges that they deny stay closed.
    ///
    /// SECRETS-OUTSIDE: the gateway adds the login, and only to requests beneath this URL.
    pub(super) async fn policy(&self, own_as_shown: &Value) -> Result<Policy> {
        let denied = own_as_shown.get("deniedCIDRs").cloned().unwrap_or(json!([]));
        let mut policy = json!({ "allow": { "*": [] }, "subnets": { "deny": denied } });
        if let (Some(login), Some(host)) = (&self.login, self.url.domain()) {
            let path = match self.git {
                Some(_) => {
                    json!({ "startsWith": format!("{}/", self.url.path().trim_end_matches('/')) })
                }
                None => json!({ "exact": self.url.path() }),
            };
            policy["allow"][host] = json!([{ "match": { "path": path }, "transform": [{ "headers": { "authorization": login } }] }]);
        }
        read_policy(&policy).await
    }

    /// As at Vercel, a runtime has the repository in its working directory, and an image beneath it.
    fn arguments(&self, base: &Base) -> Vec<String> {
        let url = self.url.as_str();
        let Some([revision, depth]) = &self.git else {
            return ["-c", DOWNLOAD, "source", url].map(String::from).into();
        };
        let name = self
            .url
            .path()
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .trim_end_matches('/')
            .rsplit('/')
            .next();
        let into = if base.runtime.is_some() {
            "."
        } else {
            name.filter(|it| !it.is_empty()).unwrap_or("source")
        };
        ["-c", CLONE, "source", url, into, revision, depth].map(String::from).into()
    }
}

impl Control {
    pub(super) async fn fetch(
        &self,
        node: &NodeLink,
        fetch: &Fetch,
        base: &Base,
        session: &Session,
    ) -> Result<()> {
        let (id, command) = (|| session.id.clone(), crate::new_id("cmd"));
        let workdir = session.shown.cwd.clone();
        let program = Program {
            name: "sh".into(),
            args: fetch.arguments(base),
            env: Vec::new(),
            workdir,
            as_root: false,
        };
        let run = Run {
            session: id(),
            command: command.clone(),
            program,
            timeout: Some(TIME_LIMIT),
            has_stdin: false,
        };
        node.call(run).await?;
        let ending =
            node.call(Look { session: id(), command: command.clone(), waits_for_end: true });
        let ended = tokio::select! {
            ended = ending => ended?,
            () = self.closing.cancelled() => return Err(Error::closing()),
            () = self.until_contained(session) => return Err(Error::contained()),
        };
        if ended.exit_code == Some(0) {
            return Ok(());
        }
        let (log, mut lines) = (node.open(Follow { session: id(), command }).await?, Vec::new());
        let _ = log.receiver.take(MAX_QUOTED_BYTES).read_to_end(&mut lines).await;
        let errors = lines.split(|byte| *byte == b'\n').filter_map(|line| {
            match serde_json::from_slice(line) {
                Ok(LogLine::Stderr(text)) => Some(text),
                _ => None,
            }
        });
        let words = last_lines(errors.collect::<String>().as_bytes(), 3).join("; ");
        let why = if words.is_empty() { "it took over ten minutes, or was killed" } else { &words };
        Err(Error::invalid(format!("could not fetch the source: {why:.1000}")))
    }
}
