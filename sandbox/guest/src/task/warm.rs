//! What is done once in a template, so that no clone has to.

use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;

use mamparo_wire::setup::Furnishing;
use mamparo_wire::task::{Command, Task};

use super::Workshop;
use super::worker::{Setting, Worker};
use crate::{container, process};

impl Workshop {
    /// Runs commands for the sake of what they leave in the page cache. Any of them may be
    /// missing, and none may print more than a pipe holds.
    pub(crate) async fn warm(&self, commands: Vec<Command>) -> io::Result<()> {
        if self.container.is_assembled() {
            for command in commands {
                let mut worker = Worker::hire(&self.container, Setting::Pipes)?;
                let _ = worker.assign(Task::Run(command), &self.container).await;
                worker.finish().await?;
            }
        } else {
            for command in commands {
                container::mount_image()?;
                process::fork(|| run_in_the_image(&command).map_or(1, |()| 0))?.wait().await?;
            }
        }
        // This changes nothing, but leaves a standby, and the trust store on the writable disk.
        let certificates = self.container.is_assembled().then(String::new);
        self.furnish(Furnishing { certificates, ..Furnishing::default() }).await
    }
}

/// With no container around it: the host asks this only for an image of its operator's own.
fn run_in_the_image(Command { argv, env, .. }: &Command) -> io::Result<()> {
    let null = File::options().write(true).open("/dev/null")?;
    rustix::process::chroot(container::IMAGE)?;
    let mut command = std::process::Command::new(&argv[0]);
    command.args(&argv[1..]).envs(env.iter().cloned()).current_dir("/");
    Err(command.stdout(null.try_clone()?).stderr(null).exec())
}
