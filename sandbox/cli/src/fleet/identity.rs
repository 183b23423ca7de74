//! A host's identity file: its key, its certificate, and its fleet's certificate, in PEM.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use clap::Args;
use mamparo_api::fleet::EnrolRequest;
use mamparo_client::Client;
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_link::{Door, Identity};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};

use crate::network::authorities::{pem, to_pem, unindented};
use crate::screen::say;
use crate::text_file;

const NEXT_STEP: &str = "copy the file from `mamparo fleet enrol` again, or enrol the host again";

#[derive(Args)]
#[command(after_help = "Run it on your own machine: an operator's token must never be on a host.")]
pub(super) struct Enrol {
    host: String,
    /// Where controls reach it, like node1.internal:7701
    #[arg(long)]
    address: String,
    /// Keep it for dedicated and sensitive projects
    #[arg(long)]
    reserved: bool,
    /// The identity file to write, which must not exist [default: HOST.pem]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Enrol {
    pub(super) async fn execute(self, client: &Client) -> Result<()> {
        let path =
            self.output.unwrap_or_else(|| format!("{}.pem", self.host.replace('/', "_")).into());
        let own = Identity::generate().doing("make a certificate")?;
        // First, as the host's old certificate is of no use once the fleet has this one.
        let file = File::options().write(true).create_new(true).mode(0o600).open(&path);
        let mut file = file.doing(format_args!("create {}", path.display()))?;
        let certificate = BASE64.encode(&own.certificate);
        let request = EnrolRequest { address: self.address, certificate, reserved: self.reserved };
        let enrolled = client.enrol(&self.host, &request).await;
        let fleets = enrolled.inspect_err(|_| drop(fs::remove_file(&path)))?.certificate;
        let fleets = BASE64
            .decode(fleets)
            .map_err(std::io::Error::other)
            .doing("read the fleet's certificate")?;
        let text = pem("PRIVATE KEY", &own.key) + &to_pem(&[own.certificate, fleets]);
        file.write_all(text.as_bytes()).doing(format_args!("write {}", path.display()))?;
        say(format_args!(
            "enrolled {}; move {} to that host, and name it as its node.identity",
            self.host,
            path.display()
        ));
        Ok(())
    }
}

pub(crate) fn read(path: &Path) -> Result<Door> {
    let text = unindented(&text_file::read(path, 1, NEXT_STEP)?);
    let not_one =
        || Problem::new(format!("{} is not a host's whole identity", path.display()), NEXT_STEP);
    let key = PrivatePkcs8KeyDer::from_pem_slice(&text).map_err(|_| not_one())?;
    let certificates = CertificateDer::pem_slice_iter(&text).collect::<Result<Vec<_>, _>>();
    let Ok([own, fleets]) = certificates.as_deref() else { return Err(not_one()) };
    let own = Identity { certificate: own.to_vec(), key: key.secret_pkcs8_der().into() };
    Door::new(&own, fleets).map_err(|error| not_one().because(&error))
}
