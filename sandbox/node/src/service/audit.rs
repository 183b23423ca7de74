//! The audit log: API calls and egress decisions.
//!
//! The process that starts control writes it, so a control that has fallen cannot rewrite the past.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mamparo_channel::receive;
use mamparo_feedback::Result;
use mamparo_home::Area;
use mamparo_protocol::{AuditEntry, AuditFile};
use serde::Serialize;
use serde_json::Value;
use tokio::io::BufReader;
use tokio::net::UnixStream;
use tokio::sync::{mpsc, oneshot};

use crate::audit_line;

const MAX_FILE_BYTES: u64 = 64 << 20;
const OLDER_FILES: u32 = 3;

#[derive(Clone)]
pub struct AuditLog(mpsc::Sender<Order>);

enum Order {
    Append(PathBuf, Vec<u8>),
    Confirm(oneshot::Sender<()>),
}

impl AuditLog {
    pub fn open(area: &Area) -> Result<Self> {
        let root = area.directory(&format!("{}/audit", super::DIRECTORY))?;
        let (orders, mut inbox) = mpsc::channel(1024);
        std::thread::spawn(move || {
            let mut is_failing = false;
            while let Some(order) = inbox.blocking_recv() {
                match order {
                    Order::Confirm(done) => drop(done.send(())),
                    Order::Append(file, line) => {
                        let outcome = append(&root.join(file), &line);
                        if let (Err(error), false) = (&outcome, is_failing) {
                            tracing::error!(%error, "the audit log is losing lines");
                        }
                        is_failing = outcome.is_err();
                    }
                }
            }
        });
        Ok(Self(orders))
    }

    pub(super) async fn write(&self, file: &AuditFile, record: &impl Serialize) {
        let name = match file {
            AuditFile::Project(project) => project.as_str(),
            AuditFile::Server => "server",
            AuditFile::Fleet => "fleet",
        };
        let file = format!("{name}.jsonl");
        let _ = self.0.send(Order::Append(file.into(), audit_line(record))).await;
    }

    /// Returns when control has gone.
    pub async fn take_from(self, control: UnixStream) {
        let mut control = BufReader::new(control);
        while let Ok(AuditEntry { file, record }) = receive(&mut control).await {
            let record = serde_json::from_str::<Value>(&record).unwrap_or_default();
            self.write(&file, &record).await;
        }
    }

    pub async fn flush(&self) {
        let (done, confirmed) = oneshot::channel();
        let _ = self.0.send(Order::Confirm(done)).await;
        let _ = confirmed.await;
    }
}

/// It opens the file for each line, so an operator's own tool may move it away at any time.
fn append(path: &Path, line: &[u8]) -> io::Result<()> {
    match path.metadata() {
        Ok(file) if file.len() >= MAX_FILE_BYTES => {
            let older = |age: u32| path.with_added_extension(age.to_string());
            (1..OLDER_FILES).rev().for_each(|age| drop(fs::rename(older(age), older(age + 1))));
            fs::rename(path, older(1))?;
        }
        Ok(_) => {}
        Err(_) => fs::create_dir_all(path.parent().unwrap_or(path))?,
    }
    File::options().append(true).create(true).open(path)?.write_all(line)
}
