//! A process as the host's kernel sees it.

use std::fs;
use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};

use super::eventually;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Process(pub(crate) u32);

impl Process {
    pub(crate) fn path(self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.0).into()
    }

    /// Empty once the process has gone.
    pub(crate) fn read(self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    pub(crate) fn status(self, field: &str) -> String {
        let status = self.read("status");
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
        value.unwrap_or_default().trim().into()
    }

    /// Its memory that no file backs.
    pub(crate) fn anonymous_kib(self) -> u64 {
        self.status("RssAnon").trim_end_matches(" kB").parse().unwrap()
    }

    pub(crate) fn is_alive(self) -> bool {
        !matches!(self.status("State").chars().next(), None | Some('Z' | 'X'))
    }

    pub(crate) fn signal(self, signal: Signal) {
        kill_process(Pid::from_raw(self.0 as i32).unwrap(), signal).unwrap();
    }

    pub(crate) fn threads(self) -> Vec<Process> {
        let tasks = fs::read_dir(self.path("task")).into_iter().flatten().flatten();
        tasks.map(|task| Self(task.file_name().to_str().unwrap().parse().unwrap())).collect()
    }

    pub(crate) fn descendants(self) -> Vec<Process> {
        let lists = self.threads().into_iter();
        let lists: Vec<_> =
            lists.map(|task| self.read(&format!("task/{}/children", task.0))).collect();
        let children = lists.iter().flat_map(|list| list.split_whitespace());
        let children = children.map(|pid| Self(pid.parse().unwrap()));
        children.flat_map(|child| [vec![child], child.descendants()].concat()).collect()
    }

    /// The descendant that has `word` in its command line.
    pub(crate) fn descendant(self, word: &str) -> Process {
        eventually(&format!("a process with {word} starts"), || {
            self.descendants().into_iter().find(|process| process.read("cmdline").contains(word))
        })
    }

    pub(crate) fn vmm(self) -> Process {
        eventually("a VMM starts", || {
            let is_vmm = |line: String| line.contains("-nodefaults") || line.contains("--api-sock");
            self.descendants().into_iter().find(|process| is_vmm(process.read("cmdline")))
        })
    }

    pub(crate) fn descriptors(self) -> Vec<String> {
        let entries = fs::read_dir(self.path("fd")).into_iter().flatten().flatten();
        let targets = entries.filter_map(|entry| fs::read_link(entry.path()).ok());
        targets.map(|target| target.display().to_string()).collect()
    }

    /// JAILED, as far as `/proc` can show it. `namespaces` must differ from ours.
    #[track_caller]
    pub(crate) fn assert_jailed(self, namespaces: &[&str]) {
        self.assert_confined(namespaces);
        assert!(!self.status("Uid").starts_with("0\t"), "it runs as root");
    }

    #[track_caller]
    pub(crate) fn assert_confined(self, namespaces: &[&str]) {
        for thread in self.threads().into_iter().filter(|thread| thread.is_alive()) {
            assert_eq!(thread.status("Seccomp"), "2");
            assert_eq!(thread.status("NoNewPrivs"), "1");
            for set in ["CapInh", "CapPrm", "CapEff", "CapBnd", "CapAmb"] {
                assert_eq!(thread.status(set), "0000000000000000", "{set}");
            }
        }
        for kind in namespaces {
            let ours = fs::read_link(format!("/proc/self/ns/{kind}")).unwrap();
            assert_ne!(fs::read_link(self.path(&format!("ns/{kind}"))).unwrap(), ours);
        }
        assert_eq!(fs::read(self.path("environ")).unwrap(), b"");
        for path in ["home", "proc", "sys", "tmp", "run"] {
            let seen = fs::read_dir(self.path("root").join(path)).map(Iterator::count);
            // The program itself may have been built under one of these.
            let leads_to_us = self.read("cmdline").starts_with(&format!("/{path}/"));
            assert!(seen.is_err() || leads_to_us, "it sees /{path}");
        }
        assert!(!self.path("root/etc/passwd").exists());
        for limit in ["Max address space", "Max file size", "Max processes"] {
            let limits = self.read("limits");
            assert!(!limits.lines().find(|line| line.starts_with(limit)).unwrap().contains("unl"));
        }
    }
}
