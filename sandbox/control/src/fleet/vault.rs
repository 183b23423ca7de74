//! What a fleet keeps in its bucket: disks, images and the logs of ended sessions.
//!
//! ```text
//! draft --in the transaction that names it--> whole --once nothing names it--> doomed --> deleted
//! ```
//!
//! The row comes before the bytes and goes after them, so nothing is left behind unknown. No key is
//! written twice, so a control or a host that has fallen behind can spoil nothing that is whole.

use std::ops::Range;
use std::time::Duration;

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use mamparo_channel::Receiver;
use mamparo_feedback::Problem;
use mamparo_protocol::{Request, now};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;

use super::bucket::Bucket;
use crate::error::{Error, Result};
use crate::node::{NodeLink, answer};
use crate::store::{Batch, Record, Store, Value, number, text};

const CHECK_PATIENCE: Duration = Duration::from_secs(5);
/// After this, a draft's control is taken to have died.
const DRAFT_LIFE_MS: i64 = 24 * 3_600_000;
const IS_UNNAMED: &str = "(state = 'draft' AND created_at < $1 OR state = 'whole'
    AND NOT EXISTS (SELECT 1 FROM snapshots WHERE disk = objects.name)
    AND NOT EXISTS (SELECT 1 FROM drives WHERE disk = objects.name)
    AND NOT EXISTS (SELECT 1 FROM loans WHERE loans.name = objects.name)
    AND NOT EXISTS (SELECT 1 FROM images WHERE digest = objects.name)
    AND NOT EXISTS (SELECT 1 FROM objects AS above WHERE above.image = objects.name)
    AND NOT (name LIKE '%.logs'
        AND EXISTS (SELECT 1 FROM sessions WHERE id = split_part(objects.name, '.', 1))))";

pub(crate) struct Vault {
    pub(super) store: Store,
    bucket: Bucket,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Object {
    key: String,
    pub(crate) name: String,
    /// The digest of the image beneath a disk.
    pub(crate) image: Option<String>,
    /// What a node keeps beside an image's disk.
    pub(super) image_record: Option<String>,
    pub(crate) bytes: u64,
    sha256: String,
    created_at: i64,
}

impl Object {
    pub(crate) fn named(name: impl ToString) -> Self {
        let name = name.to_string();
        let key = format!("{}/{}", name.replace(':', "_"), hex::encode(crate::random::<8>()));
        Self { key, name, created_at: now(), ..Self::default() }
    }

    pub(crate) fn over(self, image: Option<String>) -> Self {
        Self { image, ..self }
    }

    /// From draft to whole, in the batch that names it.
    pub(crate) fn confirm(&self, batch: &mut Batch) {
        let record = serde_json::to_string(self).expect("it has no map");
        batch.require(
            "UPDATE objects SET state = 'whole', record = $2 WHERE id = $1 AND state = 'draft'",
            &[text(&self.key), text(record)],
            Error::unavailable("interrupted", "storing a disk took over a day; try again"),
        );
    }
}

impl Vault {
    pub(super) fn new(store: Store, bucket: Bucket) -> Self {
        Self { store, bucket }
    }

    /// A fleet that has used its bucket starts without it, as it must still be possible to contain.
    pub(crate) async fn check(&self) -> Result<(), Problem> {
        let used =
            self.store.texts("SELECT id FROM objects WHERE state = 'whole' LIMIT 1", &[]).await;
        if !used.is_ok_and(|found| !found.is_empty()) {
            return self.bucket.check().await;
        }
        if !matches!(tokio::time::timeout(CHECK_PATIENCE, self.bucket.check()).await, Ok(Ok(()))) {
            tracing::error!("could not write to the object store; check [fleet.bucket]");
        }
        Ok(())
    }

    pub(crate) async fn find(&self, name: &str) -> Result<Option<Object>> {
        self.store.find("name = $1 AND state = 'whole'", &[text(name)]).await
    }

    /// Stores what a node sends, as a draft. Once packed, it takes about `max_bytes` at most.
    pub(crate) async fn put(
        &self,
        mut draft: Object,
        node: Receiver,
        max_bytes: u64,
    ) -> Result<Object> {
        self.store.commit(Batch::default().save(&draft)).await?;
        match self.bucket.write(&draft.key, node, max_bytes + max_bytes / 16 + (1 << 20)).await {
            Ok(written) => (draft.bytes, draft.sha256) = written,
            Err(error) => {
                self.abandon([&draft]).await;
                return Err(error);
            }
        }
        Ok(draft)
    }

    /// Harmless for those that were confirmed, so it also serves after a commit that is in doubt.
    pub(crate) async fn abandon(&self, drafts: impl IntoIterator<Item = &Object>) {
        let (doom, mut batch) = (
            "UPDATE objects SET state = 'doomed' WHERE id = $1 AND state = 'draft'",
            Batch::default(),
        );
        drafts.into_iter().for_each(|draft| _ = batch.run(doom, &[text(&draft.key)]));
        // If this fails too, they go when they are old.
        let _ = self.store.commit(&batch).await;
    }

    /// The node takes it only if its stream ends well, and it does only if the digest is right.
    pub(super) async fn deliver<R: Request<Reply = ()>>(
        &self,
        object: &Object,
        node: &NodeLink,
        request: R,
    ) -> Result<()> {
        let (mut chunks, mut digest) = (self.read(object, 0..object.bytes).await?, Sha256::new());
        let mut call = node.ask(request).await?;
        while let Some(chunk) = chunks.try_next().await? {
            digest.update(&chunk);
            // If the node has stopped reading, its answer says why.
            let _ = call.sender.write_all(&chunk).await;
        }
        if hex::encode(digest.finalize()) != object.sha256 {
            call.sender.abort();
            return Err(Error::internal(format_args!("the bucket's {} has changed", object.key)));
        }
        call.sender.finish();
        answer::<R>(&mut call.receiver).await
    }

    pub(crate) async fn read(
        &self,
        object: &Object,
        range: Range<u64>,
    ) -> Result<BoxStream<'static, Result<Bytes>>> {
        self.bucket.read(&object.key, range.start..range.end.min(object.bytes)).await
    }

    pub(crate) async fn sweep(&self) -> Result<()> {
        let _alone = self.store.lock("sweep the bucket".into()).await?;
        let old = number(now() - DRAFT_LIFE_MS);
        let find = format!("SELECT id FROM objects WHERE {IS_UNNAMED}");
        let doom = format!("UPDATE objects SET state = 'doomed' WHERE id = $2 AND {IS_UNNAMED}");
        for keys in self.store.texts(&find, std::slice::from_ref(&old)).await?.chunks(100) {
            // Again, now that nobody is about to start from one of them.
            let (admission, mut batch) = (self.store.admit().await?, Batch::default());
            keys.iter().for_each(|key| _ = batch.run(&doom, &[old.clone(), text(key)]));
            admission.commit(&batch).await?;
        }
        for object in self.store.all::<Object>("state = 'doomed'", &[]).await? {
            self.bucket.delete(&object.key).await?;
            self.store.commit(Batch::default().delete(&object)).await?;
        }
        Ok(())
    }
}

impl Record for Object {
    const TABLE: &str = "objects";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("id", text(&self.key)),
            ("name", text(&self.name)),
            ("image", text(self.image.as_deref().unwrap_or_default())),
            ("state", text("draft")),
            ("created_at", number(self.created_at)),
        ]
    }
}
