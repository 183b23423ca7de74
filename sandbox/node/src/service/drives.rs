//! Drives: disks that are made when they are first mounted, and that one session writes at a time.

use std::fs::File;
use std::sync::Arc;

use mamparo_feedback::Result;
use mamparo_home::Staging;
use mamparo_protocol::{Attachment, CopyDrive, Fault, Id};

use super::copies::busy;
use super::shelf::{DISK, Held, copy_into};
use super::{Outcome, Service, host_fault, lock};
use crate::{blank_disk, blocking};

impl Service {
    pub(super) async fn hold_drive(&self, attachment: &Attachment) -> Outcome<Held> {
        let (shelf, drive, bytes) =
            (self.depot.shelf.clone(), attachment.drive.clone(), attachment.bytes);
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
        let (staging, bytes) = (self.depot.area.stage().map_err(host_fault)?, attachment.bytes);
        if self.depot.shelf.bytes(&attachment.drive).is_none() {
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
        if self.depot.shelf.bytes(&from).is_none() {
            return Err(Fault::empty_drive());
        }
        let shelf = self.depot.shelf.clone();
        self.while_still(&from, move |drive| {
            shelf.add(&to, None, |staging| copy_into(staging, drive))
        })
        .await
    }

    async fn while_still<T: Send + 'static>(
        &self,
        drive: &Id,
        copy: impl FnOnce(&File) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        self.capacity.require_disk(self.depot.shelf.bytes(drive).unwrap_or(0))?;
        if let Some(held) = self.depot.shelf.hold_to_copy(drive).map_err(host_fault)? {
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
        self.while_frozen(&session, Some(slot), drive, copy).await
    }
}
