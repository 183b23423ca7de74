//! Fetches public feeds of advisories, and calls a webhook. It stores nothing.
//!
//! ```text
//! Feed + Cursor + Known --Round::visit--> Harvest { records, cursor, failures }
//! ```
//!
//! The new [`Cursor`] names whatever could not be fetched. A caller that saves it only after it has
//! stored the records loses nothing, wherever it is stopped.
//!
//! STAYS-LOCAL: this is the only crate of the studio that opens a connection.

mod backlog;
mod csaf;
mod cursor;
mod cve;
mod fault;
mod feed;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod http;
mod known;
mod osv;
mod visit;
mod webhook;

pub use cursor::Cursor;
pub use feed::{Address, Choices, Feed, Kind};
pub use http::{Client, Network};
pub use known::Known;
pub use visit::{Harvest, Round};
pub use webhook::Webhook;

/// There is no way to make one without a next step.
#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    pub help: String,
}

impl Refusal {
    fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }
}
