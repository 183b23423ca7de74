//! Disks on their way between a host and the bucket. They pass through control, so that a node
//! needs no way to the bucket, and can be given only what its session starts from.
//!
//! On a host, the name of every disk begins with the id of the session that it is there for.

use mamparo_api::Status;
use mamparo_protocol::{Attachment, CopyDrive, Holdings, Id, Origin, Remove, SendDisk, TakeDisk};

use super::{Object, Vault};
use crate::Control;
use crate::error::{Error, Result};
use crate::node::NodeLink;
use crate::store::{Batch, Drive, Session, text};

/// What a session has on its host, as drafts. On a single host it is nothing.
#[derive(Default)]
pub(crate) struct Cargo {
    own: Option<Object>,
    /// By the id of each drive.
    drives: Vec<(Id, Object)>,
}

/// A new name, for a copy of one of the session's disks.
pub(crate) fn copy_name(session: &Id) -> Id {
    beneath(session, &hex::encode(crate::random::<8>()))
}

fn beneath(session: &Id, part: &str) -> Id {
    format!("{session}-{part}").parse().expect("two ids of ours fit in one")
}

impl Cargo {
    /// `drives` are then still to be saved.
    pub(crate) fn confirm(&self, drives: &mut [Drive], batch: &mut Batch) {
        self.drafts().for_each(|draft| draft.confirm(batch));
        for drive in drives {
            let draft = self.drives.iter().find(|(id, _)| *id == drive.id);
            drive.disk = draft.and_then(|(_, it)| it.name.parse().ok()).or(drive.disk.take());
        }
    }

    fn drafts(&self) -> impl Iterator<Item = &Object> {
        self.own.iter().chain(self.drives.iter().map(|(_, draft)| draft))
    }
}

impl Vault {
    pub(super) async fn take_disk(
        &self,
        node: &NodeLink,
        disk: &Id,
        draft: Object,
        max_bytes: u64,
    ) -> Result<Object> {
        let _turn = node.uploads.acquire().await;
        let call = node.open(SendDisk { disk: disk.clone() }).await?;
        self.put(draft, call.receiver, max_bytes).await
    }

    /// Of a drive that `writer` has mounted, as it is now.
    async fn take_copy(&self, node: &NodeLink, writer: &Id, drive: &Drive) -> Result<Object> {
        let copy = copy_name(writer);
        node.call(CopyDrive { from: beneath(writer, drive.id.as_str()), to: copy.clone() }).await?;
        let taken =
            self.take_disk(node, &copy, Object::named(&copy), drive.shown.max_size_bytes).await;
        discard(node, copy).await;
        taken
    }
}

/// If this fails, the disk goes with its session.
async fn discard(node: &NodeLink, disk: Id) {
    let _ = node.call(Remove { holdings: Holdings { disks: vec![disk], logs: Vec::new() } }).await;
}

impl Control {
    /// Sends a pending session's host all that it starts from, and renames that in its plan.
    pub(crate) async fn supply(
        &self,
        session: &Session,
        (origin, drives): (&mut Origin, &mut [Attachment]),
        drafts: &mut Vec<Object>,
    ) -> Result<()> {
        let (Some(fleet), Some(image)) = (&self.fleet, session.image.clone()) else {
            return Ok(());
        };
        let (vault, id, node) = (&fleet.vault, &session.id, &self.reach_to_start(session).await?);
        if let Origin::Disk(source) = origin {
            let take = TakeDisk {
                disk: id.clone(),
                image: Some(image.clone()),
                max_bytes: session.disk_bytes,
            };
            vault.deliver(&vault.require(source.as_str()).await?, node, take).await?;
            *origin = Origin::Delivered(id.clone());
        }
        // After the disk, which is what keeps an image with no name there.
        let name = if let Origin::Image(name) = origin { Some(&**name) } else { None };
        vault.provide_image(node, &image, name).await?;

        for attachment in drives {
            let drive = self.drive(&session.project, attachment.drive.as_str()).await?;
            attachment.drive = beneath(id, drive.id.as_str());
            let take = TakeDisk {
                disk: attachment.drive.clone(),
                image: None,
                max_bytes: attachment.bytes,
            };
            match (self.copy_of_written(&drive).await.map_err(Error::of_another_host)?, &drive.disk)
            {
                (Some((copy, _)), _) => vault.deliver(drafts.push_mut(copy), node, take).await?,
                (None, Some(disk)) => {
                    vault.deliver(&vault.require(disk.as_str()).await?, node, take).await?
                }
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// In a fleet, a draft of the drive as it is now, and the session that is writing to it.
    pub(crate) async fn copy_of_written(&self, drive: &Drive) -> Result<Option<(Object, Session)>> {
        let (Some(fleet), Some(writer)) = (&self.fleet, &drive.shown.current_session_id) else {
            return Ok(None);
        };
        let found = self.store.find::<Session>("id = $1", &[text(writer)]).await?;
        let Some(writer) = found.filter(|it| it.shown.started_at.is_some()) else {
            return Ok(None);
        };
        if !writer.shown.status.is_live() {
            return Err(Error::busy("busy", "the drive's writer has just stopped; try again"));
        }
        let copy = fleet.vault.take_copy(&self.reach(&writer).await?, &writer.id, drive).await?;
        Ok(Some((copy, writer)))
    }

    /// Stores `own`, a disk on the session's host, and each drive that the session writes to.
    pub(crate) async fn unload(
        &self,
        node: &NodeLink,
        session: &Session,
        own: Option<&Id>,
    ) -> Result<Cargo> {
        let (mut cargo, Some(fleet)) = (Cargo::default(), &self.fleet) else {
            return Ok(Cargo::default());
        };
        let (vault, is_running) = (&fleet.vault, session.shown.status == Status::Running);
        let unloading = async {
            if let Some(disk) = own {
                let draft = Object::named(disk).over(session.image.clone());
                let taken = vault.take_disk(node, disk, draft, session.disk_bytes).await;
                if is_running {
                    discard(node, disk.clone()).await;
                }
                cargo.own = Some(taken?);
            }
            for drive in self.drives_of(session).await? {
                let disk = beneath(&session.id, drive.id.as_str());
                let taken = match is_running {
                    true => vault.take_copy(node, &session.id, &drive).await,
                    false => {
                        vault
                            .take_disk(
                                node,
                                &disk,
                                Object::named(&disk),
                                drive.shown.max_size_bytes,
                            )
                            .await
                    }
                };
                match taken {
                    // The host has lost it, so the drive stays as it was stored.
                    Err(error) if error.status == http::StatusCode::NOT_FOUND => {}
                    taken => cargo.drives.push((drive.id, taken?)),
                }
            }
            Ok(())
        };
        match unloading.await {
            Ok(()) => Ok(cargo),
            Err(error) => self.unless_confirmed(&cargo, Err(error)).await,
        }
    }

    /// Passes on the outcome of the commit that was to confirm the cargo.
    pub(crate) async fn unless_confirmed<T>(&self, cargo: &Cargo, outcome: Result<T>) -> Result<T> {
        if outcome.is_err() {
            self.abandon(cargo.drafts().collect()).await;
        }
        outcome
    }

    pub(crate) async fn abandon(&self, drafts: Vec<&Object>) {
        if let Some(fleet) = &self.fleet {
            fleet.vault.abandon(drafts).await;
        }
    }
}
