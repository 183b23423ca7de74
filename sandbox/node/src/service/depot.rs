//! All that a node stores for control: disks, logs and images. It needs no engine.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex};

use mamparo_channel::{Receiver, send};
use mamparo_feedback::{Doing, Result};
use mamparo_home::Area;
use mamparo_image::{Digest, Image, ImageName, Images};
use mamparo_protocol::*;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;

use super::dispatch::{Line, take_calls};
use super::logs::Logs;
use super::packing::{pack, unpack};
use super::shelf::{DISK, Shelf};
use super::{Outcome, host_fault, lock};
use crate::blocking;

/// A backup holds it, so that nothing which its copy of the store names goes meanwhile.
pub(super) const SWEEP_LOCK: &str = "sweep";

#[derive(Clone)]
pub struct Depot {
    pub(super) area: Area,
    pub(super) shelf: Shelf,
    pub(super) logs: Logs,
    pub(super) images: Images,
    /// Held while an image is pinned, and while those that no disk needs are unpinned.
    pinning: Arc<Mutex<()>>,
    /// So that one sweep does not take another for a backup.
    sweeping: Arc<Mutex<()>>,
}

impl Depot {
    pub fn new(area: &Area) -> Result<Self> {
        let (shelf, logs, images) = (Shelf::new(area)?, Logs::new(area)?, Images::new(area)?);
        Ok(Self {
            area: area.clone(),
            shelf,
            logs,
            images,
            pinning: Arc::default(),
            sweeping: Arc::default(),
        })
    }

    /// For a home whose server is not running. Returns when the caller has gone.
    pub async fn serve(self, caller: UnixStream) -> io::Result<()> {
        take_calls(caller, move |call, mut line| {
            let depot = self.clone();
            async move { (depot.take_call(call, &mut line).await, line) }
        })
        .await
    }

    pub(super) async fn take_call(&self, call: Call, line: &mut Line) -> io::Result<()> {
        match call {
            Call::Inventory(_) => {
                let holdings = Holdings { disks: self.shelf.ids(), logs: self.logs.sessions() };
                line.answer::<Inventory>(Ok(holdings)).await
            }
            Call::Remove(it) => {
                line.answer::<Remove>(self.aside(move |depot| depot.sweep(&it.holdings)).await)
                    .await
            }
            Call::SendDisk(it) => self.send_disk(&it.disk, line).await,
            Call::TakeDisk(it) => {
                let taken = self.take_disk(it, &mut line.0.receiver).await;
                line.answer::<TakeDisk>(taken).await
            }
            Call::KeepImage(it) => line.answer::<KeepImage>(self.keep_image(it).await).await,
            Call::SendImage(it) => self.send_image(it.image, line).await,
            Call::TakeImage(it) => {
                let taken = self.take_image(it, &mut line.0.receiver).await;
                line.answer::<TakeImage>(taken).await
            }
            Call::SendLogs(it) => self.send_logs(it.session, line).await,
            Call::ImageNames(_) => {
                let listed = self.aside(|depot| depot.images.list()).await;
                let names =
                    listed.map(|all| all.into_iter().map(|it| (it.name, it.id.to_string())));
                line.answer::<ImageNames>(names.map(Iterator::collect)).await
            }
            Call::ImageBeneath(it) => {
                let image = self.shelf.image_of(&it.disk).map_err(host_fault);
                line.answer::<ImageBeneath>(image.map(|it| it.map(String::from))).await
            }
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    /// Runs work that blocks.
    pub(super) async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let depot = self.clone();
        blocking(move || work(&depot)).await.map_err(host_fault)
    }

    /// In a fleet, where the name of each disk begins with its session's.
    pub(super) fn has_any_of(&self, session: &Id) -> bool {
        self.logs.directory(session).exists()
            || self.shelf.ids().iter().any(|disk| disk.as_str().starts_with(session.as_str()))
    }

    pub(super) fn pin(&self, image: Digest) -> Result<Option<Image>> {
        let _pinning = lock(&self.pinning);
        self.images.pin(image)
    }

    /// Removes what control no longer names, and the images that only that needed.
    fn sweep(&self, Holdings { disks, logs }: &Holdings) -> Result<()> {
        let _alone = lock(&self.sweeping);
        let Some(_lock) = self.area.try_lock(SWEEP_LOCK)? else { return Ok(()) };
        logs.iter().try_for_each(|session| self.area.discard(&self.logs.directory(session)))?;
        if disks.is_empty() {
            return Ok(());
        }
        disks.iter().try_for_each(|disk| self.shelf.remove(disk))?;
        let _pinning = lock(&self.pinning);
        let images =
            self.shelf.ids().into_iter().filter_map(|disk| self.shelf.image_of(&disk).transpose());
        self.images.unpin_all_but(&images.collect::<Result<BTreeSet<_>>>()?)
    }

    async fn send_disk(&self, disk: &Id, line: &mut Line) -> io::Result<()> {
        let hold = || {
            self.shelf.bytes(disk).ok_or_else(|| missing("disk"))?;
            let held = self.shelf.hold_to_copy(disk).map_err(host_fault)?;
            held.ok_or_else(|| FaultKind::Busy.because("the disk is still in use; try again"))
        };
        let Some(held) = line.accept::<SendDisk, _>(hold()).await? else { return Ok(()) };
        pack(held.file.try_clone()?, &mut line.0.sender).await
    }

    async fn take_disk(&self, request: TakeDisk, packed: &mut Receiver) -> Outcome<()> {
        let TakeDisk { disk, image, max_bytes } = request;
        let staging = self.shelf.stage(image.map(digest).transpose()?).map_err(host_fault)?;
        let file = staging.create_file(DISK).map_err(host_fault)?;
        unpack(packed, file, max_bytes).await.doing("take a disk").map_err(host_fault)?;
        self.aside(move |depot| depot.shelf.publish(staging, &disk)).await
    }

    async fn keep_image(&self, KeepImage { image, name }: KeepImage) -> Outcome<bool> {
        let (id, name) = (digest(image)?, name.and_then(|name| name.parse::<ImageName>().ok()));
        self.aside(move |depot| match name {
            Some(name) if depot.images.get(&name).ok().flatten().is_some_and(|it| it.id == id) => {
                Ok(true)
            }
            Some(name) => depot.images.name_existing(id, &[name]),
            None => depot.pin(id).map(|found| found.is_some()),
        })
        .await
    }

    async fn send_image(&self, image: String, line: &mut Line) -> io::Result<()> {
        let found =
            digest(image).and_then(|id| self.images.send(id).ok_or_else(|| missing("image")));
        match found {
            Ok((record, disk)) => {
                line.answer::<SendImage>(Ok(record)).await?;
                pack(disk, &mut line.0.sender).await
            }
            Err(fault) => line.answer::<SendImage>(Err(fault)).await,
        }
    }

    async fn take_image(&self, request: TakeImage, packed: &mut Receiver) -> Outcome<()> {
        let (id, staging) = (digest(request.image)?, self.area.stage().map_err(host_fault)?);
        let file = staging.create_file(Images::DISK).map_err(host_fault)?;
        unpack(packed, file, u64::MAX).await.doing("take an image").map_err(host_fault)?;
        self.aside(move |depot| depot.images.receive(id, &request.record, staging)).await
    }

    async fn send_logs(&self, session: Id, line: &mut Line) -> io::Result<()> {
        let id = session.clone();
        let index = self.aside(move |depot| Ok(depot.logs.index(&id))).await;
        let Some(index) = line.accept::<SendLogs, _>(index).await? else { return Ok(()) };
        send(&mut line.0.sender, &index).await?;
        for (command, length) in index.0.iter().filter(|(_, length)| *length > 0) {
            let log = tokio::fs::File::open(self.logs.log(&session, &command.id)).await?;
            tokio::io::copy(&mut log.take(*length), &mut line.0.sender).await?;
        }
        Ok(())
    }
}

fn digest(text: String) -> Outcome<Digest> {
    text.try_into().map_err(|_| FaultKind::Host.because("control named an image by no digest"))
}

fn missing(kind: &str) -> Fault {
    FaultKind::NotFound.because(format!("the host lacks that {kind}; tell its operator"))
}
