//! HOSTILE-GUEST: an agent for the tests. It is set up like the real one, and then breaks the
//! protocol in the way that each command's name asks for.

use std::collections::HashMap;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use mamparo_channel::{Acceptor, Kind, Purpose, Stream, receive, send};
use mamparo_guest::{Port, StandIn};
use mamparo_wire::setup::{Furnishing, Reply};
use mamparo_wire::task::{Event, Exit, Extent, FreeSpace, Launch, Status, Task};
use tokio::io::AsyncWriteExt;

const ENDED: Event = Event::Ended(Exit { status: Status::Code(0), exhausted: None });
const ABSURD_LENGTH: [u8; 4] = [0xff; 4];

fn main() -> ExitCode {
    mamparo_guest::stand_in(serve)
}

async fn serve(commands: Port, channels: StandIn) -> io::Result<()> {
    let (channels, mut pipes) = (Arc::new(channels), HashMap::new());
    let mut acceptor = Acceptor::new(commands, Kind::Command, 1024).await?;
    let (calls, mut launches) = tokio::sync::mpsc::unbounded_channel();
    loop {
        tokio::select! {
            accepted = acceptor.accept() => match accepted? {
                Some((Purpose::Pipe, pipe)) => drop(pipes.insert(pipe.id, pipe)),
                Some((Purpose::Query, query)) => drop(tokio::spawn(agree(query))),
                Some((_, mut call)) => {
                    let calls = calls.clone();
                    tokio::spawn(async move {
                        let launch: Launch = receive(&mut call.receiver).await.ok()?;
                        calls.send((launch, call)).ok()
                    });
                }
                None => return Ok(()),
            },
            Some((Launch { task, pipes: [_, stdout, _] }, call)) = launches.recv() => {
                let stdout = pipes.remove(&stdout).ok_or(io::ErrorKind::NotFound)?;
                tokio::spawn(misbehave(task, call, stdout, channels.clone()));
            }
        }
    }
}

async fn agree(mut query: Stream) -> io::Result<()> {
    receive::<Furnishing>(&mut query.receiver).await?;
    send(&mut query.sender, &Reply::Done).await?;
    query.sender.shutdown().await
}

async fn misbehave(
    task: Task,
    Stream { sender: mut events, receiver: _controls, .. }: Stream,
    Stream { sender: mut stdout, .. }: Stream,
    channels: Arc<StandIn>,
) -> io::Result<()> {
    let name = match &task {
        Task::Run(command) => command.argv[0].to_string_lossy(),
        _ => "lie-about-free-space".into(),
    };
    match &*name {
        "oversized-event" => events.write_all(&ABSURD_LENGTH).await?,
        "end-before-start" => send(&mut events, &ENDED).await?,
        "never-start" => {}
        "go-deaf" => std::thread::sleep(Duration::MAX),
        _ => send(&mut events, &Event::Started).await?,
    }
    match &*name {
        "start-for-ever" => loop {
            send(&mut events, &Event::Started).await?;
        },
        "print-for-ever" => loop {
            stdout.write_all(&[b'x'; 64 << 10]).await?;
        },
        "rubbish-for-commands" => channels.write_raw(&[0xfe; 4096])?,
        "rubbish-for-egress" => channels.egress()?.write_all(&[0xfe; 4096]).await?,
        "oversized-flows" => open_flows(channels.egress()?, &ABSURD_LENGTH).await?,
        "silent-flows" => open_flows(channels.egress()?, &[]).await?,
        "lie-about-free-space" => {
            let (most, half) = (u64::MAX, u64::MAX / 2);
            let lies = [(0, 1 << 40), (most, most), (half, half), (7, 0)];
            let lies = lies.map(|(offset, length)| Extent { offset, length });
            send(&mut stdout, &FreeSpace(lies.into())).await?;
        }
        _ => {}
    }
    std::future::pending().await
}

/// As many as the gateway will take, each of which says only `opening`.
async fn open_flows(egress: Port, opening: &[u8]) -> io::Result<()> {
    let (opener, _, driver) = mamparo_channel::connect(egress, Kind::Egress).await?;
    tokio::spawn(driver);
    let mut held = std::collections::VecDeque::new();
    loop {
        let mut flow = opener.open(Purpose::Flow).await?;
        flow.sender.write_all(opening).await?;
        held.push_front(flow);
        held.truncate(4096);
        tokio::task::yield_now().await;
    }
}
