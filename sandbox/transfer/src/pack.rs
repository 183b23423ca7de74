use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use tar::{EntryType, Header};

use crate::{FileFacts, OnSkip, Parcel, at};

const PAGE: u64 = 4096;
const MAX_UNSIZED: u64 = 16 << 20;

/// Writes a file or a directory as a parcel. Only `source` itself may be a link that is followed.
pub fn pack(source: &Path, mut out: impl Write, on_skip: OnSkip<'_>) -> io::Result<()> {
    let metadata = at(source, fs::metadata(source))?;
    let mut write_head = |head: Parcel| crate::write_message(&mut out, &head);
    if metadata.is_dir() {
        write_head(Parcel::Directory)?;
        Archiver::new(out, Fidelity::Contents, on_skip).archive(source)
    } else if metadata.is_file() {
        let (size, mut contents) = at(source, sized(source, metadata.len()))?;
        let (mode, modified) = (metadata.mode(), metadata.mtime());
        write_head(Parcel::File(FileFacts { size, mode, modified }))?;
        at(source, io::copy(&mut contents, &mut out))?;
        out.flush()
    } else {
        at(source, Err(io::Error::other("neither a file nor a directory")))
    }
}

/// A file in `/proc` or `/sys` claims no bytes or one page, whatever it holds.
fn sized(path: &Path, claimed: u64) -> io::Result<(u64, Box<dyn Read>)> {
    if claimed > PAGE {
        return Ok((claimed, Box::new(Exactly::open(path, claimed)?)));
    }
    let mut bytes = Vec::new();
    match File::open(path)?.take(MAX_UNSIZED + 1).read_to_end(&mut bytes)? as u64 {
        size @ ..=MAX_UNSIZED => Ok((size, Box::new(io::Cursor::new(bytes)))),
        _ => Err(io::Error::other("it states no size, and holds over 16 MiB")),
    }
}

/// Writes a whole root filesystem as an image layer.
pub fn pack_root(root: &Path, out: impl Write) -> io::Result<()> {
    Archiver::new(out, Fidelity::Layer, &mut |_, _| ()).archive(root)
}

#[derive(Clone, Copy, PartialEq)]
enum Fidelity {
    /// Files, directories and symbolic links. Hard links become separate files.
    Contents,
    /// Hard links and extended attributes too.
    Layer,
}

struct Archiver<'a, W: Write> {
    tar: tar::Builder<W>,
    fidelity: Fidelity,
    first_names: HashMap<(u64, u64), PathBuf>,
    on_skip: OnSkip<'a>,
}

impl<'a, W: Write> Archiver<'a, W> {
    fn new(out: W, fidelity: Fidelity, on_skip: OnSkip<'a>) -> Self {
        Self { tar: tar::Builder::new(out), fidelity, first_names: HashMap::new(), on_skip }
    }

    fn archive(mut self, root: &Path) -> io::Result<()> {
        let mut pending = vec![PathBuf::new()];
        while let Some(directory) = pending.pop() {
            let listed = root.join(&directory);
            for entry in at(&listed, fs::read_dir(&listed))? {
                let entry = at(&listed, entry)?;
                let (path, name) = (entry.path(), directory.join(entry.file_name()));
                let metadata = at(&path, entry.metadata())?;
                at(&path, self.append(&path, &name, &metadata))?;
                if metadata.is_dir() {
                    pending.push(name);
                }
            }
        }
        self.tar.into_inner()?.flush()
    }

    fn append(&mut self, path: &Path, name: &Path, metadata: &Metadata) -> io::Result<()> {
        if !(metadata.is_file() || metadata.is_dir() || metadata.is_symlink()) {
            (self.on_skip)(name, "it is a device, a socket or a pipe");
            return Ok(());
        }
        let mut header = Header::new_gnu();
        header.set_mode(metadata.mode() & 0o7777);
        header.set_uid(metadata.uid().into());
        header.set_gid(metadata.gid().into());
        header.set_mtime(metadata.mtime().try_into().unwrap_or(0));
        header.set_size(0);

        if self.fidelity == Fidelity::Layer {
            if let Some(first) = self.earlier_name(name, metadata) {
                header.set_entry_type(EntryType::Link);
                return self.tar.append_link(&mut header, name, first);
            }
            let attributes = extended_attributes(path)?;
            let records = attributes.iter().map(|(key, value)| (key.as_str(), value.as_slice()));
            self.tar.append_pax_extensions(records)?;
        }

        if metadata.is_dir() {
            header.set_entry_type(EntryType::Directory);
            self.tar.append_data(&mut header, name, io::empty())
        } else if metadata.is_symlink() {
            header.set_entry_type(EntryType::Symlink);
            self.append_symlink(header, name, &fs::read_link(path)?)
        } else {
            header.set_entry_type(EntryType::Regular);
            header.set_size(metadata.len());
            self.tar.append_data(&mut header, name, Exactly::open(path, metadata.len())?)
        }
    }

    fn append_symlink(&mut self, mut header: Header, name: &Path, target: &Path) -> io::Result<()> {
        // `append_link` tidies a target that fits the header; a copy must keep it to the byte.
        match header.set_link_name_literal(target.as_os_str().as_bytes()) {
            Ok(()) => self.tar.append_data(&mut header, name, io::empty()),
            Err(_) => self.tar.append_link(&mut header, name, target),
        }
    }

    fn earlier_name(&mut self, name: &Path, metadata: &Metadata) -> Option<PathBuf> {
        if !metadata.is_file() || metadata.nlink() < 2 {
            return None;
        }
        match self.first_names.entry((metadata.dev(), metadata.ino())) {
            Entry::Occupied(first) => Some(first.get().clone()),
            Entry::Vacant(slot) => {
                slot.insert(name.into());
                None
            }
        }
    }
}

/// A file's extended attributes, as PAX records.
fn extended_attributes(path: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut names = match rustix::fs::llistxattr(path, &mut [0u8; 0]) {
        Ok(0) | Err(rustix::io::Errno::NOTSUP) => return Ok(Vec::new()),
        length => vec![0u8; length?],
    };
    let length = rustix::fs::llistxattr(path, &mut names)?;
    let mut records = Vec::new();
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let mut value = vec![0u8; rustix::fs::lgetxattr(path, name, &mut [0u8; 0])?];
        rustix::fs::lgetxattr(path, name, &mut value)?;
        records.push((format!("SCHILY.xattr.{}", String::from_utf8_lossy(name)), value));
    }
    Ok(records)
}

/// Yields the size that was announced, or fails: any other length would shift the whole archive.
pub(crate) struct Exactly<R>(pub(crate) io::Take<R>);

impl Exactly<File> {
    fn open(path: &Path, size: u64) -> io::Result<Self> {
        Ok(Self(File::open(path)?.take(size)))
    }
}

impl<R: Read> Read for Exactly<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if self.0.limit() > 0 && !buffer.is_empty() => {
                Err(io::Error::new(io::ErrorKind::UnexpectedEof, "it ended before its stated size"))
            }
            length => Ok(length),
        }
    }
}
