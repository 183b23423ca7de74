//! The node's hold on a gateway and its dialler, and the jails that they run in.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use libc::*;
use mamparo_channel::{receive, send};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_jail::{Argument, Child, Jail, Leash, Program, Quota, Syscalls};
use mamparo_policy::{Policy, Range};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use rustix::process::{Resource, getrlimit};
use tokio::io::BufReader;
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::watch;

use crate::orders::{DiallerOrder, DiallerSetup, GatewaySetup, Order, Report, Terms, stream};
use crate::{DIALLER, GATEWAY, Record, Settings};

/// Questions and streams that are not open flows: lookups, and flows on their way to a refusal.
pub(crate) const SPARE_STREAMS: u32 = 512;
/// A window each way, and the HTTP stack's buffers.
const MEMORY_PER_FLOW: u64 = 4 << 20;
const EXIT_GRACE: Duration = Duration::from_secs(1);

/// Dropping it ends both processes.
pub struct Gateway {
    orders: OwnedWriteHalf,
    replaced: watch::Receiver<()>,
    dialler: UnixStream,
    authorities: Vec<Vec<u8>>,
    certificate: String,
    processes: [Child; 2],
}

/// What the gateway reports. Its flows wait while this is not read.
pub struct Records {
    reports: BufReader<OwnedReadHalf>,
    replaced: watch::Sender<()>,
}

impl Gateway {
    /// `egress` is the host's end of the channel. The caller must keep no copy of it.
    pub async fn start(
        egress: OwnedFd,
        settings: &Settings,
        policy: Policy,
    ) -> Result<(Self, Records)> {
        let pair = |kind| {
            let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
            socketpair(AddressFamily::UNIX, kind, flags, None).doing("make sockets for the gateway")
        };
        let (to_gateway, gateway_orders) = pair(SocketType::STREAM)?;
        let (to_dialler, dialler_orders) = pair(SocketType::STREAM)?;
        let (questions, answers) = pair(SocketType::SEQPACKET)?;
        let program = Program::current()?;
        let processes = [
            gateway_jail(program.clone(), settings, [gateway_orders, questions, egress]).spawn()?,
            dialler_jail(program, settings, [dialler_orders, answers]).spawn()?,
        ];

        let Settings { site, proxy, authorities, limits } = settings.clone();
        let set_up = async {
            let (mut dialler, (reports, mut orders)) =
                (stream(to_dialler)?, stream(to_gateway)?.into_split());
            let (reach, max_questions) =
                (policy.gateway_reach(), limits.open_flows + SPARE_STREAMS);
            send(&mut dialler, &DiallerSetup { site, proxy, reach, max_questions }).await?;
            send(&mut orders, &GatewaySetup { limits, terms: terms(policy, &authorities) }).await?;
            let mut reports = BufReader::new(reports);
            let Report::Certificate(certificate) = receive(&mut reports).await? else {
                return Err(io::Error::from(io::ErrorKind::InvalidData));
            };
            let (announce, replaced) = watch::channel(());
            let gateway = Self { orders, replaced, dialler, authorities, certificate, processes };
            Ok((gateway, Records { reports, replaced: announce }))
        };
        set_up.await.doing("start the gateway")
    }

    /// The sandbox's own authority, in PEM.
    pub fn certificate(&self) -> &str {
        &self.certificate
    }

    /// On the gateway, and on its dialler.
    pub fn leashes(&self) -> [Leash; 2] {
        self.processes.each_ref().map(Child::leash)
    }

    /// Once this returns, no flow that the new policy forbids carries another byte.
    pub async fn replace(&mut self, policy: Policy) -> Result<()> {
        let replace = async {
            self.order_dialler(DiallerOrder::Replace(policy.gateway_reach())).await?;
            send(&mut self.orders, &Order::Replace(terms(policy, &self.authorities))).await?;
            self.replaced.changed().await.map_err(io::Error::other)
        };
        replace.await.doing("give the gateway a new policy")
    }

    /// For a sandbox whose tenant was not known when its gateway started.
    pub async fn open(&mut self, ranges: Vec<Range>) -> Result<()> {
        self.order_dialler(DiallerOrder::Open(ranges)).await.doing("open private ranges")
    }

    async fn order_dialler(&mut self, order: DiallerOrder) -> io::Result<()> {
        send(&mut self.dialler, &order).await?;
        receive::<Report>(&mut self.dialler).await.map(drop)
    }

    /// The gateway then reports its last flows, which ends its [`Records`].
    pub async fn close(&mut self) {
        // A gateway that has gone needs no order.
        let _ = send(&mut self.orders, &Order::Close).await;
    }

    /// Why its [`Records`] have ended unasked. `None` if only its guest has gone.
    pub async fn explain_silence(&self) -> Option<Problem> {
        let [gateway, dialler] = &self.processes;
        // Each exits when the other does, and only the one that failed has a signal to show.
        let statuses = tokio::time::timeout(EXIT_GRACE, async {
            (gateway.wait().await, dialler.wait().await)
        });
        let what = match statuses.await {
            Ok((gateway, _)) if gateway.success() => return None,
            Ok((_, dialler)) if dialler.code().is_none() => {
                format!("its dialler ended ({dialler})")
            }
            Ok((gateway, _)) => format!("its gateway ended ({gateway})"),
            Err(_) => "its gateway broke the protocol".into(),
        };
        Some(Problem::new(what, "start a new sandbox to get it back"))
    }

    pub async fn stop(self) {
        self.processes.iter().for_each(Child::kill);
        for process in &self.processes {
            process.wait().await;
        }
    }
}

impl Records {
    /// `None` once the gateway has ended, or has said something that it should not.
    pub async fn next(&mut self) -> Option<Record> {
        loop {
            match receive(&mut self.reports).await.ok()? {
                Report::Record(record) => return Some(*record),
                Report::Replaced => self.replaced.send_replace(()),
                Report::Certificate(_) => return None,
            }
        }
    }
}

fn terms(policy: Policy, added: &[Vec<u8>]) -> Terms {
    let mut authorities = Vec::new();
    if policy.has_rules() {
        let hosts_own = rustls_native_certs::load_native_certs().certs;
        authorities.extend(hosts_own.iter().map(|der| der.to_vec()).chain(added.to_vec()));
    }
    Terms { policy, authorities }
}

/// It holds sockets in the host's namespace, so it must not be able to aim one elsewhere.
pub(crate) fn gateway_jail(program: Program, settings: &Settings, sockets: [OwnedFd; 3]) -> Jail {
    let syscalls = Syscalls::base()
        .allow_event_loop()
        .allow_sending()
        .allow_if(SYS_getsockopt, &[Argument::is(1, SOL_SOCKET), Argument::is(2, SO_ERROR)])
        .allow_if(SYS_setsockopt, &[Argument::is(1, SOL_SOCKET), Argument::is(2, SO_LINGER)]);
    jail(program, GATEWAY, syscalls, settings, sockets)
}

pub(crate) fn dialler_jail(program: Program, settings: &Settings, sockets: [OwnedFd; 2]) -> Jail {
    let mut jail = jail(program, DIALLER, Syscalls::base().allow_event_loop(), settings, sockets);
    jail.keep_network();
    jail
}

fn jail(
    program: Program,
    role: &str,
    syscalls: Syscalls,
    settings: &Settings,
    sockets: impl IntoIterator<Item = OwnedFd>,
) -> Jail {
    let flows = u64::from(settings.limits.open_flows + SPARE_STREAMS);
    let mut jail = Jail::new(program, syscalls);
    jail.args([role]).limits(mamparo_jail::Limits {
        address_space_bytes: (1 << 30) + flows * MEMORY_PER_FLOW,
        open_files: (flows * 2).min(getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX)),
        ..Default::default()
    });
    jail.quota(Quota { memory_bytes: (64 << 20) + flows * MEMORY_PER_FLOW / 4, cpus: 1 });
    for socket in sockets {
        jail.pass(socket);
    }
    jail
}
