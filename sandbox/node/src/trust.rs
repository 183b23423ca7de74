//! Makes a guest's programs trust the gateway's certificates.

use std::ffi::OsString;

use mamparo_feedback::{Result, lap};
use mamparo_wire::flow::CA_BUNDLE;
use mamparo_wire::setup::Furnishing;

use crate::Sandbox;

/// Each is read by some runtime that would otherwise use a list of its own.
const BUNDLE_VARIABLES: [&str; 11] = [
    "AWS_CA_BUNDLE",
    "CARGO_HTTP_CAINFO",
    "CURL_CA_BUNDLE",
    "DENO_CERT",
    "GIT_SSL_CAINFO",
    "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
    "NODE_EXTRA_CA_CERTS",
    "NPM_CONFIG_CAFILE",
    "PIP_CERT",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_FILE",
];

impl Sandbox {
    /// Later commands trust the sandbox's own authority, and `others`, which are in PEM.
    pub async fn trust_gateway(&mut self, others: &str) -> Result<()> {
        let own = self.network().certificate().await?;
        lap("start the gateway");
        self.install_certificates(own + others).await?;
        lap("install its certificate");
        let variables = BUNDLE_VARIABLES
            .map(|name| (name, CA_BUNDLE))
            .into_iter()
            .chain([("NODE_USE_SYSTEM_CA", "1")]);
        self.env.extend(variables.map(|(name, value)| (OsString::from(name), value.into())));
        self.trusts_gateway = true;
        Ok(())
    }

    /// The authority ends with this sandbox, so it must not stay on in an image.
    pub(crate) async fn withdraw_trust(&self) -> Result<()> {
        if self.trusts_gateway { self.install_certificates(String::new()).await } else { Ok(()) }
    }

    async fn install_certificates(&self, certificates: String) -> Result<()> {
        let furnishing = Furnishing { certificates: Some(certificates), ..Furnishing::default() };
        let installed = self.furnish(&furnishing).await.flatten();
        installed.map_err(|problem| problem.within("could not change the sandbox's trust store"))
    }
}
