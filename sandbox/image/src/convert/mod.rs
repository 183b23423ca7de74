//! The converter: from layers to one EROFS disk. All of this module runs in a jail.
//!
//! NO-HOST-PARSE: no file of an image is ever created on the host. File contents stream straight
//! into the disk, and names, owners and links exist only in a tree in memory.

mod catalog;
mod compression;
mod erofs;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod layer;
mod source;
mod tar_stream;
mod tree;

use std::fs::File;
use std::io::{self, BufReader, Read};

use catalog::{Blueprint, Layer};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_jail::Syscalls;
use mamparo_jail::helper::{self, Helper};
use serde::{Deserialize, Serialize};
use source::Source;

use crate::digest::Hashing;
use crate::oci::MAX_IMAGE_BYTES;
use crate::{Digest, Settings};

/// Where the jail shows a layout. An archive comes as stdin instead.
pub(crate) const INPUT_DIRECTORY: &str = "/input";
const NEWS_EVERY_BYTES: u64 = 4 << 20;

/// The jail is passed the spool file, and for `Convert` then the disk.
#[derive(Serialize, Deserialize)]
pub enum Converter {
    Inspect,
    Convert(Digest),
}

#[derive(Serialize, Deserialize)]
pub enum Converted {
    Candidates(Vec<Candidate>),
    Disk(Settings),
}

#[derive(Serialize, Deserialize)]
pub struct Candidate {
    pub(crate) id: Digest,
    pub(crate) names: Vec<String>,
    /// An OCI layout may give an image only a tag.
    pub(crate) tags: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Done {
    pub(crate) bytes: u64,
    pub(crate) of: u64,
}

impl Helper for Converter {
    const NAME: &str = "__convert";
    type News = Done;
    type Outcome = Converted;

    fn syscalls() -> Syscalls {
        Syscalls::base().allow(&[libc::SYS_ftruncate, libc::SYS_fallocate])
    }

    fn work(self, mut passed: helper::Passed, tell: &mut dyn FnMut(Done)) -> Result<Converted> {
        let source = Source::open(passed.next_file()?)?;
        let blueprints = catalog::read(&source)?;
        let Self::Convert(id) = self else {
            return Ok(Converted::Candidates(
                blueprints.into_iter().map(|image| image.candidate).collect(),
            ));
        };
        let blueprint = blueprints.into_iter().find(|image| image.candidate.id == id);
        let blueprint = blueprint.ok_or_else(|| damaged("it changed while it was read"))?;
        convert(&source, blueprint, passed.next_file()?, tell).map(Converted::Disk)
    }
}

fn convert(
    source: &Source,
    image: Blueprint,
    disk: File,
    tell: &mut dyn FnMut(Done),
) -> Result<Settings> {
    let sizes = image.layers.iter().map(|layer| Ok(source.open_file(&layer.path)?.len()));
    let total = sizes.sum::<Result<u64>>()?;
    tell(Done { bytes: 0, of: total });

    let (mut tree, mut disk, mut done) = (tree::Tree::new(), erofs::Disk::new(disk), 0);
    for (number, layer) in (1..).zip(&image.layers) {
        let blob = source.open_file(&layer.path)?;
        let size = blob.len();
        let blob = Counting {
            inner: blob,
            on_read: |length| {
                if (done + length) / NEWS_EVERY_BYTES > done / NEWS_EVERY_BYTES {
                    tell(Done { bytes: done + length, of: total });
                }
                done += length;
            },
        };
        tree.begin_layer();
        read_layer(layer, blob, size, |archive| layer::apply(archive, &mut tree, &mut disk))
            .map_err(|problem| {
                problem.within(format_args!("layer {number} of {}", image.layers.len()))
            })?;
    }
    disk.finish(&tree).doing("write the image's disk")?;
    Ok(image.settings)
}

/// Lets `apply` read a layer's archive, and checks the layer's size and both of its digests.
fn read_layer(
    layer: &Layer,
    blob: impl Read,
    size: u64,
    apply: impl FnOnce(&mut dyn Read) -> io::Result<()>,
) -> Result<()> {
    if let Some(stated) = layer.blob.as_ref().map(|blob| blob.size).filter(|&stated| stated != size)
    {
        let fault = if size < stated { "truncated" } else { "too long" };
        return Err(damaged(format!(
            "it is {fault}: {size} bytes where its manifest says {stated}"
        )));
    }
    let mut stored = Hashing::new(blob);
    let unpacked = compression::decompress(&mut stored).and_then(|plain| {
        let mut archive =
            BufReader::with_capacity(256 << 10, Hashing::new(plain.take(MAX_IMAGE_BYTES)));
        apply(&mut archive)?;
        archive.into_inner().finish()
    });
    // Damage explains whatever else went wrong, so it is reported first.
    let (digest, _) = stored.finish().doing("read it")?;
    if let Some(blob) = layer.blob.as_ref().filter(|blob| blob.digest != digest) {
        return Err(damaged(format!("it does not match its digest {}", blob.digest)));
    }
    match unpacked.map_err(unreadable)? {
        (diff_id, _) if diff_id == layer.diff_id => Ok(()),
        _ => Err(damaged(format!("its contents do not match their digest {}", layer.diff_id))),
    }
}

fn damaged(what: impl Into<String>) -> Problem {
    Problem::new(what, "fetch or export the image again")
}

/// Tells the image's faults from the host's.
fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            Problem::io("write the image's disk", &error)
        }
        io::ErrorKind::FileTooLarge => Problem::new(
            format!("it unpacks to over {} GiB", MAX_IMAGE_BYTES >> 30),
            "use a smaller image",
        ),
        io::ErrorKind::UnexpectedEof => damaged("it is truncated"),
        _ => Problem::new("it cannot be unpacked", "build and export the image again")
            .because(&error),
    }
}

fn invalid(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into())
}

struct Counting<R, F> {
    inner: R,
    on_read: F,
}

impl<R: Read, F: FnMut(u64)> Read for Counting<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&length| (self.on_read)(length as u64))
    }
}

#[cfg(test)]
mod tests;
