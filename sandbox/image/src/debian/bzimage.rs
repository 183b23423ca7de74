//! Takes the ELF kernel out of a bzImage, which spares each boot from unpacking it under emulation.

use std::io::{self, Read};

/// Offsets in the setup header, from the kernel's `Documentation/arch/x86/boot.rst`.
const SETUP_SECTORS: usize = 0x1f1;
const SIGNATURE: usize = 0x202;
const PAYLOAD_OFFSET: usize = 0x248;
const PAYLOAD_LENGTH: usize = 0x24c;

pub(super) fn extract_elf(image: &[u8]) -> io::Result<Vec<u8>> {
    let unexpected = || io::Error::other("it is not a bzImage with an LZ4 payload");
    let mut elf = Vec::new();
    lz4_flex::frame::FrameDecoder::new(payload(image).ok_or_else(unexpected)?)
        .read_to_end(&mut elf)?;
    if elf.starts_with(b"\x7fELF") { Ok(elf) } else { Err(unexpected()) }
}

pub(crate) fn payload(image: &[u8]) -> Option<&[u8]> {
    let number =
        |offset: usize| Some(u32::from_le_bytes(*image.get(offset..)?.first_chunk()?) as usize);
    image.get(SIGNATURE..)?.strip_prefix(b"HdrS")?;
    let start = (usize::from(image[SETUP_SECTORS]) + 1) * 512 + number(PAYLOAD_OFFSET)?;
    // The last four bytes are the unpacked size.
    image.get(start..)?.get(..number(PAYLOAD_LENGTH)?.checked_sub(4)?)
}
