//! ONE-HOST-AT-A-TIME: a host's lease, as the store has it. The node's half says why the order of a
//! renewal matters.

use std::time::Instant;

use mamparo_protocol::{Id, Renew, Vitals};

use super::Host;
use crate::Control;
use crate::error::{Error, Result};
use crate::node::NodeLink;
use crate::store::{Batch, Session, number, text};

/// One clock for all controls.
const NOW: &str = "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)";
/// The store's lease is longer than the node's by this. The extra second is for clocks that differ
/// in pace.
const MARGIN_MS: u64 = Renew::GRACE_MS + 1000;

impl Control {
    pub(super) async fn renew_lease(
        &self,
        host: &Host,
        node: &NodeLink,
        vitals: &Vitals,
    ) -> Result<()> {
        let (Some(fleet), Some(enrolment)) = (&self.fleet, &host.enrolment) else { return Ok(()) };
        if self.contacts.of(&host.name).renewed_at.is_some_and(|it| it.elapsed() < fleet.lease / 6)
        {
            return Ok(());
        }
        let (began, length) = (Instant::now(), fleet.lease.as_millis() as u64);
        let extend = format!(
            "UPDATE leases SET ends_at = GREATEST(ends_at, {NOW} + $3)
            WHERE host = $1 AND holder = $2 RETURNING term"
        );
        let values = [text(&host.name), text(enrolment.digest()), number(length + MARGIN_MS)];
        let row =
            self.store.rows(&extend, &values).await?.pop().ok_or_else(Error::host_unavailable)?;
        let renew =
            Renew { term: row[0].number(), until_clock_ms: vitals.clock_ms.saturating_add(length) };
        self.patiently(node.call(renew)).await?;
        self.contacts.change(&host.name, |contact| contact.renewed_at = Some(began));
        Ok(())
    }

    /// Ends the host's term if no control has renewed it. After an outage every lease has run out,
    /// so this control must also have tried for that long itself.
    pub(super) async fn give_up_if_silent(&self, host: &Id) -> Result<()> {
        let (Some(fleet), Some(since)) = (&self.fleet, self.contacts.of(host).silent_since) else {
            return Ok(());
        };
        if since.elapsed() < fleet.lease {
            return Ok(());
        }
        let end = format!(
            "UPDATE leases SET term = term + 1, ends_at = 0
            WHERE host = $1 AND ends_at BETWEEN 1 AND {NOW} RETURNING term"
        );
        if !self.store.rows(&end, &[text(host)]).await?.is_empty() {
            tracing::error!(%host, "a host has lost its lease, so its sessions have failed");
        }
        Ok(())
    }

    pub(crate) async fn term_of(&self, host: &Id) -> Result<i64> {
        if self.fleet.is_none() {
            return Ok(0);
        }
        let found =
            self.store.rows("SELECT term FROM leases WHERE host = $1", &[text(host)]).await?;
        Ok(found.first().map_or(-1, |row| row[0].number()))
    }

    /// Nothing that came from the session's host counts, unless that still has its term and its
    /// certificate.
    pub(crate) fn require_lease(&self, session: &Session, batch: &mut Batch) {
        if self.fleet.is_some() {
            let held =
                "SELECT 1 FROM leases WHERE host = $1 AND term = $2 AND holder <> '' FOR KEY SHARE";
            batch.require(
                held,
                &[text(&session.host), number(session.term)],
                Error::host_unavailable(),
            );
        }
    }
}
