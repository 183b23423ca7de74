//! Tells a protocol from its first bytes, and leaves them unread.

use std::io;

use mamparo_channel::Receiver;

/// HOSTILE-GUEST: above any real ClientHello or request line.
const MAX_OPENING: usize = 64 << 10;
const TLS_HANDSHAKE: u8 = 22;
/// PostgreSQL's request to go on in TLS: a length, and a code.
pub(super) const POSTGRES_SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f];

#[derive(Debug, PartialEq)]
pub(crate) enum Opening {
    /// With the server's name, if it has one that can be read.
    Tls(Option<String>),
    Http,
    Postgres,
    Other,
    /// The guest closed without a word.
    Nothing,
}

/// Safe to cancel. `has_spoken` is set at the first byte.
pub(super) async fn read(
    receiver: &mut Receiver,
    mut has_spoken: impl FnMut(),
) -> io::Result<Opening> {
    loop {
        let unread = receiver.unread();
        if !unread.is_empty() {
            has_spoken();
            if let Some(opening) =
                recognise(unread).or((unread.len() > MAX_OPENING).then_some(Opening::Other))
            {
                return Ok(opening);
            }
        }
        if !receiver.wait_for_more().await? {
            return Ok(if receiver.unread().is_empty() {
                Opening::Nothing
            } else {
                Opening::Other
            });
        }
    }
}

/// `None` if it is too early to say.
pub(crate) fn recognise(bytes: &[u8]) -> Option<Opening> {
    match bytes {
        [TLS_HANDSHAKE] => None,
        [TLS_HANDSHAKE, 3, ..] => client_hello(bytes),
        _ if bytes == POSTGRES_SSL_REQUEST => Some(Opening::Postgres),
        _ if POSTGRES_SSL_REQUEST.starts_with(bytes) => None,
        [b'A'..=b'Z', ..] => request_line(bytes),
        _ => Some(Opening::Other),
    }
}

fn client_hello(mut bytes: &[u8]) -> Option<Opening> {
    let mut acceptor = rustls::server::Acceptor::default();
    while !bytes.is_empty() {
        match acceptor.read_tls(&mut bytes).map(|_| acceptor.accept()) {
            Ok(Ok(Some(hello))) => {
                return Some(Opening::Tls(hello.client_hello().server_name().map(Into::into)));
            }
            Ok(Ok(None)) => {}
            _ => return Some(Opening::Tls(None)),
        }
    }
    None
}

fn request_line(bytes: &[u8]) -> Option<Opening> {
    let line = bytes.split_inclusive(|&byte| byte == b'\n').next()?;
    let mut request = httparse::Request::new(&mut []);
    match (request.parse(line), request.version) {
        (Err(_), _) => Some(Opening::Other),
        (Ok(_), Some(_)) if line.ends_with(b"\n") => Some(Opening::Http),
        (Ok(_), _) => None,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn hello(name: &'static str, fragment: Option<usize>) -> Vec<u8> {
        let config = rustls::ClientConfig::builder_with_provider(crate::gateway::cryptography())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(rustls::RootCertStore::empty());
        let mut config = config.with_no_client_auth();
        config.max_fragment_size = fragment;
        let mut client =
            rustls::ClientConnection::new(Arc::new(config), name.try_into().unwrap()).unwrap();
        let mut bytes = Vec::new();
        while client.wants_write() {
            client.write_tls(&mut bytes).unwrap();
        }
        bytes
    }

    #[test]
    fn a_hello_is_judged_only_when_it_is_whole_however_it_is_cut() {
        for bytes in [hello("a.example", None), hello("a.example", Some(32))] {
            assert!((1..bytes.len()).all(|length| recognise(&bytes[..length]).is_none()));
            assert_eq!(recognise(&bytes), Some(Opening::Tls(Some("a.example".into()))));
        }
        assert_eq!(recognise(&hello("192.0.2.1", None)), Some(Opening::Tls(None)));
    }

    #[test]
    fn only_a_whole_request_line_is_http() {
        for (text, expected) in [
            ("GET / HTTP/1.1\r\nHost", Some(Opening::Http)),
            ("PROPFIND /a HTTP/1.0\r\n", Some(Opening::Http)),
            ("GET /a", None),
            ("GET /a HTTP/1.1\r", None),
            ("GET /a HTTP/1.1\rX", Some(Opening::Other)),
            ("GET key\r\n", Some(Opening::Other)),
            ("PING\r\n", Some(Opening::Other)),
            ("SSH-2.0-OpenSSH_9.2p1 Debian-2\r\n", Some(Opening::Other)),
            ("PRI * HTTP/2.0\r\n", Some(Opening::Other)),
            ("AMQP\0\0\t\x01", Some(Opening::Other)),
            ("*1\r\n", Some(Opening::Other)),
        ] {
            assert_eq!(recognise(text.as_bytes()), expected, "{text:?}");
        }
    }
}
