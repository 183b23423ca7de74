//! From control's streams to the service's methods.

use std::io;
use std::sync::Arc;

use mamparo_channel::{Acceptor, Kind, Stream, receive, send};
use mamparo_protocol::*;
use tokio::io::{AsyncRead, AsyncWrite};

use super::{Outcome, Service};

const MAX_CALLS: u32 = 1 << 16;

/// The stream of one call.
pub(super) struct Line(pub(super) Stream);

impl Line {
    pub(super) async fn answer<R: Request>(
        &mut self,
        outcome: Outcome<R::Reply>,
    ) -> io::Result<()> {
        send(&mut self.0.sender, &Answer(outcome)).await
    }

    /// For a call that goes on after its answer, with what `outcome` holds.
    pub(super) async fn accept<R: Request<Reply = ()>, T>(
        &mut self,
        outcome: Outcome<T>,
    ) -> io::Result<Option<T>> {
        self.answer::<R>(outcome.as_ref().map(drop).map_err(Clone::clone)).await?;
        Ok(outcome.ok())
    }
}

/// Returns when the caller has gone. `take` hands each line back.
pub(super) async fn take_calls<F: Future<Output = (io::Result<()>, Line)> + Send>(
    caller: impl AsyncRead + AsyncWrite + Unpin,
    take: impl Fn(Call, Line) -> F + Clone + Send + 'static,
) -> io::Result<()> {
    let mut acceptor = Acceptor::new(caller, Kind::Calls, MAX_CALLS).await?;
    while let Some((_, mut stream)) = acceptor.accept().await? {
        let take = take.clone();
        tokio::spawn(async move {
            let Ok(call) = receive(&mut stream.receiver).await else { return };
            let (outcome, Line(mut stream)) = take(call, Line(stream)).await;
            match outcome {
                Ok(()) => stream.sender.finish(),
                Err(_) => stream.sender.abort(),
            }
            // Leaving first would reset the stream, perhaps ahead of its last bytes.
            let _ = tokio::io::copy_buf(&mut stream.receiver, &mut tokio::io::sink()).await;
        });
    }
    Ok(())
}

impl Service {
    /// Returns when control has gone.
    pub async fn serve(
        self: Arc<Self>,
        control: impl AsyncRead + AsyncWrite + Unpin,
    ) -> io::Result<()> {
        take_calls(control, move |call, mut line| {
            let service = self.clone();
            async move { (service.take_call(call, &mut line).await, line) }
        })
        .await
    }

    async fn take_call(self: &Arc<Self>, call: Call, line: &mut Line) -> io::Result<()> {
        match call {
            Call::Describe(_) => line.answer::<Describe>(Ok(self.facts())).await,
            Call::Beat(_) => line.answer::<Beat>(Ok(self.vitals())).await,
            Call::Renew(it) => {
                self.lease.renew(it);
                line.answer::<Renew>(Ok(())).await
            }
            Call::Restrain(it) => {
                self.restrain(it.restraint).await;
                line.answer::<Restrain>(Ok(())).await
            }
            Call::Start(it) => line.answer::<Start>(self.start(it).await).await,
            Call::Stop(it) => line.answer::<Stop>(self.stop(it).await).await,
            Call::Measure(it) => line.answer::<Measure>(self.measure(&it)).await,
            Call::ReplacePolicy(it) => {
                line.answer::<ReplacePolicy>(self.replace_policy(it).await).await
            }
            Call::Run(it) => line.answer::<Run>(self.run(it).await).await,
            Call::Commands(it) => line.answer::<Commands>(self.commands(it).await).await,
            Call::Look(it) => {
                let state = tokio::select! {
                    state = self.look(it) => state,
                    closed = line.0.sender.closed() => return closed,
                };
                line.answer::<Look>(state).await
            }
            Call::Follow(it) => self.follow(it, line).await,
            Call::Signal(it) => line.answer::<Signal>(self.signal(it).await).await,
            Call::Feed(it) => line.answer::<Feed>(self.feed(it).await).await,
            Call::OpenTerminal(it) => self.open_terminal(it, line).await,
            Call::ReadFile(it) => self.read_file(it, line).await,
            Call::WriteFiles(it) => {
                let written = tokio::select! {
                    written = self.write_files(it, &mut line.0.receiver) => written,
                    closed = line.0.sender.closed() => return closed,
                };
                line.answer::<WriteFiles>(written).await
            }
            Call::MakeDirectory(it) => {
                line.answer::<MakeDirectory>(self.make_directory(it).await).await
            }
            Call::Visit(it) => {
                if let Some(session) = line.accept::<Visit, _>(self.running(&it.session)).await? {
                    session.sandbox.network().visit(&mut line.0, it.from, it.port).await;
                }
                Ok(())
            }
            Call::CopyDrive(it) => line.answer::<CopyDrive>(self.fork_drive(it).await).await,
            Call::Checkpoint(it) => line.answer::<Checkpoint>(self.checkpoint(it).await).await,
            Call::TakeDisk(_) | Call::TakeImage(_) => {
                // Neither answers with more than whether it was taken.
                let fault = tokio::select! {
                    biased;
                    fault = self.capacity.until_disk_is_short() => fault,
                    taken = self.depot.take_call(call, line) => return taken,
                };
                line.answer::<TakeDisk>(Err(fault)).await
            }
            other => self.depot.take_call(other, line).await,
        }
    }
}
