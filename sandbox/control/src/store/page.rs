//! Lists, a page at a time. A cursor is the last row's place in the order, so rows may come and go.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use mamparo_api::{Pagination, SortOrder};
use mamparo_protocol::Project;

use super::{Engine, Record, Store, Value, number, record, text};
use crate::error::{Error, Result, require};

pub(crate) struct Paging {
    pub(crate) limit: Option<u8>,
    pub(crate) cursor: Option<String>,
    pub(crate) sort_order: Option<SortOrder>,
}

/// It can only ever be of one project's rows.
pub(crate) struct Listing {
    conditions: String,
    values: Vec<Value>,
    column: &'static str,
}

impl Paging {
    pub(crate) fn limit(&self) -> Result<usize> {
        let limit = self.limit.unwrap_or(20);
        require((1..=100).contains(&limit), || "limit is from 1 to 100").map(|()| limit.into())
    }
}

impl Listing {
    pub(crate) fn new(project: &Project, sorted_by: &'static str) -> Self {
        Self { conditions: "project = $1".into(), values: vec![text(project)], column: sorted_by }
    }

    /// Each `?` stands for the value. Without one, there is no condition.
    pub(crate) fn only(mut self, condition: &'static str, value: Option<impl ToString>) -> Self {
        if let Some(value) = value {
            let place = self.place(text(value));
            self.conditions += &format!(" AND {}", condition.replace('?', &place));
        }
        self
    }

    pub(crate) fn named_from(self, prefix: Option<String>) -> Self {
        self.only("substr(name, 1, length(?)) = ?", prefix)
    }

    fn place(&mut self, value: Value) -> String {
        self.values.push(value);
        format!("${}", self.values.len())
    }
}

impl Store {
    pub(crate) async fn page<T: Record>(
        &self,
        mut listing: Listing,
        paging: Paging,
    ) -> Result<(Vec<T>, Pagination)> {
        let (limit, column) = (paging.limit()?, listing.column);
        let (direction, beyond) =
            if paging.sort_order == Some(SortOrder::Asc) { ("ASC", '>') } else { ("DESC", '<') };
        // By bytes, as SQLite sorts, whatever the database's language.
        let order = match (&self.engine, column.ends_with("_at")) {
            (Engine::Postgres(_), false) => format!("{column} COLLATE \"C\""),
            _ => column.into(),
        };
        if let Some(cursor) = paging.cursor.filter(|cursor| !cursor.is_empty()) {
            let read =
                BASE64.decode(cursor).ok().and_then(|json| serde_json::from_slice(&json).ok());
            let read = read.filter(|(sorted_by, key, _): &(String, Value, String)| {
                sorted_by == column && matches!(key, Value::Number(_)) == column.ends_with("_at")
            });
            let (_, key, id) = read.ok_or_else(|| {
                Error::invalid("cursor is not from this list; start again without it")
            })?;
            let (key, id) = (listing.place(key), listing.place(text(id)));
            listing.conditions += &format!(" AND ({order}, id) {beyond} ({key}, {id})");
        }
        let one_more = listing.place(number(limit + 1));
        let sql = format!(
            "SELECT record FROM {} WHERE {} ORDER BY {order} {direction}, id {direction} LIMIT {one_more}",
            T::TABLE,
            listing.conditions
        );
        let rows = self.rows(&sql, &listing.values).await?;
        let records = rows.iter().take(limit).map(record).collect::<Result<Vec<T>>>()?;
        let next = records.last().filter(|_| rows.len() > limit).map(|last| {
            let columns = last.columns();
            let key = columns.iter().find(|(name, _)| *name == column).map(|(_, key)| key);
            BASE64.encode(serde_json::json!([column, key, columns[0].1]).to_string())
        });
        let pagination = Pagination { count: records.len(), next };
        Ok((records, pagination))
    }
}
