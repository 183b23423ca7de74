//! Archives that a guest or a tenant made, unpacked into a temporary directory.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use mamparo_transfer::{Rules, Unpacker};
use walkdir::WalkDir;

use super::archive::{from_lines, resummed};
use crate::Parser;
use crate::input::texts;

const MAX_BYTES: u64 = 2_000;
const HOSTILE: Rules = Rules::Hostile { max_bytes: MAX_BYTES };
const UPLOAD: Rules = Rules::Upload { max_bytes: MAX_BYTES };
const TREE: &str =
    "5.\n5a\n0a/b text\n2a/up ../c\n2c a/b\n1d c\n2e ..\n0../f text\n2g .\n0way text";
const FILES: &str = "0a/b/c text\nxpath d/e\n0- text\nL- f/g\n0- text";

pub const TARGET: &[Parser] = &[
    Parser { read: |lines| unpack(&from_lines(lines), HOSTILE), seeds: || texts(&[TREE]) },
    Parser { read: |lines| unpack(&from_lines(lines), UPLOAD), seeds: || texts(&[FILES]) },
    Parser {
        read: |bytes| unpack(&resummed(bytes), HOSTILE),
        seeds: || vec![from_lines(b"5a\nxpath a/b\n0- text\nK- a/b\n2c")],
    },
];

/// HOSTILE-GUEST: nothing lands outside the destination, whether or not the archive is refused.
fn unpack(archive: &[u8], rules: Rules) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    let (parent, destination) = (root.join("parent"), root.join("parent/destination"));
    let mut unpacker = Unpacker::create(&destination, rules, "passing".as_ref()).unwrap();
    let is_hostile = matches!(rules, Rules::Hostile { .. });
    // The operator's own link, which a guest must not get to write through.
    let way = destination.join("way");
    if is_hostile {
        symlink(&parent, &way).unwrap();
    }
    let outcome = unpacker.tree(archive, &mut |_, _| ());
    if way.read_link().is_ok_and(|target| target == parent) {
        fs::remove_file(way).unwrap();
    }

    for outside in [&root, &parent] {
        assert_eq!(fs::read_dir(outside).unwrap().count(), 1, "something is in {outside:?}");
    }
    let mut bytes = 0;
    for entry in WalkDir::new(&destination).into_iter().flatten() {
        // Only a path that is too long to name fails here.
        let Ok(facts) = entry.metadata() else { continue };
        if facts.is_symlink() {
            assert!(is_hostile, "an upload makes no link");
            let target = entry.path().canonicalize().ok();
            assert!(target.is_none_or(|it| it.starts_with(&destination)), "{entry:?} leads out");
        } else {
            let forbidden = if is_hostile { 0o7022 } else { 0o7000 };
            assert_eq!(facts.permissions().mode() & forbidden, 0);
            assert!(facts.is_file() || facts.is_dir());
            bytes += if facts.is_file() { facts.len() } else { 0 };
        }
    }
    assert!(bytes <= MAX_BYTES);
    outcome.is_ok()
}
