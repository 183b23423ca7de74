//! One running QEMU.

use std::fs::File;
use std::io::{self, Read, Write};

use async_trait::async_trait;
use mamparo_feedback::{Doing, Problem, Result};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::launch::Launched;
use super::monitor::{Migration, Monitor};
use crate::vmm::{MAX_STATE_BYTES, Vmm, disk_failure};
use crate::{Channels, Machine, Snapshot};

pub(super) struct QemuMachine {
    vmm: Vmm,
    monitor: Monitor,
    /// Only a machine that was booted has its memory in a file that we can read.
    memory: Option<File>,
}

impl QemuMachine {
    pub(super) fn new(launched: Launched, memory: Option<File>) -> (Self, Channels) {
        let Launched { child, monitor, console, channels } = launched;
        (
            Self { vmm: Vmm::new("QEMU", child, console), monitor: Monitor::new(monitor), memory },
            channels,
        )
    }

    pub(super) async fn connect(&mut self) -> Result<()> {
        let outcome = self.monitor.negotiate().await;
        self.vmm.explain(outcome, "did not start").await
    }

    pub(super) async fn load(&mut self, state: File) -> Result<()> {
        let mut bytes = Vec::new();
        state.take(MAX_STATE_BYTES).read_to_end(&mut bytes).doing("read the template")?;
        let outcome = async {
            self.monitor.start_migration(Migration::Incoming).await?.write_all(&bytes).await?;
            self.monitor.finish_migration().await?;
            self.monitor.execute("cont", json!({})).await
        };
        let outcome = outcome.await;
        self.vmm.explain(outcome, "could not restore the template").await
    }
}

#[async_trait]
impl Machine for QemuMachine {
    async fn save(&mut self, into: &Snapshot) -> Result<()> {
        let outcome = async {
            self.monitor.execute("stop", json!({})).await?;
            let stream = self.monitor.start_migration(Migration::Outgoing).await?;
            let mut state = Vec::new();
            stream.take(MAX_STATE_BYTES).read_to_end(&mut state).await?;
            self.monitor.finish_migration().await.map(|()| state)
        };
        let outcome = outcome.await;
        let state = self.vmm.explain(outcome, "could not save the machine").await?;

        let write = async {
            (&into.state).write_all(&state)?;
            let from = self.memory.take().ok_or_else(|| io::Error::other("it was not booted"))?;
            let to = into.memory.try_clone()?;
            tokio::task::spawn_blocking(move || mamparo_home::copy_sparse(&from, &to)).await?
        };
        write.await.doing("write the template")
    }

    async fn failure(&mut self) -> Problem {
        if let Ok(event) = self.monitor.event("BLOCK_IO_ERROR").await {
            return disk_failure(
                event["nospace"] == true,
                event["reason"].as_str().unwrap_or("no reason given"),
            );
        }
        self.vmm.ending().await
    }

    fn last_words(&self) -> Vec<String> {
        self.vmm.console.last_lines()
    }

    fn process(&self) -> &mamparo_jail::Child {
        &self.vmm.child
    }

    async fn stop(self: Box<Self>) {
        self.vmm.stop().await;
    }
}
