//! HOSTILE-GUEST: lets a test take the agent's place, once the real set-up has been done.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use rustix::thread::UnshareFlags;

use crate::port::{self, Port};
use crate::{process, session};

/// What a stand-in has, beside the command channel.
pub struct StandIn {
    commands: OwnedFd,
    egress: Arc<Mutex<Option<Port>>>,
}

pub fn stand_in(serve: impl AsyncFnOnce(Port, StandIn) -> io::Result<()>) -> ExitCode {
    crate::as_init(async {
        let [commands, mut egress] = port::sources()?;
        // The container expects a network namespace of its own, though here it has no network.
        process::unshare(UnshareFlags::NEWNET)?;
        let latest = Arc::<Mutex<_>>::default();
        let slot = latest.clone();
        tokio::spawn(async move {
            while let (Ok(port), Ok(mut slot)) = (egress.next().await, slot.lock()) {
                *slot = Some(port);
            }
        });
        let (port, _workshop) = session::await_set_up(commands).await?;
        let commands = port.get_ref().as_fd().try_clone_to_owned()?;
        serve(port, StandIn { commands, egress: latest }).await
    })
}

impl StandIn {
    /// To the command channel, behind the multiplexer's back.
    pub fn write_raw(&self, bytes: &[u8]) -> io::Result<()> {
        Ok(rustix::io::write(&self.commands, bytes).map(drop)?)
    }

    /// It can be had once.
    pub fn egress(&self) -> io::Result<Port> {
        let port = self.egress.lock().ok().and_then(|mut port| port.take());
        port.ok_or_else(|| io::ErrorKind::NotConnected.into())
    }
}
