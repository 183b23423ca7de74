//! The S3-compatible store. It holds bytes under keys, and the database says what they are.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use mamparo_channel::Receiver;
use mamparo_feedback::Problem;
use object_store::aws::AmazonS3Builder;
use object_store::buffered::BufWriter;
use object_store::path::Path;
use object_store::{
    Certificate, ClientOptions, GetOptions, ObjectStore, ObjectStoreExt, RetryConfig,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};

use super::FleetAccess;
use crate::error::{Error, Outage, Result};
use crate::node::broken;

/// For the next bytes from a node.
const SILENCE: Duration = Duration::from_secs(60);
/// For the bucket's answer, which comes only once a whole part has reached it.
const ANSWER_TIME: Duration = Duration::from_secs(300);
const SMALLEST_PART: u64 = 10 << 20;
/// S3 takes 10,000.
const MAX_PARTS: u64 = 9000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BucketAccess {
    /// Without one, it is Amazon's.
    pub endpoint: Option<String>,
    pub name: String,
    pub region: Option<String>,
    pub access_key: String,
    pub secret_key: String,
}

pub(super) struct Bucket(Arc<dyn ObjectStore>);

impl Bucket {
    /// With its keys given, the client looks for none elsewhere, and so asks no metadata service.
    pub(super) async fn open(access: &FleetAccess) -> Result<Self, Problem> {
        let BucketAccess { endpoint, name, region, access_key, secret_key } = &access.bucket;
        let open = async {
            let options = ClientOptions::new().with_no_system_certificates(true);
            let options = Certificate::from_pem_bundle(access.authorities.as_bytes())?
                .into_iter()
                .fold(options, ClientOptions::with_root_certificate)
                .with_allow_http(true)
                .with_timeout_disabled()
                .with_read_timeout(ANSWER_TIME);
            let retry_timeout = Duration::from_secs(20);
            let mut builder = AmazonS3Builder::new()
                .with_client_options(options)
                .with_retry(RetryConfig { retry_timeout, ..RetryConfig::default() })
                .with_bucket_name(name)
                .with_region(region.as_deref().unwrap_or("us-east-1"))
                .with_access_key_id(access_key)
                .with_secret_access_key(secret_key)
                .with_disable_bulk_delete(true);
            if let Some(endpoint) = endpoint {
                builder = builder.with_endpoint(endpoint);
            }
            object_store::Result::Ok(Self(Arc::new(builder.build()?)))
        };
        open.await.map_err(unusable)
    }

    /// So that a mistake shows at the start, and not when the first snapshot is at stake.
    pub(super) async fn check(&self) -> Result<(), Problem> {
        self.0
            .put(&"mamparo".into(), "A fleet keeps its disks here.\n".into())
            .await
            .map(drop)
            .map_err(unusable)
    }

    /// Stores all that a node sends. Returns its length and its SHA-256.
    pub(super) async fn write(
        &self,
        key: &str,
        mut node: Receiver,
        max_bytes: u64,
    ) -> Result<(u64, String)> {
        let part = SMALLEST_PART.max(max_bytes / MAX_PARTS) as usize;
        let mut writer =
            BufWriter::with_capacity(self.0.clone(), key.into(), part).with_max_concurrency(2);
        let (mut length, mut digest) = (0, Sha256::new());
        let copy = async {
            loop {
                let next = tokio::time::timeout(SILENCE, node.fill_buf()).await;
                let bytes = next.map_err(|_| Error::host_unavailable())?.map_err(broken)?;
                let count = bytes.len();
                length += count as u64;
                match count {
                    0 => return Ok(()),
                    _ if length > max_bytes => return Err(Error::internal("a node sent too much")),
                    _ => digest.update(bytes),
                }
                writer.put(Bytes::copy_from_slice(bytes)).await.map_err(failed)?;
                node.consume(count);
            }
        };
        if let Err(error) = copy.await {
            let _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await.map_err(|error| Error::outage(Outage::Bucket, error))?;
        Ok((length, hex::encode(digest.finalize())))
    }

    pub(super) async fn read(
        &self,
        key: &str,
        range: Range<u64>,
    ) -> Result<BoxStream<'static, Result<Bytes>>> {
        if range.is_empty() {
            return Ok(futures_util::stream::empty().boxed());
        }
        let options = GetOptions { range: Some(range.into()), ..GetOptions::default() };
        let found = self.0.get_opts(&Path::from(key), options).await.map_err(failed)?;
        Ok(found.into_stream().map_err(failed).boxed())
    }

    pub(super) async fn delete(&self, key: &str) -> Result<()> {
        match self.0.delete(&key.into()).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            deleted => deleted.map_err(failed),
        }
    }
}

fn failed(error: object_store::Error) -> Error {
    Error::outage(Outage::Bucket, error)
}

fn unusable(error: object_store::Error) -> Problem {
    let next_step = "check [fleet.bucket], and that the bucket exists";
    Problem::new("could not use the object store", next_step).because(&error)
}
