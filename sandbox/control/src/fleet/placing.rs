//! Which host a new session gets.

use mamparo_placement::{Candidate, Refusal, choose};
use mamparo_protocol::Id;

use super::{Containments, Host};
use crate::Control;
use crate::error::{Error, Result};
use crate::store::{Admission, Batch, Row, Session};

const LOADS: &str = "SELECT host, CAST(SUM(vcpus) AS BIGINT), CAST(SUM(memory_mib) AS BIGINT)
    FROM sessions WHERE is_live = 1 GROUP BY host";

impl Control {
    /// KEPT-APART: the host's history changes in the same admission that has read it.
    pub(crate) async fn place(
        &self,
        _: &Admission<'_>,
        session: &mut Session,
        tried: &[Id],
        batch: &mut Batch,
    ) -> Result<()> {
        let containments = self.containments().await?;
        if containments.holds_project(&session.project) {
            return Err(Error::contained());
        }
        let (mut hosts, loads) = (self.hosts().await?, self.store.rows(LOADS, &[]).await?);
        let candidates = Vec::from_iter(hosts.iter().map(|host| {
            let wanted = [session.shown.vcpus, session.shown.memory].map(u64::from);
            let candidate = self.candidate(host, &containments, &loads, wanted);
            Candidate { is_open: candidate.is_open && !tried.contains(&host.name), ..candidate }
        }));
        let tenant = self.settings.tenant(&session.project);
        let chosen = choose(&candidates, &tenant).map_err(|refusal| match refusal {
            Refusal::NoneFit => Error::conflict(
                "placement_refused",
                format!(
                    "this project is {}, and no host may run it beside those that it has had; \
                    ask the operator to add a host or to rebuild one",
                    tenant.class.as_str()
                ),
            ),
            Refusal::NoneOpen => Error::unavailable(
                "no_host",
                "no host is taking this project's sandboxes now; try again soon",
            ),
        })?;
        let host = &mut hosts[chosen];
        if host.tenants.insert(tenant) {
            batch.save(host);
        }
        (session.host, session.term) = (host.name.clone(), self.term_of(&host.name).await?);
        Ok(())
    }

    pub(super) fn candidate<'a>(
        &self,
        host: &'a Host,
        containments: &Containments,
        loads: &[Row],
        [vcpus, memory_mib]: [u64; 2],
    ) -> Candidate<'a> {
        let load = loads.iter().find(|row| row[0].text() == host.name.as_str());
        let taken = |column: usize| load.map_or(0, |row| row[column].number().unsigned_abs());
        let (all_vcpus, all_memory) =
            host.facts.as_ref().map_or((0, 0), |it| (it.vcpus, it.memory_mib));
        let is_enrolled = self.fleet.is_none() || host.enrolment.is_some();
        let is_closed = host.is_cordoned || containments.holds_host(&host.name);
        Candidate {
            tenants: &host.tenants,
            is_reserved: host.is_reserved,
            is_open: is_enrolled && !is_closed && self.contacts.of(&host.name).takes_sessions,
            has_room: taken(1) + vcpus <= all_vcpus && taken(2) + memory_mib <= all_memory,
            load: taken(2) * 1000 / all_memory.max(1),
        }
    }
}
