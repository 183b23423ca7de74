//! A guest that is still being set up. The steps are those of [`mamparo_wire::setup`].

use std::io;
use std::time::{Duration, SystemTime};

use mamparo_channel::{receive, send};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_machine::{Machine, Snapshot, Started};
use mamparo_wire::PROTOCOL_VERSION;
use mamparo_wire::setup::{Reply, Step};
use tokio::net::UnixStream;

use crate::patience::Patience;

/// A channel breaks a moment before the engine can tell why.
pub(crate) const VERDICT_DELAY: Duration = Duration::from_secs(2);

pub(crate) struct Guest {
    pub(crate) machine: Box<dyn Machine>,
    pub(crate) commands: UnixStream,
    pub(crate) patience: Patience,
}

impl Guest {
    /// Also returns the egress channel.
    pub(crate) async fn start(
        starting: impl Future<Output = Result<Started>>,
        patience: Patience,
    ) -> Result<(Self, UnixStream)> {
        let Started { machine, channels } = patience.wait_for(starting).await??;
        Ok((Self { machine, commands: channels.commands, patience }, channels.egress))
    }

    pub(crate) async fn greet(&mut self) -> Result<()> {
        match self.ask(&Step::Greet).await? {
            Reply::Greeting { protocol: PROTOCOL_VERSION } => Ok(()),
            _ => Err(Problem::new(
                "the guest's agent is from another version of Mamparo",
                "install Mamparo again",
            )),
        }
    }

    /// FRESH-CLONE: new entropy and the right time.
    pub(crate) async fn refresh(&mut self) -> Result<()> {
        self.take(&Step::Refresh { seed: random()?, since_epoch: now() }).await
    }

    /// FRESH-CLONE: names of its own.
    pub(crate) async fn serve(&mut self) -> Result<()> {
        let hostname = format!("sandbox-{}", hex::encode(random::<4>()?));
        let machine_id = hex::encode(random::<16>()?);
        self.take(&Step::Serve { hostname, machine_id, since_epoch: now() }).await
    }

    pub(crate) async fn take(&mut self, step: &Step) -> Result<()> {
        match self.ask(step).await? {
            Reply::Done => Ok(()),
            Reply::Failed(reason) => {
                let problem = Problem::new(
                    format!("the guest failed at {reason}"),
                    "check the image, or try another",
                );
                Err(problem.with_output(self.machine.last_words()))
            }
            Reply::Greeting { .. } => Err(nonsense(&io::Error::other("a reply came out of turn"))),
        }
    }

    pub(crate) async fn save(mut self, into: &Snapshot) -> Result<()> {
        let saved = self.machine.save(into);
        self.patience.wait_for(saved).await??;
        self.machine.stop().await;
        Ok(())
    }

    async fn ask(&mut self, step: &Step) -> Result<Reply> {
        let Self { machine, commands, patience } = self;
        let exchange = patience.wait_for(async {
            send(commands, step).await?;
            receive(commands).await
        });
        let answer = tokio::select! {
            answer = exchange => answer,
            problem = machine.failure() => return Err(problem),
        };
        match answer {
            Ok(Ok(reply)) => Ok(reply),
            Ok(Err(error)) => Err(explain(machine.as_mut(), &error).await),
            Err(silence) => Err(silence.with_output(machine.last_words())),
        }
    }
}

/// Why the command channel broke.
pub(crate) async fn explain(machine: &mut dyn Machine, error: &io::Error) -> Problem {
    if error.kind() == io::ErrorKind::InvalidData {
        return nonsense(error);
    }
    tokio::time::timeout(VERDICT_DELAY, machine.failure()).await.unwrap_or_else(|_| nonsense(error))
}

pub(crate) fn nonsense(error: &io::Error) -> Problem {
    let next_step =
        "if it happens with any command, install Mamparo again; if not, distrust this one";
    Problem::new("the guest broke the protocol", next_step).because(error)
}

pub(crate) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| io::Error::other(error.to_string()))
        .doing("draw random bytes")?;
    Ok(bytes)
}
