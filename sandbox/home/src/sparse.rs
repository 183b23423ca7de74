use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use rustix::fs::{SeekFrom, ioctl_ficlone, seek};
use rustix::io::Errno;

const PAGE: usize = 4096;

/// Copies into an empty file: by reflink where the filesystem has it, or else leaving a hole for
/// every page of zeros.
pub fn copy_sparse(from: &File, to: &File) -> io::Result<()> {
    if ioctl_ficlone(to, from).is_ok() {
        return Ok(());
    }
    to.set_len(from.metadata()?.len())?;
    let mut buffer = vec![0; 256 << 10];
    let mut offset = 0;
    while let Some(data) = next_data(from, offset, buffer.len())? {
        let piece = &mut buffer[..(data.end - data.start) as usize];
        from.read_exact_at(piece, data.start)?;
        write_sparse(to, piece, data.start)?;
        offset = data.end;
    }
    Ok(())
}

/// The next stretch from `offset` on that is no hole.
pub fn next_data(file: &File, offset: u64, max_bytes: usize) -> io::Result<Option<Range<u64>>> {
    let start = match seek(file, SeekFrom::Data(offset)) {
        Err(Errno::NXIO) => return Ok(None),
        start => start?,
    };
    Ok(Some(start..seek(file, SeekFrom::Hole(start))?.min(start + max_bytes as u64)))
}

/// Writes over a hole, leaving out each page of zeros.
pub fn write_sparse(to: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let flush = |start, end| to.write_all_at(&bytes[start..end], offset + start as u64);
    let mut start = 0;
    for (index, page) in bytes.chunks(PAGE).enumerate() {
        if page == &[0; PAGE][..page.len()] {
            flush(start, index * PAGE)?;
            start = index * PAGE + page.len();
        }
    }
    flush(start, bytes.len())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn a_copy_has_the_same_bytes_and_keeps_the_holes() {
        let (from, to) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
        let mut expected = vec![0; (8 << 20) + 5];
        from.set_len(expected.len() as u64).unwrap();
        for (offset, length) in [(0, 3), (PAGE - 1, 2), (1 << 20, 300_000), (8 << 20, 1)] {
            expected[offset..offset + length].fill(7);
            from.write_all_at(&vec![7; length], offset as u64).unwrap();
        }
        copy_sparse(&from, &to).unwrap();

        let mut found = Vec::new();
        io::Read::read_to_end(&mut &to, &mut found).unwrap();
        assert!(found == expected);
        assert!(to.metadata().unwrap().blocks() * 512 < 1 << 20);
    }
}
