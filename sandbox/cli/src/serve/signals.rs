use mamparo_feedback::{Doing, Result};
use tokio::signal::unix::{Signal, SignalKind, signal};

pub(super) struct Signals {
    terminate: Signal,
    interrupt: Signal,
    hang_up: Signal,
}

#[derive(PartialEq)]
pub(super) enum Asked {
    ToStop,
    /// Its certificate.
    ToRenew,
}

impl Signals {
    pub(super) fn catch() -> Result<Self> {
        let catch = |kind| signal(kind).doing("catch signals");
        Ok(Self {
            terminate: catch(SignalKind::terminate())?,
            interrupt: catch(SignalKind::interrupt())?,
            hang_up: catch(SignalKind::hangup())?,
        })
    }

    pub(super) async fn next(&mut self) -> Asked {
        tokio::select! {
            _ = self.terminate.recv() => Asked::ToStop,
            _ = self.interrupt.recv() => Asked::ToStop,
            _ = self.hang_up.recv() => Asked::ToRenew,
        }
    }

    pub(super) async fn stop(&mut self) {
        while self.next().await != Asked::ToStop {}
    }
}
