//! Who may use the page: accounts, sessions and OpenID Connect.
//!
//! A [`Site`] says which requests are meant for the studio and come from its own page. A [`Gate`]
//! turns a link, a password or a provider's word into a session, and a session into a [`User`].
//! The [`Store`] is the file behind it. Every call may block.

mod accounts;
mod gate;
mod oidc;
mod password;
mod refusal;
mod secret;
mod sessions;
mod site;
mod store;
mod throttle;

pub use accounts::{Account, AccountChange, LastAdmin, NewAccount, Role};
pub use gate::{Admission, Gate, LINK_LIFE, Methods};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use oidc::fuzzing;
pub use oidc::{Callback, Failure, Provider, ProviderSettings};
pub use refusal::{Fault, Refusal, Result};
pub use secret::Secret;
pub use sessions::User;
pub use site::{Cookie, Site};
pub use store::Store;

/// One line on standard error. Callers quote what others wrote with `{:?}`, which escapes it.
pub fn log(event: std::fmt::Arguments<'_>) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{:.0} {event}", jiff::Timestamp::now());
}
