//! What a provider sends, for the fuzz targets. Nothing here makes a request.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use url::Url;

use super::identity::Identity;
use super::remote::{Metadata, keys_in};
use super::{ProviderSettings, token};
use crate::{Role, Secret, accounts};

/// Where the browser would be sent.
pub fn discovery(json: &[u8]) -> Option<Url> {
    serde_json::from_slice::<Metadata>(json).ok().map(|it| it.authorization_endpoint.0)
}

/// Whether a token of these three parts is honoured. `None` if the keys are no JSON.
pub fn honours(keys: &[u8], parts: [&[u8]; 3]) -> Option<bool> {
    let keys = keys_in(&serde_json::from_slice(keys).ok()?);
    let token = parts.map(|part| BASE64.encode(part)).join(".");
    Some(token::verify(&token, &keys, &settings(), &Secret::random()).is_ok())
}

/// The name that a first visit would get, and whether an account may have it.
pub fn name(claims: &[u8], user_info: &[u8]) -> Option<(String, bool)> {
    let [claims, more] = [claims, user_info].map(|json| serde_json::from_slice(json).ok());
    let name = Identity::of(&token::supplement(claims?, more?).ok()?, &settings()).name;
    let is_fit = accounts::is_name(&name);
    Some((name, is_fit))
}

fn settings() -> ProviderSettings {
    ProviderSettings {
        issuer: "https://id.example".into(),
        client_id: "studio".into(),
        client_secret: None,
        redirect_uri: String::new(),
        scopes: Vec::new(),
        groups_claim: "groups".into(),
        groups: vec![("security".into(), Role::Admin)],
    }
}
