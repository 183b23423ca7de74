//! Moving a single host into a fleet. It only reads the host's files, and the fleet gets everything
//! in one transaction or nothing, so it can be tried again.

use std::collections::BTreeSet;

use mamparo_protocol::{Id, ImageBeneath, ImageNames, Inventory};

use super::{Containments, Fleet, Host, Object};
use crate::Token;
use crate::error::{Error, Result, require};
use crate::keys::Keys;
use crate::node::NodeLink;
use crate::sandboxes::Secrets;
use crate::store::{Batch, Drive, Sandbox, Session, Snapshot, Store, text};

impl Fleet {
    /// Returns how many of each kind of thing it has taken.
    pub(crate) async fn adopt(
        &self,
        keys: &Keys,
        (old, old_keys): &(Store, Keys),
        depot: &NodeLink,
        name: &Id,
    ) -> Result<Vec<(String, usize)>> {
        let mark = format!("adopted {}", old_keys.sign("adoption"));
        self.check_adoption(old, name, &mark).await?;
        let mut batch = Batch::default();
        batch.run("INSERT INTO facts VALUES ($1, $2)", &[text(&mark), text(name)]);
        batch.save(&Host { name: name.clone(), facts: None, ..Host::local(old).await? });

        let (tokens, sandboxes) =
            (old.all::<Token>("TRUE", &[]).await?, old.all::<Sandbox>("TRUE", &[]).await?);
        tokens.iter().for_each(|token| _ = batch.save(token));
        for sandbox in &sandboxes {
            let owner = sandbox.id.as_str();
            let secrets = keys.seal(owner, &old_keys.open::<Secrets>(owner, &sandbox.secrets)?)?;
            batch.save(&Sandbox { secrets, ..sandbox.clone() });
        }
        let held = depot.call(Inventory {}).await?;
        for session in old.all::<Session>("TRUE", &[]).await? {
            if held.logs.contains(&session.id) {
                self.vault.take_logs(depot, &session.id).await?.confirm(&mut batch);
            }
            batch.save(&Session { host: name.clone(), ..session });
        }
        let ledger = "SELECT session_id, project, sandbox_name, began_at, ended_at, $1 FROM ledger";
        for row in old.rows(ledger, &[text(name)]).await? {
            batch.run("INSERT INTO ledger VALUES ($1, $6, $2, $3, $4, $5)", &row);
        }
        for row in old.rows("SELECT session_id, kind, name FROM belongings", &[]).await? {
            batch.run("INSERT INTO belongings VALUES ($1, $2, $3)", &row);
        }

        let names = self.vault.images().await?;
        let mut named = depot.call(ImageNames {}).await?;
        named.retain(|(name, _)| names.iter().all(|(taken, _)| taken != name));
        let mut images = BTreeSet::from_iter(named.iter().map(|(_, digest)| digest.clone()));
        for (name, digest) in &named {
            batch.run(
                "INSERT INTO images VALUES ($1, $2) ON CONFLICT DO NOTHING",
                &[text(name), text(digest)],
            );
        }
        let snapshots = old.all::<Snapshot>("TRUE", &[]).await?;
        for snapshot in &snapshots {
            if snapshot.exists() {
                let (disk, bytes) = (&snapshot.disk, u64::from(snapshot.base.disk_gib) << 30);
                let image = depot.call(ImageBeneath { disk: disk.clone() }).await?;
                images.extend(image.clone());
                self.vault
                    .take_disk(depot, disk, Object::named(disk).over(image), bytes)
                    .await?
                    .confirm(&mut batch);
            }
            batch.save(snapshot);
        }
        let drives = old.all::<Drive>("TRUE", &[]).await?;
        for drive in &drives {
            let disk = Some(drive.id.clone()).filter(|id| held.disks.contains(id));
            if let Some(disk) = &disk {
                let taking = self.vault.take_disk(
                    depot,
                    disk,
                    Object::named(disk),
                    drive.shown.max_size_bytes,
                );
                taking.await?.confirm(&mut batch);
            }
            batch.save(&Drive { disk, ..drive.clone() });
        }
        batch.admit_the_rest();
        for digest in &images {
            self.vault.take_image(depot, digest, &mut batch).await?;
        }
        self.vault.store.commit(&batch).await?;

        let counts = [
            ("tokens", tokens.len()),
            ("sandboxes", sandboxes.len()),
            ("snapshots", snapshots.iter().filter(|it| it.exists()).count()),
            ("drives", drives.len()),
            ("images", images.len()),
        ];
        Ok(counts.map(|(kind, count)| (kind.into(), count)).into())
    }

    async fn check_adoption(&self, old: &Store, name: &Id, mark: &str) -> Result<()> {
        let new = &self.vault.store;
        if let Some(earlier) = new.fact(mark).await? {
            return Err(Error::invalid(format!(
                "the fleet has adopted this host already, as {earlier}; use the fleet"
            )));
        }
        super::hosts::check_name(name)?;
        let is_taken = new.find::<Host>("id = $1", &[text(name)]).await?.is_some();
        require(!is_taken, || format!("the fleet has a host named {name}; choose another name"))?;
        require(
            Containments::read(old).await?.0.is_empty(),
            || "something on this host is contained; release it first",
        )?;
        require(
            old.numbers("SELECT COUNT(*) FROM sessions WHERE is_live = 1", &[]).await? == [0],
            || "its server did not stop cleanly; start it and stop it, which saves its sessions",
        )?;
        for table in ["sandboxes", "drives"] {
            let list = format!("SELECT project || ' ' || name FROM {table}");
            let there = BTreeSet::from_iter(new.texts(&list, &[]).await?);
            if let Some(twin) = old.texts(&list, &[]).await?.iter().find(|it| there.contains(*it)) {
                return Err(Error::invalid(format!(
                    "both have `{twin}` among their {table}; delete one of the two"
                )));
            }
        }
        Ok(())
    }
}
