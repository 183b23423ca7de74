//! A running sandbox. One task owns its machine, and ends it at the first sign of trouble.

use std::ffi::OsString;
use std::io;
use std::time::{Duration, Instant};

use mamparo_channel::{Driver, Kind, Opener, Pulse, Purpose, Stream};
use mamparo_feedback::{Doing, Problem, Result, lap};
use mamparo_home::Area;
use mamparo_image::Image;
use mamparo_jail::Leash;
use mamparo_machine::Machine;
use mamparo_wire::task::{Command, Refusal, Task};
use tokio::sync::{Mutex, oneshot, watch};
use tokio::task::JoinHandle;

use crate::guest::{self, Guest, VERDICT_DELAY};
use crate::patience::Patience;
use crate::{Network, Process, Size};

const PULSE_EVERY: Duration = Duration::from_secs(2);

/// Dropping it ends the sandbox too; [`Sandbox::stop`] also waits until it is gone.
pub struct Sandbox {
    opener: Opener,
    health: Health,
    pub(crate) patience: Patience,
    /// All that the sandbox could honestly hold, and so the most that we take from it in one copy.
    pub(crate) capacity_bytes: u64,
    /// What every command starts from.
    pub(crate) env: Vec<(OsString, OsString)>,
    pub(crate) trusts_gateway: bool,
    pub(crate) cache: Area,
    network: Network,
    vmm: u32,
    leash: Leash,
    frozen_at: watch::Sender<Option<Instant>>,
    owners: Mutex<Option<Owners>>,
}

struct Owners {
    of_network: JoinHandle<()>,
    of_machine: JoinHandle<()>,
    stop: oneshot::Sender<()>,
}

/// Knows why the sandbox failed, once it has.
#[derive(Clone)]
pub(crate) struct Health(watch::Receiver<Option<Problem>>);

impl Sandbox {
    pub(crate) async fn serve(
        mut guest: Guest,
        image: &Image,
        size: Size,
        (network, of_network): (Network, JoinHandle<()>),
        cache: Area,
    ) -> Result<Self> {
        guest.serve().await?;
        lap("name the sandbox");
        let Guest { machine, commands, patience } = guest;
        let (opener, pulse, driver) =
            mamparo_channel::connect(commands, Kind::Command).await.doing("reach the guest")?;
        let ((verdict, health), (stop, stopped)) = (watch::channel(None), oneshot::channel());
        let (vmm, leash) = (machine.process().pid(), machine.process().leash());
        let (frozen_at, freezes) = watch::channel(None);
        let of_machine = tokio::spawn(async move {
            let mut machine = machine;
            tokio::select! {
                problem = watch_over(machine.as_mut(), driver, (pulse, freezes), patience) => drop(verdict.send(Some(problem))),
                _ = stopped => {}
            }
            machine.stop().await;
        });

        let image_bytes = image.disk.metadata().doing("measure the image")?.len();
        network.admit_visitors_by(opener.clone());
        Ok(Self {
            opener,
            health: Health(health),
            patience,
            capacity_bytes: size.disk_bytes() + image_bytes + (u64::from(size.memory_mib) << 20),
            env: image.settings.variables(),
            trusts_gateway: false,
            cache,
            network,
            vmm,
            leash,
            frozen_at,
            owners: Mutex::new(Some(Owners { of_network, of_machine, stop })),
        })
    }

    /// The outer error is the sandbox's, and the inner one the command's own.
    pub async fn run(&self, mut command: Command) -> Result<Result<Process, Refusal>> {
        command.env.splice(0..0, self.env.iter().cloned());
        self.launch(Task::Run(command)).await
    }

    pub(crate) async fn launch(&self, task: Task) -> Result<Result<Process, Refusal>> {
        let launching = Process::launch(&self.opener, task, self.health.clone());
        match self.patience.wait_for(launching).await? {
            Ok(outcome) => Ok(outcome),
            Err(error) => Err(self.explain(&error).await),
        }
    }

    pub(crate) async fn open_query(&self) -> io::Result<Stream> {
        self.opener.open(Purpose::Query).await
    }

    /// Why one of this sandbox's streams broke.
    pub async fn explain(&self, error: &io::Error) -> Problem {
        self.health.explain(error).await
    }

    /// For a network that will stay closed, where pip would retry for 8 seconds and npm for 70.
    pub fn discourage_retries(&mut self) {
        let settings = ["PIP_RETRIES", "NPM_CONFIG_FETCH_RETRIES"];
        self.env.extend(settings.map(|name| (name.into(), "0".into())));
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// By a signal, and not by the VMM's own pause, as the VMM may have fallen.
    pub(crate) fn freeze(&self) {
        self.frozen_at.send_modify(|at| _ = at.get_or_insert_with(Instant::now));
        self.leash.freeze();
    }

    pub(crate) fn thaw(&self) {
        self.leash.thaw();
        self.frozen_at.send_replace(None);
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen_for().is_some()
    }

    pub(crate) fn frozen_for(&self) -> Option<Duration> {
        self.frozen_at.borrow().map(|at| at.elapsed())
    }

    /// Why it has ended by itself, if it has.
    pub(crate) fn failure(&self) -> Option<Problem> {
        self.health.0.borrow().clone()
    }

    /// As the host counts it. `None` once the VMM has gone.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.vmm)).ok()?;
        // Only now is it sure that the number was still the VMM's.
        self.health.0.has_changed().ok()?;
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks = times.map(|ticks| ticks.parse::<u64>().ok()).sum::<Option<u64>>()?;
        Some(Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
    }

    pub async fn stop(&self) {
        let mut owners = self.owners.lock().await;
        let Some(Owners { of_network, of_machine, stop }) = owners.take() else { return };
        // First, so that the last bytes of a command still get out.
        self.network.close().await;
        let _ = of_network.await;
        drop(stop);
        let _ = of_machine.await;
    }
}

impl Health {
    pub(crate) async fn explain(&self, error: &io::Error) -> Problem {
        if error.kind() == io::ErrorKind::InvalidData {
            return guest::nonsense(error);
        }
        let mut health = self.0.clone();
        match tokio::time::timeout(VERDICT_DELAY * 2, health.wait_for(Option::is_some)).await {
            Ok(Ok(verdict)) => verdict.clone(),
            _ => None,
        }
        .unwrap_or_else(|| guest::nonsense(error))
    }
}

/// Completes with the first sign of trouble. Dropping `driver` then breaks every stream.
async fn watch_over(
    machine: &mut dyn Machine,
    driver: Driver,
    (mut pulse, mut freezes): (Pulse, watch::Receiver<Option<Instant>>),
    patience: Patience,
) -> Problem {
    let silence = async {
        loop {
            tokio::time::sleep(PULSE_EVERY).await;
            // A check fails only when the connection has, which the driver reports.
            let mut answer = std::pin::pin!(pulse.check());
            let answered = loop {
                // A frozen guest cannot answer, and has its full time once it thaws.
                let _ = freezes.wait_for(Option::is_none).await;
                tokio::select! {
                    answered = patience.wait_for(&mut answer) => break answered,
                    Ok(()) = freezes.changed() => {}
                }
            };
            if let Err(silence) = answered {
                return silence;
            }
        }
    };
    let ended = tokio::select! {
        problem = machine.failure() => return problem,
        silence = silence => return silence.with_output(machine.last_words()),
        ended = driver => ended,
    };
    guest::explain(machine, &ended.err().unwrap_or_else(|| io::ErrorKind::UnexpectedEof.into()))
        .await
}
