//! Commands and their output, on disk, so that they outlive their session.
//!
//! `<command>.json` is its state, and `<command>.log` the very lines that the API replays.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use mamparo_feedback::Result;
use mamparo_home::{Area, read_json};
use mamparo_protocol::{CommandState, Id, LogIndex};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use super::shelf::ids_in;

/// What a command that was ended with its sandbox is said to have exited with: that of SIGKILL.
pub(super) const KILLED: u8 = 137;
const MAX_LISTED_BYTES: u64 = 8 << 20;
/// Of the states in a [`LogIndex`], which is room for some 100,000 ordinary commands.
const MAX_INDEXED_BYTES: u64 = 24 << 20;
/// What even a short file takes of the host's disk.
pub(super) const BLOCK: u64 = 4096;

#[derive(Clone)]
pub(super) struct Logs {
    root: PathBuf,
}

/// Appends to one command's log until that or its session's logs are full.
pub(super) struct LogWriter {
    file: tokio::fs::File,
    pub(super) length: u64,
    max_length: u64,
    session_bytes: Arc<AtomicU64>,
    max_session_bytes: u64,
    is_full: bool,
}

/// Makes text of bytes that may be cut in the middle of a character.
#[derive(Default)]
pub struct Decoder(Vec<u8>);

impl Logs {
    pub(super) fn new(area: &Area) -> Result<Self> {
        Ok(Self { root: area.directory(&format!("{}/logs", super::DIRECTORY))? })
    }

    pub(super) fn sessions(&self) -> Vec<Id> {
        ids_in(&self.root)
    }

    pub(super) fn directory(&self, session: &Id) -> PathBuf {
        self.root.join(session.as_str())
    }

    pub(super) fn log(&self, session: &Id, command: &Id) -> PathBuf {
        self.directory(session).join(format!("{command}.log"))
    }

    pub(super) fn bytes(&self, session: &Id) -> u64 {
        self.files(session).map(|(_, file)| file.len().next_multiple_of(BLOCK)).sum()
    }

    /// Returns the room that it takes.
    pub(super) fn save(&self, session: &Id, state: &CommandState) -> io::Result<u64> {
        let (path, json) = (self.log(session, &state.id), serde_json::to_vec(state)?);
        fs::create_dir_all(self.directory(session))?;
        fs::write(path.with_extension("draft"), &json)?;
        fs::rename(path.with_extension("draft"), path.with_extension("json"))?;
        Ok((json.len() as u64).next_multiple_of(BLOCK))
    }

    /// For a command that is not running. One with no end on record was ended by a crash.
    pub(super) fn load(&self, session: &Id, command: &Id) -> Option<CommandState> {
        let state: CommandState =
            read_json(&self.log(session, command).with_extension("json")).ok()??;
        Some(CommandState { exit_code: state.exit_code.or(Some(KILLED)), ..state })
    }

    pub(super) fn newest(&self, session: &Id) -> Vec<Id> {
        self.newest_within(session, CommandState::MAX_LISTED, MAX_LISTED_BYTES)
    }

    /// Of a session that has ended.
    pub(super) fn index(&self, session: &Id) -> LogIndex {
        let entry = |id: Id| {
            let length = self.log(session, &id).metadata().map_or(0, |log| log.len());
            Some((self.load(session, &id)?, length))
        };
        let ids = self.newest_within(session, usize::MAX, MAX_INDEXED_BYTES);
        let mut entries = Vec::from_iter(ids.into_iter().filter_map(entry));
        entries.sort_by_key(|(state, _)| Reverse(state.started_at));
        LogIndex(entries)
    }

    fn newest_within(&self, session: &Id, count: usize, bytes: u64) -> Vec<Id> {
        let is_state = |(path, _): &(PathBuf, _)| path.extension().is_some_and(|it| it == "json");
        let mut states: Vec<_> = self.files(session).filter(is_state).collect();
        states.sort_by_key(|(_, file)| Reverse(file.modified().ok()));
        let mut total = 0;
        let within_limit = states.into_iter().take(count).take_while(|(_, file)| {
            total += file.len();
            total <= bytes
        });
        within_limit.filter_map(|(path, _)| path.file_stem()?.to_str()?.parse().ok()).collect()
    }

    fn files(&self, session: &Id) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
        let entries = fs::read_dir(self.directory(session)).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
    }
}

impl LogWriter {
    pub(super) fn new(file: fs::File, session_bytes: Arc<AtomicU64>, terms: &super::Terms) -> Self {
        Self {
            file: file.into(),
            length: 0,
            max_length: terms.max_command_log_bytes,
            session_bytes,
            max_session_bytes: terms.max_session_log_bytes,
            is_full: false,
        }
    }

    pub(super) async fn record(&mut self, stream: &str, text: &str) {
        if self.is_full || text.is_empty() {
            return;
        }
        let (whose, limit) = if self.length >= self.max_length {
            ("command's", self.max_length)
        } else if self.session_bytes.load(Relaxed) >= self.max_session_bytes {
            ("session's", self.max_session_bytes)
        } else {
            return self.append(stream, text).await;
        };
        self.is_full = true;
        let mib = limit >> 20;
        self.remark(&format!("the {whose} log is at its limit of {mib} MiB, so later output is dropped; write it to a file")).await;
    }

    /// A line of our own, for which there is always room.
    pub(super) async fn remark(&mut self, text: &str) {
        self.append("stderr", &format!("\nmamparo: {text}\n")).await;
    }

    async fn append(&mut self, stream: &str, text: &str) {
        let line = format!("{}\n", json!({ "stream": stream, "data": text }));
        let written = async {
            self.file.write_all(line.as_bytes()).await?;
            self.file.flush().await
        };
        if let Err(error) = written.await {
            tracing::error!(%error, "could not write a command's log");
            self.is_full = true;
            let _ = self.file.set_len(self.length).await;
            return;
        }
        self.length += line.len() as u64;
        self.session_bytes.fetch_add(line.len() as u64, Relaxed);
    }
}

impl Decoder {
    /// No bytes are the end of the stream. What is not UTF-8 becomes U+FFFD.
    pub fn decode(&mut self, bytes: &[u8]) -> String {
        self.0.extend(bytes);
        let tail = self.0.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_unfinished = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        let whole = self.0.len() - if is_unfinished && !bytes.is_empty() { tail.len() } else { 0 };
        String::from_utf8_lossy(self.0.drain(..whole).as_slice()).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_the_same_wherever_the_bytes_are_cut() {
        let bytes = ["añ€😀".as_bytes(), b"\xff\xe2\x82", "z😀".as_bytes(), b"\xf0\x9f"].concat();
        for size in 1..bytes.len() {
            let mut decoder = Decoder::default();
            let pieces = bytes.chunks(size).chain([&[][..]]);
            let text: String = pieces.map(|piece| decoder.decode(piece)).collect();
            assert_eq!(text, String::from_utf8_lossy(&bytes));
        }
    }
}
