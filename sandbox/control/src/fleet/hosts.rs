//! The hosts in the store, and the operator's changes to them.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use http::StatusCode;
use mamparo_api::fleet::{self as api, EnrolReply, EnrolRequest, HostState};
use mamparo_link::Caller;
use mamparo_placement::{Class, Tenant};
use mamparo_protocol::{Facts, Id, now};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::ledger;
use crate::error::{Error, Result, require};
use crate::store::{Batch, Record, Store, Value, number, text};
use crate::{Control, Token};

const MAX_HOSTS: i64 = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Host {
    pub(crate) name: Id,
    /// `None` for a single host, and for one whose certificate has been revoked.
    pub(super) enrolment: Option<Enrolment>,
    pub(super) is_reserved: bool,
    pub(super) is_cordoned: bool,
    /// Its own word, from when it was last reached.
    pub(super) facts: Option<Facts>,
    pub(super) rebuilt_at: Option<i64>,
    /// Since then.
    pub(super) tenants: BTreeSet<Tenant>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Enrolment {
    pub(super) address: String,
    /// DER, in base64.
    certificate: String,
}

/// The name of a single host.
pub(crate) fn local_host() -> Id {
    "local".parse().expect("a valid constant")
}

pub(super) fn check_name(name: &Id) -> Result<()> {
    require(*name != local_host(), || "`local` stands for a single host; choose another name")
}

impl Enrolment {
    pub(super) fn der(&self) -> Vec<u8> {
        BASE64.decode(&self.certificate).unwrap_or_default()
    }

    pub(super) fn digest(&self) -> String {
        hex::encode(Sha256::digest(self.der()))
    }
}

impl Host {
    pub(super) fn new(name: Id) -> Self {
        let (enrolment, facts, rebuilt_at, tenants) = Default::default();
        Self { name, enrolment, is_reserved: false, is_cordoned: false, facts, rebuilt_at, tenants }
    }

    /// A single host, as its store has it, or as it must be taken to be if that is older than hosts.
    pub(super) async fn local(store: &Store) -> Result<Self> {
        if let Some(host) = store.find("id = $1", &[text(local_host())]).await? {
            return Ok(host);
        }
        let before = store.fact("before the ledger").await?.and_then(|it| it.parse().ok());
        let tokens =
            store.all::<Token>("created_at <= $1", &[number(before.unwrap_or(0i64))]).await?;
        let tenant = |project| Tenant { project, class: Class::Shared, untrusted_code: true };
        let tenants = tokens.into_iter().filter_map(|token| token.project).map(tenant).collect();
        Ok(Self { tenants, ..Self::new(local_host()) })
    }

    pub(super) fn revoke(&mut self, batch: &mut Batch) {
        self.enrolment = None;
        batch.run("UPDATE leases SET holder = '' WHERE host = $1", &[text(&self.name)]);
    }
}

impl Control {
    pub(crate) async fn hosts(&self) -> Result<Vec<Host>> {
        self.store.all("TRUE ORDER BY id", &[]).await
    }

    pub(crate) async fn host(&self, name: &str) -> Result<Host> {
        let message = || format!("there is no host `{name:.128}`; see `mamparo fleet hosts`");
        let found = self.store.find("id = $1", &[text(name)]).await?;
        found.ok_or_else(|| Error::new(StatusCode::NOT_FOUND, "not_found", message()))
    }

    pub(crate) async fn register_own_host(&self) -> Result<()> {
        let host = Host::local(&self.store).await?;
        self.store.commit(Batch::default().save(&host)).await?;
        self.note_facts(&host, &self.contacts.node(&host.name)?).await
    }

    /// Returns it as it would then be.
    pub(super) async fn change_host(
        &self,
        name: &Id,
        is_dry_run: bool,
        change: impl FnOnce(&mut Host, &mut Batch),
    ) -> Result<Host> {
        let (admission, mut batch) = (self.store.admit().await?, Batch::default());
        let mut host = self.host(name.as_str()).await?;
        change(&mut host, &mut batch);
        if !is_dry_run {
            admission.commit(batch.save(&host)).await?;
        }
        Ok(host)
    }

    pub(crate) async fn cordon(
        &self,
        name: &Id,
        is_cordoned: bool,
        is_dry_run: bool,
    ) -> Result<Host> {
        self.change_host(name, is_dry_run, |host, _| host.is_cordoned = is_cordoned).await
    }

    /// A host that is known already keeps its history, and gets a new certificate.
    pub(crate) async fn enrol(&self, name: Id, request: EnrolRequest) -> Result<EnrolReply> {
        let alone =
            || Error::invalid("this server is a single host; docs/fleet.md says how to add more");
        let identity = &self.fleet.as_ref().ok_or_else(alone)?.identity;
        check_name(&name)?;
        let EnrolRequest { address, certificate, reserved } = request;
        let has_port = address.rsplit_once(':').is_some_and(|(host, port)| {
            !host.is_empty() && !host.contains(['/', ' ']) && port.parse::<u16>().is_ok()
        });
        require(
            has_port && address.len() <= 260,
            || "the address has no port; write it like node1.internal:7701",
        )?;
        let enrolment = Enrolment { address, certificate };
        let is_usable = Caller::new(identity, &enrolment.der()).is_ok();
        require(is_usable, || "certificate cannot be read; give its DER, in base64")?;

        let (admission, mut batch) = (self.store.admit().await?, Batch::default());
        let known = self.store.find("id = $1", &[text(&name)]).await?;
        let is_full = self.store.numbers("SELECT COUNT(*) FROM hosts", &[]).await? >= [MAX_HOSTS];
        require(known.is_some() || !is_full, || {
            format!("a fleet has at most {MAX_HOSTS} hosts; remove one")
        })?;
        self.require_empty(&name).await?;
        let host = known.unwrap_or_else(|| Host::new(name.clone()));
        let lease = "INSERT INTO leases VALUES ($1, 1, $2, 0)
            ON CONFLICT (host) DO UPDATE SET term = leases.term + 1, holder = $2, ends_at = 0";
        let holder = [text(&name), text(enrolment.digest())];
        batch
            .save(&Host { enrolment: Some(enrolment), is_reserved: reserved, ..host })
            .run(lease, &holder);
        admission.commit(&batch).await?;
        Ok(EnrolReply { certificate: BASE64.encode(&identity.certificate) })
    }

    /// On the operator's word, nothing of its tenants is left on it. Its key may have been copied, so
    /// it must be enrolled again.
    pub(crate) async fn mark_rebuilt(&self, name: &Id, is_dry_run: bool) -> Result<Host> {
        let (admission, mut batch) = (self.store.admit().await?, Batch::default());
        let mut host = self.host(name.as_str()).await?;
        self.require_empty(name).await?;
        host.revoke(&mut batch);
        (host.rebuilt_at, host.tenants) = (Some(now()), BTreeSet::new());
        ledger::close_all_but_the_live(name, &mut batch);
        if !is_dry_run {
            admission.commit(batch.save(&host)).await?;
        }
        Ok(host)
    }

    /// The ledger keeps what ran there.
    pub(crate) async fn remove_host(&self, host: &Host) -> Result<()> {
        require(self.fleet.is_some(), || "a single host cannot be removed; stop the server")?;
        let (admission, mut batch) = (self.store.admit().await?, Batch::default());
        self.require_empty(&host.name).await?;
        // Or it could be enrolled again as a host that nobody has used.
        if !self.host(host.name.as_str()).await?.tenants.is_empty() {
            let message = format!(
                "{0} has had tenants; wipe it, and run `mamparo fleet rebuilt {0}` first",
                host.name
            );
            return Err(Error::conflict("host_in_use", message));
        }
        admission.commit(batch.delete(host)).await
    }

    async fn require_empty(&self, host: &Id) -> Result<()> {
        let count = "SELECT COUNT(*) FROM sessions WHERE is_live = 1 AND host = $1";
        match self.store.numbers(count, &[text(host)]).await? {
            [0] => Ok(()),
            _ => {
                Err(Error::conflict("host_in_use", format!("{host} has sessions; drain it first")))
            }
        }
    }

    pub(crate) async fn show_hosts(&self, hosts: Vec<Host>) -> Result<Vec<api::Host>> {
        let containments = self.containments().await?;
        let count =
            "SELECT host, project, COUNT(*) FROM sessions WHERE is_live = 1 GROUP BY host, project";
        let live = self.store.rows(count, &[]).await?;
        let show = |host: Host| {
            let contact = self.contacts.of(&host.name);
            let contained = containments.holds_host(&host.name);
            let state = match () {
                () if self.fleet.is_some() && host.enrolment.is_none() => HostState::Revoked,
                () if contact.node.is_none() => HostState::Unreachable,
                () if contained => HostState::Contained,
                () if host.is_cordoned => HostState::Cordoned,
                () if !contact.takes_sessions => HostState::Unreachable,
                () => HostState::Ready,
            };
            let tenants = host.tenants.iter().map(|tenant| {
                let place = (host.name.as_str(), tenant.project.as_str());
                let sessions = live.iter().find(|row| (row[0].text(), row[1].text()) == place);
                api::Tenant {
                    project: tenant.project.to_string(),
                    placement: tenant.class.as_str().into(),
                    sessions: sessions.map_or(0, |row| row[2].number()),
                    contained: containments.holds_project(&tenant.project),
                }
            });
            let mut tenants = Vec::from_iter(tenants.rev());
            tenants.dedup_by(|weaker, stronger| weaker.project == stronger.project);
            tenants.reverse();
            let fact = |of: fn(&Facts) -> &String| host.facts.as_ref().map(of).cloned();
            api::Host {
                name: host.name.to_string(),
                state,
                trouble: contact.trouble.filter(|_| state == HostState::Unreachable),
                cordoned: host.is_cordoned,
                contained,
                reserved: host.is_reserved,
                address: host.enrolment.as_ref().map(|it| it.address.clone()),
                kernel: fact(|it| &it.kernel),
                engine: fact(|it| &it.engine),
                vmm: fact(|it| &it.vmm),
                vmm_version: fact(|it| &it.vmm_version),
                mamparo: fact(|it| &it.mamparo),
                rebuilt_at: host.rebuilt_at,
                spares: contact.spares,
                tenants,
            }
        };
        Ok(hosts.into_iter().map(show).collect())
    }
}

impl Record for Host {
    const TABLE: &str = "hosts";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        vec![("id", text(&self.name))]
    }
}
