//! Which host a new session gets.

use std::time::Duration;

use mamparo_placement::{Candidate, Refusal, Tenant, choose};
use mamparo_protocol::{Id, Project};

use super::{Containments, Host};
use crate::Control;
use crate::error::{Error, Result};
use crate::store::{Admission, Batch, Row, Session, text};

const LOADS: &str =
    "SELECT host, CAST(SUM(vcpus) AS BIGINT), CAST(SUM(memory_mib) AS BIGINT), project
    FROM sessions WHERE is_live = 1 GROUP BY host, project";
const PUBLISHED: &str = "tenants";
/// A host that has turned a session down is tried last for this long. If it were always the
/// emptiest, one that has fallen would be sent every disk.
const SHUNNED_FOR: Duration = Duration::from_secs(30);

impl Control {
    /// So that a control that has yet to be restarted keeps to a class that was raised.
    pub(crate) async fn publish_tenants(&self) -> Result<()> {
        let own = Vec::from_iter(self.settings.projects.keys().map(|it| self.settings.tenant(it)));
        let publish =
            "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET record = $2";
        let values = [text(PUBLISHED), text(serde_json::to_string(&own).map_err(Error::internal)?)];
        self.store.commit(Batch::default().run(publish, &values)).await
    }

    async fn published_tenants(&self) -> Result<Vec<Tenant>> {
        let stored = if self.fleet.is_some() { self.store.fact(PUBLISHED).await? } else { None };
        Ok(stored.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default())
    }

    /// KEPT-APART: the host's history changes in the same admission that has read it.
    pub(crate) async fn place(
        &self,
        _: &Admission<'_>,
        session: &mut Session,
        tried: &[Id],
        batch: &mut Batch,
    ) -> Result<()> {
        let (mut host, tenant) = self.host_for(session, tried).await?;
        if host.tenants.insert(tenant) {
            batch.save(&host);
        }
        (session.term, session.host) = (self.term_of(&host.name).await?, host.name);
        Ok(())
    }

    pub(super) async fn host_for(
        &self,
        session: &Session,
        closed: &[Id],
    ) -> Result<(Host, Tenant)> {
        let containments = self.containments().await?;
        if containments.holds_project(&session.project) {
            return Err(Error::contained());
        }
        let (mut hosts, loads) = (self.hosts().await?, self.store.rows(LOADS, &[]).await?);
        // A line to a host as it was before a rebuild must not carry this session.
        self.contacts.keep_to(&hosts);
        let published = self.published_tenants().await?;
        let tenant_of = |project: &Project| {
            let own = self.settings.tenant(project);
            let stricter =
                published.iter().find(|it| it.project == *project && it.class > own.class);
            stricter.cloned().unwrap_or(own)
        };
        // A project that is running there may have been given a stricter class since.
        let mut as_of_now = hosts.clone();
        for host in &mut as_of_now {
            let live = loads.iter().filter(|row| row[0].text() == host.name.as_str());
            let projects = live.filter_map(|row| row[3].text().to_owned().try_into().ok());
            host.tenants.extend(projects.map(|project| tenant_of(&project)));
        }
        let candidates = Vec::from_iter(as_of_now.iter().map(|host| {
            let wanted = [session.shown.vcpus, session.shown.memory].map(u64::from);
            let candidate = self.candidate(host, &containments, &loads, wanted);
            Candidate { is_open: candidate.is_open && !closed.contains(&host.name), ..candidate }
        }));
        let tenant = tenant_of(&session.project);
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
        Ok((hosts.swap_remove(chosen), tenant))
    }

    pub(super) fn candidate<'a>(
        &self,
        host: &'a Host,
        containments: &Containments,
        loads: &[Row],
        [vcpus, memory_mib]: [u64; 2],
    ) -> Candidate<'a> {
        let own = || loads.iter().filter(|row| row[0].text() == host.name.as_str());
        let taken =
            |column: usize| own().map(|row| row[column].number().unsigned_abs()).sum::<u64>();
        let contact = self.contacts.of(&host.name);
        let is_shunned = contact.refused_at.is_some_and(|it| it.elapsed() < SHUNNED_FOR);
        let (all_vcpus, all_memory) =
            host.facts.as_ref().map_or((0, 0), |it| (it.vcpus, it.memory_mib));
        let is_enrolled = self.fleet.is_none() || host.enrolment.is_some();
        let is_closed = host.is_cordoned || containments.holds_host(&host.name);
        Candidate {
            tenants: &host.tenants,
            is_reserved: host.is_reserved,
            is_open: is_enrolled && !is_closed && contact.takes_sessions,
            has_room: !is_shunned
                && taken(1) + vcpus <= all_vcpus
                && taken(2) + memory_mib <= all_memory,
            load: taken(2) * 1000 / all_memory.max(1),
        }
    }
}
