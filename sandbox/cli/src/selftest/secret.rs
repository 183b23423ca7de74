//! Sends a made-up secret through a real gateway, to a server of our own on loopback.

use std::error::Error;
use std::net::Ipv4Addr;
use std::sync::Arc;

use mamparo_feedback::{Doing, Problem, Result};
use mamparo_gateway::Settings;
use mamparo_node::{NetworkPlan, Sandbox, Size};
use mamparo_policy::{Policy, SecretHeader, Site};
use rustls::pki_types::PrivateKeyDer;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;

use super::invariants::{unless, vmm};
use super::process::Process;
use super::{Bench, Verdict, as_root, ask};

const NAME: &str = "selftest.mamparo.test";

pub(super) struct Courier {
    listener: TcpListener,
    tls: TlsAcceptor,
    secret: String,
}

impl Courier {
    /// The sandbox may reach this server and nothing else.
    pub(super) async fn start(bench: &Bench) -> Result<(Self, Sandbox)> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.doing("listen on loopback")?;
        let prepared = Self::prepare(listener);
        let (courier, plan) = prepared.map_err(|error| {
            Problem::new("could not prepare a test server", "try again").because(&*error)
        })?;
        let mut sandbox = bench.node.start(&bench.image, Size::DEFAULT, plan).await?;
        sandbox.trust_gateway("").await?;
        Ok((courier, sandbox))
    }

    fn prepare(listener: TcpListener) -> Result<(Self, NetworkPlan), Box<dyn Error>> {
        let certified = rcgen::generate_simple_self_signed([NAME.into()])?;
        let (certificate, key) = (
            certified.cert.der(),
            PrivateKeyDer::Pkcs8(certified.signing_key.serialize_der().into()),
        );
        let config = rustls::ServerConfig::builder_with_provider(
            rustls::crypto::aws_lc_rs::default_provider().into(),
        );
        let config = config.with_safe_default_protocol_versions()?.with_no_client_auth();
        let tls = Arc::new(config.with_single_cert(vec![certificate.clone()], key)?).into();

        let (secret, mut policy) = (random_word()?, Policy::default());
        policy.add_secret_header(SecretHeader::parse(&format!("{NAME}:X-Key=${{KEY}}"), &|_| {
            Some(secret.clone())
        })?);
        policy.reach.allow(format!("{NAME}:{}", listener.local_addr()?.port()).parse()?);
        let site = Site {
            opened: vec!["127.0.0.1".parse()?],
            hosts: vec![(NAME.parse()?, Ipv4Addr::LOCALHOST.into())],
        };
        let settings =
            Settings { site, authorities: vec![certificate.to_vec()], ..Settings::default() };
        let (notices, mut unwanted) = mpsc::channel(16);
        tokio::spawn(async move { while unwanted.recv().await.is_some() {} });
        Ok((
            Self { listener, tls, secret },
            NetworkPlan { settings, policy, notices, is_eager: true },
        ))
    }

    pub(super) async fn check(&self, sandbox: &Sandbox, family: &[Process]) -> Result<Verdict> {
        let port = self.listener.local_addr().doing("listen on loopback")?.port();
        let control = random_word().doing("draw random bytes")?;
        let fetch = ask(
            sandbox,
            as_root(&format!("curl -s --http1.1 https://{NAME}:{port}/{control} | tee /kept")),
        );
        let mut request = String::new();
        let serve = async {
            request = self.echo_one_request().await.unwrap_or_default();
            std::future::pending().await
        };
        let reply = tokio::select! {
            reply = fetch => reply?,
            never = serve => never,
        };
        Ok(vmm(family).and_then(|vmm| {
            let [has_secret, has_control] = vmm.holds([&self.secret, &control]);
            unless(
                [
                    (request.contains(&self.secret), "the server did not get the secret"),
                    (
                        reply.contains(&control) && !reply.contains(&self.secret),
                        "the server's echo was not scrubbed",
                    ),
                    (has_control, "the VMM's memory could not be searched"),
                    (!has_secret, "the secret is in the VMM's memory"),
                    (
                        family
                            .iter()
                            .all(|process| !process.read("cmdline").contains(&self.secret)),
                        "the secret is on a command line",
                    ),
                ],
                "the server gets a secret that is nowhere in the VMM's memory",
            )
        }))
    }

    async fn echo_one_request(&self) -> std::io::Result<String> {
        let mut client = self.tls.accept(self.listener.accept().await?.0).await?;
        let mut request = Vec::new();
        while !request.ends_with(b"\r\n\r\n") && request.len() < 4096 {
            request.push(client.read_u8().await?);
        }
        client.write_all(&[b"HTTP/1.0 200 OK\r\n\r\n", &request[..]].concat()).await?;
        client.shutdown().await?;
        Ok(String::from_utf8_lossy(&request).into())
    }
}

fn random_word() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}
