//! A network policy, the flags that make one, and its verdicts on requests.

use http::request::Parts;
use mamparo_policy::{
    Allowance, Destination, Host, Name, Pattern, Policy, Protocol, Range, SecretHeader, Treatment,
};

use crate::Parser;
use crate::input::{as_text, survives_display, texts};

pub const TARGET: &[Parser] = &[
    Parser { read: |bytes| as_text(bytes, policy), seeds: || [NESTED, FLAT].map(asked).into() },
    Parser { read: |bytes| as_text(bytes, flag), seeds: || texts(FLAGS) },
];

pub(super) const NESTED: &str = include_str!("../../seeds/policy/nested.json");
const FLAT: &str = include_str!("../../seeds/policy/flat.json");
const FLAGS: &[&str] = &[
    "*.a.example",
    "A.example.:8443",
    "[2001:db8::1]:53",
    "192.0.2.0/24",
    "64:ff9b::192.0.2.0/120",
    "a.example:Authorization=Basic ${TOKEN}",
];
/// No mutation guesses it, so only a leak can put it into an answer.
const SECRET: &str = "u7Qm2xVd9LpK4wZs8RbT";

fn variables(name: &str) -> Option<String> {
    (name == "TOKEN").then(|| SECRET.into())
}

fn asked(policy: &str) -> Vec<u8> {
    format!("POST https://api.a.example/v1/%61?team=a+b X-Mode fast\n{policy}").into()
}

/// A request on one line, and then the policy.
fn policy(text: &str) -> bool {
    let (line, json) = text.split_once('\n').unwrap_or(("", text));
    let policy = match Policy::from_vercel_json(json, Some(&variables)) {
        Ok(policy) => policy,
        Err(problem) => {
            assert!(!problem.to_string().contains(SECRET), "SECRETS-OUTSIDE");
            return false;
        }
    };
    let shown = format!("{} {policy:?} {:?}", policy.to_vercel_json(), policy.gateway_reach());
    assert!(!shown.contains(SECRET), "SECRETS-OUTSIDE");
    request(line).and_then(|request| judge(&policy, &request)).is_some()
}

/// A method, a URL, and the names and values of headers, with spaces between them.
fn request(line: &str) -> Option<Parts> {
    let mut words = line.split(' ');
    let mut request = http::Request::builder().method(words.next()?).uri(words.next()?);
    while let (Some(name), Some(value)) = (words.next(), words.next()) {
        request = request.header(name, value);
    }
    Some(request.body(()).ok()?.into_parts().0)
}

fn judge(policy: &Policy, request: &Parts) -> Option<()> {
    let port = request.uri.port_u16().unwrap_or(443);
    let destination = Destination { host: request.uri.host()?.parse().ok()?, port };
    policy.reach.approve(&destination, Protocol::Tls).ok()?;
    let name = destination.name()?;
    if let Ok(Treatment::Send(headers)) = policy.treat(name, Protocol::Http, request) {
        assert!(headers.is_empty(), "SECRETS-OUTSIDE: plain HTTP gets no header");
    }
    if let Treatment::Send(headers) = policy.treat(name, Protocol::Tls, request).ok()?
        && headers.iter().any(|header| header.reveal().contains(SECRET))
    {
        assert!(policy.secrets_for(name).any(|it| it == SECRET), "what is sent is scrubbed");
    }
    Some(())
}

fn flag(text: &str) -> bool {
    let header = SecretHeader::parse(text, &variables);
    assert!(!format!("{header:?}").contains(SECRET), "SECRETS-OUTSIDE");
    if let Ok(name) = text.parse::<Name>() {
        assert!(text.parse::<Pattern>().is_ok_and(|pattern| pattern.matches(&name)));
    }
    survives_display::<Host>(text)
        | survives_display::<Pattern>(text)
        | survives_display::<Range>(text)
        | text.parse::<Allowance>().is_ok()
        | header.is_ok()
}
