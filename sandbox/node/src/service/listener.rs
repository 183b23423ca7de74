//! A node in a fleet, from its first caller to its last session.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use mamparo_feedback::{Doing, Result};
use mamparo_link::Door;
use mamparo_protocol::Versions;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::{Service, lock};

/// Anyone who can reach the port can begin one.
const MAX_HANDSHAKES: usize = 256;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(100);

impl Service {
    /// Runs until it is dropped.
    pub async fn serve_fleet(self: &Arc<Self>, listener: TcpListener, door: Door) -> Result<()> {
        let handshakes = Arc::new(Semaphore::new(MAX_HANDSHAKES));
        let accept = async {
            while let Ok(place) = handshakes.clone().acquire_owned().await {
                let Ok((socket, peer)) = listener.accept().await else {
                    // Out of descriptors, until some callers leave.
                    tokio::time::sleep(PAUSE).await;
                    continue;
                };
                let (service, door) = (self.clone(), door.clone());
                tokio::spawn(async move {
                    let admitting = door.admit(socket, Versions::OURS);
                    let admitted = tokio::time::timeout(HANDSHAKE_TIME, admitting).await;
                    drop(place);
                    match admitted {
                        Ok(Ok(control)) => drop(service.serve(control).await),
                        Ok(Err(error)) if error.kind() == std::io::ErrorKind::Unsupported => {
                            tracing::error!(%peer, %error, "refused a control");
                        }
                        // A stranger gets no line in the log, and control names its own troubles.
                        _ => {}
                    }
                });
            }
        };
        tokio::select! {
            () = accept => Ok(()),
            kept = self.keep_lease() => kept.doing("set the lease's watchdog"),
        }
    }

    /// Asks control to save every session. Returns once it has, or can no longer be heard.
    pub async fn leave(&self) {
        self.is_leaving.store(true, Relaxed);
        let is_done = || {
            let restraint = lock(&self.restraint).clone();
            let is_idle = lock(&self.sessions).values().all(|it| it.sandbox.is_frozen());
            if !restraint.is_total && restraint.projects.is_empty() {
                return is_idle
                    && self.depot.shelf.ids().is_empty()
                    && self.depot.logs.sessions().is_empty();
            }
            // What is contained stays here.
            let is_owed = |(id, project)| !restraint.covers(project) && self.depot.has_any_of(id);
            is_idle && !lock(&self.ended).clone().iter().any(is_owed)
        };
        while self.lease.term().is_some() && !is_done() {
            tokio::time::sleep(PAUSE).await;
        }
    }
}
