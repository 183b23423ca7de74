//! What other servers answer the studio: a feed's index, and an OpenID provider's documents.

use mamparo_access::fuzzing as provider;
use mamparo_feeds::fuzzing::{NOW, Outcome, first_reply};
use mamparo_feeds::{Cursor, Feed, Kind};

use crate::Parser;
use crate::input::texts;

pub const TARGET: &[Parser] = &[
    Parser { read: cve_log, seeds: || texts(&[LOG]) },
    Parser { read: |it| reply(Kind::Osv, "v1/query", it).is_some(), seeds: || texts(&[PAGE]) },
    Parser { read: |it| csaf("provider-metadata.json", it), seeds: || texts(&[PROVIDER]) },
    Parser { read: |it| csaf("changes.csv", it), seeds: || texts(&[CHANGES]) },
    Parser { read: |it| csaf("feed.json", it), seeds: || texts(&[ROLIE]) },
    Parser { read: discovery, seeds: || texts(&[DISCOVERY]) },
    Parser { read: forged_token, seeds: || texts(&[TOKEN]) },
    Parser { read: identity, seeds: || texts(&[CLAIMS]) },
];

const FEEDS: &str = "https://feeds.example/list/";
const LOG: &str = r#"[{"fetchTime":"2026-10-16T15:49:17.5Z","new":[{"cveId":"CVE-2026-1234"}],
    "updated":[{"cveId":"CVE-2025-99999"},{}]},{"fetchTime":"2026-10-15"}]"#;
const PAGE: &str = r#"{"vulns":[{"id":"CVE-2026-1234","modified":"2026-10-16T00:00:00Z",
    "affected":[{"package":{"name":"linux","ecosystem":"Debian:12"}}]}],"next_page_token":"a"}"#;
const PROVIDER: &str = r#"{"distributions":[{"directory_url":"a/"},
    {"rolie":{"feeds":[{"tlp_label":"WHITE","url":"//b.example/feed.json"}]}}]}"#;
const CHANGES: &str = "\"2026/a.json\",\"2026-10-16T00:00:00+02:00\"\n../b.json,2026-10-15 10:00\n";
const ROLIE: &str =
    r#"{"feed":{"entry":[{"content":{"src":"a.json"},"updated":"2026-10-16T00:00:00Z"}]}}"#;
const DISCOVERY: &str = r#"{"issuer":"a","authorization_endpoint":"http://127.0.0.1/a",
    "token_endpoint":"https://a.example/t","jwks_uri":"http://[::1]/k"}"#;
/// The keys, and then a token's header, claims and signature.
const TOKEN: &str = r#"{"keys":[{"kty":"RSA","kid":"a","n":"AQAB","e":"AQAB"},{"kty":"OKP","crv":"Ed25519","x":"AA"},{"kty":"EC","crv":"P-256","x":"AA","y":"AA"}]}
{"alg":"RS256","kid":"a"}
{"iss":"https://id.example","aud":["studio"],"sub":"a","exp":9999999999,"iat":1,"nonce":"a"}
signature"#;
/// Of the ID token, and then of the user info.
const CLAIMS: &str = r#"{"sub":"a","preferred_username":"名前 é","groups":["security"]}
{"sub":"a","email":"a@b.example","email_verified":"false"}"#;

fn reply(kind: Kind, path: &str, body: &[u8]) -> Option<Outcome> {
    let url = format!("{FEEDS}{path}").parse().unwrap();
    let outcome =
        first_reply(&Feed { id: "a".into(), kind, url, origins: Vec::new(), on: true }, body)?;
    assert!(outcome.floor <= NOW, "a date in the future hides no later change");
    let stored = serde_json::to_string(&outcome.harvest.cursor).unwrap();
    let again: Cursor = serde_json::from_str(&stored).expect("a stored cursor reads back");
    assert_eq!(serde_json::to_string(&again).unwrap(), stored);
    Some(outcome)
}

fn cve_log(body: &[u8]) -> bool {
    let Some(Outcome { links, .. }) = reply(Kind::Cve, "log.json", body) else { return false };
    assert!(links.iter().all(|it| it.as_str().starts_with(FEEDS)), "records lie beside their log");
    !links.is_empty()
}

fn csaf(path: &str, body: &[u8]) -> bool {
    reply(Kind::Csaf, path, body).is_some_and(|outcome| !outcome.links.is_empty())
}

fn discovery(json: &[u8]) -> bool {
    let Some(url) = provider::discovery(json) else { return false };
    let is_here = |host: &str| ["localhost", "[::1]"].contains(&host) || host.starts_with("127.");
    assert!(url.scheme() == "https" || url.host_str().is_some_and(is_here));
    true
}

fn lines<const N: usize>(bytes: &[u8]) -> Option<[&[u8]; N]> {
    Vec::from_iter(bytes.splitn(N, |&byte| byte == b'\n')).try_into().ok()
}

fn forged_token(bytes: &[u8]) -> bool {
    let honoured =
        lines(bytes).and_then(|[keys, parts @ ..]: [_; 4]| provider::honours(keys, parts));
    assert_ne!(honoured, Some(true), "no token is honoured without the log-in's nonce");
    honoured.is_some()
}

fn identity(bytes: &[u8]) -> bool {
    let named = lines(bytes).and_then(|[claims, user_info]| provider::name(claims, user_info));
    named.inspect(|(name, is_fit)| assert!(is_fit, "no account can be named {name:?}")).is_some()
}
