//! What the gateway and the dialler read for themselves, outside their HTTP and TLS libraries.

use mamparo_gateway::{Proxy, fuzzing};

use crate::Parser;
use crate::input::{as_text, headed, pieces, texts};

pub const TARGET: &[Parser] = &[
    Parser { read: opening, seeds: || vec![client_hello(), b"GET /a HTTP/1.1\r\nHost: a".into()] },
    Parser { read: scrub, seeds: || texts(&["top-secret secrets-too\na top-secrets-too\ntop-s"]) },
    Parser { read: proxy_reply, seeds: || texts(&["HTTP/1.1 200 OK\r\nVia: a\r\n\r\nSSH-2.0"]) },
    Parser {
        read: |bytes| as_text(bytes, |url| url.parse::<Proxy>().is_ok()),
        seeds: || texts(&["http://ana:p%40ss@[2001:db8::1]:3128/"]),
    },
];

fn opening(bytes: &[u8]) -> bool {
    let Some(whole) = fuzzing::recognise(bytes) else { return false };
    let cut = bytes.len().saturating_sub(bytes.last().map_or(0, |last| usize::from(*last)));
    // PostgreSQL's client waits for an answer, so its request with more behind it is something else.
    if let Some(early) = fuzzing::recognise(&bytes[..cut]).filter(|it| it != "Postgres") {
        assert_eq!(early, whole, "the verdict does not depend on how much has arrived");
    }
    !matches!(&*whole, "Other" | "Tls(None)")
}

fn client_hello() -> Vec<u8> {
    let sized = |bytes: &[u8]| [&(bytes.len() as u16).to_be_bytes(), bytes].concat();
    let name = sized(&[&[0][..], &sized(b"a.example")].concat());
    let (server_name, signature_algorithms) = ([0, 0], [0, 13]);
    let extensions =
        [&server_name[..], &sized(&name), &signature_algorithms, &sized(&sized(&[4, 3]))].concat();
    let (version, random, session, compression) = ([3, 3], [0; 32], [0], [1, 0]);
    let suites = sized(&[0xc0, 0x2b]);
    let hello = [&version[..], &random, &session, &suites, &compression, &sized(&extensions)];
    let message = [&[1, 0][..], &sized(&hello.concat())].concat();
    [&[22, 3, 1][..], &sized(&message)].concat()
}

/// The secrets on one line, and then a body.
fn scrub(bytes: &[u8]) -> bool {
    let Some((line, body)) = headed(bytes) else { return false };
    let secrets = Vec::from_iter(line.split(' ').filter(|it| !it.is_empty()).take(4));
    let mut expected = body.to_vec();
    for secret in &secrets {
        for start in (0..body.len()).filter(|&at| body[at..].starts_with(secret.as_bytes())) {
            expected[start..][..secret.len()].fill(b'*');
        }
    }
    let passed = fuzzing::scrub(&secrets, pieces(body));
    assert_eq!(passed.as_deref(), (!secrets.is_empty()).then_some(&*expected), "SECRETS-OUTSIDE");
    expected != body
}

fn proxy_reply(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    let Some(status) = fuzzing::proxy_status(&mut rest) else { return false };
    let mut head = &bytes[..bytes.len() - rest.len()];
    assert!(head.ends_with(b"\n"), "the server's first bytes stay unread");
    assert_eq!(fuzzing::proxy_status(&mut head), Some(status));
    true
}
