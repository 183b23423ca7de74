//! What happens in a task's own process, from the fork on.

use std::ffi::OsString;
use std::io::{self, BufReader, BufWriter, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use mamparo_transfer::{Parcel, Rules, Unpacker, write_message};
use mamparo_wire::Message;
use mamparo_wire::setup::{Furnishing, Reply};
use mamparo_wire::task::{Command, Launch, Place, Refusal, Task};
use rustix::stdio;
use serde::{Deserialize, Serialize};

use super::files;
use super::worker::Setting;
use crate::container::{self, Account, Cgroup, Container};
use crate::process;

const DEFAULT_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
pub(super) const COPY_BUFFER: usize = 256 << 10;

/// What a task does once it has been reported as started.
pub(super) type Work<'a> = Box<dyn FnOnce() -> io::Result<()> + 'a>;

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Furnish(Furnishing),
    Do { task: Task, workdir: Option<PathBuf> },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Furnished(Reply),
    Refused(Refusal),
}

impl Message for Order {
    const MAX_BYTES: usize = Launch::MAX_BYTES;
}
impl Message for Report {}

/// What the container's own files say as the task begins.
struct Surroundings {
    user: Account,
    workdir: PathBuf,
}

pub(super) fn failed(error: io::Error) -> Refusal {
    Refusal::Other(error.to_string())
}

pub(super) fn run(
    container: &Container,
    cgroup: &Cgroup,
    setting: Setting,
    streams: [OwnedFd; 3],
    mut line: UnixStream,
) -> i32 {
    let prepare = |line: &mut UnixStream| {
        adopt(streams)?;
        match setting {
            Setting::OutsideContainer => process::close_inherited(&*line)?,
            _ => container.enter(cgroup, &*line)?,
        }
        await_task(line)
    };
    let (here, task) = match prepare(&mut line) {
        Ok(prepared) => prepared,
        Err(error) => return refuse(&mut line, failed(error)),
    };
    let work: Work<'_> = match &task {
        Task::Run(command) => return refuse(&mut line, exec(&here, command)),
        Task::Unpack(place) => Box::new(|| unpack(&here, place)),
        Task::Pack(path) => Box::new(|| pack(&here, path)),
        Task::AsUser(job) => match files::begin(&here.user, job) {
            Ok(rest) => rest,
            Err(refusal) => return refuse(&mut line, refusal),
        },
        Task::Freeze { slot } => Box::new(|| container::while_frozen(*slot, signal_and_wait)),
        Task::Settle { stored_bytes } => Box::new(|| settle(stored_bytes)),
        Task::EndAll => Box::new(|| Ok(())),
        Task::ExportRoot => {
            Box::new(|| mamparo_transfer::pack_root(container::ROOT.as_ref(), raw_stdout()?))
        }
    };
    drop(line);
    work().map_or_else(
        |error| {
            eprintln!("{error}");
            libc::EXIT_FAILURE
        },
        |()| libc::EXIT_SUCCESS,
    )
}

fn await_task(line: &mut UnixStream) -> io::Result<(Surroundings, Task)> {
    loop {
        match mamparo_transfer::read_message(line)? {
            Order::Furnish(furnishing) => {
                write_message(line, &Report::Furnished(crate::reply(furnish(furnishing))))?
            }
            Order::Do { task, workdir } => {
                let user = Account::user();
                let home = || Some(user.home.clone()).filter(|home| home.is_dir());
                let workdir = workdir.or_else(home).unwrap_or_else(|| "/".into());
                return Ok((Surroundings { user, workdir }, task));
            }
        }
    }
}

/// Tries both.
fn furnish(Furnishing { certificates, directory, .. }: Furnishing) -> io::Result<()> {
    let trusted = certificates.map_or(Ok(()), |it| super::trust::replace(&it));
    directory.map_or(Ok(()), |it| Account::user().provide_path(it.as_ref())).and(trusted)
}

fn settle(stored_bytes: &[u64]) -> io::Result<()> {
    let (spaces, mut stdout) = (container::settle(stored_bytes)?, raw_stdout()?);
    spaces.iter().try_for_each(|space| write_message(&mut stdout, space))?;
    stdout.flush()
}

fn refuse(line: &mut UnixStream, refusal: Refusal) -> i32 {
    let _ = write_message(line, &Report::Refused(refusal));
    libc::EXIT_FAILURE
}

fn adopt([stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<()> {
    stdio::dup2_stdin(stdin)?;
    stdio::dup2_stdout(stdout)?;
    stdio::dup2_stderr(stderr)?;
    rustix::process::setsid()?;
    Ok(())
}

/// Returns only if the command could not be started.
fn exec(here: &Surroundings, command: &Command) -> Refusal {
    let Some((program, arguments)) = command.argv.split_first() else { return Refusal::NotFound };
    let root = command.as_root.then(Account::root);
    let account = root.as_ref().unwrap_or(&here.user);
    if command.terminal.is_some()
        && let Err(error) = rustix::process::ioctl_tiocsctty(stdio::stdin())
    {
        return failed(error.into());
    }
    if let Err(error) = account.assume() {
        return failed(error);
    }
    let workdir = here.workdir.join(command.workdir.as_deref().unwrap_or_default());
    if let Err(error) = std::env::set_current_dir(workdir) {
        return Refusal::NoWorkdir(error.to_string());
    }
    let Account { name, uid, gid, .. } = &here.user;
    let sudoer =
        [("SUDO_USER", name.clone()), ("SUDO_UID", uid.to_string()), ("SUDO_GID", gid.to_string())];
    let error = std::process::Command::new(program)
        .args(arguments)
        .env_clear()
        .envs([("PATH", DEFAULT_PATH), ("USER", &account.name), ("LOGNAME", &account.name)])
        .env("HOME", &account.home)
        .envs(sudoer.into_iter().filter(|_| command.as_if_by_sudo))
        .envs(command.env.iter().cloned())
        .exec();
    match error.kind() {
        io::ErrorKind::NotFound => Refusal::NotFound,
        _ => Refusal::NotExecutable(error.to_string()),
    }
}

fn unpack(here: &Surroundings, place: &Place) -> io::Result<()> {
    let Account { uid, gid, .. } = here.user;
    let rules = Rules::Trusted { uid, gid };
    rustix::process::umask(rustix::fs::Mode::empty());
    let destination = here.workdir.join(&place.path);
    let mut parcel = BufReader::with_capacity(COPY_BUFFER, io::stdin());
    let passing = format!(".mamparo-{}", std::process::id());
    let unpacker = |directory| Unpacker::create(directory, rules, passing.as_ref());
    match mamparo_transfer::read_message(&mut parcel)? {
        Parcel::Directory => unpacker(&destination)?.tree(parcel, &mut warn),
        Parcel::File(facts) => {
            let (directory, name) =
                mamparo_transfer::file_destination(&destination, &place.file_name);
            unpacker(directory)?.file(name, facts, parcel)
        }
    }
}

fn pack(here: &Surroundings, path: &OsString) -> io::Result<()> {
    mamparo_transfer::pack(&here.workdir.join(path), raw_stdout()?, &mut warn)
}

/// The standard library's own would flush at every newline.
pub(super) fn raw_stdout() -> io::Result<impl Write> {
    let file = std::fs::File::from(stdio::stdout().try_clone_to_owned()?);
    Ok(BufWriter::with_capacity(COPY_BUFFER, file))
}

fn signal_and_wait() -> io::Result<()> {
    rustix::io::write(stdio::stdout(), b"\n")?;
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}

fn warn(path: &Path, reason: &str) {
    eprintln!("left out {}: {reason}", path.display());
}
