//! A sparse file as a stream, which is also how a fleet stores it.
//!
//! ```text
//! "MPD1"  length:u64  { offset:u64  size:u32  an LZ4 block of up to 1 MiB }  length:u64  0:u32
//! ```
//!
//! NO-HOST-PARSE: the file's own bytes are never looked at. Another host may have written the
//! stream, so its pieces must come in order and stay within the length.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use lz4_flex::block::{compress, decompress, get_maximum_output_size};
use mamparo_home::{next_data, write_sparse};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::task::spawn_blocking;

const MAGIC: &[u8; 4] = b"MPD1";
const PIECE: usize = 1 << 20;

pub(super) async fn pack(file: File, to: &mut (impl AsyncWrite + Unpin)) -> io::Result<()> {
    let (length, file) = (file.metadata()?.len(), Arc::new(file));
    let read_from = |offset| {
        let file = file.clone();
        spawn_blocking(move || {
            let Some(data) = next_data(&file, offset, PIECE)? else { return Ok(None) };
            let mut bytes = vec![0; (data.end - data.start) as usize];
            file.read_exact_at(&mut bytes, data.start)?;
            io::Result::Ok(Some((data.end, framed(data.start, &compress(&bytes)))))
        })
    };
    to.write_all(&[&MAGIC[..], &length.to_be_bytes()].concat()).await?;
    let mut reading = read_from(0);
    while let Some((end, piece)) = reading.await?? {
        reading = read_from(end);
        to.write_all(&piece).await?;
    }
    to.write_all(&framed(length, &[])).await
}

fn framed(offset: u64, block: &[u8]) -> Vec<u8> {
    [&offset.to_be_bytes()[..], &(block.len() as u32).to_be_bytes(), block].concat()
}

/// Into an empty file. It succeeds only if the stream itself ends well.
pub async fn unpack(
    from: &mut (impl AsyncRead + Unpin),
    file: File,
    max_bytes: u64,
) -> io::Result<()> {
    let (magic, length) = (from.read_u32().await?.to_be_bytes(), from.read_u64().await?);
    require(magic == *MAGIC && length <= max_bytes)?;
    file.set_len(length)?;
    let (file, mut end) = (Arc::new(file), 0);
    loop {
        let (offset, size) = (from.read_u64().await?, from.read_u32().await? as usize);
        require((end..=length).contains(&offset) && size <= get_maximum_output_size(PIECE))?;
        if size == 0 {
            return require(offset == length && from.read(&mut [0]).await? == 0);
        }
        let (mut block, file) = (vec![0; size], file.clone());
        from.read_exact(&mut block).await?;
        let write = move || {
            let bytes = decompress(&block, PIECE).map_err(io::Error::other)?;
            require(!bytes.is_empty() && bytes.len() as u64 <= length - offset)?;
            write_sparse(&file, &bytes, offset).map(|()| offset + bytes.len() as u64)
        };
        end = spawn_blocking(write).await??;
    }
}

fn require(is_sound: bool) -> io::Result<()> {
    let damaged = || io::Error::new(io::ErrorKind::InvalidData, "the packed disk is damaged");
    is_sound.then_some(()).ok_or_else(damaged)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    async fn unpacked(stream: &[u8], max_bytes: u64) -> io::Result<File> {
        let file = tempfile::tempfile()?;
        unpack(&mut &*stream, file.try_clone()?, max_bytes).await.map(|()| file)
    }

    #[tokio::test]
    async fn a_disk_keeps_its_bytes_and_its_holes_and_no_part_of_one_is_taken() {
        let (disk, bytes) = (tempfile::tempfile().unwrap(), b"0123456789".repeat(PIECE / 8));
        disk.set_len(1 << 30).unwrap();
        disk.write_all_at(&bytes, 5 << 20).unwrap();
        let mut stream = Vec::new();
        pack(disk, &mut stream).await.unwrap();

        let (copy, mut found) = (unpacked(&stream, 1 << 30).await.unwrap(), vec![0; bytes.len()]);
        copy.read_exact_at(&mut found, 5 << 20).unwrap();
        let facts = copy.metadata().unwrap();
        assert!(found == bytes && facts.len() == 1 << 30 && facts.blocks() * 512 < 2 << 20);

        assert!(unpacked(&stream, (1 << 30) - 1).await.is_err());
        assert!(unpacked(&stream[..stream.len() - 12], 1 << 30).await.is_err());
        let backwards = [&stream[..stream.len() - 12], &stream[12..]].concat();
        assert!(unpacked(&backwards, 1 << 30).await.is_err());
    }
}
