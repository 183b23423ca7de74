//! Drives: disks that are made when they are first mounted, and that one session writes at a time.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use mamparo_feedback::Result;
use mamparo_home::Staging;
use mamparo_protocol::{Attachment, CopyDrive, FaultKind, Id};
use mamparo_wire::task::Task;
use tokio::io::AsyncReadExt;

use super::shelf::{DISK, Held, copy_into};
use super::{Outcome, Service, host_fault, lock};
use crate::{blank_disk, blocking};

impl Service {
    pub(super) async fn hold_drive(&self, attachment: &Attachment) -> Outcome<Held> {
        let (shelf, drive, bytes) =
            (self.shelf.clone(), attachment.drive.clone(), attachment.bytes);
        let hold = move || {
            if shelf.bytes(&drive).is_none() {
                shelf.add(&drive, None, |staging| blank_disk::format(staging, DISK, bytes))?;
            }
            shelf.hold_to_write(&drive)
        };
        blocking(hold).await.map_err(host_fault)
    }

    /// The copy goes when the directory and the file have both been dropped.
    pub(super) async fn copy_of_drive(&self, attachment: &Attachment) -> Outcome<(Staging, File)> {
        let (staging, bytes) = (self.home.data.stage().map_err(host_fault)?, attachment.bytes);
        if self.shelf.bytes(&attachment.drive).is_none() {
            let format =
                move || blank_disk::format(&staging, DISK, bytes).map(|file| (staging, file));
            return blocking(format).await.map_err(host_fault);
        }
        self.while_still(&attachment.drive, move |drive| {
            copy_into(&staging, drive).map(|file| (staging, file))
        })
        .await
    }

    pub(super) async fn fork_drive(
        self: &Arc<Self>,
        CopyDrive { from, to }: CopyDrive,
    ) -> Outcome<()> {
        if self.shelf.bytes(&from).is_none() {
            return Err(
                FaultKind::EmptyDrive.because("nothing has written to that drive; mount it first")
            );
        }
        let shelf = self.shelf.clone();
        self.while_still(&from, move |drive| {
            shelf.add(&to, None, |staging| copy_into(staging, drive))
        })
        .await
    }

    /// A guest that is writing to the drive is asked to hold still. One that does not spoils only
    /// its own project's copy.
    async fn while_still<T: Send + 'static>(
        &self,
        drive: &Id,
        copy: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        self.capacity.require_disk(self.shelf.bytes(drive).unwrap_or(0))?;
        let busy = || {
            FaultKind::Busy
                .because("the drive's writer is starting, stopping or being copied; try again")
        };
        if let Some(held) = self.shelf.hold_to_copy(drive).map_err(host_fault)? {
            return blocking(move || {
                let held = held;
                copy(&held.file)
            })
            .await
            .map_err(host_fault);
        }
        let writer = lock(&self.sessions).values().find_map(|session| {
            let slot = session.written_drives.iter().position(|it| it.as_ref() == Some(drive))?;
            Some((session.clone(), slot as u8))
        });
        let (session, slot) = writer.ok_or_else(busy)?;
        let _not_stopping = session.holdings.read().await;
        let launched = session.sandbox.launch(Task::Freeze { slot }).await;
        let mut freeze = launched.ok().and_then(Result::ok).ok_or_else(busy)?;
        let frozen = tokio::time::timeout(Duration::from_secs(60), freeze.stdout.read_u8()).await;
        let copied = match (frozen, self.shelf.open(drive)) {
            (Ok(Ok(_)), Ok(file)) => blocking(move || copy(&file)).await.map_err(host_fault),
            _ => Err(busy()),
        };
        // If it were dropped now, it would be killed with the drive still frozen.
        freeze.stdin.finish();
        tokio::spawn(async move {
            let _controls = freeze.controls;
            freeze.ending.wait().await
        });
        copied
    }
}
