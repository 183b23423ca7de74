//! Every test here has a server of its own, in network namespaces with no route out.

mod backups;
mod bad_input;
mod clients;
mod commands;
mod drives;
mod hostile;
mod lifecycle;
mod operation;
mod own_client;
mod pool;
mod ports;
mod tenants;

use serde_json::{Value, json};

use crate::support::api::{Api, Reply, Sandbox, gzipped_tar};
use crate::support::server::{Server, with_one_host, with_server, with_sqlite};
use crate::support::{Invoke, eventually};
