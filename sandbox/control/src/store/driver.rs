//! A statement and its rows, which sqlx has different types for in each database.

macro_rules! driver {
    ($name:ident, $database:ty) => {
        pub(super) mod $name {
            use sqlx::{AssertSqlSafe, Database, Row as _};

            use crate::store::{Row, Value};

            type Connection = <$database as Database>::Connection;
            type Query = sqlx::query::Query<'static, $database, <$database as Database>::Arguments>;

            pub(in crate::store) async fn rows(
                connection: &mut Connection,
                sql: &str,
                values: &[Value],
            ) -> sqlx::Result<Vec<Row>> {
                let read = |row: &<$database as Database>::Row| {
                    let number = |column| row.try_get(column).map(Value::Number);
                    let value =
                        |column| row.try_get(column).map(Value::Text).or_else(|_| number(column));
                    (0..row.len()).map(value).collect()
                };
                query(sql, values).fetch_all(connection).await?.iter().map(read).collect()
            }

            /// Returns how many rows it found.
            pub(in crate::store) async fn run(
                connection: &mut Connection,
                sql: &str,
                values: &[Value],
            ) -> sqlx::Result<u64> {
                Ok(query(sql, values).execute(connection).await?.rows_affected())
            }

            fn query(sql: &str, values: &[Value]) -> Query {
                let query = sqlx::query(AssertSqlSafe(sql.to_owned()));
                values.iter().fold(query, |query, value| match value {
                    Value::Number(number) => query.bind(*number),
                    // PostgreSQL has no NUL, and neither has any name that is stored.
                    Value::Text(text) => query.bind(text.replace('\0', "\u{fffd}")),
                })
            }
        }
    };
}

driver!(sqlite, sqlx::Sqlite);
driver!(postgres, sqlx::Postgres);
