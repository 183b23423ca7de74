//! Locks, which in a fleet hold among all controls.
//!
//! A lock there is a row that names its holder, and any control may take it from one that is no
//! longer present. The first holder may only have been slow, so it commits [`Batch::under`] the
//! lock, which fails once that has been taken.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::postgres::{Database, Line};
use super::{Batch, Engine, Store, number, text};
use crate::error::{Error, Result};

const TAKE: &str = "INSERT INTO locks VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET holder = $2
    WHERE locks.holder = $2 OR pg_try_advisory_xact_lock_shared(locks.holder) RETURNING name";
/// Locks of two numbers are apart from those of one, which stand for controls.
const ADMIT: &str = "SELECT pg_advisory_xact_lock(1835101552, 1)";
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Within this process. A lock takes memory only while it is wanted.
#[derive(Default)]
pub(crate) struct Locks(std::sync::Mutex<HashMap<String, Weak<Mutex<()>>>>);

pub(crate) struct Guard {
    name: String,
    own: Option<OwnedMutexGuard<()>>,
    shared: Option<Database>,
}

/// Held from a look at what projects and hosts have until the store has what that allowed. In a
/// fleet it is a transaction, and only one is open at a time.
pub(crate) struct Admission<'a> {
    store: &'a Store,
    transaction: Option<Line>,
    _own: OwnedMutexGuard<()>,
}

impl Locks {
    pub(crate) fn named(&self, name: &str) -> Arc<Mutex<()>> {
        let mut locks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if locks.len() == locks.capacity() {
            locks.retain(|_, lock| lock.strong_count() > 0);
        }
        let entry = locks.entry(name.into()).or_default();
        let lock = entry.upgrade().unwrap_or_default();
        *entry = Arc::downgrade(&lock);
        lock
    }
}

impl Store {
    pub(crate) async fn lock(&self, name: String) -> Result<Guard> {
        let own = self.locks.named(&name).lock_owned().await;
        let (guard, mut pause) = (self.guard(name, own), FIRST_PAUSE);
        while !guard.take_shared().await? {
            tokio::time::sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        Ok(guard)
    }

    pub(crate) async fn try_lock(&self, name: String) -> Result<Option<Guard>> {
        let Ok(own) = self.locks.named(&name).try_lock_owned() else { return Ok(None) };
        let mut guard = self.guard(name, own);
        let is_taken = guard.take_shared().await?;
        guard.shared.take_if(|_| !is_taken);
        Ok(is_taken.then_some(guard))
    }

    pub(crate) async fn admit(&self) -> Result<Admission<'_>> {
        let (_own, mut transaction) = (self.locks.named("admission").lock_owned().await, None);
        if let Engine::Postgres(database) = &self.engine {
            transaction.insert(database.begin().await?).run(ADMIT, &[]).await?;
        }
        Ok(Admission { store: self, transaction, _own })
    }

    /// A statement that this control had given up on may still have taken a lock for it.
    pub(crate) async fn release_stray_locks(&self) -> Result<()> {
        let Engine::Postgres(database) = &self.engine else { return Ok(()) };
        let own = "SELECT name FROM locks WHERE holder = $1";
        for name in self.texts(own, &[number(database.presence)]).await? {
            if let Ok(own) = self.locks.named(&name).try_lock_owned() {
                drop(self.guard(name, own));
            }
        }
        Ok(())
    }

    fn guard(&self, name: String, own: OwnedMutexGuard<()>) -> Guard {
        let shared = if let Engine::Postgres(it) = &self.engine { Some(it.clone()) } else { None };
        Guard { name, own: Some(own), shared }
    }
}

impl Guard {
    async fn take_shared(&self) -> Result<bool> {
        let Some(database) = &self.shared else { return Ok(true) };
        Ok(!database.rows(TAKE, &[text(&self.name), number(database.presence)]).await?.is_empty())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        let Some(database) = self.shared.take() else { return };
        let (own, row) = (self.own.take(), [text(&self.name), number(database.presence)]);
        tokio::spawn(async move {
            let release = "DELETE FROM locks WHERE name = $1 AND holder = $2";
            while database.rows(release, &row).await.is_err() {
                tokio::time::sleep(LONGEST_PAUSE).await;
            }
            drop(own);
        });
    }
}

impl Admission<'_> {
    pub(crate) async fn commit(self, batch: &Batch) -> Result<()> {
        match self.transaction {
            Some(transaction) => transaction.commit(batch).await,
            None => self.store.commit(batch).await,
        }
    }
}

impl Batch {
    pub(crate) fn under(guard: &Guard) -> Self {
        let mut batch = Self::default();
        batch.also_under(guard);
        batch
    }

    pub(crate) fn also_under(&mut self, guard: &Guard) -> &mut Self {
        let Some(database) = &guard.shared else { return self };
        self.require(
            "SELECT 1 FROM locks WHERE name = $1 AND holder = $2 FOR SHARE",
            &[text(&guard.name), number(database.presence)],
            Error::unavailable("interrupted", "another server has taken this over; try again"),
        )
    }

    /// In a fleet, what follows is as in an [`Admission`]. A long batch holds nobody up before it.
    pub(crate) fn admit_the_rest(&mut self) {
        self.run(ADMIT, &[]);
    }
}
