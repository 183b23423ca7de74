//! Images: their layers, their manifests and their names; and the kernel's file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;

use mamparo_image::{Digest, ImageName, fuzzing};
use tar::EntryType;

use super::archive;
use crate::Parser;
use crate::input::{as_text, texts};

pub const TARGET: &[Parser] = &[
    Parser { read: listed_layers, seeds: || texts(&[LAYERS]) },
    Parser { read: raw_layer, seeds: || vec![archive::from_lines(ONE_LAYER.as_bytes())] },
    Parser { read: |bytes| as_text(bytes, documents), seeds: || texts(&[OCI, DOCKER]) },
    Parser { read: raw_archive, seeds: || vec![archive_of(DOCKER)] },
    Parser { read: |bytes| as_text(bytes, name), seeds: names },
    Parser { read: |bytes| fuzzing::kernel_payload(bytes).is_some(), seeds: || vec![kernel()] },
];

const LAYERS: &str = "5./\n5usr\n2lib usr/../usr/lib\nxSCHILY.xattr.user.a b\nxuid 7\n0lib/a text\n\
    1b lib/a\n3null\n6pipe\n|0usr/.wh..wh..opq\n0.wh.b\nL- long/name\n0- text";
const ONE_LAYER: &str = "xmtime 1.5\n0a/b text\n2c a\n4d";
const OCI: &str = include_str!("../../seeds/image/oci.txt");
const DOCKER: &str = include_str!("../../seeds/image/docker.txt");

fn scratch() -> File {
    tempfile::tempfile().unwrap()
}

/// Layers as [`archive::from_lines`] takes them, with `|` between them.
fn listed_layers(bytes: &[u8]) -> bool {
    let layers = Vec::from_iter(bytes.split(|&byte| byte == b'|').map(archive::from_lines));
    disk_of(layers.iter().map(Vec::as_slice)).is_ok()
}

fn raw_layer(bytes: &[u8]) -> bool {
    let layer = archive::resummed(bytes);
    let (first, second) = layer.split_at(layer.len() / 3);
    let [whole, cut] = [(&layer[..], &[][..]), (first, second)].map(|(first, second)| {
        let mut bytes = Vec::new();
        disk_of([first.chain(second)].into_iter()).ok()?.read_to_end(&mut bytes).unwrap();
        Some(bytes)
    });
    assert!(whole == cut, "the disk does not depend on how the bytes arrive");
    whole.is_some()
}

fn disk_of(layers: impl Iterator<Item = impl Read>) -> io::Result<File> {
    const BLOCK_COUNT_OFFSET: u64 = 1024 + 36;
    let (disk, mut blocks) = (scratch(), [0; 4]);
    fuzzing::convert_layers(layers, disk.try_clone().unwrap())?;
    disk.read_exact_at(&mut blocks, BLOCK_COUNT_OFFSET).unwrap();
    assert_eq!(disk.metadata().unwrap().len(), u64::from(u32::from_le_bytes(blocks)) * 4096);
    Ok(disk)
}

/// A file for each line: its name, a space and its contents. The name `-` makes it a blob, and a
/// later `$0` or `#0` stands for the digest or the size of the first line's file.
fn archive_of(lines: &str) -> Vec<u8> {
    let (mut archive, mut earlier) = (tar::Builder::new(Vec::new()), Vec::<(Digest, usize)>::new());
    for (name, text) in lines.lines().map(|it| it.split_once(' ').unwrap_or((it, ""))).take(10) {
        let text = earlier.iter().zip(0..).fold(text.to_owned(), |text, ((digest, size), line)| {
            text.replace(&format!("${line}"), &digest.to_string())
                .replace(&format!("#{line}"), &size.to_string())
        });
        let digest = Digest::of(text.as_bytes());
        let path = if name == "-" { format!("blobs/sha256/{}", digest.hex()) } else { name.into() };
        archive::append(&mut archive, EntryType::Regular, [path.as_bytes(), b""], text.as_bytes());
        earlier.push((digest, text.len()));
    }
    archive.into_inner().unwrap()
}

fn documents(lines: &str) -> bool {
    raw_archive(&archive_of(lines))
}

fn raw_archive(bytes: &[u8]) -> bool {
    let mut file = scratch();
    file.write_all(&archive::resummed(bytes)).unwrap();
    !bytes.is_empty() && fuzzing::convert_archive(file, scratch()).is_ok()
}

fn name(text: &str) -> bool {
    let Ok(shown) = text.parse::<ImageName>().map(|name| name.to_string()) else { return false };
    assert_eq!(shown.parse::<ImageName>().ok().map(|name| name.to_string()), Some(shown));
    true
}

fn names() -> Vec<Vec<u8>> {
    let pinned = format!("a.example:5000/b__c/d@{}", Digest::of(b""));
    texts(&["python:3.12", "index.docker.io/library/a", "localhost/a-b", &pinned])
}

fn kernel() -> Vec<u8> {
    let mut image = vec![0; 1040];
    (image[0x1f1], image[0x24c]) = (1, 16);
    image[0x202..][..4].copy_from_slice(b"HdrS");
    image
}
