//! The store of a fleet. Nothing here waits for ever, as the network may swallow any packet.

use std::net::IpAddr;
use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool, Postgres};
use tokio::time::{sleep, timeout};

use super::driver::postgres::{rows, run};
use super::{Batch, Engine, Row, Store, Value, migrator, number, text};
use crate::error::{Error, Outage, Result};

const MAX_CONNECTIONS: u32 = 16;
const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
/// A control that is cut off in a transaction holds the others up for this long.
const IDLE_TRANSACTION: (&str, &str) = ("idle_in_transaction_session_timeout", "10s");
/// Longer than that, so that those who were held up go on.
const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(super) struct Database {
    pool: PgPool,
    /// This control holds the advisory lock of this number for as long as it is there.
    pub(super) presence: i64,
}

/// Dropping it rolls back whatever it has begun.
pub(super) struct Line(Option<PoolConnection<Postgres>>);

impl Store {
    /// `authorities` are in PEM. A control that is silent for `absence` loses its locks.
    pub(crate) async fn connect(
        url: &str,
        authorities: &str,
        absence: Duration,
    ) -> Result<Self, sqlx::Error> {
        let options = options(url)?;
        let options =
            options.ssl_root_cert_from_pem(authorities.into()).options([IDLE_TRANSACTION]);
        let connecting = timeout(CONNECT_PATIENCE, options.connect());
        let mut first = connecting.await.map_err(|_| sqlx::Error::PoolTimedOut)??;
        // While a fleet is upgraded, an older control must still start on the newer tables.
        migrator().set_ignore_missing(true).run(&mut first).await?;
        let presence = i64::from_le_bytes(crate::random());
        announce(&mut first, presence, absence).await?;

        let pool = PgPoolOptions::new().max_connections(MAX_CONNECTIONS);
        let pool = pool.acquire_timeout(CONNECT_PATIENCE).connect_lazy_with(options.clone());
        tokio::spawn(stay_present(first, options, presence, absence));
        Ok(Self {
            engine: Engine::Postgres(Database { pool, presence }),
            locks: Default::default(),
        })
    }
}

/// The driver's own default would give the password to whoever answers, in the clear if they ask.
fn options(url: &str) -> sqlx::Result<PgConnectOptions> {
    let options = url.parse::<PgConnectOptions>()?.application_name("mamparo");
    let host = options.get_host().trim_matches(['[', ']']);
    let is_near = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    let is_chosen = url.contains("sslmode=") || url.contains("ssl-mode=");
    Ok(if is_near || is_chosen { options } else { options.ssl_mode(PgSslMode::VerifyFull) })
}

async fn announce(line: &mut PgConnection, presence: i64, absence: Duration) -> sqlx::Result<()> {
    let limit = "SELECT set_config('idle_session_timeout', $1, false)";
    run(line, limit, &[text(absence.as_millis())]).await?;
    run(line, "SELECT pg_advisory_lock($1)", &[number(presence)]).await.map(drop)
}

async fn stay_present(
    mut line: PgConnection,
    options: PgConnectOptions,
    presence: i64,
    absence: Duration,
) {
    let pause = (absence / 5).min(Duration::from_secs(1));
    loop {
        while let Ok(Ok(())) = timeout(absence, line.ping()).await {
            sleep(pause).await;
        }
        drop(line);
        let come_back = async || {
            let mut line = options.connect().await?;
            announce(&mut line, presence, absence).await.map(|()| line)
        };
        line = loop {
            match timeout(PATIENCE, come_back()).await {
                Ok(Ok(line)) => break line,
                _ => sleep(pause).await,
            }
        };
    }
}

impl Database {
    pub(super) async fn close(&self) {
        let _ = timeout(CONNECT_PATIENCE, self.pool.close()).await;
    }

    pub(super) async fn rows(&self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        let mut line = Line(Some(patiently(self.pool.acquire()).await?));
        let rows = patiently(rows(line.connection(), sql, values)).await?;
        line.0.take();
        Ok(rows)
    }

    pub(super) async fn begin(&self) -> Result<Line> {
        let mut line = Line(Some(patiently(self.pool.acquire()).await?));
        line.run("BEGIN", &[]).await.map(|_| line)
    }
}

impl Line {
    pub(super) async fn run(&mut self, sql: &str, values: &[Value]) -> Result<u64> {
        patiently(run(self.connection(), sql, values)).await
    }

    /// After an error the batch may have been written, if only the answer was lost.
    pub(super) async fn commit(mut self, batch: &Batch) -> Result<()> {
        for statement in &batch.0 {
            statement.check(self.run(&statement.sql, &statement.values).await?)?;
        }
        self.run("COMMIT", &[]).await?;
        self.0.take();
        Ok(())
    }

    fn connection(&mut self) -> &mut PgConnection {
        self.0.as_mut().expect("it is taken only at the end")
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let Some(mut connection) = self.0.take() else { return };
        tokio::spawn(async move {
            let rollback = timeout(CONNECT_PATIENCE, run(&mut connection, "ROLLBACK", &[]));
            if !matches!(rollback.await, Ok(Ok(_))) {
                drop(connection.detach());
            }
        });
    }
}

async fn patiently<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let outcome = timeout(PATIENCE, work).await.unwrap_or(Err(sqlx::Error::PoolTimedOut));
    outcome.map_err(|error| {
        // Classes 08, 25, 40, 53 and 57 are of the connection, its transaction or the server's state.
        let is_passing =
            |code: &str| ["08", "25", "40", "53", "57"].iter().any(|it| code.starts_with(it));
        match &error {
            sqlx::Error::Database(refusal) if !refusal.code().is_some_and(|it| is_passing(&it)) => {
                error.into()
            }
            sqlx::Error::ColumnDecode { .. } => error.into(),
            _ => Error::outage(Outage::Database, error),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distant_database_must_prove_who_it_is_unless_the_url_says_otherwise() {
        let is_verified =
            |url| matches!(options(url).unwrap().get_ssl_mode(), PgSslMode::VerifyFull);
        assert!(is_verified("postgres://mamparo@db.example/mamparo"));
        assert!(!is_verified("postgres://mamparo@db.example/mamparo?sslmode=disable"));
        assert!(!is_verified("postgres://mamparo@[::1]/mamparo"));
    }
}
