//! From what the provider says of someone to their account.

use rusqlite::Connection;
use serde_json::Value;

use super::token::Claims;
use super::{Failure, ProviderSettings};
use crate::secret::digest;
use crate::{Account, Result, Role, accounts, log};

pub(crate) struct Identity {
    issuer: String,
    subject: String,
    verified_email: Option<String>,
    /// For an account that the groups give rise to.
    pub(super) name: String,
    /// The highest that their groups give.
    role: Option<Role>,
}

impl Identity {
    /// Many providers keep these out of the ID token.
    pub(super) fn is_incomplete(claims: &Claims, settings: &ProviderSettings) -> bool {
        !(claims.contains_key("email") && claims.contains_key("email_verified"))
            || !settings.groups.is_empty() && !claims.contains_key(&settings.groups_claim)
    }

    pub(super) fn of(claims: &Claims, settings: &ProviderSettings) -> Self {
        let text = |claim| claims.get(claim).and_then(Value::as_str);
        // Some providers send the word, in quotes.
        let is_verified = claims.get("email_verified").is_some_and(|it| it == true || it == "true");
        let verified_email = text("email").filter(|_| is_verified).map(String::from);
        let subject = text("sub").unwrap_or_default();
        // A name that people choose for themselves is tagged, so it cannot pass for a colleague's.
        let name = verified_email.clone().filter(|it| accounts::is_name(it)).unwrap_or_else(|| {
            let chosen = text("preferred_username").or(text("email")).unwrap_or_default();
            let chosen = chosen.replace(|it| !accounts::may_be_in_name(it), "_");
            let chosen = chosen.trim_start_matches(|it: char| !it.is_alphanumeric());
            let chosen = if chosen.is_empty() { "someone" } else { chosen };
            format!("{chosen:.60} ({:.6})", digest(subject))
        });
        let is_in = |group: &str| match claims.get(&settings.groups_claim) {
            Some(Value::Array(groups)) => groups.iter().any(|it| it == group),
            only => only.is_some_and(|it| it == group),
        };
        let role = settings.groups.iter().filter(|it| is_in(&it.0)).map(|it| it.1).max();
        Self {
            issuer: settings.issuer.clone(),
            subject: subject.into(),
            verified_email,
            name,
            role,
        }
    }

    /// The inner failure leaves changes to be stored: someone who has left the groups is removed.
    pub(crate) fn account(&self, file: &Connection) -> Result<Result<Account, Failure>> {
        let Some(account) = accounts::pinned_to(file, &self.issuer, &self.subject)? else {
            return self.first_visit(file);
        };
        match self.role {
            role if !account.from_groups || role == Some(account.role) => Ok(Ok(account)),
            Some(role) => {
                file.execute("UPDATE accounts SET role = ?2 WHERE id = ?1", (account.id, role))?;
                log(format_args!("account changed: {:?} to {role} by its groups", account.name));
                Ok(Ok(Account { role, ..account }))
            }
            None => {
                file.execute("DELETE FROM accounts WHERE id = ?1", [account.id])?;
                log(format_args!("account removed: {:?} by its groups", account.name));
                Ok(Err(self.unknown("is no longer in a group that has a role")))
            }
        }
    }

    fn first_visit(&self, file: &Connection) -> Result<Result<Account, Failure>> {
        let invited =
            self.verified_email.as_ref().map(|it| accounts::find(file, it)).transpose()?;
        let (account, from_groups) = match (invited.flatten(), self.role) {
            (Some(account), _) if account.has_oidc => {
                return Ok(Err(self.unknown("has an account that is pinned to someone else")));
            }
            (Some(account), _) => (account, false),
            (None, Some(role)) => {
                let account = accounts::insert(file, &self.name, role, None)?;
                log(format_args!("account added: {:?} as {role} by its groups", account.name));
                (account, true)
            }
            (None, None) if self.verified_email.is_none() => {
                return Ok(
                    Err(self.unknown("has no verified email, and no group that has a role")),
                );
            }
            (None, None) => return Ok(Err(self.unknown("has no account"))),
        };
        file.execute(
            "UPDATE accounts SET issuer = ?2, subject = ?3, from_groups = ?4 WHERE id = ?1",
            (account.id, &self.issuer, &self.subject, from_groups),
        )?;
        Ok(Ok(account))
    }

    fn unknown(&self, why: &str) -> Failure {
        Failure::new("no-account", format!("{:.300} {why}", self.name))
    }
}
