//! The worker that is kept ready, so that a task need not wait for a fork.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::worker::{Setting, Worker};
use crate::container::Container;

#[derive(Default)]
pub(crate) struct Standby(Mutex<Option<Worker>>);

impl Standby {
    /// Hires one if the standby will not do. Root of the container may have killed or stopped it.
    pub(super) async fn take(&self, container: &Container, setting: Setting) -> io::Result<Worker> {
        let waiting = self.slot().take_if(|worker| worker.setting == setting);
        match waiting {
            Some(worker) if worker.child.is_untouched() => Ok(worker),
            other => {
                dismiss(other).await;
                Worker::hire(container, setting)
            }
        }
    }

    /// For one that is still waiting for its task.
    pub(super) async fn put_back(&self, worker: Worker) {
        let other = self.slot().replace(worker);
        dismiss(other).await
    }

    pub(super) async fn dismiss(&self) {
        let worker = self.slot().take();
        dismiss(worker).await
    }

    /// If the container has no room for it, the next task finds that out for itself.
    pub(super) fn refill(&self, container: &Container) {
        let mut slot = self.slot();
        if slot.is_none() {
            *slot = Worker::hire(container, Setting::Pipes).ok();
        }
    }

    fn slot(&self) -> MutexGuard<'_, Option<Worker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// At worst its empty cgroup stays, which is no reason to refuse a task.
async fn dismiss(worker: Option<Worker>) {
    if let Some(worker) = worker.filter(|it| it.child.kill().is_ok()) {
        let _ = worker.finish().await;
    }
}
