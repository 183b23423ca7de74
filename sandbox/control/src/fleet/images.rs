//! A fleet's images. ONE-HOST-IS-NOT-THE-FLEET: they come from the operator, and never from a node.

use http::StatusCode;
use mamparo_protocol::{ImageNames, KeepImage, SendImage, TakeImage};

use super::{Object, Vault};
use crate::error::{Error, Result};
use crate::node::{NodeLink, answer};
use crate::store::{Batch, text};

const MAX_IMAGE_BYTES: u64 = 128 << 30;

impl Vault {
    pub(crate) async fn images(&self) -> Result<Vec<(String, String)>> {
        let rows = self.store.rows("SELECT name, digest FROM images ORDER BY name", &[]).await?;
        Ok(rows.iter().map(|row| (row[0].text().into(), row[1].text().into())).collect())
    }

    pub(crate) async fn image_named(&self, name: &str) -> Result<String> {
        let found =
            self.store.texts("SELECT digest FROM images WHERE name = $1", &[text(name)]).await?;
        let message =
            "the fleet lacks that image; its operator adds it with `mamparo fleet image push`";
        found
            .into_iter()
            .next()
            .ok_or_else(|| Error::new(StatusCode::NOT_FOUND, "not_found", message))
    }

    pub(crate) async fn push_image(&self, depot: &NodeLink, name: &str) -> Result<()> {
        let found = depot.call(ImageNames {}).await?.into_iter().find(|(known, _)| known == name);
        let unknown =
            || Error::invalid(format!("there is no image `{name}` here; see `mamparo image list`"));
        let ((_, digest), mut batch) = (found.ok_or_else(unknown)?, Batch::default());
        self.take_image(depot, &digest, &mut batch).await?;
        let name_it =
            "INSERT INTO images VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET digest = $2";
        self.store.admit().await?.commit(batch.run(name_it, &[text(name), text(digest)])).await
    }

    pub(crate) async fn remove_image(&self, name: &str) -> Result<()> {
        let unknown = Error::invalid(format!(
            "the fleet has no image `{name}`; see `mamparo fleet image list`"
        ));
        let remove = "DELETE FROM images WHERE name = $1";
        self.store.commit(Batch::default().require(remove, &[text(name)], unknown)).await
    }

    /// The fleet has it once the batch is committed, which must also name it.
    pub(super) async fn take_image(
        &self,
        depot: &NodeLink,
        digest: &str,
        batch: &mut Batch,
    ) -> Result<()> {
        if self.find(digest).await?.is_some() {
            let swept =
                Error::conflict("interrupted", "the image was removed meanwhile; try again");
            batch.require(
                "SELECT 1 FROM objects WHERE name = $1 AND state = 'whole'",
                &[text(digest)],
                swept,
            );
            return Ok(());
        }
        let (mut call, mut draft) =
            (depot.ask(SendImage { image: digest.into() }).await?, Object::named(digest));
        draft.image_record = Some(answer::<SendImage>(&mut call.receiver).await?);
        self.put(draft, call.receiver, MAX_IMAGE_BYTES).await.map(|draft| draft.confirm(batch))
    }

    /// Without a `name`, it stays on the host only while a disk there lies over it.
    pub(super) async fn provide_image(
        &self,
        node: &NodeLink,
        digest: &str,
        name: Option<&str>,
    ) -> Result<()> {
        let keep = || node.call(KeepImage { image: digest.into(), name: name.map(String::from) });
        // A host may sweep an image away in the moment before it has a name.
        for _ in 0..3 {
            if keep().await? {
                return Ok(());
            }
            let _alone = node.deliveries.lock().await;
            if !keep().await? {
                let image = self.require(digest).await?;
                let record = image.image_record.clone().unwrap_or_default();
                self.deliver(&image, node, TakeImage { image: digest.into(), record }).await?;
            }
        }
        Err(Error::internal(format_args!("a host does not keep the image {digest}")))
    }

    pub(crate) async fn require(&self, name: &str) -> Result<Object> {
        let missing = || Error::internal(format_args!("the store has no object for {name}"));
        self.find(name).await?.ok_or_else(missing)
    }
}
