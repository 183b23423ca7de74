//! Files into and out of a sandbox. The agent does its half, so an image needs no `tar`.

mod extractor;
mod pace;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::Path;

pub use extractor::Extractor;
use mamparo_channel::{Receiver, Sender};
use mamparo_feedback::{Doing, Problem, Result, last_lines};
use mamparo_home::PassingFile;
use mamparo_transfer::{Parcel, Rules, Unpacker};
use mamparo_wire::task::{Exit, Place, Resource, Status, Task};
use pace::Pace;
use tokio::io::AsyncReadExt;
use tokio_util::io::SyncIoBridge;

use crate::{Process, Sandbox, blocking};

/// HOSTILE-GUEST: the most that we keep of what the agent says about a copy.
const MAX_REMARK_BYTES: u64 = 16 << 10;
const MAX_REMARKS: usize = 20;
/// Headers and padding come on top of the files themselves.
const ARCHIVE_OVERHEAD: u64 = 2;

/// Each of these returns remarks on what it left out.
impl Sandbox {
    /// A directory's contents go into `destination`; a file goes where `cp` would put it.
    pub async fn copy_in(&self, source: &Path, destination: &OsStr) -> Result<Vec<String>> {
        let place = Place {
            path: destination.into(),
            file_name: source.file_name().unwrap_or_default().into(),
        };
        let path = source.to_owned();
        let pack = move |mut ends: Ends| {
            let mut remarks = Remarks::default();
            let parcel = BufWriter::with_capacity(256 << 10, &mut ends.to_guest);
            mamparo_transfer::pack(&path, parcel, &mut |path, reason| remarks.skip(path, reason))
                .doing("read it")?;
            ends.to_guest.inner.shutdown().doing("send it")?;
            Ok(remarks.finish())
        };
        let copied = self.transfer(Task::Unpack(place), pack).await;
        copied.map_err(|problem| {
            problem.within(format_args!("could not copy {} in", source.display()))
        })
    }

    /// Nothing outside `destination` is touched, whatever the guest sends.
    pub async fn copy_out(&self, source: &OsStr, destination: &Path) -> Result<Vec<String>> {
        let name = Path::new(source).file_name().unwrap_or("file".as_ref()).to_owned();
        let (destination, max_bytes) = (destination.to_owned(), self.capacity_bytes);
        let staging = self.cache.stage()?;
        let unpack =
            move |mut ends: Ends| match mamparo_transfer::read_message(&mut ends.from_guest)
                .doing("receive it")?
            {
                Parcel::Directory => {
                    let archive = ends.from_guest.take(max_bytes * ARCHIVE_OVERHEAD);
                    let passing = PassingFile::anywhere_beneath(&destination, staging)?;
                    let extractor = Extractor { max_bytes, passing: passing.name().into() };
                    extractor.extract(archive, &destination).inspect_err(|_| passing.delete())
                }
                Parcel::File(facts) if is_stream(&destination) => {
                    let mut contents = ends.from_guest.take(facts.size.min(max_bytes));
                    let stream = File::options().append(true).open(&destination);
                    stream
                        .and_then(|mut stream| io::copy(&mut contents, &mut stream))
                        .doing("write it")?;
                    Ok(Vec::new())
                }
                Parcel::File(facts) => {
                    let (directory, name) = mamparo_transfer::file_destination(&destination, &name);
                    let passing = PassingFile::directly_in(directory, staging)?;
                    Unpacker::create(directory, Rules::Hostile { max_bytes }, passing.name())
                        .and_then(|mut unpacker| unpacker.file(name, facts, ends.from_guest))
                        .doing("store it")?;
                    Ok(Vec::new())
                }
            };
        let copied = self.transfer(Task::Pack(source.into()), unpack).await;
        copied.map_err(|problem| {
            let problem = match problem.next_step() == Problem::FREE_DISK_SPACE {
                true => Problem::new(problem.what(), "make room at the destination"),
                false => problem,
            };
            problem.within(format_args!("could not copy {} out", source.display()))
        })
    }

    /// Kills every process, so that none changes a file while it is copied.
    pub async fn end_all_tasks(&self) -> Result<()> {
        self.transfer(Task::EndAll, |_| Ok(Vec::new())).await.map(drop)
    }

    /// Ends all that runs in the sandbox, and writes its whole root filesystem as a tar archive.
    pub async fn export_root(&self, mut archive: File) -> Result<Vec<String>> {
        self.withdraw_trust().await?;
        let limit = self.capacity_bytes * ARCHIVE_OVERHEAD;
        let store = move |ends: Ends| {
            let mut contents = io::BufReader::with_capacity(256 << 10, ends.from_guest.take(limit));
            match io::copy(&mut contents, &mut archive).doing("store it")? {
                length if length < limit => Ok(Vec::new()),
                _ => Err(Problem::new(
                    "it is larger than the sandbox's disks",
                    "remove its sparse files",
                )),
            }
        };
        self.transfer(Task::ExportRoot, store)
            .await
            .map_err(|problem| problem.within("could not export the sandbox"))
    }

    /// Runs the agent's half of a copy, and `our_half` on a thread of its own.
    pub(crate) async fn transfer(
        &self,
        task: Task,
        our_half: impl FnOnce(Ends) -> Result<Vec<String>> + Send + 'static,
    ) -> Result<Vec<String>> {
        let refused = |refusal| {
            Problem::new(
                format!("the guest refused: {refusal:?}"),
                "give the sandbox more --memory",
            )
        };
        let Process { stdin, stdout, stderr, controls: _controls, ending } =
            self.launch(task).await?.map_err(refused)?;
        let pace = Pace::default();
        let ends = Ends {
            to_guest: pace.measure(SyncIoBridge::new(stdin)),
            from_guest: pace.measure(SyncIoBridge::new(stdout)),
        };
        let halves = async {
            tokio::join!(blocking(move || our_half(ends)), read_remarks(stderr), ending.wait())
        };
        let (ours, theirs, exit) = pace.keep_up(self.patience, halves).await?;

        match (ours, exit?) {
            (Ok(ours), Exit { status: Status::Code(0), .. }) => Ok([theirs, ours].concat()),
            (_, Exit { exhausted: Some(Resource::Disk), .. }) => {
                Err(Problem::new("the sandbox's disk is full", "give it more with --disk"))
            }
            // When one half fails, so does the other. Only ours knows whether it was the first.
            (Err(problem), Exit { status, .. })
                if status == Status::Code(0) || !pace.guest_left() =>
            {
                Err(problem)
            }
            (_, Exit { status, .. }) => {
                let reason = theirs
                    .last()
                    .cloned()
                    .unwrap_or_else(|| format!("the agent's half ended with {status:?}"));
                Err(Problem::new(reason, "check the path in the sandbox"))
            }
        }
    }
}

/// A pipe or a device is written to, where a file would be replaced. `/dev/stdout` may be a file.
fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it));
    path.metadata().is_ok_and(|found| !found.is_dir() && (is_descriptor || !found.is_file()))
}

pub(crate) struct Ends {
    to_guest: pace::Measured<SyncIoBridge<Sender>>,
    from_guest: pace::Measured<SyncIoBridge<Receiver>>,
}

/// The last of them, as the reason for a failure comes last.
pub(crate) async fn read_remarks(mut stderr: Receiver) -> Vec<String> {
    let mut kept = Vec::new();
    while let Ok(1..) = (&mut stderr).take(MAX_REMARK_BYTES).read_to_end(&mut kept).await {
        kept.drain(..kept.len().saturating_sub(MAX_REMARK_BYTES as usize));
    }
    last_lines(&kept, MAX_REMARKS)
}

#[derive(Default)]
struct Remarks {
    lines: Vec<String>,
    more: u64,
}

impl Remarks {
    fn skip(&mut self, path: &Path, reason: &str) {
        if self.lines.len() < MAX_REMARKS {
            self.lines.push(format!("left out {:.200}: {reason}", path.to_string_lossy()));
        } else {
            self.more += 1;
        }
    }

    fn finish(mut self) -> Vec<String> {
        self.lines.extend((self.more > 0).then(|| format!("left out {} more", self.more)));
        self.lines
    }
}
