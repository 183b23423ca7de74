//! The built `mamparo`, driven as a user drives it, on real microVMs.
//!
//! `make test` prepares the guest kernel and the default image that these tests share.

mod archives;
mod commands;
mod container;
mod copying;
mod doctor;
mod engines;
mod exhaustion;
mod failures;
mod fleet;
mod images;
mod isolation;
mod network;
mod ordinary_user;
mod registry;
mod serve;
mod setup;
mod soak;
mod support;
mod templates;
mod terminal;
mod thrift;
