//! Hosts: where sessions go, who has been where, and what the operator does about it.
//!
//! A single host is a fleet of one, whose node is always there and which keeps its own disks. It has
//! all of this but the [`Fleet`] itself: leases, certificates and the bucket.

mod adopt;
mod blast_radius;
mod bucket;
mod cargo;
mod contacts;
mod containment;
mod drain;
mod estate;
mod hosts;
mod images;
mod leases;
pub(crate) mod ledger;
mod placing;
mod vault;

use std::time::Duration;

pub use bucket::BucketAccess;
pub(crate) use cargo::{Cargo, copy_name};
pub(crate) use contacts::Contacts;
pub(crate) use containment::{Containments, Scope};
pub(crate) use hosts::{Host, local_host};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_link::Identity;
use serde::{Deserialize, Serialize};
pub(crate) use vault::{Object, Vault};

use crate::keys::Keys;
use crate::process::logged;
use crate::store::{Batch, Store, text};

const IDENTITY: &str = "identity";

/// All that a control needs to be part of a fleet. ONE-HOST-IS-NOT-THE-FLEET: no node has any of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct FleetAccess {
    /// A `postgres://` URL.
    pub database: String,
    pub bucket: BucketAccess,
    /// In hexadecimal.
    pub secrets_key: String,
    /// Those to trust for the database and the bucket, in PEM.
    pub authorities: String,
    pub lease: Duration,
}

pub(crate) struct Fleet {
    pub(crate) vault: Vault,
    /// The same for every control.
    identity: Identity,
    lease: Duration,
}

impl Fleet {
    pub(crate) async fn join(access: &FleetAccess) -> Result<(Store, Keys, Self)> {
        let keys = Keys::parse(&access.secrets_key).map_err(|error| {
            let next_step = "make it with `openssl rand -hex 32`, and give every control the same";
            Problem::new("could not use fleet.secrets_key", next_step).because(&error)
        })?;
        let connecting = Store::connect(&access.database, &access.authorities, access.lease);
        let store = connecting.await.map_err(|error| {
            let next_step = "check fleet.database, and that PostgreSQL 14 or later answers there";
            Problem::new("could not use the database", next_step).because(&error)
        })?;
        let identity = identity(&store, &keys).await?;
        let vault = Vault::new(store.clone(), bucket::Bucket::open(access).await?);
        Ok((store, keys, Self { vault, identity, lease: access.lease }))
    }
}

/// The first control makes it. That the others can open it shows that they have the same key.
async fn identity(store: &Store, keys: &Keys) -> Result<Identity> {
    let own = Identity::generate().doing("make a certificate")?;
    let sealed = async {
        let propose = "INSERT INTO facts VALUES ($1, $2) ON CONFLICT DO NOTHING";
        let values = [text(IDENTITY), text(keys.seal(IDENTITY, &own)?)];
        store.commit(Batch::default().run(propose, &values)).await?;
        store.fact(IDENTITY).await
    };
    keys.open(IDENTITY, &sealed.await.map_err(logged)?.unwrap_or_default()).map_err(|_| {
        Problem::new("fleet.secrets_key is not this fleet's", "copy it from another control")
    })
}
