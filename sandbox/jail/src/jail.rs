//! JAILED: a process with its own namespaces, no capabilities, a seccomp allow-list, a root that
//! holds only its own files, resource limits and an empty environment.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use mamparo_feedback::{Doing, Result};
use rustix::process::Resource;

use crate::cgroup::{Cgroup, Quota};
use crate::identity::Ids;
use crate::launch::{Plan, launch};
use crate::step::{Exec, Step};
use crate::view::{Mount, Source, View};
use crate::{Child, Owner, Program, Syscalls, is_privileged};

pub struct Jail {
    argv: Vec<OsString>,
    view: View,
    quota: Option<Quota>,
    standard_streams: [Option<OwnedFd>; 3],
    passed: Vec<OwnedFd>,
    owner: Owner,
    limits: Limits,
    syscalls: Syscalls,
    keeps_network: bool,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub address_space_bytes: u64,
    pub file_bytes: u64,
    pub open_files: u64,
    pub threads: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { address_space_bytes: 1 << 30, file_bytes: 0, open_files: 64, threads: 1 }
    }
}

impl Jail {
    pub fn new(program: Program, syscalls: Syscalls) -> Self {
        // The loader's cache is how it finds a library outside the usual directories.
        let cache = Some(PathBuf::from("/etc/ld.so.cache")).filter(|cache| cache.exists());
        let files = program.libraries.into_iter().chain([program.path.clone()]).chain(cache);
        Self {
            argv: vec![program.path.into()],
            view: View {
                mounts: files
                    .map(|file| Mount::read_only(Source::Path(file.clone()), file))
                    .collect(),
            },
            quota: None,
            standard_streams: [None, None, None],
            passed: Vec::new(),
            owner: Owner::Unique,
            limits: Limits::default(),
            syscalls,
            keeps_network: false,
        }
    }

    pub fn args(&mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> &mut Self {
        self.argv.extend(args.into_iter().map(Into::into));
        self
    }

    /// Shows a file, a directory or a device. A device can still be opened for writing.
    pub fn show(&mut self, host: impl Into<PathBuf>, inside: impl Into<PathBuf>) -> &mut Self {
        self.view.mounts.push(Mount::read_only(Source::Path(host.into()), inside));
        self
    }

    pub fn show_writable(
        &mut self,
        host: impl Into<PathBuf>,
        inside: impl Into<PathBuf>,
    ) -> &mut Self {
        self.view.mounts.push(Mount::writable(Source::Path(host.into()), inside));
        self
    }

    /// For a program that takes no descriptors. The file must have a name until the jail starts.
    pub fn show_file(&mut self, file: File, inside: impl Into<PathBuf>) -> &mut Self {
        self.view.mounts.push(Mount::read_only(Source::File(file), inside));
        self
    }

    /// Like [`Self::show_file`], but it becomes the jail's own, to write to.
    pub fn lend_file(&mut self, file: File, inside: impl Into<PathBuf>) -> &mut Self {
        self.view.mounts.push(Mount::writable(Source::File(file), inside));
        self
    }

    /// An empty directory in memory, which vanishes with the jail.
    pub fn scratch(&mut self, inside: impl Into<PathBuf>, bytes: u64) -> &mut Self {
        self.view.mounts.push(Mount::writable(Source::Memory { bytes }, inside));
        self
    }

    /// With the limit on threads, this is held by a cgroup, if the host lets us make one.
    pub fn quota(&mut self, quota: Quota) -> &mut Self {
        self.quota = Some(quota);
        self
    }

    /// Like stdout and stderr, this is `/dev/null` unless it is set.
    pub fn stdin(&mut self, descriptor: impl Into<OwnedFd>) -> &mut Self {
        self.standard_streams[0] = Some(descriptor.into());
        self
    }

    pub fn stdout(&mut self, descriptor: impl Into<OwnedFd>) -> &mut Self {
        self.standard_streams[1] = Some(descriptor.into());
        self
    }

    pub fn stderr(&mut self, descriptor: impl Into<OwnedFd>) -> &mut Self {
        self.standard_streams[2] = Some(descriptor.into());
        self
    }

    /// Hands over a descriptor, and returns the number that it has inside.
    pub fn pass(&mut self, descriptor: impl Into<OwnedFd>) -> usize {
        self.passed.push(descriptor.into());
        self.standard_streams.len() + self.passed.len() - 1
    }

    pub fn owner(&mut self, owner: Owner) -> &mut Self {
        self.owner = owner;
        self
    }

    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.limits = limits;
        self
    }

    /// Lets it look names up and connect, in the host's network namespace. That is for the dialler,
    /// and for a fleet's control.
    pub fn keep_network(&mut self) -> &mut Self {
        for file in ["/etc/resolv.conf", "/etc/hosts"] {
            if Path::new(file).exists() {
                self.show(file, file);
            }
        }
        self.syscalls = self.syscalls.clone().allow_connecting();
        self.keeps_network = true;
        self
    }

    pub fn spawn(self) -> Result<Child> {
        launch(move || self.plan())
    }

    fn plan(self) -> Result<Plan> {
        let mut namespaces =
            libc::CLONE_NEWNS | libc::CLONE_NEWIPC | libc::CLONE_NEWUTS | libc::CLONE_NEWCGROUP;
        if !self.keeps_network {
            // NO-PACKETS: the new network namespace has one interface, `lo`, and it is down.
            namespaces |= libc::CLONE_NEWNET;
        }
        let mut steps = Vec::new();
        if is_privileged() {
            // The user namespace comes last. It maps no id and owns none of the other namespaces,
            // so even a capability in it would be good for nothing.
            let owner = self.owner.ids().doing("find the owner for a jail")?;
            steps.extend(self.view.steps(Some(owner))?);
            steps.extend([Step::Become(owner), Step::UserNamespace]);
        } else {
            namespaces |= libc::CLONE_NEWUSER;
            steps.extend(map_own_ids(Ids::current()));
            steps.extend(self.view.steps(None)?);
        }
        steps.extend([
            Step::Limit(Resource::Core, 0),
            Step::Limit(Resource::Memlock, 0),
            Step::Limit(Resource::Nproc, self.limits.threads),
            Step::Limit(Resource::Nofile, self.limits.open_files),
            Step::Limit(Resource::Fsize, self.limits.file_bytes),
            Step::Limit(Resource::As, self.limits.address_space_bytes),
            Step::DropPrivileges,
            Step::DieWithParent,
        ]);
        let filters = self.syscalls.compile().map_err(io::Error::other);
        steps.extend(filters.doing("compile a seccomp filter")?.into_iter().map(Step::Filter));
        steps.push(Step::Exec(Exec::new(&self.argv, &[] as &[&str]).doing("pass arguments")?));

        let mut descriptors = or_null(self.standard_streams)?;
        descriptors.extend(self.passed);
        let cgroup = self
            .quota
            .map(|quota| Cgroup::create(quota, self.limits.threads))
            .transpose()?
            .flatten();
        Ok(Plan { namespaces, cgroup, descriptors, introduce: Box::new(|_| Ok(())), steps })
    }
}

/// The one mapping that needs no privilege: our own ids, as themselves.
pub(crate) fn map_own_ids(Ids { uid, gid }: Ids) -> [Step; 3] {
    [
        Step::Write { path: c"/proc/self/setgroups", text: "deny".into() },
        Step::Write { path: c"/proc/self/uid_map", text: format!("{uid} {uid} 1") },
        Step::Write { path: c"/proc/self/gid_map", text: format!("{gid} {gid} 1") },
    ]
}

pub(crate) fn or_null(streams: [Option<OwnedFd>; 3]) -> Result<Vec<OwnedFd>> {
    let null = || File::options().read(true).write(true).open("/dev/null").map(OwnedFd::from);
    streams.into_iter().map(|stream| stream.map_or_else(null, Ok).doing("open /dev/null")).collect()
}
