//! Adds certificates to the image's trust store, on the sandbox's disk.
//!
//! A mount over the store would be quicker, but would break `update-ca-certificates`, and a bundle
//! that only variables point to would be lost under `sudo`.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;

use mamparo_wire::flow::CA_BUNDLE;

use crate::Context;

/// Debian's and Alpine's tools rebuild the bundle from here. It is also our record of what we added.
const ANCHOR: &str = "/usr/local/share/ca-certificates/mamparo.crt";
/// The same for Red Hat's tools.
const OTHER_ANCHORS: &str = "/etc/pki/ca-trust/source/anchors";
const OTHER_BUNDLES: [&str; 3] =
    ["/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"];
const MAX_BUNDLE_BYTES: u64 = 64 << 20;

/// With no certificates, the store is left as if we had never touched it.
pub(super) fn replace(certificates: &str) -> io::Result<()> {
    let earlier = read(ANCHOR.as_ref()).unwrap_or_default();
    // Variables point at this bundle, so an image that keeps its own elsewhere gets a copy.
    if !Path::new(CA_BUNDLE).exists() {
        let existing = OTHER_BUNDLES.iter().find_map(|bundle| read(bundle.as_ref()).ok());
        store(CA_BUNDLE.as_ref(), &existing.unwrap_or_default())?;
        open(CA_BUNDLE.as_ref()).context(CA_BUNDLE)?;
    }
    let bundles =
        OTHER_BUNDLES.iter().chain([&CA_BUNDLE]).filter_map(|path| fs::canonicalize(path).ok());
    for bundle in bundles.collect::<std::collections::BTreeSet<_>>() {
        swap(&bundle, &earlier, certificates).context(bundle.display())?;
    }

    store(ANCHOR.as_ref(), certificates)?;
    if Path::new(OTHER_ANCHORS).is_dir() {
        store(&Path::new(OTHER_ANCHORS).join("mamparo.crt"), certificates)?;
    }
    if certificates.is_empty() && !earlier.is_empty() {
        remove_links_to_anchor()?;
    }
    Ok(())
}

/// Ours are nearly always still at a bundle's end, and then the rest need not be read or written.
fn swap(bundle: &Path, earlier: &str, certificates: &str) -> io::Result<()> {
    let (file, end) = (open(bundle)?, format!("\n{earlier}"));
    let mut found = vec![0; end.len()];
    if let Some(start) = file.metadata()?.len().checked_sub(end.len() as u64)
        && file.read_exact_at(&mut found, start).is_ok()
        && found == end.as_bytes()
    {
        return overwrite(&file, start + 1, certificates);
    }
    let text = read(bundle)?.replace(earlier, "");
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    store(bundle, &[&text, line_end, certificates].concat())
}

/// An empty file is no file.
fn store(path: &Path, contents: &str) -> io::Result<()> {
    if contents.is_empty() {
        let _ = fs::remove_file(path);
        return Ok(());
    }
    open(path).and_then(|file| overwrite(&file, 0, contents)).context(path.display())
}

/// In place, as ext4 writes a file out at once if it was emptied first.
fn overwrite(file: &File, from: u64, text: &str) -> io::Result<()> {
    file.write_all_at(text.as_bytes(), from)?;
    let end = from + text.len() as u64;
    if file.metadata()?.len() > end { file.set_len(end) } else { Ok(()) }
}

/// A tenant may have left a pipe here, so neither this nor [`read`] waits.
fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).custom_flags(libc::O_NONBLOCK);
    options.open(path).or_else(|_| {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        options.open(path)
    })
}

fn read(path: &Path) -> io::Result<String> {
    crate::container::read_text(path, MAX_BUNDLE_BYTES)
}

/// `update-ca-certificates` makes one named after it, and one named after its hash.
fn remove_links_to_anchor() -> io::Result<()> {
    for entry in fs::read_dir("/etc/ssl/certs")? {
        let path = entry?.path();
        if fs::read_link(&path).is_ok_and(|target| target == *ANCHOR || target == *"mamparo.pem") {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
