//! NO-HOST-PARSE: the only disk that a tool of the host's ever touches is a new and empty one.

use std::fs::File;

use mamparo_feedback::{Doing, Problem, Result};
use mamparo_home::Staging;
use mamparo_jail::{Tether, find_program};
use mamparo_wire::USER_ID;

/// Spelled out, because the host's defaults may be newer than the guest's kernel.
const FEATURES: &str = "none,has_journal,extent,huge_file,large_file,filetype,ext_attr,dir_index,\
    dir_nlink,extra_isize,flex_bg,sparse_super,sparse_super2,metadata_csum";
/// Leaves nearly all of the disk as holes, so that a copy costs next to nothing.
const SPARSE: &str = "lazy_itable_init=1,lazy_journal_init=1,nodiscard,num_backup_sb=0";
/// In MiB. A journal keeps its blocks once it has used them, and every snapshot would copy them.
/// A disk under 1 GiB gets a smaller one by itself.
const JOURNAL: &str = "size=32";

pub(crate) fn format(staging: &Staging, name: &str, bytes: u64) -> Result<File> {
    let install = "run `mamparo setup`, or `sudo apt-get install e2fsprogs`";
    let mke2fs =
        find_program("mke2fs").ok_or_else(|| Problem::new("mke2fs is missing", install))?;
    let disk = staging.create_file(name)?;
    disk.set_len(bytes).doing("make a writable disk")?;
    Tether::new(mke2fs)
        .env("MKE2FS_CONFIG", "/dev/null")
        .args(["-q", "-F", "-b", "4096", "-I", "256", "-i", "16384", "-m", "0", "-O", FEATURES])
        .args(["-J", JOURNAL].into_iter().filter(|_| bytes >= 1 << 30))
        .args(["-E", &format!("{SPARSE},root_owner={USER_ID}:{USER_ID}")])
        .args([staging.path(name)])
        .run(|_| (), Problem::new("a writable disk could not be formatted", install))?;
    Ok(disk)
}
