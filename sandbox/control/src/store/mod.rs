//! The store: SQLite for one host, and PostgreSQL for a fleet, in SQL that both take.
//!
//! A change is a [`Batch`] of writes in one transaction, and is on the disk before it is answered.

mod driver;
mod locks;
mod page;
mod postgres;
mod records;
mod sqlite;

use std::sync::Arc;

pub(crate) use locks::{Admission, Guard, Locks};
pub(crate) use page::{Listing, Paging};
pub(crate) use records::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

use crate::error::{Error, Result};

/// One that has been released is never edited: the store keeps its checksum.
const MIGRATIONS: [(&str, &str); 2] = [
    ("tables", include_str!("../../migrations/1_tables.sql")),
    ("fleet", include_str!("../../migrations/2_fleet.sql")),
];

#[derive(Clone)]
pub(crate) struct Store {
    engine: Engine,
    /// Each lock is taken within this process before it is taken in the database.
    locks: Arc<Locks>,
}

#[derive(Clone)]
enum Engine {
    Sqlite(sqlx::SqlitePool),
    Postgres(postgres::Database),
}

pub(crate) type Row = Vec<Value>;

pub(crate) trait Record: Serialize + DeserializeOwned {
    const TABLE: &str;

    /// `id` comes first.
    fn columns(&self) -> Vec<(&'static str, Value)>;

    /// Rows of other tables that follow from this one.
    fn index(&self, _: &mut Batch) {}
}

/// All that a tenant wrote reaches a statement as one of these, and never as SQL.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(i64),
    Text(String),
}

#[derive(Default)]
pub(crate) struct Batch(Vec<Statement>);

struct Statement {
    sql: String,
    values: Vec<Value>,
    /// Why the whole batch fails, if this finds no row.
    or_else: Option<Error>,
}

pub(crate) fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

pub(crate) fn number(value: impl TryInto<i64>) -> Value {
    Value::Number(value.try_into().unwrap_or(i64::MAX))
}

impl Value {
    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub(crate) fn number(&self) -> i64 {
        if let Self::Number(number) = self { *number } else { 0 }
    }
}

fn migrator() -> Migrator {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

impl Store {
    pub(crate) async fn close(&self) {
        match &self.engine {
            Engine::Sqlite(pool) => pool.close().await,
            Engine::Postgres(database) => database.close().await,
        }
    }

    /// `condition` is all that follows `WHERE`.
    pub(crate) async fn all<T: Record>(
        &self,
        condition: &'static str,
        values: &[Value],
    ) -> Result<Vec<T>> {
        let rows = self
            .rows(&format!("SELECT record FROM {} WHERE {condition}", T::TABLE), values)
            .await?;
        rows.iter().map(record).collect()
    }

    pub(crate) async fn find<T: Record>(
        &self,
        condition: &'static str,
        values: &[Value],
    ) -> Result<Option<T>> {
        Ok(self.all(condition, values).await?.pop())
    }

    /// The first column of each row.
    pub(crate) async fn texts(&self, sql: &str, values: &[Value]) -> Result<Vec<String>> {
        Ok(self.rows(sql, values).await?.iter().map(|row| row[0].text().into()).collect())
    }

    /// The columns of the one row.
    pub(crate) async fn numbers<const N: usize>(
        &self,
        sql: &'static str,
        values: &[Value],
    ) -> Result<[i64; N]> {
        let row = self.rows(sql, values).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        Ok(std::array::from_fn(|column| row[column].number()))
    }

    pub(crate) async fn rows(&self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        match &self.engine {
            Engine::Sqlite(pool) => {
                Ok(driver::sqlite::rows(&mut *pool.acquire().await?, sql, values).await?)
            }
            Engine::Postgres(database) => database.rows(sql, values).await,
        }
    }

    pub(crate) async fn commit(&self, batch: &Batch) -> Result<()> {
        match &self.engine {
            _ if batch.0.is_empty() => Ok(()),
            Engine::Sqlite(pool) => sqlite::commit(pool, batch).await,
            Engine::Postgres(database) => database.begin().await?.commit(batch).await,
        }
    }

    /// The text of a row of `facts`.
    pub(crate) async fn fact(&self, id: &str) -> Result<Option<String>> {
        Ok(self.texts("SELECT record FROM facts WHERE id = $1", &[text(id)]).await?.pop())
    }
}

impl Statement {
    fn check(&self, rows: u64) -> Result<()> {
        self.or_else.clone().filter(|_| rows == 0).map_or(Ok(()), Err)
    }
}

impl Batch {
    pub(crate) fn save<T: Record>(&mut self, record: &T) -> &mut Self {
        let json = serde_json::to_string(record).expect("every key of a record is text");
        let columns = record.columns().into_iter().chain([("record", Value::Text(json))]);
        let (names, values): (Vec<_>, Vec<_>) = columns.unzip();
        let places = Vec::from_iter((1..=names.len()).map(|place| format!("${place}")));
        let updates =
            Vec::from_iter(names[1..].iter().map(|name| format!("{name} = excluded.{name}")));
        let [names, places, updates] = [names.join(", "), places.join(", "), updates.join(", ")];
        let table = T::TABLE;
        let sql = format!(
            "INSERT INTO {table} ({names}) VALUES ({places}) ON CONFLICT (id) DO UPDATE SET {updates}"
        );
        self.0.push(Statement { sql, values, or_else: None });
        record.index(self);
        self
    }

    pub(crate) fn delete<T: Record>(&mut self, record: &T) -> &mut Self {
        let (_, id) = record.columns().swap_remove(0);
        self.run(&format!("DELETE FROM {} WHERE id = $1", T::TABLE), &[id])
    }

    pub(crate) fn run(&mut self, sql: &str, values: &[Value]) -> &mut Self {
        self.0.push(Statement { sql: sql.into(), values: values.into(), or_else: None });
        self
    }

    /// Nothing of the batch is written unless this statement finds a row.
    pub(crate) fn require(&mut self, sql: &str, values: &[Value], or_else: Error) -> &mut Self {
        self.0.push(Statement { sql: sql.into(), values: values.into(), or_else: Some(or_else) });
        self
    }
}

fn record<T: Record>(row: &Row) -> Result<T> {
    let damaged =
        |error| Error::internal(format_args!("a row of {} is damaged: {error}", T::TABLE));
    serde_json::from_str(row[0].text()).map_err(damaged)
}
