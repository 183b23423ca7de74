//! The guest's first filesystem: the agent, its libraries, and the kernel modules that it loads.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use mamparo_feedback::{Doing, Problem, Result};
use mamparo_jail::Program;

use crate::Kernel;

/// What they depend on comes along. There is no driver for a network card among them.
const MODULES: &[&str] = &[
    "virtio_mmio",
    "virtio_blk",
    "virtio_console",
    "erofs",
    "overlay",
    "dummy",
    "vmw_vsock_virtio_transport",
    "virtio_rng",
    // Last, as the agent stops binding drivers here.
    "virtio_balloon",
];

pub fn write_initramfs(file: File, kernel: &Kernel, agent: &Program) -> Result<()> {
    let modules = modules_in_load_order(kernel).map_err(|error| {
        Problem::new("the guest kernel's modules are damaged", "run `mamparo setup --update`")
            .because(&error)
    })?;
    let write = || -> io::Result<()> {
        let mut archive = Archive { out: BufWriter::new(file), directories: BTreeSet::new() };
        archive.add_console()?;
        archive.add_file(Path::new("init"), &fs::read(&agent.path)?)?;
        for library in &agent.libraries {
            archive.add_file(library.strip_prefix("/").unwrap_or(library), &fs::read(library)?)?;
        }
        for (position, (name, contents)) in modules.iter().enumerate() {
            let path = format!("{}/{position:02}-{name}.ko", mamparo_wire::MODULE_DIRECTORY);
            archive.add_file(path.as_ref(), contents)?;
        }
        cpio::newc::trailer(archive.out)?.flush()
    };
    write().doing("write the guest's initramfs")
}

struct Archive {
    out: BufWriter<File>,
    directories: BTreeSet<PathBuf>,
}

impl Archive {
    /// The kernel opens this for the agent's standard streams, before anything is mounted.
    fn add_console(&mut self) -> io::Result<()> {
        let console = cpio::NewcBuilder::new("dev/console")
            .mode(libc::S_IFCHR | 0o600)
            .rdev_major(5)
            .rdev_minor(1);
        self.add_directory("dev".as_ref())?;
        self.add(console, &[])
    }

    fn add_file(&mut self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.add_directory(path.parent().unwrap_or(Path::new("")))?;
        self.add(
            cpio::NewcBuilder::new(&path.to_string_lossy()).mode(libc::S_IFREG | 0o755),
            contents,
        )
    }

    fn add_directory(&mut self, path: &Path) -> io::Result<()> {
        if let Some(parent) = path.parent().filter(|_| self.directories.insert(path.into())) {
            self.add_directory(parent)?;
            self.add(
                cpio::NewcBuilder::new(&path.to_string_lossy()).mode(libc::S_IFDIR | 0o755),
                &[],
            )?;
        }
        Ok(())
    }

    fn add(&mut self, entry: cpio::NewcBuilder, contents: &[u8]) -> io::Result<()> {
        let mut writer =
            entry.write(&mut self.out, contents.len().try_into().map_err(io::Error::other)?);
        writer.write_all(contents)?;
        writer.finish().map(drop)
    }
}

type Module = (String, Vec<u8>);

fn modules_in_load_order(kernel: &Kernel) -> io::Result<Vec<Module>> {
    let (mut paths, mut directories) = (HashMap::new(), vec![kernel.modules()]);
    while let Some(directory) = directories.pop() {
        for entry in fs::read_dir(directory)? {
            let path = entry?.path();
            match path.file_name().and_then(|name| name.to_str()?.strip_suffix(".ko")) {
                Some(name) => drop(paths.insert(name.replace('-', "_"), path)),
                None => directories.push(path),
            }
        }
    }
    let mut ordered = Vec::new();
    MODULES.iter().try_for_each(|name| add_module(name, &paths, &mut ordered))?;
    Ok(ordered)
}

fn add_module(
    name: &str,
    paths: &HashMap<String, PathBuf>,
    ordered: &mut Vec<Module>,
) -> io::Result<()> {
    let name = name.replace('-', "_");
    if ordered.iter().any(|(added, _)| *added == name) {
        return Ok(());
    }
    let contents =
        fs::read(paths.get(&name).ok_or_else(|| io::Error::other(format!("{name} is missing")))?)?;
    // The package has no `modules.dep`, but each module's `.modinfo` section names what it needs.
    let needs = contents.split(|&byte| byte == 0).find_map(|text| text.strip_prefix(b"depends="));
    for needed in String::from_utf8_lossy(needs.unwrap_or_default()).split_terminator(',') {
        add_module(needed, paths, ordered)?;
    }
    ordered.push((name, contents));
    Ok(())
}
