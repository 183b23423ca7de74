//! The images on this host.
//!
//! ```text
//! images/names.json        name -> id
//! images/<id>/image.json   the record
//! images/<id>/disk.erofs
//! images/pins/<id>         an empty file, while a stored disk lies over the image
//! ```
//!
//! An id is the digest of the image's configuration, as in Docker. An image lasts as long as it
//! has a name or a pin; a running sandbox holds its disk open, and so does not mind its removal.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mamparo_feedback::{Doing, Problem, Result};
use mamparo_home::{Area, Lock, Staging, read_json};
use serde::{Deserialize, Serialize};

use crate::{Digest, ImageName, Settings};

const FORMAT: u32 = 1;
const NAMES: &str = "images/names.json";
const PINS: &str = "images/pins";
const RECORD: &str = "image.json";
pub(crate) const DISK: &str = "disk.erofs";

#[derive(Clone)]
pub struct Images {
    pub(crate) area: Area,
}

pub struct Image {
    pub id: Digest,
    pub origin: Origin,
    pub settings: Settings,
    pub disk: File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// Made on this host from Debian's signed packages, so no tenant had a hand in it.
    Packages,
    Pulled,
    Imported,
    Built,
}

pub struct Listing {
    pub name: String,
    pub id: Digest,
    pub origin: Origin,
    pub disk_bytes: u64,
    pub added: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Record {
    origin: Origin,
    settings: Settings,
    disk_bytes: u64,
    added: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Names {
    format: u32,
    names: BTreeMap<String, Digest>,
}

impl Images {
    pub const DISK: &str = DISK;

    pub fn new(area: &Area) -> Result<Self> {
        area.directory("images")?;
        Ok(Self { area: area.clone() })
    }

    /// Finds an image by its name, or by the start of its id.
    pub fn get(&self, name: &ImageName) -> Result<Option<Image>> {
        let (_lock, names) = self.open_names()?;
        let Some(id) = names.find(name) else { return Ok(None) };
        let damaged = || {
            let next_step =
                format!("run `mamparo image remove {name}`, then pull, import or build it again");
            Problem::new(format!("the image `{name}` is damaged on this host's disk"), next_step)
        };
        self.open(id).map(Some).ok_or_else(damaged)
    }

    pub fn list(&self) -> Result<Vec<Listing>> {
        let (_lock, names) = self.open_names()?;
        let listing = |(name, id)| {
            let Record { origin, disk_bytes, added, .. } = self.record(id)?;
            Some(Listing { name, id, origin, disk_bytes, added })
        };
        Ok(names.names.into_iter().filter_map(listing).collect())
    }

    /// Removes a name, or all the names of an id, and returns what it removed.
    pub fn remove(&self, name: &ImageName) -> Result<Vec<String>> {
        let (_lock, mut names) = self.open_names()?;
        let id = names.find(name).ok_or_else(|| names.unknown(name))?;
        let exact = Some(name.to_string()).filter(|name| names.names.contains_key(name));
        let goes = |name: &String, named: &mut Digest| {
            exact.as_ref().map_or(*named == id, |exact| exact == name)
        };
        let removed = names.names.extract_if(.., goes).map(|(name, _)| name).collect();
        self.save(&names).map(|()| removed)
    }

    /// Keeps an image through the removal of its names. `None` if it is no longer here.
    pub fn pin(&self, id: Digest) -> Result<Option<Image>> {
        let (_lock, _) = self.open_names()?;
        self.open(id).map(|image| self.write_pin(id).map(|()| image)).transpose()
    }

    pub fn unpin_all_but(&self, kept: &BTreeSet<Digest>) -> Result<()> {
        let (_lock, names) = self.open_names()?;
        for id in self.stored_ids().filter(|id| !kept.contains(id)) {
            let _ = fs::remove_file(self.pin_path(id));
        }
        self.discard_nameless(&names)
    }

    /// Copies an image's files into a directory, for [`Self::take_back`].
    pub fn copy_to(&self, id: Digest, directory: &Path) -> Result<()> {
        copy_files(&self.directory(id), directory)
    }

    /// The image is pinned, and has no name unless it was here already.
    pub fn take_back(&self, id: Digest, directory: &Path) -> Result<()> {
        if self.pin(id)?.is_some() {
            return Ok(());
        }
        let staging = self.area.stage()?;
        copy_files(directory, staging.root())?;
        self.publish_pinned(staging, id)
    }

    /// Its record and its disk, for another host's [`Self::receive`].
    pub fn send(&self, id: Digest) -> Option<(String, File)> {
        Some((fs::read_to_string(self.directory(id).join(RECORD)).ok()?, self.open(id)?.disk))
    }

    /// The image is pinned. `staging` holds its disk, as [`Self::DISK`].
    pub fn receive(&self, id: Digest, record: &str, staging: Staging) -> Result<()> {
        fs::write(staging.path(RECORD), record).doing("write an image's record")?;
        // Here, so that the lock is not held while gigabytes reach the disk.
        mamparo_home::sync_tree(staging.root()).doing("write the new image")?;
        self.publish_pinned(staging, id)
    }

    fn publish_pinned(&self, staging: Staging, id: Digest) -> Result<()> {
        let (_lock, _) = self.open_names()?;
        self.write_pin(id)?;
        staging.publish(&self.directory(id))
    }

    /// The error for a name that [`Self::get`] did not find.
    pub fn unknown(&self, name: &ImageName) -> Problem {
        self.open_names().map_or_else(|problem| problem, |(_lock, names)| names.unknown(name))
    }

    /// Names an image that is already here and whole. Returns whether there was one.
    pub fn name_existing(&self, id: Digest, new_names: &[ImageName]) -> Result<bool> {
        let (_lock, names) = self.open_names()?;
        if self.open(id).is_none() {
            return Ok(false);
        }
        self.add_names(names, id, new_names).map(|()| true)
    }

    /// Takes in a staging directory that holds the finished [`DISK`].
    pub(crate) fn add(
        &self,
        staging: Staging,
        (id, origin, settings): (Digest, Origin, Settings),
        new_names: &[ImageName],
    ) -> Result<()> {
        let disk = File::open(staging.path(DISK)).doing("open the new image")?;
        // Here, so that the lock is not held while gigabytes reach the disk.
        disk.sync_all().doing("write the new image")?;
        let disk_bytes = disk.metadata().doing("measure the new image")?.len();
        staging.write_json(
            RECORD,
            &Record { origin, settings, disk_bytes, added: SystemTime::now() },
        )?;
        let (_lock, names) = self.open_names()?;
        staging.publish(&self.directory(id))?;
        self.add_names(names, id, new_names)
    }

    fn add_names(&self, mut names: Names, id: Digest, new_names: &[ImageName]) -> Result<()> {
        names.names.extend(new_names.iter().map(|name| (name.to_string(), id)));
        self.save(&names)
    }

    fn open(&self, id: Digest) -> Option<Image> {
        let Record { origin, settings, disk_bytes, .. } = self.record(id)?;
        let disk = File::open(self.directory(id).join(DISK)).ok()?;
        (disk.metadata().ok()?.len() == disk_bytes).then_some(Image { id, origin, settings, disk })
    }

    fn record(&self, id: Digest) -> Option<Record> {
        read_json(&self.directory(id).join(RECORD)).ok().flatten()
    }

    fn directory(&self, id: Digest) -> PathBuf {
        self.area.path("images").join(id.hex())
    }

    fn pin_path(&self, id: Digest) -> PathBuf {
        self.area.path(PINS).join(id.hex())
    }

    fn write_pin(&self, id: Digest) -> Result<()> {
        if self.pin_path(id).exists() {
            return Ok(());
        }
        let pins = self.area.directory(PINS)?;
        File::create(self.pin_path(id))
            .and_then(|_| File::open(pins)?.sync_all())
            .doing("pin an image")
    }

    /// Every use of the store passes through here.
    fn open_names(&self) -> Result<(Lock, Names)> {
        let lock = self.area.lock("images", || ())?;
        let names = match read_json::<Names>(&self.area.path(NAMES))? {
            Some(names) if names.format > FORMAT => {
                let what = format!(
                    "the images in {} are from a newer Mamparo",
                    self.area.root().display()
                );
                return Err(Problem::new(what, "upgrade Mamparo, or set another MAMPARO_HOME"));
            }
            Some(names) => names,
            // If the index was lost, the images that it named are kept under their ids.
            None => {
                let names =
                    self.stored_ids().map(|id| (format!("recovered:{}", id.short()), id)).collect();
                let names = Names { format: FORMAT, names };
                self.area.write_json(NAMES, &names)?;
                names
            }
        };
        // A process may have been killed between storing an image and naming it.
        self.discard_nameless(&names)?;
        Ok((lock, names))
    }

    fn save(&self, names: &Names) -> Result<()> {
        self.area.write_json(NAMES, names)?;
        self.discard_nameless(names)
    }

    fn discard_nameless(&self, names: &Names) -> Result<()> {
        let is_wanted = |id: &Digest| {
            names.names.values().any(|named| named == id) || self.pin_path(*id).exists()
        };
        let mut nameless = self.stored_ids().filter(|id| !is_wanted(id));
        nameless.try_for_each(|id| self.area.discard(&self.directory(id)))
    }

    fn stored_ids(&self) -> impl Iterator<Item = Digest> {
        let entries = fs::read_dir(self.area.path("images")).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| format!("sha256:{}", entry.file_name().display()).try_into().ok())
    }
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    [RECORD, DISK].into_iter().try_for_each(|name| {
        let source = from.join(name);
        fs::copy(&source, to.join(name)).map(drop).doing(format_args!("copy {}", source.display()))
    })
}

impl Names {
    fn find(&self, name: &ImageName) -> Option<Digest> {
        let text = name.to_string();
        let prefix = text.strip_prefix("sha256:").unwrap_or(&text);
        let by_id =
            || self.names.values().find(|id| prefix.len() >= 12 && id.hex().starts_with(prefix));
        self.names.get(&text).or_else(by_id).copied()
    }

    fn unknown(&self, name: &ImageName) -> Problem {
        let text = name.to_string();
        let likeness = |known: &&String| (strsim::jaro_winkler(known, &text) * 100.0) as u32;
        let alike = self.names.keys().max_by_key(likeness).filter(|known| likeness(known) >= 85);
        let guess = alike.map(|known| format!(" (did you mean `{known}`?)")).unwrap_or_default();
        Problem::new(
            format!("there is no image `{name}` on this host{guess}"),
            format!("run `mamparo image pull {name}`, or see `mamparo image list`"),
        )
    }
}
