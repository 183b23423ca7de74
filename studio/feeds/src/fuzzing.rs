//! This crate's private parsers, for the fuzz targets. Nothing here makes a request.

use std::sync::LazyLock;
use std::time::Duration;

use url::Url;

use crate::fault::Fault;
use crate::visit::Visit;
use crate::{Client, Feed, Harvest, Kind, Known, Network, csaf, cve, osv};

/// In seconds since 1970.
pub const NOW: i64 = 1_800_000_000;

/// What a feed's first reply leaves behind.
pub struct Outcome {
    pub harvest: Harvest,
    /// Every change from before this counts as read.
    pub floor: i64,
    /// What would be fetched next.
    pub links: Vec<Url>,
}

/// `None` if the reply is refused.
pub fn first_reply(feed: &Feed, body: &[u8]) -> Option<Outcome> {
    static CLIENT: LazyLock<Client> = LazyLock::new(|| {
        let network = Network { timeout: Duration::ZERO, retries: 0, proxy: None };
        Client::new(network).expect("a client with no proxy")
    });
    let (known, harvest) = (&Known::default(), Harvest::default());
    let mut visit = Visit { client: &CLIENT, feed, known, now: NOW, harvest };
    let links = read(&mut visit, body).ok()?;
    Some(Outcome { floor: visit.harvest.cursor.floor, harvest: visit.harvest, links })
}

fn read(visit: &mut Visit<'_>, body: &[u8]) -> Result<Vec<Url>, Fault> {
    let url = &visit.feed.url.0;
    match visit.feed.kind {
        Kind::Csaf if url.path().ends_with("metadata.json") => csaf::parse_metadata(url, body),
        Kind::Csaf => {
            csaf::note(visit, url, csaf::parse_index(url, body)?);
            visit.harvest.cursor.advance(NOW, 0);
            Ok(visit.harvest.cursor.owed.keys().filter_map(|link| link.parse().ok()).collect())
        }
        Kind::Cve => {
            cve::follow_log(visit, serde_json::from_slice(body)?);
            visit.harvest.cursor.owed.keys().map(|id| cve::locate(url, id)).collect()
        }
        _ => osv::take_page(visit, body).map(|_| Vec::new()),
    }
}
