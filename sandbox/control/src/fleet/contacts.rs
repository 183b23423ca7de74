//! This control's line to each host, and what it last heard on it.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use mamparo_link::Caller;
use mamparo_protocol::{Beat, Describe, Id, Versions, Vitals};
use rustix::net::sockopt;
use tokio::net::TcpStream;

use super::hosts::Enrolment;
use super::{Host, local_host};
use crate::Control;
use crate::error::{Error, Result};
use crate::node::NodeLink;
use crate::store::Session;

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
const COUNT_PATIENCE: Duration = Duration::from_secs(1);
/// For a host to start a session, to stop one, or to copy a disk.
const WORK_PATIENCE: Duration = Duration::from_secs(600);
/// Of one host's.
const MAX_SESSIONS: usize = 20_000;

#[derive(Default)]
pub(crate) struct Contacts(Mutex<HashMap<Id, Contact>>);

#[derive(Clone, Default)]
pub(super) struct Contact {
    pub(super) node: Option<NodeLink>,
    /// Under which the line was opened.
    enrolment: Option<Enrolment>,
    pub(super) renewed_at: Option<Instant>,
    /// Since when it has been tried in vain, with the database in reach.
    pub(super) silent_since: Option<Instant>,
    pub(super) trouble: Option<String>,
    pub(super) spares: u32,
    /// When it last turned a session down.
    pub(super) refused_at: Option<Instant>,
    /// It has its lease and its restraint, and is not shutting down.
    pub(super) takes_sessions: bool,
}

impl Contacts {
    pub(crate) fn with_own(node: NodeLink) -> Self {
        Self(Mutex::new(
            [(local_host(), Contact { node: Some(node), ..Contact::default() })].into(),
        ))
    }

    pub(crate) fn node(&self, host: &Id) -> Result<NodeLink> {
        self.all().get(host).and_then(|it| it.node.clone()).ok_or_else(Error::host_unavailable)
    }

    pub(super) fn of(&self, host: &Id) -> Contact {
        self.all().get(host).cloned().unwrap_or_default()
    }

    pub(super) fn change(&self, host: &Id, change: impl FnOnce(&mut Contact)) {
        change(self.all().entry(host.clone()).or_default());
    }

    /// Ends every call to it, streams and visits too.
    pub(super) fn hang_up(&self, host: &Id, why: String) {
        self.change(host, |contact| {
            if contact.trouble.is_none() {
                tracing::warn!(%host, why, "a host is out of reach");
            }
            contact.node.iter().for_each(NodeLink::cut);
            let silent_since = contact.silent_since.or_else(|| Some(Instant::now()));
            *contact = Contact { silent_since, trouble: Some(why), ..Contact::default() };
        });
    }

    /// Hangs up on those that are no longer enrolled as they were.
    pub(crate) fn keep_to(&self, hosts: &[Host]) {
        self.all().retain(|name, contact| {
            let host = hosts.iter().find(|host| host.name == *name);
            let is_current =
                host.is_some_and(|it| contact.node.is_none() || it.enrolment == contact.enrolment);
            contact.node.iter().filter(|_| !is_current).for_each(NodeLink::cut);
            is_current
        });
    }

    pub(crate) fn note_refusal(&self, host: &Id) {
        self.change(host, |contact| contact.refused_at = Some(Instant::now()));
    }

    /// A control that has been cut off knows nothing of who else was.
    pub(crate) fn forgive_silence(&self) {
        self.all().values_mut().for_each(|contact| contact.silent_since = None);
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Id, Contact>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Control {
    /// For work in a session. A host that is contained may have fallen, so its own refusal is not
    /// relied on.
    pub(crate) async fn reach(&self, session: &Session) -> Result<NodeLink> {
        self.containments().await?.require_free(session)?;
        self.contacts.node(&session.host)
    }

    /// Opens the line if there is none, and gives the host its lease and its restraint. `None` if
    /// it does not answer.
    pub(crate) async fn hail(&self, host: &Host) -> Result<Option<(NodeLink, Vitals)>> {
        let name = &host.name;
        let (node, vitals) = match self.ring(host).await {
            Ok(answered) => answered,
            Err(why) => {
                self.contacts.hang_up(name, why);
                return self.give_up_if_silent(name).await.map(|()| None);
            }
        };
        let restraint = self.containments().await?.restraint(name);
        if restraint.edition > vitals.edition {
            self.patiently(node.call(mamparo_protocol::Restrain { restraint })).await?;
        }
        self.renew_lease(host, &node, &vitals).await?;
        self.contacts.change(name, |contact| {
            if contact.trouble.take().is_some() {
                tracing::info!(host = %name, "a host is back");
            }
            (contact.silent_since, contact.spares) = (None, vitals.spares);
            contact.takes_sessions = !vitals.is_leaving;
        });
        Ok(Some((node, vitals)))
    }

    pub(crate) async fn beat(&self, host: &Id) -> Result<()> {
        let vitals = self.contacts.node(host)?.call(Beat {}).await?;
        self.contacts.change(host, |contact| contact.spares = vitals.spares);
        Ok(())
    }

    /// One that is slow to answer keeps its last count.
    pub(crate) async fn count_spares(&self, hosts: &[Host]) {
        let beats = join_all(hosts.iter().map(|host| self.beat(&host.name)));
        let _ = tokio::time::timeout(COUNT_PATIENCE, beats).await;
    }

    /// For a call that a host answers at once, if it is there.
    pub(crate) async fn patiently<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        within(self.fleet.as_ref().map(|fleet| fleet.lease / 3), call).await
    }

    /// For a call that takes work. A host that has fallen must not hold a sandbox's lock for ever.
    pub(crate) async fn in_time<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        within(self.fleet.as_ref().and(Some(WORK_PATIENCE)), call).await
    }

    async fn ring(&self, host: &Host) -> Result<(NodeLink, Vitals), String> {
        let node = match self.contacts.node(&host.name) {
            Ok(node) => node,
            Err(_) => {
                let dialling = tokio::time::timeout(CONNECT_PATIENCE, self.dial(host));
                dialling.await.unwrap_or_else(|_| Err("it does not answer".into()))?
            }
        };
        let vitals = self.patiently(node.call(Beat {})).await;
        let mut vitals = vitals.map_err(|_| "it has stopped answering")?;
        vitals.sessions.truncate(MAX_SESSIONS);
        Ok((node, vitals))
    }

    async fn dial(&self, host: &Host) -> Result<NodeLink, String> {
        let (Some(fleet), Some(enrolment)) = (&self.fleet, &host.enrolment) else {
            return Err("it has no certificate".into());
        };
        let connect = async {
            let caller =
                Caller::new(&fleet.identity, &enrolment.der()).map_err(std::io::Error::other)?;
            let socket = TcpStream::connect(&enrolment.address).await?;
            sockopt::set_tcp_nodelay(&socket, true)?;
            NodeLink::over(caller.call(socket, Versions::OURS).await?).await
        };
        let node = connect.await.map_err(|error| {
            error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
        })?;
        self.note_facts(host, &node).await.map_err(|error| error.detail.message)?;
        self.contacts.change(&host.name, |contact| {
            (contact.node, contact.enrolment) = (Some(node.clone()), Some(enrolment.clone()));
        });
        Ok(node)
    }

    pub(super) async fn note_facts(&self, host: &Host, node: &NodeLink) -> Result<()> {
        let mut facts = node.call(Describe {}).await?;
        let texts = [
            &mut facts.kernel,
            &mut facts.engine,
            &mut facts.vmm,
            &mut facts.vmm_version,
            &mut facts.mamparo,
        ];
        texts.into_iter().for_each(|text| *text = format!("{text:.100}"));
        if host.facts.as_ref() != Some(&facts) {
            self.change_host(&host.name, false, |host, _| host.facts = Some(facts)).await?;
        }
        Ok(())
    }
}

async fn within<T>(limit: Option<Duration>, call: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = tokio::time::timeout(limit.unwrap_or(Duration::MAX), call).await;
    outcome.unwrap_or_else(|_| Err(Error::host_unavailable()))
}
