//! Requests to the provider.

use std::error::Error;
use std::io::Read;
use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{header, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Url, form_urlencoded};

use super::token::Claims;
use super::{Failure, ProviderSettings};
use crate::Secret;
use crate::site::{is_loopback, is_private};

const TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: u64 = 1 << 20;

pub(super) struct Remote(Client);

#[derive(Deserialize)]
pub(super) struct Metadata {
    issuer: String,
    pub(super) authorization_endpoint: Endpoint,
    token_endpoint: Endpoint,
    jwks_uri: Endpoint,
    pub(super) userinfo_endpoint: Option<Endpoint>,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

/// An address that is https, or on loopback.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Endpoint(pub(super) Url);

#[derive(Deserialize)]
pub(super) struct Tokens {
    pub(super) id_token: String,
    pub(super) access_token: Option<String>,
}

impl Remote {
    pub(super) fn new(issuer: &str) -> Result<Self, Failure> {
        let is_here = Url::parse(issuer).is_ok_and(|it| is_loopback(&it));
        let builder = || {
            let builder = Client::builder().redirect(redirect::Policy::none());
            if is_here { builder.no_proxy() } else { builder }
        };
        // A system with no CA certificates can still reach a provider on loopback.
        let client = builder().build().or_else(|_| builder().tls_certs_only([]).build());
        client.map(Self).map_err(|error| Failure::provider(causes(&error)))
    }

    pub(super) fn discover(&self, issuer: &str) -> Result<Metadata, Failure> {
        let url = format!("{}/.well-known/openid-configuration", issuer.trim_end_matches('/'));
        let metadata: Metadata = fetch("discovery", self.0.get(url))?;
        if metadata.issuer != issuer {
            let own = metadata.issuer;
            return Err(Failure::provider(format!("set --oidc-issuer to exactly {own:.300}")));
        }
        Ok(metadata)
    }

    pub(super) fn redeem(
        &self,
        metadata: &Metadata,
        settings: &ProviderSettings,
        code: &str,
        verifier: &Secret,
    ) -> Result<Tokens, Failure> {
        let mut request = self.0.post(metadata.token_endpoint.0.clone());
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "authorization_code")
            .append_pair("code", code)
            .append_pair("redirect_uri", &settings.redirect_uri)
            .append_pair("code_verifier", verifier.reveal());
        let methods = &metadata.token_endpoint_auth_methods_supported;
        let takes_basic =
            methods.is_empty() || methods.iter().any(|it| it == "client_secret_basic");
        match settings.client_secret.as_ref().map(Secret::reveal) {
            Some(secret) if takes_basic => {
                // RFC 6749, 2.3.1: both are form-encoded first.
                let [id, secret] = [&*settings.client_id, secret]
                    .map(|it| String::from_iter(form_urlencoded::byte_serialize(it.as_bytes())));
                request = request.basic_auth(id, Some(secret));
            }
            secret => {
                form.append_pair("client_id", &settings.client_id)
                    .extend_pairs(secret.map(|it| ("client_secret", it)));
            }
        }
        let request = request.header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
        fetch("the token endpoint", request.body(form.finish()))
    }

    pub(super) fn keys(&self, metadata: &Metadata) -> Result<Vec<Jwk>, Failure> {
        fetch("the list of keys", self.0.get(metadata.jwks_uri.0.clone())).map(|it| keys_in(&it))
    }

    pub(super) fn user_info(&self, endpoint: &Endpoint, token: &str) -> Result<Claims, Failure> {
        fetch("the user info endpoint", self.0.get(endpoint.0.clone()).bearer_auth(token))
    }
}

/// A key of a kind that we do not know is passed over.
pub(super) fn keys_in(set: &Value) -> Vec<Jwk> {
    let keys = set["keys"].as_array().into_iter().flatten();
    keys.filter_map(|it| Jwk::deserialize(it).ok()).collect()
}

fn fetch<T: DeserializeOwned>(what: &str, request: RequestBuilder) -> Result<T, Failure> {
    let failed = |error: &dyn Error| Failure::provider(format!("{what}: {}", causes(error)));
    let request = request.header(header::ACCEPT, "application/json").timeout(TIMEOUT);
    let response = request.send().map_err(|it| failed(&it))?;
    let (status, mut body) = (response.status(), Vec::new());
    response.take(LARGEST_ANSWER).read_to_end(&mut body).map_err(|it| failed(&it))?;
    if !status.is_success() {
        let said: Value = serde_json::from_slice(&body).unwrap_or_default();
        let error = said["error"].as_str().unwrap_or_default();
        return Err(Failure::provider(format!("{what} answered {status} {error:.100}")));
    }
    serde_json::from_slice(&body).map_err(|it| failed(&it))
}

fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(Some(error), |&it| it.source());
    Vec::from_iter(chain.map(ToString::to_string)).join(": ")
}

impl TryFrom<String> for Endpoint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let url = Url::parse(&text).ok().filter(is_private);
        url.map(Self).ok_or_else(|| format!("{text:.300} is not an https address"))
    }
}
