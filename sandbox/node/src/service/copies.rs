//! Copies of a disk that a guest is writing to.

use std::fs::File;
use std::time::Duration;

use mamparo_feedback::Result;
use mamparo_protocol::{Checkpoint, Fault, FaultKind, Id};
use mamparo_wire::task::Task;
use tokio::io::AsyncReadExt;

use super::session::Session;
use super::shelf::copy_into;
use super::{Outcome, Service, host_fault, lock};
use crate::blocking;

/// HOSTILE-GUEST: for a guest to write out what it holds in memory.
const FREEZING_TIME: Duration = Duration::from_secs(60);

impl Service {
    pub(super) async fn checkpoint(
        &self,
        Checkpoint { session: id, to }: Checkpoint,
    ) -> Outcome<u64> {
        let (session, shelf) = (self.running(&id)?, self.depot.shelf.clone());
        // A control that died while it stored the last one has left it here.
        let earlier = lock(&session.last_checkpoint).replace(to.clone());
        if let Some(earlier) = earlier.filter(|_| self.terms.is_in_a_fleet) {
            self.depot.aside(move |depot| depot.shelf.remove(&earlier)).await?;
        }
        self.capacity.require_disk(shelf.bytes(&id).unwrap_or(0))?;
        let staging = shelf.stage(shelf.image_of(&id).map_err(host_fault)?).map_err(host_fault)?;
        let copy = move |disk: &File| copy_into(&staging, disk).map(|_| staging);
        let staging = self.while_frozen(&session, None, &id, copy).await?;
        // The guest need not wait while the copy reaches the host's disk.
        let shelve = move || shelf.publish(staging, &to).map(|()| shelf.bytes(&to).unwrap_or(0));
        blocking(shelve).await.map_err(host_fault)
    }

    /// The guest is asked to hold still. One that does not spoils only its own project's copy.
    pub(super) async fn while_frozen<T: Send + 'static>(
        &self,
        session: &Session,
        slot: Option<u8>,
        disk: &Id,
        copy: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let _not_stopping = session.holdings.read().await;
        let launched = session.sandbox.launch(Task::Freeze { slot }).await;
        let mut freeze = launched.ok().and_then(Result::ok).ok_or_else(busy)?;
        let frozen = tokio::time::timeout(FREEZING_TIME, freeze.stdout.read_u8()).await;
        let copied = match (frozen, self.depot.shelf.open(disk)) {
            (Ok(Ok(_)), Ok(file)) => blocking(move || copy(&file)).await.map_err(host_fault),
            _ => Err(busy()),
        };
        // If it were dropped now, it would be killed with the disk still frozen.
        freeze.stdin.finish();
        let thawing = tokio::spawn(async move {
            let _controls = freeze.controls;
            freeze.ending.wait().await
        });
        // A stop freezes the disk too, and fails if it still is.
        let _ = tokio::time::timeout(FREEZING_TIME, thawing).await;
        copied
    }
}

pub(super) fn busy() -> Fault {
    FaultKind::Busy.because("the drive's writer is starting, stopping or being copied; try again")
}
