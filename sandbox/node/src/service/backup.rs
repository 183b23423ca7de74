//! The node's part of a backup: disks, the images beneath them, and commands' logs.
//!
//! ```text
//! disks/<id>   images/<digest>/   logs/<session>/
//! ```

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use mamparo_feedback::{Doing, Problem, Result};
use mamparo_home::{Home, Lock, copy_sparse};
use mamparo_image::{Digest, Images};
use mamparo_protocol::Id;
use serde::{Deserialize, Serialize};

use super::logs::Logs;
use super::shelf::{Shelf, copy_into, ids_in};

pub struct Backup {
    shelf: Shelf,
    logs: Logs,
    images: Images,
    _no_sweep: Lock,
}

#[derive(Serialize, Deserialize)]
pub struct SavedDisk {
    id: Id,
    bytes: u64,
    image: Option<Digest>,
}

impl Backup {
    /// Until it is dropped, a running server removes nothing.
    pub fn begin(home: &Home) -> Result<Self> {
        let data = &home.data;
        let _no_sweep = data.lock(super::depot::SWEEP_LOCK, || ())?;
        Ok(Self {
            shelf: Shelf::new(data)?,
            logs: Logs::new(data)?,
            images: Images::new(data)?,
            _no_sweep,
        })
    }

    /// Also returns how many running sessions' own disks it had to leave out.
    pub fn save(&self, disks: &[Id], into: &Path) -> Result<(Vec<SavedDisk>, usize)> {
        let (mut saved, mut left_out) = (Vec::new(), 0);
        for id in disks.iter().filter(|id| self.shelf.bytes(id).is_some()) {
            let (path, image) =
                (made(&into.join("disks"))?.join(id.as_str()), self.shelf.image_of(id)?);
            let copy = File::create(&path).doing("write the backup")?;
            match self.shelf.hold_to_copy(id)? {
                Some(held) => copy_sparse(&held.file, &copy).doing("write the backup")?,
                // A reflink is of one moment, as a power cut would be, and the disk has a journal.
                None if rustix::fs::ioctl_ficlone(&copy, self.shelf.open(id)?).is_ok() => {}
                None if image.is_some() => {
                    fs::remove_file(path).doing("write the backup")?;
                    left_out += 1;
                    continue;
                }
                None => {
                    let next_step = "stop that sandbox or the server; or keep both the home and the backup on XFS or Btrfs";
                    return Err(Problem::new(
                        format!("a sandbox is writing to the drive {id}"),
                        next_step,
                    ));
                }
            }
            let bytes = copy.metadata().doing("write the backup")?.len();
            saved.push(SavedDisk { id: id.clone(), bytes, image });
        }
        for image in images_of(&saved) {
            self.images.copy_to(image, made(&into.join("images").join(image.hex()))?)?;
        }
        for session in self.logs.sessions() {
            copy_files(&self.logs.directory(&session), &into.join("logs").join(session.as_str()))?;
        }
        Ok((saved, left_out))
    }

    pub fn restore(&self, disks: &[SavedDisk], from: &Path) -> Result<()> {
        for SavedDisk { id, bytes, image } in disks {
            let path = from.join("disks").join(id.as_str());
            let whole = File::open(&path)
                .ok()
                .filter(|it| it.metadata().is_ok_and(|it| it.len() == *bytes));
            let damaged = || {
                Problem::new(
                    format!("{} is missing or cut short", path.display()),
                    "copy the backup again",
                )
            };
            let disk = whole.ok_or_else(damaged)?;
            self.shelf.add(id, *image, |staging| copy_into(staging, &disk))?;
        }
        for image in images_of(disks) {
            self.images.take_back(image, &from.join("images").join(image.hex()))?;
        }
        let logs = from.join("logs");
        ids_in(&logs).iter().try_for_each(|session| {
            copy_files(&logs.join(session.as_str()), &self.logs.directory(session))
        })
    }
}

fn images_of(disks: &[SavedDisk]) -> BTreeSet<Digest> {
    disks.iter().filter_map(|disk| disk.image).collect()
}

fn made(directory: &Path) -> Result<&Path> {
    fs::create_dir_all(directory)
        .map(|()| directory)
        .doing(format_args!("make {}", directory.display()))
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    made(to)?;
    for entry in fs::read_dir(from).doing(format_args!("read {}", from.display()))?.flatten() {
        match fs::copy(entry.path(), to.join(entry.file_name())) {
            // A draft, which has since been renamed.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            copied => drop(copied.doing(format_args!("copy {}", entry.path().display()))?),
        }
    }
    Ok(())
}
