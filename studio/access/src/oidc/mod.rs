//! OpenID Connect's code flow, with PKCE.
//!
//! The browser keeps one secret for the journey, in a cookie. The state, the nonce and PKCE's
//! verifier are derived from it, so each is bound to that browser, and a stranger who starts
//! journeys leaves nothing in our memory.

#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod identity;
mod remote;
mod token;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use identity::Identity;
use remote::{Metadata, Remote};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use crate::secret::digest;
use crate::site::is_private;
use crate::throttle::Places;
use crate::{Fault, Refusal, Result, Role, Secret};

const METADATA_LIFE: Duration = Duration::from_secs(3600);

pub struct ProviderSettings {
    /// Exactly as the provider writes it.
    pub issuer: String,
    pub client_id: String,
    /// A public client has none.
    pub client_secret: Option<Secret>,
    pub redirect_uri: String,
    /// Besides `openid`, `email` and `profile`.
    pub scopes: Vec<String>,
    pub groups_claim: String,
    pub groups: Vec<(String, Role)>,
}

/// It is first called when someone logs in, so the studio starts while the provider is down.
pub struct Provider {
    settings: ProviderSettings,
    metadata: Mutex<Option<(Arc<Metadata>, Instant)>>,
    callers: Places,
}

/// What the provider sends the browser back with.
#[derive(Deserialize, JsonSchema)]
pub struct Callback {
    code: Option<String>,
    state: Option<String>,
    iss: Option<String>,
    error: Option<String>,
}

/// The page is told the code, and the log the detail.
pub struct Failure {
    pub code: &'static str,
    pub detail: String,
}

impl Provider {
    pub fn new(settings: ProviderSettings) -> Result<Self> {
        let is_fit = |it: Url| is_private(&it) && it.query().or(it.fragment()).is_none();
        if !Url::parse(&settings.issuer).is_ok_and(is_fit) {
            return Err(Fault::Invalid.because(
                "the OpenID issuer is not an https address",
                "copy `issuer` from the provider's /.well-known/openid-configuration",
            ));
        }
        Ok(Self { settings, metadata: Mutex::default(), callers: Places::new(16) })
    }

    /// Where to send the browser, and the secret that it must come back with.
    pub fn depart(&self) -> Result<(Url, Secret), Failure> {
        let _place = self.callers.take()?;
        let (settings, journey) = (&self.settings, Secret::random());
        let scopes = ["openid", "email", "profile"].map(String::from);
        let mut url = self.metadata()?.authorization_endpoint.0.clone();
        url.query_pairs_mut()
            .append_pair("response_type", "code")
            .append_pair("client_id", &settings.client_id)
            .append_pair("redirect_uri", &settings.redirect_uri)
            .append_pair("scope", &[&scopes, &*settings.scopes].concat().join(" "))
            .append_pair("state", journey.derive("state").reveal())
            .append_pair("nonce", journey.derive("nonce").reveal())
            .append_pair("code_challenge", &digest(journey.derive("verifier").reveal()))
            .append_pair("code_challenge_method", "S256");
        Ok((url, journey))
    }

    pub(crate) fn arrive(
        &self,
        callback: &Callback,
        journey: Option<&Secret>,
    ) -> Result<Identity, Failure> {
        let (settings, state) = (&self.settings, callback.state.as_deref().unwrap_or_default());
        let journey = journey
            .filter(|it| it.derive("state").is(state))
            .ok_or_else(|| Failure::new("expired", "this browser did not start that log-in"))?;
        // RFC 9207: the code of one provider must not be sent to another.
        if callback.iss.as_ref().is_some_and(|it| *it != settings.issuer) {
            return Err(Failure::token("the answer is from another issuer"));
        }
        let (Some(code), None) = (&callback.code, &callback.error) else {
            let error = callback.error.as_deref().unwrap_or("no code");
            return Err(Failure::new("denied", format!("the provider said {error:.100}")));
        };
        let _place = self.callers.take()?;
        let (metadata, remote) = (self.metadata()?, Remote::new(&settings.issuer)?);
        let tokens = remote.redeem(&metadata, settings, code, &journey.derive("verifier"))?;
        // Log-ins are rare, so the keys are read for each: a new or a withdrawn one counts at once.
        let keys = remote.keys(&metadata)?;
        let mut claims =
            token::verify(&tokens.id_token, &keys, settings, &journey.derive("nonce"))?;
        if Identity::is_incomplete(&claims, settings)
            && let Some((endpoint, token)) =
                metadata.userinfo_endpoint.as_ref().zip(tokens.access_token)
        {
            claims = token::supplement(claims, remote.user_info(endpoint, &token)?)?;
        }
        Ok(Identity::of(&claims, settings))
    }

    fn metadata(&self) -> Result<Arc<Metadata>, Failure> {
        let kept = || self.metadata.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((metadata, _)) = kept().as_ref().filter(|it| it.1.elapsed() < METADATA_LIFE) {
            return Ok(metadata.clone());
        }
        let issuer = &self.settings.issuer;
        let metadata = Arc::new(Remote::new(issuer)?.discover(issuer)?);
        *kept() = Some((metadata.clone(), Instant::now()));
        Ok(metadata)
    }
}

impl Failure {
    fn new(code: &'static str, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into() }
    }

    fn provider(detail: impl Into<String>) -> Self {
        Self::new("provider", detail)
    }

    fn token(detail: impl Into<String>) -> Self {
        Self::new("invalid-token", detail)
    }

    pub fn not_set_up() -> Self {
        Self::provider("the studio was started without --oidc-issuer")
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::new("unavailable", refusal.message)
    }
}
