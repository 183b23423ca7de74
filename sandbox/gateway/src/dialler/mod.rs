//! The one process with the host's network. It checks the policy again, resolves a name, checks
//! each address, and hands back a connected socket.

mod client;
mod connect;
pub(crate) mod line;
pub(crate) mod proxy;
mod resolver;

use std::io;
use std::net::IpAddr;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use client::Client;
use line::{Answer, Line, Question, Subject};
use mamparo_channel::{receive, send};
use mamparo_jail::helper::Passed;
use mamparo_netlink::Netlink;
use mamparo_netlink::route::RouteType;
use mamparo_policy::{Approval, ApprovedAddress, Denial, Host, Reach, Site};
use resolver::Resolver;
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, watch};

use crate::Proxy;
use crate::orders::{DiallerOrder, DiallerSetup, Report, next_socket, stream};
use crate::record::Trouble;

/// Behind a proxy, the host often cannot resolve outside names at all.
const RESOLVE_BESIDE_PROXY: Duration = Duration::from_secs(1);

struct Dialler {
    site: watch::Sender<Site>,
    proxy: Option<Proxy>,
    resolver: Resolver,
    line: Line,
}

type Dialled = Result<(TcpStream, Option<IpAddr>), Trouble>;

pub(crate) async fn run(mut passed: Passed) -> io::Result<()> {
    let mut node = stream(next_socket(&mut passed)?)?;
    let line = Line::new(next_socket(&mut passed)?)?;
    let DiallerSetup { site, proxy, reach, max_questions } = receive(&mut node).await?;
    let resolver = Resolver::new(site.clone());
    let dialler = Arc::new(Dialler { resolver, site: watch::Sender::new(site), proxy, line });
    let reach = watch::Sender::new(Arc::new(reach));

    let obey = async {
        loop {
            match receive(&mut node).await? {
                DiallerOrder::Replace(new) => drop(reach.send_replace(Arc::new(new))),
                DiallerOrder::Open(ranges) => {
                    dialler.site.send_modify(|it| it.opened.extend(ranges))
                }
            }
            send(&mut node, &Report::Replaced).await?;
        }
    };
    let answer = async {
        let slots = Arc::new(Semaphore::new(max_questions as usize));
        loop {
            let slot = slots.clone().acquire_owned().await;
            let (question, _) = dialler.line.receive().await?;
            let (dialler, reach) = (dialler.clone(), reach.borrow().clone());
            tokio::spawn(async move { (dialler.answer(question, &reach).await, slot).0 });
        }
    };
    tokio::select! {
        ended = obey => ended,
        ended = answer => ended,
    }
}

impl Dialler {
    async fn answer(&self, Question { id, about }: Question, reach: &Reach) -> io::Result<()> {
        let mut socket = None;
        let outcome = async {
            match &about {
                Subject::LookUp(name) => {
                    let name = reach.approve_name(name)?;
                    if self.proxy.is_none() {
                        self.resolver.addresses_of(name).await?;
                    }
                    Ok(None)
                }
                Subject::Dial(destination, protocol) => {
                    let (connected, address) =
                        self.dial(&reach.approve(destination, *protocol)?).await?;
                    socket = Some(connected);
                    Ok(address)
                }
            }
        };
        let answer = Answer { id, outcome: outcome.await };
        self.line.send(&answer, socket.as_ref().map(AsFd::as_fd)).await
    }

    async fn dial(&self, approval: &Approval<'_>) -> Dialled {
        let is_pinned = approval
            .name()
            .is_some_and(|name| !self.site.borrow().addresses_of(name.get()).is_empty());
        match &self.proxy {
            Some(proxy) if !is_pinned => self.dial_through(proxy, approval).await,
            _ => direct(self.admit_any(approval, self.addresses_of(approval).await?)?).await,
        }
    }

    /// The proxy resolves a name again, and has the last word. What we can check, we do.
    async fn dial_through(&self, proxy: &Proxy, approval: &Approval<'_>) -> Dialled {
        if !approval.is_by_name() {
            let admitted = self.admit_any(approval, self.addresses_of(approval).await?)?;
            let address = admitted[0].get().ip();
            if self.site.borrow().opens(address) {
                return direct(admitted).await;
            }
            let target = proxy::Target::Address(admitted[0]);
            return Ok((proxy.tunnel(&self.resolver, target).await?, Some(address)));
        }
        let known = tokio::time::timeout(RESOLVE_BESIDE_PROXY, self.addresses_of(approval)).await;
        let known = known.ok().and_then(Result::ok).unwrap_or_default();
        let admitted =
            known.iter().map(|address| self.admit(approval, *address)).collect::<Result<_, _>>()?;
        if known.first().is_some_and(|address| self.site.borrow().opens(*address)) {
            return direct(admitted).await;
        }
        Ok((proxy.tunnel(&self.resolver, proxy::Target::Name(approval)).await?, None))
    }

    async fn addresses_of(&self, approval: &Approval<'_>) -> Result<Vec<IpAddr>, Trouble> {
        match (approval.name(), &approval.destination().host) {
            (Some(name), _) => self.resolver.addresses_of(name).await,
            (None, Host::Address(address)) => Ok(vec![*address]),
            (None, Host::Name(_)) => Err(Trouble::Missing),
        }
    }

    /// Those that pass, of which there is at least one; or why the first did not.
    fn admit_any(
        &self,
        approval: &Approval,
        addresses: Vec<IpAddr>,
    ) -> Result<Vec<ApprovedAddress>, Trouble> {
        let verdicts: Vec<_> =
            addresses.into_iter().map(|address| self.admit(approval, address)).collect();
        let admitted: Vec<_> = verdicts.iter().flatten().copied().collect();
        match verdicts.into_iter().next().ok_or(Trouble::Missing)? {
            Err(denial) if admitted.is_empty() => Err(denial.into()),
            _ => Ok(admitted),
        }
    }

    fn admit(&self, approval: &Approval, address: IpAddr) -> Result<ApprovedAddress, Denial> {
        approval.admit(address, is_own(address.to_canonical()), &self.site.borrow())
    }
}

async fn direct(addresses: Vec<ApprovedAddress>) -> Dialled {
    let dialled = connect::first_of(addresses.into_iter().map(ApprovedAddress::get)).await;
    let remedy = "check the server; a host that needs a proxy needs --upstream-proxy";
    let (socket, address) = dialled.map_err(|error| Trouble::failed(error, remedy))?;
    Ok((socket, Some(address)))
}

/// Asked afresh for each address, as interfaces come and go. In doubt, it is the host's.
fn is_own(address: IpAddr) -> bool {
    match Netlink::open().and_then(|mut netlink| netlink.route_type(address)) {
        Ok(kind) => kind != RouteType::Unicast,
        Err(error) => !matches!(
            error.kind(),
            io::ErrorKind::NetworkUnreachable | io::ErrorKind::HostUnreachable
        ),
    }
}

#[cfg(test)]
mod tests {
    use mamparo_policy::{Destination, Protocol};
    use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

    use super::*;

    /// A gateway that has fallen can ask for anything. The one address here is our own listener's.
    #[tokio::test]
    async fn the_dialler_does_not_take_the_gateways_word() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let hosts =
            ["listed.test", "unlisted.test"].map(|name| (name.parse().unwrap(), address.ip()));
        let site = Site { opened: vec!["127.0.0.1".parse().unwrap()], hosts: hosts.into() };
        let mut reach = Reach::default();
        reach.allow(format!("listed.test:{}", address.port()).parse().unwrap());

        let (near, far) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::NONBLOCK, None)
                .unwrap();
        let (resolver, gateway) = (Resolver::new(site.clone()), Line::new(near).unwrap());
        let dialler = Dialler {
            site: watch::Sender::new(site),
            proxy: None,
            resolver,
            line: Line::new(far).unwrap(),
        };
        for (host, is_allowed) in
            [("unlisted.test", false), ("127.0.0.1", false), ("listed.test", true)]
        {
            let destination = Destination { host: host.parse().unwrap(), port: address.port() };
            let question = Question { id: 1, about: Subject::Dial(destination, Protocol::Tls) };
            dialler.answer(question, &reach).await.unwrap();
            let (answer, socket) = gateway.receive::<Answer>().await.unwrap();
            assert_eq!(
                (answer.outcome.is_ok(), socket.is_some()),
                (is_allowed, is_allowed),
                "{host}"
            );
        }
    }
}
