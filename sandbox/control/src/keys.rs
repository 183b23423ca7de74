//! The server's one key: it seals what the store must not show, and signs short-lived tokens.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use aws_lc_rs::aead::{AES_256_GCM_SIV, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use aws_lc_rs::hmac::{self, HMAC_SHA256};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

pub(crate) struct Keys {
    sealing: RandomizedNonceKey,
    signing: hmac::Key,
}

impl Keys {
    pub(crate) fn create(path: &Path) -> io::Result<()> {
        let draft = path.with_extension("draft");
        let mut file =
            File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
        writeln!(file, "{}", hex::encode(crate::random::<32>()))?;
        file.sync_all()?;
        fs::rename(draft, path)
    }

    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        Self::parse(&fs::read_to_string(path)?)
    }

    pub(crate) fn parse(text: &str) -> io::Result<Self> {
        let mut bytes = [0; 32];
        hex::decode_to_slice(text.trim(), &mut bytes)
            .map_err(|_| io::Error::other("it is not 64 hexadecimal digits"))?;
        let derive =
            |purpose: &str| hmac::sign(&hmac::Key::new(HMAC_SHA256, &bytes), purpose.as_bytes());
        Ok(Self {
            sealing: RandomizedNonceKey::new(&AES_256_GCM_SIV, derive("sealing").as_ref())
                .map_err(io::Error::other)?,
            signing: hmac::Key::new(HMAC_SHA256, derive("signing").as_ref()),
        })
    }

    /// It opens only for the same `owner`, so it is of no use in another row.
    pub(crate) fn seal(&self, owner: &str, value: &impl Serialize) -> Result<String> {
        let mut bytes = serde_json::to_vec(value).map_err(Error::internal)?;
        let nonce = self
            .sealing
            .seal_in_place_append_tag(Aad::from(owner), &mut bytes)
            .map_err(Error::internal)?;
        Ok(BASE64.encode([nonce.as_ref(), &bytes[..]].concat()))
    }

    pub(crate) fn open<T: DeserializeOwned>(&self, owner: &str, sealed: &str) -> Result<T> {
        let open = || {
            let mut bytes = BASE64.decode(sealed).ok()?;
            let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let nonce = Nonce::assume_unique_for_key(*nonce);
            serde_json::from_slice(self.sealing.open_in_place(nonce, Aad::from(owner), rest).ok()?)
                .ok()
        };
        open().ok_or_else(|| {
            Error::internal(format_args!("secrets.key does not open the secrets of {owner}"))
        })
    }

    pub(crate) fn sign(&self, claim: &str) -> String {
        BASE64.encode(hmac::sign(&self.signing, claim.as_bytes()))
    }

    pub(crate) fn has_signed(&self, claim: &str, signature: &str) -> bool {
        BASE64
            .decode(signature)
            .is_ok_and(|tag| hmac::verify(&self.signing, claim.as_bytes(), &tag).is_ok())
    }
}
