//! Mutual TLS between control and a node.
//!
//! Each end trusts exactly one certificate: a node its fleet's, and control the one that the store
//! has for that host. So there is no authority whose key could be stolen, and to revoke a host's
//! certificate is to forget it.

use std::io;
use std::sync::Arc;

use mamparo_channel::{receive, send};
use mamparo_protocol::Versions;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, ServerName};
use rustls::server::WebPkiClientVerifier;
use rustls::version::TLS13;
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::{TlsAcceptor, TlsConnector, client, server};

/// Every certificate has this name, as it is the certificate itself that is recognised.
const NAME: &str = "mamparo.invalid";

/// In DER.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

/// Control's end, for one host.
pub struct Caller(TlsConnector);

/// A node's end.
#[derive(Clone)]
pub struct Door(TlsAcceptor);

impl Identity {
    pub fn generate() -> io::Result<Self> {
        let made = rcgen::generate_simple_self_signed([NAME.into()]).map_err(io::Error::other)?;
        Ok(Self { certificate: made.cert.der().to_vec(), key: made.signing_key.serialize_der() })
    }

    fn parts(&self) -> (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>) {
        (vec![self.certificate.clone().into()], PrivatePkcs8KeyDer::from(self.key.clone()).into())
    }
}

impl Caller {
    pub fn new(own: &Identity, hosts_certificate: &[u8]) -> Result<Self, rustls::Error> {
        let (chain, key) = own.parts();
        let config = ClientConfig::builder_with_provider(cryptography())
            .with_protocol_versions(&[&TLS13])?
            .with_root_certificates(only(hosts_certificate)?)
            .with_client_auth_cert(chain, key)?;
        Ok(Self(Arc::new(config).into()))
    }

    pub async fn call<Io: AsyncRead + AsyncWrite + Unpin>(
        &self,
        io: Io,
        ours: Versions,
    ) -> io::Result<client::TlsStream<Io>> {
        let name = ServerName::try_from(NAME).expect("a valid constant");
        agree(self.0.connect(name, io).await?, ours).await
    }
}

impl Door {
    pub fn new(own: &Identity, fleets_certificate: &[u8]) -> Result<Self, rustls::Error> {
        let roots = only(fleets_certificate)?.into();
        let verifier = WebPkiClientVerifier::builder_with_provider(roots, cryptography()).build();
        let verifier = verifier.map_err(|error| rustls::Error::General(error.to_string()))?;
        let (chain, key) = own.parts();
        let config = ServerConfig::builder_with_provider(cryptography())
            .with_protocol_versions(&[&TLS13])?
            .with_client_cert_verifier(verifier)
            .with_single_cert(chain, key)?;
        Ok(Self(Arc::new(config).into()))
    }

    pub async fn admit<Io: AsyncRead + AsyncWrite + Unpin>(
        &self,
        io: Io,
        ours: Versions,
    ) -> io::Result<server::TlsStream<Io>> {
        agree(self.0.accept(io).await?, ours).await
    }
}

async fn agree<Io: AsyncRead + AsyncWrite + Unpin>(mut io: Io, ours: Versions) -> io::Result<Io> {
    send(&mut io, &ours).await?;
    let theirs: Versions = receive(&mut io).await?;
    if ours.shared_with(theirs).is_some() {
        return Ok(io);
    }
    let older = if theirs.newest < ours.oldest { "that" } else { "this" };
    let why = format!("it speaks protocol {theirs}, and this end {ours}; upgrade {older} end");
    Err(io::Error::new(io::ErrorKind::Unsupported, why))
}

fn only(certificate: &[u8]) -> Result<RootCertStore, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add(certificate.into()).map(|()| roots)
}

fn cryptography() -> Arc<CryptoProvider> {
    rustls::crypto::aws_lc_rs::default_provider().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each end says, if it refuses.
    async fn meet(
        caller: Caller,
        door: Door,
        [calls, admits]: [Versions; 2],
    ) -> [Option<String>; 2] {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (called, admitted) = tokio::join!(caller.call(near, calls), door.admit(far, admits));
        [called.err(), admitted.err()].map(|error| error.map(|it| it.to_string()))
    }

    #[tokio::test]
    async fn each_end_knows_one_certificate_and_one_host_cannot_call_another() {
        let [fleet, host, other] = [(); 3].map(|()| Identity::generate().unwrap());
        let door = Door::new(&host, &fleet.certificate).unwrap();
        for (own, expected, is_welcome) in
            [(&fleet, &host, true), (&other, &host, false), (&fleet, &other, false)]
        {
            let caller = Caller::new(own, &expected.certificate).unwrap();
            let refusals = meet(caller, door.clone(), [Versions::OURS; 2]).await;
            assert_eq!(refusals.map(|it| it.is_none()), [is_welcome; 2]);
        }
    }

    #[tokio::test]
    async fn releases_meet_if_they_share_a_version_and_else_both_name_the_older() {
        let [fleet, host] = [(); 2].map(|()| Identity::generate().unwrap());
        let between = async |(oldest, newest)| {
            let caller = Caller::new(&fleet, &host.certificate).unwrap();
            let versions = [Versions { oldest, newest }, Versions { oldest: 1, newest: 2 }];
            meet(caller, Door::new(&host, &fleet.certificate).unwrap(), versions).await
        };
        assert_eq!(between((2, 3)).await, [None, None]);
        assert_eq!(
            between((3, 3)).await.map(Option::unwrap),
            [
                "it speaks protocol 1 to 2, and this end 3; upgrade that end",
                "it speaks protocol 3, and this end 1 to 2; upgrade this end"
            ]
        );
    }
}
