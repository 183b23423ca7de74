//! One running Firecracker.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::time::Duration;

use async_trait::async_trait;
use http::Method;
use mamparo_feedback::{Doing, Problem, Result, lap};
use mamparo_jail::Jail;
use mamparo_wire::{COMMAND_VSOCK_PORT, EGRESS_VSOCK_PORT};
use rustix::fs::OFlags;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::api::Api;
use super::jail::{API_SOCKET, SAVED_MEMORY, SAVED_STATE, VSOCK};
use crate::vmm::{Vmm, disk_failure, socket_pair};
use crate::{Channels, Machine, Snapshot, Started};

/// Firecracker logs this and hands the guest an error, which would corrupt its filesystem.
const DISK_ERROR: &str = "virtio block request: FileEngine";
/// `OK`, a port, and a line's end.
const MAX_ACKNOWLEDGEMENT: usize = 32;

pub(super) struct FirecrackerMachine {
    vmm: Vmm,
    api: Api,
    /// Each line of its log has this, which its guest does not know.
    log_mark: String,
}

impl FirecrackerMachine {
    pub(super) async fn launch(mut jail: Jail) -> Result<Self> {
        let id = getrandom::u64().map_err(io::Error::other).doing("draw a name for Firecracker")?;
        jail.args(["--id".into(), format!("{id:016x}")]);
        let (console, output) = socket_pair().doing("make a socket for Firecracker")?;
        jail.stdout(output.try_clone().doing("make a socket for Firecracker")?).stderr(output);
        let mut vmm = Vmm::new("Firecracker", jail.spawn()?, console);
        lap("build the jail");
        let api = async {
            Api::new(
                keep_trying(&vmm, Duration::from_millis(1), || connect(&vmm, API_SOCKET)).await?,
            )
            .await
        };
        let (api, log_mark) = (api.await, format!("[{id:016x}:"));
        lap("start the VMM");
        Ok(Self { api: vmm.explain(api, "did not start").await?, vmm, log_mark })
    }

    /// Sends each body to its path. `what` says what Firecracker could not do if one fails.
    pub(super) async fn configure(
        &mut self,
        requests: Vec<(impl AsRef<str>, Value)>,
        what: &str,
    ) -> Result<()> {
        for (path, body) in requests {
            let outcome = self.api.put(path.as_ref(), body).await;
            self.vmm.explain(outcome, what).await?;
        }
        Ok(())
    }

    /// The agent listens, before a snapshot as after it, and we connect.
    pub(super) async fn into_started(mut self) -> Result<Started> {
        let vmm = &self.vmm;
        let open =
            |port| keep_trying(vmm, Duration::from_millis(10), move || open_vsock(vmm, port));
        let channels = async {
            Ok(Channels {
                commands: open(COMMAND_VSOCK_PORT).await?,
                egress: open(EGRESS_VSOCK_PORT).await?,
            })
        };
        let channels: io::Result<_> = channels.await;
        lap("open the channels");
        match channels {
            Ok(channels) => Ok(Started { machine: Box::new(self), channels }),
            Err(_) => Err(self.vmm.ending().await),
        }
    }
}

/// Gives up only when the VMM has ended.
async fn keep_trying<T, F: Future<Output = io::Result<T>>>(
    vmm: &Vmm,
    pause: Duration,
    attempt: impl Fn() -> F,
) -> io::Result<T> {
    loop {
        match attempt().await {
            Err(error) if tokio::time::timeout(pause, vmm.child.wait()).await.is_ok() => {
                return Err(error);
            }
            Err(_) => {}
            done => return done,
        }
    }
}

async fn connect(vmm: &Vmm, path: &str) -> io::Result<UnixStream> {
    let socket = vmm.child.open(path, OFlags::PATH)?;
    UnixStream::connect(format!("/proc/self/fd/{}", socket.as_raw_fd())).await
}

/// Firecracker hangs up if nothing in the guest listens yet.
async fn open_vsock(vmm: &Vmm, port: u32) -> io::Result<UnixStream> {
    let mut socket = connect(vmm, VSOCK).await?;
    socket.write_all(format!("CONNECT {port}\n").as_bytes()).await?;
    let mut line = Vec::new();
    while !line.ends_with(b"\n") && line.len() < MAX_ACKNOWLEDGEMENT {
        line.push(socket.read_u8().await?);
    }
    if line.starts_with(b"OK ") { Ok(socket) } else { Err(io::ErrorKind::InvalidData.into()) }
}

#[async_trait]
impl Machine for FirecrackerMachine {
    /// It is never resumed: in 1.16.1, vsock stays deaf after a pause without a restore.
    async fn save(&mut self, into: &Snapshot) -> Result<()> {
        let paused = self.api.send(Method::PATCH, "/vm", json!({ "state": "Paused" })).await;
        self.vmm.explain(paused, "could not pause the machine").await?;
        // For a machine that was booted, a diff is whole, and leaves out the pages never written.
        let request = json!({ "snapshot_type": "Diff", "snapshot_path": SAVED_STATE, "mem_file_path": SAVED_MEMORY });
        self.configure(vec![("/snapshot/create", request)], "could not save the machine").await?;

        for (path, to) in [(SAVED_STATE, &into.state), (SAVED_MEMORY, &into.memory)] {
            let copy = async {
                let (from, to) =
                    (File::from(self.vmm.child.open(path, OFlags::RDONLY)?), to.try_clone()?);
                tokio::task::spawn_blocking(move || mamparo_home::copy_sparse(&from, &to)).await?
            };
            copy.await.doing("write the template")?;
        }
        Ok(())
    }

    async fn failure(&mut self) -> Problem {
        tokio::select! {
            line = self.vmm.console.logged(&self.log_mark, DISK_ERROR) => {
                disk_failure(line.contains("StorageFull"), &line)
            }
            _ = self.vmm.child.wait() => self.vmm.ending().await,
        }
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
