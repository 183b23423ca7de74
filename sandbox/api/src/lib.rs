//! The JSON of the HTTP API, which is Vercel Sandbox's. The OpenAPI document is made from these.
//!
//! Times are milliseconds since the epoch, durations are milliseconds, and memory is in MiB. A field
//! with no value is left out, as the official clients refuse `null` in most places.

pub mod fleet;
mod objects;
mod queries;
mod replies;
mod requests;
mod streams;

pub use objects::*;
pub use queries::*;
pub use replies::*;
pub use requests::*;
pub use streams::*;

/// With a charset added, the JavaScript SDK would refuse the stream.
pub const NDJSON: &str = "application/x-ndjson";
pub const IDEMPOTENCY_KEY: &str = "idempotency-key";
/// Carries an API token to a private port, whose program may have its own use for `Authorization`.
pub const PORT_TOKEN_HEADER: &str = "mamparo-token";
/// The official SDKs pass on any field that starts with two underscores.
pub const PRIVATE_PORTS: &str = "__privatePorts";
