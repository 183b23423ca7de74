//! The disks that outlast a sandbox. NO-HOST-PARSE: they are copied and measured, and never read.
//!
//! Each is a directory with a sparse file, and with the id of its image unless it is a drive.
//! Whoever writes to the file holds the directory's lock alone; those who copy it share the lock.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use mamparo_feedback::{Doing, Result};
use mamparo_home::{Area, Staging, copy_sparse, read_json};
use mamparo_image::Digest;
use mamparo_protocol::Id;

pub(super) const DISK: &str = "disk";
const IMAGE: &str = "image.json";

#[derive(Clone)]
pub(super) struct Shelf {
    area: Area,
    root: PathBuf,
}

/// Locked until it is dropped.
pub(super) struct Held {
    pub(super) file: File,
    _directory: File,
}

impl Shelf {
    pub(super) fn new(area: &Area) -> Result<Self> {
        Ok(Self {
            area: area.clone(),
            root: area.directory(&format!("{}/disks", super::DIRECTORY))?,
        })
    }

    pub(super) fn ids(&self) -> Vec<Id> {
        ids_in(&self.root)
    }

    /// The room that it takes. `None` if there is no such disk.
    pub(super) fn bytes(&self, id: &Id) -> Option<u64> {
        self.directory(id).join(DISK).metadata().ok().map(|disk| disk.blocks() * 512)
    }

    pub(super) fn image_of(&self, id: &Id) -> Result<Option<Digest>> {
        read_json(&self.directory(id).join(IMAGE))
    }

    /// The caller makes the file named [`DISK`] in it.
    pub(super) fn stage(&self, image: Option<Digest>) -> Result<Staging> {
        let staging = self.area.stage()?;
        image.map(|image| staging.write_json(IMAGE, &image)).transpose()?;
        Ok(staging)
    }

    pub(super) fn publish(&self, staging: Staging, id: &Id) -> Result<()> {
        staging.publish(&self.directory(id))
    }

    /// `fill` makes the file named [`DISK`].
    pub(super) fn add(
        &self,
        id: &Id,
        image: Option<Digest>,
        fill: impl FnOnce(&Staging) -> Result<File>,
    ) -> Result<()> {
        let staging = self.stage(image)?;
        fill(&staging)?;
        self.publish(staging, id)
    }

    /// Waits for those who are copying it.
    pub(super) fn hold_to_write(&self, id: &Id) -> Result<Held> {
        let hold = || {
            let directory = File::open(self.directory(id))?;
            directory.lock()?;
            let file = File::options().read(true).write(true).open(self.directory(id).join(DISK));
            file.map(|file| Held { file, _directory: directory })
        };
        hold().doing(format_args!("open the disk {id}"))
    }

    /// `None` if a sandbox is writing to it.
    pub(super) fn hold_to_copy(&self, id: &Id) -> Result<Option<Held>> {
        let directory = File::open(self.directory(id)).doing(format_args!("open the disk {id}"))?;
        let file = directory.try_lock_shared().ok().map(|()| self.open(id)).transpose()?;
        Ok(file.map(|file| Held { file, _directory: directory }))
    }

    /// With no lock, so it may change as it is read.
    pub(super) fn open(&self, id: &Id) -> Result<File> {
        File::open(self.directory(id).join(DISK)).doing(format_args!("open the disk {id}"))
    }

    /// Its directory stays, and with that the pin on its image.
    pub(super) fn move_into(&self, staging: &Staging, id: &Id) -> Result<File> {
        let take = || {
            fs::rename(self.directory(id).join(DISK), staging.path(DISK))?;
            File::options().read(true).write(true).open(staging.path(DISK))
        };
        take().doing(format_args!("take the disk {id}"))
    }

    /// One that is held stays.
    pub(super) fn remove(&self, id: &Id) -> Result<()> {
        match File::open(self.directory(id)) {
            Ok(directory) if directory.try_lock().is_ok() => self.area.discard(&self.directory(id)),
            _ => Ok(()),
        }
    }

    fn directory(&self, id: &Id) -> PathBuf {
        self.root.join(id.as_str())
    }
}

pub(super) fn copy_into(staging: &Staging, from: &File) -> Result<File> {
    let copy = staging.create_file(DISK)?;
    copy_sparse(from, &copy).map(|()| copy).doing("copy a disk")
}

pub(super) fn ids_in(directory: &Path) -> Vec<Id> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}
