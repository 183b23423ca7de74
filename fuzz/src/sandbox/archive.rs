//! Tar archives, whose checksums and alignment few mutations would survive.

use tar::{Builder, EntryType, Header};

const BLOCK: usize = 512;

/// A member for each line: its type flag, its path, a space, and its contents or its link's target.
/// For the flag `x`, those are the key and the value of a PAX record.
pub(super) fn from_lines(lines: &[u8]) -> Vec<u8> {
    let mut archive = Builder::new(Vec::new());
    for (&flag, rest) in lines.split(|&byte| byte == b'\n').filter_map(<[u8]>::split_first) {
        let mut parts = rest.splitn(2, |&byte| byte == b' ');
        let (path, text) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        match EntryType::new(flag) {
            EntryType::XHeader => {
                let key = String::from_utf8_lossy(path);
                archive.append_pax_extensions([(&*key, text)]).unwrap();
            }
            kind @ (EntryType::Link | EntryType::Symlink) => {
                append(&mut archive, kind, [path, text], b"");
            }
            kind => append(&mut archive, kind, [path, b""], text),
        }
    }
    archive.into_inner().unwrap()
}

/// The names are not checked, and those that are too long are cut.
pub(super) fn append(
    archive: &mut Builder<Vec<u8>>,
    kind: EntryType,
    [path, target]: [&[u8]; 2],
    contents: &[u8],
) {
    let mut header = Header::new_ustar();
    let fields = header.as_old_mut();
    fields.name.iter_mut().zip(path).for_each(|(to, from)| *to = *from);
    fields.linkname.iter_mut().zip(target).for_each(|(to, from)| *to = *from);
    header.set_entry_type(kind);
    header.set_mode(0o7777);
    header.set_mtime(0);
    header.set_device_major(1).and(header.set_device_minor(3)).unwrap();
    header.set_size(contents.len() as u64);
    header.set_cksum();
    archive.append(&header, contents).unwrap();
}

/// The same bytes, with a true checksum in each block that looks like a header.
pub(super) fn resummed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for block in bytes.as_chunks_mut::<BLOCK>().0 {
        let mut header = Header::from_byte_slice(block).clone();
        if header.as_ustar().is_some() || header.as_gnu().is_some() {
            header.set_cksum();
            *block = *header.as_bytes();
        }
    }
    bytes
}
