//! The agent's side of the command channel.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use mamparo_channel::{Acceptor, Kind, Purpose, Stream, receive, send};
use mamparo_wire::PROTOCOL_VERSION;
use mamparo_wire::setup::{Furnishing, Reply, Step};
use mamparo_wire::task::Launch;
use tokio::sync::Mutex;

use crate::container::Container;
use crate::port::{Port, Source};
use crate::task::{Standby, Workshop};
use crate::{Context, balloon, fresh, network};

/// Four to a task, and one to each visitor of a published port.
const MAX_STREAMS: u32 = 4096 + mamparo_wire::flow::MAX_FLOWS;

/// Pipes that no call has named yet, by their ids.
type Unclaimed = Mutex<HashMap<u32, Stream>>;

pub(crate) async fn run(source: Source) -> io::Result<()> {
    let (port, workshop) = await_set_up(source).await?;
    tokio::spawn(balloon::start_when_needed());
    serve(port, Arc::new(workshop)).await
}

pub(crate) async fn await_set_up(mut source: Source) -> io::Result<(Port, Workshop)> {
    let container = Container::prepare().context("preparing the container")?;
    let mut workshop = Workshop { container, standby: Standby::default() };
    let mut port = source.next().await?;
    loop {
        tokio::select! {
            newer = source.next() => port = newer?,
            ready = set_up(&mut port, &mut workshop) => match ready {
                Ok(()) => return Ok((port, workshop)),
                Err(_) if matches!(source, Source::Vsock(_)) => port = source.next().await?,
                Err(error) => return Err(error),
            },
        }
    }
}

async fn set_up(port: &mut Port, workshop: &mut Workshop) -> io::Result<()> {
    loop {
        // A template is taken while the agent waits here.
        let step = receive(port).await?;
        let is_last = matches!(step, Step::Serve { .. });
        let reply = match step {
            Step::Greet => Reply::Greeting { protocol: PROTOCOL_VERSION },
            step => crate::reply(take_step(step, workshop).await),
        };
        send(port, &reply).await?;
        if is_last && reply == Reply::Done {
            return Ok(());
        }
    }
}

async fn take_step(step: Step, workshop: &mut Workshop) -> io::Result<()> {
    match (step, workshop.container.is_assembled()) {
        (Step::Refresh { seed, since_epoch }, _) => {
            fresh::set_clock(since_epoch)?;
            fresh::reseed(seed)
        }
        (Step::Assemble { workdir, drives }, false) => workshop.container.assemble(workdir, drives),
        (Step::Warm { commands }, _) => {
            workshop.warm(commands).await?;
            // The kernel's own tidying up is better done once than in every clone.
            tokio::time::sleep(Duration::from_millis(100)).await;
            Ok(())
        }
        (Step::Serve { hostname, machine_id, since_epoch }, true) => {
            fresh::set_clock(since_epoch)?;
            workshop.container.set_identity(&hostname, &machine_id)
        }
        _ => Err(io::Error::other("the set-up steps came out of order")),
    }
}

async fn serve(port: Port, workshop: Arc<Workshop>) -> io::Result<()> {
    let unclaimed = Arc::<Unclaimed>::default();
    let mut acceptor = Acceptor::new(port, Kind::Command, MAX_STREAMS).await?;
    while let Some((purpose, stream)) = acceptor.accept().await? {
        match purpose {
            Purpose::Pipe => drop(unclaimed.lock().await.insert(stream.id, stream)),
            Purpose::Flow => drop(tokio::spawn(network::admit_visitor(stream))),
            Purpose::Query => drop(tokio::spawn(furnish(workshop.clone(), stream))),
            Purpose::Call => {
                drop(tokio::spawn(launch(workshop.clone(), unclaimed.clone(), stream)))
            }
        }
    }
    Ok(())
}

async fn launch(
    workshop: Arc<Workshop>,
    unclaimed: Arc<Unclaimed>,
    mut call: Stream,
) -> io::Result<()> {
    let Launch { task, pipes } = receive(&mut call.receiver).await?;
    let pipes = {
        let mut unclaimed = unclaimed.lock().await;
        pipes.map(|id| unclaimed.remove(&id))
    };
    let [Some(stdin), Some(stdout), Some(stderr)] = pipes else {
        return Err(io::Error::other("a task names a pipe that is not open"));
    };
    workshop.supervise(task, call, [stdin, stdout, stderr]).await
}

async fn furnish(workshop: Arc<Workshop>, mut query: Stream) -> io::Result<()> {
    let furnishing: Furnishing = receive(&mut query.receiver).await?;
    let outcome = async {
        furnishing.since_epoch.map(fresh::set_clock).transpose()?;
        workshop.furnish(furnishing).await
    };
    send(&mut query.sender, &crate::reply(outcome.await)).await?;
    query.sender.finish();
    Ok(())
}
