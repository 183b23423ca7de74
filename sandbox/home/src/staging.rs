use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use mamparo_feedback::{Doing, Result};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use serde::Serialize;

/// A sweep takes nothing else: MAMPARO_HOME may be a directory that has other uses.
const PREFIX: &str = ".mamparo-";

/// A directory for work in progress. It is deleted unless it is published.
pub struct Staging {
    directory: tempfile::TempDir,
    /// Locked, to tell a sweeper that its owner is alive.
    claim: File,
}

impl Staging {
    pub(crate) fn create(parent: &Path) -> io::Result<Self> {
        // Keeps sweepers out of the moment in which the directory exists and is not yet claimed.
        let door = File::open(parent)?;
        door.lock_shared()?;
        let directory = tempfile::TempDir::with_prefix_in(PREFIX, parent)?;
        let claim = File::open(&directory)?;
        claim.lock()?;
        Ok(Self { directory, claim })
    }

    pub fn root(&self) -> &Path {
        self.directory.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    /// The file is readable by all, for the sake of a jail with a uid of its own that is shown
    /// it. The directories above keep everyone else out.
    pub fn create_file(&self, name: impl AsRef<Path>) -> Result<File> {
        let path = self.path(name);
        let create = || -> io::Result<File> {
            let file =
                File::options().read(true).write(true).create(true).truncate(true).open(&path)?;
            file.set_permissions(fs::Permissions::from_mode(0o644))?;
            Ok(file)
        };
        create().doing(format_args!("create {}", path.display()))
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<PathBuf> {
        let path = self.path(name);
        let write = || fs::write(&path, serde_json::to_vec_pretty(value)?);
        write().doing(format_args!("write {}", path.display()))?;
        Ok(path)
    }

    /// Becomes `destination` in one step, replacing what is there, and lasts through a power cut.
    pub fn publish(self, destination: &Path) -> Result<()> {
        let publish = || -> io::Result<()> {
            sync_tree(self.root())?;
            // An exchange leaves the old directory under our name, to be deleted with `self`.
            match renameat_with(CWD, self.root(), CWD, destination, RenameFlags::EXCHANGE) {
                Err(Errno::NOENT) => fs::rename(self.root(), destination)?,
                exchanged => exchanged?,
            }
            self.claim.unlock()?;
            sync_parent(destination)
        };
        publish().doing(format_args!("write {}", destination.display()))
    }
}

/// Writes a directory and all that is in it to the disk.
pub fn sync_tree(directory: &Path) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        match entry.file_type()? {
            kind if kind.is_dir() => sync_tree(&entry.path())?,
            kind if kind.is_file() => File::open(entry.path())?.sync_all()?,
            _ => {}
        }
    }
    File::open(directory)?.sync_all()
}

pub(crate) fn sync_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), |parent| File::open(parent)?.sync_all())
}

/// Deletes the directories whose owners have died. What it cannot delete waits for the next sweep.
pub(crate) fn sweep(parent: &Path) {
    let claim = |path: &Path| File::open(path).ok().filter(|file| file.try_lock().is_ok());
    let Some(door) = claim(parent) else { return };
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let ours =
        entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
    let paths = ours.map(|entry| entry.path());
    let abandoned: Vec<_> = paths.filter_map(|path| Some((claim(&path)?, path))).collect();
    drop(door);
    for (_claim, path) in abandoned {
        crate::passing::delete_noted(&path);
        let _ = fs::remove_dir_all(path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_takes_the_abandoned_and_leaves_the_claimed_and_the_foreign() {
        let parent = tempfile::tempdir().unwrap();
        let (abandoned, foreign) = (parent.path().join(".mamparo-old"), parent.path().join("site"));
        fs::create_dir(&foreign).unwrap();
        fs::create_dir_all(abandoned.join("half-made")).unwrap();
        let claimed = Staging::create(parent.path()).unwrap();
        sweep(parent.path());
        assert!(claimed.root().exists() && foreign.exists() && !abandoned.exists());
    }

    #[test]
    fn publishing_replaces_the_whole_directory() {
        let parent = tempfile::tempdir().unwrap();
        let destination = parent.path().join("result");
        for name in ["old", "new"] {
            let staging = Staging::create(parent.path()).unwrap();
            staging.create_file(name).unwrap();
            staging.publish(&destination).unwrap();
        }
        assert!(destination.join("new").exists() && !destination.join("old").exists());
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
    }
}
