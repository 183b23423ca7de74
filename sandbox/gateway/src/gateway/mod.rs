//! The process that reads a guest's flows: it judges each, and sets the secrets on its requests.

mod authority;
mod flow;
pub(crate) mod http;
pub(crate) mod opening;
mod route;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use authority::Authority;
use flow::Flow;
use mamparo_channel::{Acceptor, Kind, Stream, receive, send};
use mamparo_jail::helper::Passed;
use mamparo_policy::{Denial, Destination, Host, Name, Policy, Reach};
use mamparo_wire::flow::{Lookup, Request};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::jails::SPARE_STREAMS;
use crate::orders::{GatewaySetup, Order, Report, Terms, next_socket, stream};
use crate::record::Trouble;
use crate::{Admission, Event, Record, dialler};

/// HOSTILE-GUEST: how long a stream may take to say what it is for.
const REQUEST_TIME: Duration = Duration::from_secs(30);

struct Gateway {
    in_force: watch::Sender<Arc<InForce>>,
    admission: Admission,
    /// One flow of HTTP/2 may need many connections to a server that lacks it.
    upstream_admission: Admission,
    authority: Authority,
    dialler: dialler::Client,
    reports: mpsc::Sender<Report>,
    closing: CancellationToken,
}

struct InForce {
    policy: Policy,
    /// Also has the proxies of forwarding rules, which are not for the guest.
    own_reach: Reach,
    verifier: http::Verifier,
}

pub(crate) async fn run(mut passed: Passed) -> io::Result<()> {
    let (mut orders, mut node) = stream(next_socket(&mut passed)?)?.into_split();
    let dialler = dialler::Client::new(next_socket(&mut passed)?)?;
    let egress = stream(next_socket(&mut passed)?)?;
    let GatewaySetup { limits, terms } = receive(&mut orders).await?;
    let authority = Authority::new().map_err(io::Error::other)?;
    send(&mut node, &Report::Certificate(authority.certificate())).await?;

    let (reports, outbox) = mpsc::channel(256);
    let reporter = tokio::spawn(report(outbox, node));
    let gateway = Arc::new(Gateway {
        in_force: watch::Sender::new(InForce::new(terms)),
        admission: Admission::new(limits),
        upstream_admission: Admission::new(limits),
        authority,
        dialler,
        reports,
        closing: CancellationToken::new(),
    });

    let mut flows = JoinSet::new();
    let outcome = tokio::select! {
        obeyed = gateway.obey(&mut orders) => obeyed,
        served = gateway.serve(egress, limits.open_flows + SPARE_STREAMS, &mut flows) => match served {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(error),
            // The machine has gone, which the node reports in its own words.
            _ => Ok(()),
        },
        () = gateway.dialler.listen() => Err(io::ErrorKind::BrokenPipe.into()),
    };
    gateway.closing.cancel();
    while flows.join_next().await.is_some() {}
    drop(gateway);
    reporter.await??;
    outcome
}

async fn report(mut outbox: mpsc::Receiver<Report>, mut node: OwnedWriteHalf) -> io::Result<()> {
    while let Some(report) = outbox.recv().await {
        send(&mut node, &report).await?;
    }
    Ok(())
}

fn cryptography() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::aws_lc_rs::default_provider())
}

impl InForce {
    fn new(Terms { policy, authorities }: Terms) -> Arc<Self> {
        Arc::new(Self {
            own_reach: policy.gateway_reach(),
            policy,
            verifier: http::Verifier::new(authorities),
        })
    }
}

impl Gateway {
    async fn obey(&self, orders: &mut OwnedReadHalf) -> io::Result<()> {
        while let Order::Replace(terms) = receive(orders).await? {
            self.in_force.send_replace(InForce::new(terms));
            self.reports.send(Report::Replaced).await.map_err(io::Error::other)?;
        }
        self.admission.flush().await;
        Ok(())
    }

    async fn serve(
        self: &Arc<Self>,
        egress: UnixStream,
        max_streams: u32,
        flows: &mut JoinSet<()>,
    ) -> io::Result<()> {
        let mut acceptor = Acceptor::new(egress, Kind::Egress, max_streams).await?;
        for id in 1.. {
            let Some((_, stream)) = acceptor.accept().await? else { break };
            while flows.try_join_next().is_some() {}
            // HOSTILE-GUEST: a stream that is reset frees its slot before its task has ended.
            if flows.len() < max_streams as usize {
                flows.spawn(self.clone().take(id, stream));
            }
        }
        Ok(())
    }

    async fn take(self: Arc<Self>, id: u64, mut stream: Stream) {
        let request = tokio::time::timeout(REQUEST_TIME, receive(&mut stream.receiver));
        let Some(Ok(Ok(request))) = self.closing.run_until_cancelled(request).await else { return };
        let (name, port) = match request {
            Request::LookUp { name } => {
                let answer = self.closing.run_until_cancelled(self.look_up(name)).await;
                let _ = send(&mut stream.sender, &answer.unwrap_or(Lookup::Failed)).await;
                return stream.sender.finish();
            }
            Request::ToName { name, port } => (name, port),
            Request::ToAddress(address) => (address.ip().to_string(), address.port()),
        };
        let destination = name.parse::<Host>().map(|host| Destination { host, port });
        let denial = match (self.admission.admit(), &destination) {
            (Ok(_place), Ok(destination)) => {
                return Flow::new(self, id, destination.clone()).run(stream).await;
            }
            (Ok(_), Err(why)) => Denial::malformed(*why),
            (Err(Some(denial)), _) => denial,
            (Err(None), _) => return,
        };
        let about = match destination {
            Ok(destination) => Record::about(&destination),
            Err(_) => Record { name: Some(name), port: Some(port), ..Record::default() },
        };
        self.record(Record { flow: Some(id), ..about }.denied(denial)).await;
    }

    async fn look_up(&self, text: String) -> Lookup {
        let record = Record { event: Event::Lookup, name: Some(text.clone()), ..Record::default() };
        let _place = match self.admission.admit() {
            Ok(place) => place,
            Err(denial) => {
                if let Some(denial) = denial {
                    self.record(record.denied(denial)).await;
                }
                return Lookup::Failed;
            }
        };
        let outcome = async {
            let name: Name = text.parse().map_err(Denial::malformed)?;
            let policy = &self.in_force().policy;
            policy.reach.approve_name(&name)?;
            if policy.stands_in_for(&name) { Ok(()) } else { self.dialler.look_up(name).await }
        };
        let (record, answer) = match outcome.await {
            Ok(()) => (record, Lookup::Found),
            Err(trouble @ Trouble::Failed { .. }) => (record.troubled(trouble), Lookup::Failed),
            Err(trouble) => (record.troubled(trouble), Lookup::Missing),
        };
        self.record(record).await;
        answer
    }

    fn in_force(&self) -> Arc<InForce> {
        self.in_force.borrow().clone()
    }

    /// Waits while the audit log is behind, so that no decision goes unrecorded.
    async fn record(&self, record: Record) {
        // Fails only once the node has gone, and we are about to.
        let _ = self.reports.send(Report::Record(Box::new(record))).await;
    }
}
