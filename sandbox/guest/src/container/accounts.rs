//! Users, as the container's own `/etc/passwd` and `/etc/group` have them. Call from inside.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, chown};
use std::path::{Path, PathBuf};

use mamparo_wire::USER_ID;
use rustix::thread::{Gid, Uid, set_thread_gid, set_thread_groups, set_thread_uid};

const USER_NAME: &str = "sandbox";
const SUDOERS: &str = "/etc/sudoers.d/mamparo";
const MAX_TABLE_BYTES: u64 = 4 << 20;

#[derive(Debug, PartialEq)]
pub(crate) struct Account {
    pub(crate) name: String,
    pub(crate) uid: u32,
    pub(crate) gid: u32,
    pub(crate) home: PathBuf,
}

impl Account {
    pub(crate) fn user() -> Self {
        Self::find(&read_table("/etc/passwd"), USER_ID)
            .unwrap_or_else(|| Self::new(USER_NAME, USER_ID, "/home/sandbox"))
    }

    pub(crate) fn root() -> Self {
        Self::find(&read_table("/etc/passwd"), 0).unwrap_or_else(|| Self::new("root", 0, "/root"))
    }

    fn new(name: &str, id: u32, home: &str) -> Self {
        Self { name: name.into(), uid: id, gid: id, home: home.into() }
    }

    fn find(passwd: &str, uid: u32) -> Option<Self> {
        rows(passwd).find_map(|row| match row[..] {
            [name, _, id, gid, _, home, ..] if id.parse() == Ok(uid) => {
                let gid = gid.parse().ok().filter(|&gid| gid != u32::MAX)?;
                Some(Self { name: name.into(), uid, gid, home: Path::new("/").join(home) })
            }
            _ => None,
        })
    }

    fn groups(&self, table: &str) -> Vec<u32> {
        let memberships = rows(table).filter_map(|row| match row[..] {
            [_, _, gid, members] if members.split(',').any(|member| member == self.name) => {
                gid.parse().ok().filter(|&gid| gid != self.gid && gid != u32::MAX)
            }
            _ => None,
        });
        std::iter::once(self.gid).chain(memberships).collect()
    }

    pub(crate) fn assume(&self) -> io::Result<()> {
        let groups = self.groups(&read_table("/etc/group"));
        set_thread_groups(&groups.into_iter().map(Gid::from_raw).collect::<Vec<_>>())?;
        set_thread_gid(Gid::from_raw(self.gid))?;
        Ok(set_thread_uid(Uid::from_raw(self.uid))?)
    }

    /// Each directory that is missing on the way becomes this user's.
    pub(crate) fn provide_path(&self, path: &Path) -> io::Result<()> {
        let outermost_last: Vec<_> = path.ancestors().collect();
        outermost_last.into_iter().rev().try_for_each(|part| self.provide_directory(part))
    }

    fn provide_directory(&self, path: &Path) -> io::Result<()> {
        if path.symlink_metadata().is_err() {
            fs::create_dir_all(path)?;
            chown(path, Some(self.uid), Some(self.gid))?;
        }
        Ok(())
    }
}

/// Gives any image a user with uid 1000, a home, and the right to use `sudo` if it has one.
pub(super) fn provide_user(workdir: Option<&Path>) -> io::Result<()> {
    let (passwd, group) = (read_table("/etc/passwd"), read_table("/etc/group"));
    let user = Account::user();
    for account in [&Account::root(), &user] {
        let Account { name, uid, gid, home } = account;
        if Account::find(&passwd, *uid).is_none() {
            let shell = if Path::new("/bin/bash").exists() { "/bin/bash" } else { "/bin/sh" };
            append("/etc/passwd", &format!("{name}:*:{uid}:{gid}::{}:{shell}", home.display()))?;
        }
        if !rows(&group).any(|row| row.get(2) == Some(&gid.to_string().as_str())) {
            append("/etc/group", &format!("{name}:x:{gid}:"))?;
        }
    }
    // A home such as `/dev/null/none` cannot be made, and commands can do without one.
    let _ = user.provide_directory(&user.home);
    if let Some(workdir) = workdir {
        user.provide_directory(workdir)?;
    }
    // Like Vercel's, this `sudo` keeps the caller's environment.
    let rule = format!(
        "Defaults:#{USER_ID} !env_reset, always_set_home\n#{USER_ID} ALL=(ALL:ALL) NOPASSWD: ALL\n"
    );
    if read_table(SUDOERS) != rule && Path::new("/etc/sudoers.d").is_dir() {
        let mut options = File::options();
        options.write(true).create(true).truncate(true).mode(0o440).custom_flags(libc::O_NONBLOCK);
        // A tenant who has put something else there must still be able to resume.
        let _ = options.open(SUDOERS).and_then(|mut file| file.write_all(rule.as_bytes()));
    }
    Ok(())
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().map(|line| line.split(':').collect())
}

/// A table that is missing or is no file reads as empty.
fn read_table(path: &str) -> String {
    super::read_text(path, MAX_TABLE_BYTES).unwrap_or_default()
}

fn append(path: &str, row: &str) -> io::Result<()> {
    let table = read_table(path);
    let separator = if table.is_empty() || table.ends_with('\n') { "" } else { "\n" };
    let mut options = File::options();
    options.append(true).create(true).custom_flags(libc::O_NONBLOCK);
    options.open(path)?.write_all(format!("{separator}{row}\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_images_own_user_is_found_among_broken_rows() {
        let passwd = "# comment\nshort:x:1000\nnode:x:1000:100::/home/node:/bin/sh\r\n";
        let node = Account::find(passwd, 1000).unwrap();
        assert_eq!((node.name.as_str(), node.gid), ("node", 100));
        assert_eq!(node.groups("users:x:100:node\nsudo:x:27:a,node\nnodes:x:9:nodes"), [100, 27]);
        assert_eq!(Account::find(passwd, 0), None);
    }
}
