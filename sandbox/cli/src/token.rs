//! `mamparo token`.

use std::time::Duration;

use clap::{Args, Subcommand};
use mamparo_control::{Clerk, Desk, Token};
use mamparo_feedback::{Problem, Result};
use mamparo_protocol::{Id, Project, now};
use serde_json::json;

use crate::options::{Format, duration};
use crate::screen::{print, print_json, print_table, say, time_of};
use crate::serve::SeatOption;

#[derive(Args)]
pub(crate) struct Tokens {
    #[command(flatten)]
    seat: SeatOption,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a new token, once; it works at once, on a running server too
    Create {
        #[arg(long, required_unless_present_any = ["operator", "metrics"], requires = "project")]
        team: Option<String>,
        /// The token reaches this project's objects and no others
        #[arg(long, requires = "team")]
        project: Option<String>,
        /// A token for `mamparo fleet` and /metrics
        #[arg(long, conflicts_with_all = ["team", "project"])]
        operator: bool,
        /// A token for /metrics alone
        #[arg(long, conflicts_with_all = ["team", "project", "operator"])]
        metrics: bool,
        /// A note for `token list`
        #[arg(long, value_name = "TEXT")]
        label: Option<String>,
        /// How long it lasts, like 90d [default: until it is revoked]
        #[arg(long, value_name = "DURATION", value_parser = duration)]
        expires: Option<Duration>,
    },
    /// List the tokens, without their secrets
    List {
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Make a token useless from its next request on
    Revoke {
        /// From `token list`
        id: String,
    },
}

impl Tokens {
    pub(crate) fn execute(self) -> Result<()> {
        let ask = |clerk: Clerk| clerk.run(&self.seat.open()?, Desk::default());
        match self.command {
            Command::Create { team, project, operator, label, expires, .. } => {
                let project = team
                    .zip(project)
                    .map(|(team, project)| Project::try_from(format!("{team}/{project}")));
                let project =
                    project.transpose().map_err(|why| Problem::new(why, "choose other names"))?;
                let expires_at =
                    expires.map(|life| now().saturating_add(life.as_millis().min(1 << 42) as i64));
                print(
                    ask(Clerk::IssueToken {
                        project,
                        runs_the_fleet: operator,
                        label,
                        expires_at,
                    })?
                    .bearer,
                )
            }
            Command::List { format } => list(&ask(Clerk::ListTokens)?.tokens, format),
            Command::Revoke { id } => {
                // It is not quoted, as it may be the token itself.
                let id: Id = id.parse().map_err(|_| {
                    Problem::new("that is not a token's id", "see `mamparo token list`")
                })?;
                ask(Clerk::RevokeToken(id.clone())).map(|_| say(format_args!("revoked {id}")))
            }
        }
    }
}

fn list(tokens: &[Token], format: Format) -> Result<()> {
    let state = |token: &Token| match token.revoked_at {
        Some(_) => "revoked",
        None if token.is_valid() => "valid",
        None => "expired",
    };
    if let Format::Json = format {
        let describe = |it: &Token| {
            let (created, expires) = (time_of(it.created_at), it.expires_at.map(time_of));
            json!({ "id": it.id, "project": it.project, "operator": it.runs_the_fleet, "label": it.label, "state": state(it), "created": created, "expires": expires })
        };
        return print_json(&Vec::from_iter(tokens.iter().map(describe)));
    }
    let row = |it: &Token| {
        [
            it.id.to_string(),
            it.project.as_ref().map_or(
                if it.runs_the_fleet { "(operator)" } else { "(metrics)" }.into(),
                Project::to_string,
            ),
            state(it).into(),
            time_of(it.created_at),
            it.expires_at.map_or("never".into(), time_of),
            it.label.clone().unwrap_or_default(),
        ]
    };
    print_table(["ID", "PROJECT", "STATE", "CREATED", "EXPIRES", "LABEL"], tokens.iter().map(row))
}
