//! A sandbox's network, owned by one task.
//!
//! ```text
//! dormant --the guest's first flow, a call for the certificate, or an eager plan--> open --> closed
//! ```
//!
//! Most sandboxes never use the network, so their gateway is never started. The node holds the
//! egress channel until then, and only watches for its first byte.

mod visitors;

use std::net::IpAddr;
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mamparo_channel::{Opener, Stream, splice};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_gateway::{Gateway, Record, Records, Settings};
use mamparo_jail::Leash;
use mamparo_policy::{Policy, Range};
use rustix::net::{RecvFlags, recv};
use tokio::io::Interest;
use tokio::net::{TcpListener, UnixStream};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use visitors::Visitors;

use crate::patience::Patience;

/// HOSTILE-GUEST: a gateway that has fallen would never say that it has dropped its secrets.
const WITHDRAWAL_TIME: Duration = Duration::from_secs(2);

/// All that a sandbox's network starts from.
pub struct NetworkPlan {
    pub settings: Settings,
    pub policy: Policy,
    /// Flows wait while this is full, and the network closes if its receiver goes.
    pub notices: mpsc::Sender<Notice>,
    /// The guest will need the gateway's certificate, so the two get ready side by side.
    pub is_eager: bool,
}

impl NetworkPlan {
    /// Allows nothing, and reports to nobody.
    pub fn closed() -> Self {
        Self {
            settings: Settings::default(),
            policy: Policy::default(),
            notices: mpsc::channel(1).0,
            is_eager: false,
        }
    }
}

pub enum Notice {
    Record(Box<Record>),
    /// The sandbox goes on without a network.
    Closed(Problem),
}

#[derive(Clone)]
pub struct Network {
    calls: mpsc::Sender<Call>,
    visitors: Arc<Visitors>,
    processes: Processes,
}

/// The gateway and its dialler, once they have started.
type Processes = Arc<OnceLock<[Leash; 2]>>;

enum Call {
    Certificate(oneshot::Sender<String>),
    Replace(Policy, oneshot::Sender<()>),
    Open(Vec<Range>, oneshot::Sender<()>),
    Close,
}

impl Network {
    pub(crate) fn start(
        egress: UnixStream,
        plan: NetworkPlan,
        patience: Patience,
    ) -> (Self, JoinHandle<()>) {
        let (calls, inbox) = mpsc::channel(1);
        let visitors = Arc::new(Visitors::new(plan.settings.limits, plan.notices.clone()));
        let (notices, our_visitors) = (plan.notices.clone(), visitors.clone());
        let processes = Processes::default();
        let started = processes.clone();
        let owner = tokio::spawn(async move {
            let outcome = own(egress, plan, inbox, &started, patience).await;
            our_visitors.turn_away().await;
            if let Err(problem) = outcome {
                let _ = notices
                    .send(Notice::Closed(problem.within("the sandbox's network is closed")))
                    .await;
            }
        });
        (Self { calls, visitors, processes }, owner)
    }

    /// Visitors come in by the command channel.
    pub(crate) fn admit_visitors_by(&self, commands: Opener) {
        self.visitors.use_channel(commands);
    }

    /// Flows that the new policy does not allow are cut by the time that this returns.
    pub async fn replace_policy(&self, policy: Policy) -> Result<()> {
        self.call(|done| Call::Replace(policy, done)).await
    }

    /// Adds to the private ranges that a policy may allow.
    pub(crate) async fn open_ranges(&self, ranges: Vec<Range>) -> Result<()> {
        self.call(|done| Call::Open(ranges, done)).await
    }

    /// Cuts every flow and visit, takes the policy with its secrets away, and freezes the gateway.
    pub(crate) async fn suspend(&self) {
        self.visitors.cut();
        let withdrawal =
            tokio::time::timeout(WITHDRAWAL_TIME, self.replace_policy(Policy::default()));
        // One that does not give its secrets up is not left with them.
        self.each_process(if let Ok(Ok(())) = withdrawal.await {
            Leash::freeze
        } else {
            Leash::kill
        });
    }

    /// It allows nothing until it is given a policy.
    pub(crate) fn resume(&self) {
        self.each_process(Leash::thaw);
    }

    /// At once and for good, with no time for last bytes.
    pub(crate) fn sever(&self) {
        self.visitors.cut();
        self.each_process(Leash::kill);
    }

    fn each_process(&self, act: fn(&Leash)) {
        self.processes.get().into_iter().flatten().for_each(act);
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.calls.is_closed()
    }

    /// Carries each connection that `listener` accepts to a port in the sandbox.
    pub fn publish(&self, listener: TcpListener, port: u16) {
        tokio::spawn(self.visitors.clone().receive(listener, port));
    }

    /// Carries one connection that has arrived as a stream.
    pub(crate) async fn visit(&self, visitor: &mut Stream, from: IpAddr, port: u16) {
        let carry = |mut guest| async move { splice(visitor, &mut guest).await };
        self.visitors.show_in(from, port, carry).await;
    }

    pub(crate) async fn certificate(&self) -> Result<String> {
        self.call(Call::Certificate).await
    }

    pub(crate) async fn close(&self) {
        self.visitors.drain().await;
        let _ = self.calls.send(Call::Close).await;
    }

    async fn call<T>(&self, call: impl FnOnce(oneshot::Sender<T>) -> Call) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let _ = self.calls.send(call(answer)).await;
        answered
            .await
            .map_err(|_| Problem::new("the sandbox's network is closed", "start a new sandbox"))
    }
}

async fn own(
    egress: UnixStream,
    plan: NetworkPlan,
    mut calls: mpsc::Receiver<Call>,
    started: &Processes,
    patience: Patience,
) -> Result<()> {
    let NetworkPlan { mut settings, mut policy, notices, is_eager } = plan;
    // Readiness alone may be left over from the engine's own use of the socket.
    let has_bytes = || Ok(recv(&egress, &mut [0], RecvFlags::PEEK)?.0 > 0);
    let asker = loop {
        tokio::select! {
            biased;
            () = std::future::ready(()), if is_eager => break None,
            waiting = egress.async_io(Interest::READABLE, has_bytes) => match waiting {
                Ok(true) => break None,
                _machine_has_gone => return Ok(()),
            },
            call = calls.recv() => match call {
                Some(Call::Certificate(asker)) => break Some(asker),
                Some(Call::Replace(new, done)) => (policy, _) = (new, done.send(())),
                Some(Call::Open(ranges, done)) => _ = (settings.site.opened.extend(ranges), done.send(())),
                Some(Call::Close) | None => return Ok(()),
            },
        }
    };
    let egress = egress.into_std().doing("hand over the egress channel")?;
    let (mut gateway, records) = Gateway::start(egress.into(), &settings, policy).await?;
    started.get_or_init(|| gateway.leashes());
    if let Some(asker) = asker {
        let _ = asker.send(gateway.certificate().into());
    }

    let mut forwarding = pin!(forward(records, &notices));
    let obeyed = tokio::select! {
        obeyed = obey(&mut gateway, &mut calls, patience) => Some(obeyed),
        () = &mut forwarding => None,
        () = notices.closed() => return Ok(()),
    };
    let outcome = match obeyed {
        // HOSTILE-GUEST: a gateway that has fallen may never say that it is done.
        Some(Ok(())) => patience.wait_for(forwarding).await,
        Some(Err(problem)) => Err(problem),
        None => gateway.explain_silence().await.map_or(Ok(()), Err),
    };
    gateway.stop().await;
    outcome
}

/// Returns once the gateway has been told to close.
async fn obey(
    gateway: &mut Gateway,
    calls: &mut mpsc::Receiver<Call>,
    patience: Patience,
) -> Result<()> {
    loop {
        match calls.recv().await {
            Some(Call::Certificate(asker)) => drop(asker.send(gateway.certificate().into())),
            Some(Call::Replace(policy, done)) => {
                // If this fails the network closes, as the old policy must not stay in force.
                patience.wait_for(gateway.replace(policy)).await??;
                let _ = done.send(());
            }
            Some(Call::Open(ranges, done)) => {
                patience.wait_for(gateway.open(ranges)).await??;
                let _ = done.send(());
            }
            Some(Call::Close) | None => return patience.wait_for(gateway.close()).await,
        }
    }
}

async fn forward(mut records: Records, notices: &mpsc::Sender<Notice>) {
    while let Some(record) = records.next().await {
        let _ = notices.send(Notice::Record(record.into())).await;
    }
}
