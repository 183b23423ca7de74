//! From control's streams to the service's methods.

use std::io;
use std::sync::Arc;

use mamparo_channel::{Acceptor, Kind, Stream, receive, send};
use mamparo_protocol::*;
use tokio::net::UnixStream;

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

impl Service {
    /// Returns when control has gone.
    pub async fn serve(self: &Arc<Self>, control: UnixStream) -> io::Result<()> {
        let mut acceptor = Acceptor::new(control, Kind::Calls, MAX_CALLS).await?;
        while let Some((_, stream)) = acceptor.accept().await? {
            let service = self.clone();
            tokio::spawn(async move {
                let mut line = Line(stream);
                match service.take_call(&mut line).await {
                    Ok(()) => line.0.sender.finish(),
                    Err(_) => line.0.sender.abort(),
                }
                // Leaving first would reset the stream, perhaps ahead of its last bytes.
                let _ = tokio::io::copy_buf(&mut line.0.receiver, &mut tokio::io::sink()).await;
            });
        }
        Ok(())
    }

    async fn take_call(self: &Arc<Self>, line: &mut Line) -> io::Result<()> {
        match receive(&mut line.0.receiver).await? {
            Call::Start(it) => line.answer::<Start>(self.start(it).await).await,
            Call::Stop(it) => line.answer::<Stop>(self.stop(it).await).await,
            Call::Sessions(_) => line.answer::<Sessions>(Ok(self.reports())).await,
            Call::Spares(_) => line.answer::<Spares>(Ok(self.pool.len() as u32)).await,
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
            Call::Inventory(_) => {
                let holdings = Holdings { disks: self.shelf.ids(), logs: self.logs.sessions() };
                line.answer::<Inventory>(Ok(holdings)).await
            }
            Call::Remove(it) => line.answer::<Remove>(self.remove(it.holdings).await).await,
            Call::Audit(_) => {
                line.answer::<Audit>(Ok(())).await?;
                loop {
                    self.audit.take_entry(receive(&mut line.0.receiver).await?).await;
                }
            }
        }
    }
}
