//! This crate's private parsers, with no jail, for the fuzz targets.

use std::fs::File;
use std::io::{self, Read};

use mamparo_feedback::Result;

use super::{Source, catalog, convert, erofs, layer, tree};

/// Plain tar streams, with no digests to match.
pub fn convert_layers(layers: impl Iterator<Item = impl Read>, disk: File) -> io::Result<()> {
    let (mut tree, mut disk) = (tree::Tree::new(), erofs::Disk::new(disk));
    for archive in layers {
        tree.begin_layer();
        layer::apply(archive, &mut tree, &mut disk)?;
    }
    disk.finish(&tree)
}

/// The first image of an archive, which must not be empty, or stdin is read in its place.
pub fn convert_archive(archive: File, disk: File) -> Result<()> {
    let source = Source::open(archive)?;
    convert(&source, catalog::read(&source)?.swap_remove(0), disk, &mut drop).map(drop)
}

pub fn kernel_payload(image: &[u8]) -> Option<&[u8]> {
    crate::debian::bzimage::payload(image)
}
