//! The store of a single host.

use std::path::Path;
use std::time::Duration;

use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};

use super::driver::sqlite::run;
use super::{Batch, Engine, Store, migrator, text};
use crate::error::Result;

impl Store {
    pub(crate) async fn open(path: &Path) -> Result<Self, sqlx::Error> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("temp_store", "memory")
            .busy_timeout(Duration::from_secs(30));
        let pool = SqlitePoolOptions::new().max_connections(4).connect_with(options).await?;
        migrator().run(&pool).await?;
        Ok(Self { engine: Engine::Sqlite(pool), locks: Default::default() })
    }

    /// As it is at one moment, whoever is writing to it.
    pub(crate) async fn copy_to(&self, path: &Path) -> Result<(), sqlx::Error> {
        let Engine::Sqlite(pool) = &self.engine else {
            return Err(sqlx::Error::Configuration("a fleet's store is no file".into()));
        };
        run(&mut *pool.acquire().await?, "VACUUM INTO $1", &[text(path.display())]).await.map(drop)
    }
}

pub(super) async fn commit(pool: &SqlitePool, batch: &Batch) -> Result<()> {
    let mut transaction = pool.begin().await?;
    for statement in &batch.0 {
        statement.check(run(&mut transaction, &statement.sql, &statement.values).await?)?;
    }
    Ok(transaction.commit().await?)
}
