//! What the node itself asks of a running guest, before a tenant has it and after.

use mamparo_channel::{receive, send};
use mamparo_feedback::{Problem, Result};
use mamparo_wire::setup::{Furnishing, Reply};
use mamparo_wire::task::{Command, FreeSpace, Task};

use crate::{Process, Sandbox, guest};

impl Sandbox {
    /// The outer error is the sandbox's, and the inner one is about the files that it has.
    pub(crate) async fn furnish(&self, furnishing: &Furnishing) -> Result<Result<()>> {
        let exchange = async {
            let mut query = self.open_query().await?;
            send(&mut query.sender, furnishing).await?;
            query.sender.finish();
            receive(&mut query.receiver).await
        };
        match self.patience.wait_for(exchange).await? {
            Ok(Reply::Failed(why)) => Ok(Err(Problem::new(why, "check that path in the image"))),
            Ok(_) => Ok(Ok(())),
            Err(error) => Err(self.explain(&error).await),
        }
    }

    /// Sets the clock, and makes the tenant's working directory.
    pub(crate) async fn welcome(&self, workdir: &str) -> Result<Result<()>> {
        let (since_epoch, directory) = (Some(guest::now()), Some(workdir.into()));
        self.furnish(&Furnishing { since_epoch, directory, certificates: None }).await
    }

    /// The image may lack the command, and nobody looks at what it prints.
    pub(crate) async fn rehearse(&self, command: Command) -> Result<()> {
        if let Ok(Process { mut stdin, ending, controls: _controls, stdout: _stdout, .. }) =
            self.run(command).await?
        {
            stdin.finish();
            self.patience.wait_for(ending.wait()).await??;
        }
        // Its answer comes once another process stands by.
        self.furnish(&Furnishing::default()).await?
    }

    /// Ends every task and freezes the disks, which take `stored_bytes` on the host. Returns where
    /// each of them is empty. It has no time limit of its own.
    pub(crate) async fn settle(&self, stored_bytes: Vec<u64>) -> Option<Vec<FreeSpace>> {
        let (disks, mut spaces) = (stored_bytes.len(), Vec::new());
        let mut process = self.launch(Task::Settle { stored_bytes }).await.ok()?.ok()?;
        while spaces.len() < disks {
            spaces.push(receive(&mut process.stdout).await.ok()?);
        }
        Some(spaces)
    }
}
