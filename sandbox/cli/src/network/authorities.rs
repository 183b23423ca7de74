//! Files of certificates, such as those of `--upstream-ca`.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use mamparo_feedback::{Problem, Result};
use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use crate::text_file;

const MAX_MIB: u64 = 1;
const NEXT_STEP: &str = "give --upstream-ca the authority's certificate, in PEM or DER";
/// How every certificate starts in DER: a sequence, with a length of two bytes.
const DER_START: [u8; 2] = [0x30, 0x82];

/// The certificates alone, in DER. A private key in the same file goes no further.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    paths.iter().map(|path| read_one(path)).collect::<Result<Vec<_>>>().map(|files| files.concat())
}

fn read_one(path: &Path) -> Result<Vec<Vec<u8>>> {
    let refuse = |what: &str| Problem::new(format!("{} {what}", path.display()), NEXT_STEP);
    let bytes = text_file::read_bytes(path, MAX_MIB, NEXT_STEP)?;
    let certificates = match text_file::decode(&bytes) {
        _ if bytes.starts_with(&DER_START) => vec![CertificateDer::from(bytes)],
        text => {
            let text = unindented(&text.unwrap_or_default());
            let parsed = CertificateDer::pem_slice_iter(&text).collect::<Result<_, _>>();
            parsed.map_err(|_| refuse("has a PEM section that is damaged or cut short"))?
        }
    };
    match RootCertStore::empty().add_parsable_certificates(certificates.clone()) {
        (0, 0) => Err(refuse("has no certificate")),
        (_, 0) => Ok(certificates.iter().map(|der| der.to_vec()).collect()),
        _ => Err(refuse("has a certificate that cannot be read")),
    }
}

pub(crate) fn to_pem(certificates: &[Vec<u8>]) -> String {
    certificates.iter().map(|der| pem("CERTIFICATE", der)).collect()
}

pub(crate) fn pem(label: &str, der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// A certificate that was pasted out of YAML or an e-mail comes indented.
pub(crate) fn unindented(text: &[u8]) -> Vec<u8> {
    Vec::from_iter(text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii)).join(&b'\n')
}
