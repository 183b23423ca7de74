//! `mamparo fleet contain`, `release` and `blast-radius`.

use clap::Args;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use mamparo_api::fleet::{ContainReply, ContainRequest};
use mamparo_client::Client;
use mamparo_feedback::{Result, duration, printable};
use mamparo_protocol::now;

use super::showing;
use crate::options::Format;
use crate::screen::{print_json, say};

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Scope {
    #[arg(long)]
    host: Option<String>,
    #[arg(long, value_name = "TEAM/PROJECT")]
    project: Option<String>,
    #[arg(long)]
    all: bool,
}

#[derive(Args)]
#[command(after_help = "It exits with 1 if a host could not be reached.")]
pub(super) struct Release {
    #[command(flatten)]
    scope: Scope,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Args)]
pub(super) struct Contain {
    #[command(flatten)]
    usual: Release,
    /// The host may have fallen: trust it no more, and let its sandboxes resume elsewhere
    #[arg(long, requires = "host", conflicts_with_all = ["project", "all"])]
    revoke: bool,
    /// From when to list the secrets [default: a host's last rebuild; otherwise now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<i64>,
}

#[derive(Args)]
pub(super) struct Blast {
    #[arg(long)]
    host: String,
    /// Like 2026-10-03, 2026-10-03T14:00:00+02:00 or 36h [default: as far back as is known]
    #[arg(long, value_name = "TIME", value_parser = time)]
    since: Option<i64>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Contain {
    pub(super) async fn execute(self, client: &Client) -> Result<u8> {
        let request =
            ContainRequest { revoke: self.revoke, since: self.since, ..self.usual.request() };
        let reply = client.contain(&request).await?;
        if self.revoke {
            say(format_args!(
                "its certificate {} revoked",
                if request.dry_run { "would be" } else { "is" }
            ));
        }
        if reply.exposed.is_none() {
            say("the secrets could not be listed; run `mamparo fleet blast-radius`");
        }
        self.usual.report(&reply, "contained")
    }
}

impl Release {
    pub(super) async fn execute(self, client: &Client) -> Result<u8> {
        self.report(&client.release(&self.request()).await?, "released")
    }

    fn request(&self) -> ContainRequest {
        let Scope { host, project, all } = &self.scope;
        let (host, project, dry_run) = (host.clone(), project.clone(), self.dry_run);
        ContainRequest { host, project, all: *all, dry_run, ..ContainRequest::default() }
    }

    fn report(&self, reply: &ContainReply, state: &str) -> Result<u8> {
        let ContainReply { sessions, unreached, in_force, exposed } = reply;
        if let Format::Json = self.format {
            return print_json(reply).map(|()| u8::from(!unreached.is_empty()));
        }
        let (would, in_force) =
            (if self.dry_run { "that would be " } else { "" }, in_force.join(", "));
        say(format_args!("sessions {would}{state}: {sessions}"));
        if !in_force.is_empty() {
            say(format_args!("containments {would}in force: {in_force}"));
        }
        exposed.as_ref().map(showing::secrets).transpose()?;
        for host in unreached {
            let (name, why) = (&host.host, printable(&host.why));
            say(format_args!(
                "COULD NOT REACH {name} ({why}); its guests may be as they were until its lease ends"
            ));
        }
        Ok(u8::from(!unreached.is_empty()))
    }
}

impl Blast {
    pub(super) async fn execute(self, client: &Client) -> Result<()> {
        let radius = client.blast_radius(&self.host, self.since).await?;
        match self.format {
            Format::Json => print_json(&radius),
            Format::Text => showing::blast_radius(&radius),
        }
    }
}

/// One with no zone is in UTC, and a duration is that long ago.
fn time(text: &str) -> Result<i64, &'static str> {
    let in_utc = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let ago = || now().checked_sub(duration::parse(text)?.as_millis().try_into().ok()?);
    let moment = text.parse::<Timestamp>().ok().or_else(in_utc).map(Timestamp::as_millisecond);
    match moment.or_else(ago).ok_or("write it like 2026-10-03, 2026-10-03T14:00:00Z or 36h")? {
        time if time > now() => Err("that is in the future"),
        time => Ok(time),
    }
}
