//! A client of the HTTP API, for `mamparo sandbox`, `mamparo mcp` and `mamparo fleet`.

mod fleet;
mod sandboxes;
mod session;

use std::time::Duration;

use http::Method;
use mamparo_api::ErrorReply;
use mamparo_feedback::{Problem, Result};
use reqwest::{RequestBuilder, Response};
use serde::de::DeserializeOwned;
pub use session::{SessionClient, Terminal};
use url::{Host, Url};

const CONNECT_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    base: Url,
    token: String,
}

impl Client {
    pub fn new(url: &str, token: &str) -> Result<Self> {
        let base =
            Url::parse(url.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let base = base.ok_or_else(|| {
            Problem::new(
                format!("`{url}` is not a server's URL"),
                "write it like https://sandbox.example.com",
            )
        })?;
        let is_local = match base.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            _ => base.domain() == Some("localhost"),
        };
        let builder = reqwest::Client::builder().http1_only().connect_timeout(CONNECT_PATIENCE);
        let builder = builder.redirect(reqwest::redirect::Policy::none());
        let http =
            if is_local { builder.no_proxy() } else { builder }.build().map_err(unreachable)?;
        Ok(Self { http, base, token: token.trim().into() })
    }

    /// Each of `names` becomes one segment after `route`, whatever is in it.
    fn request(&self, method: Method, route: &str, names: &[&str]) -> RequestBuilder {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            // The URL's own rules would drop these two, and so name another route.
            let names =
                names.iter().map(|name| if ["", ".", ".."].contains(name) { "-" } else { name });
            path.pop_if_empty().extend(route.split('/')).extend(names);
        }
        self.http.request(method, url).bearer_auth(&self.token)
    }
}

async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    read(send(request).await?).await
}

async fn send(request: RequestBuilder) -> Result<Response> {
    accepted(request.send().await.map_err(unreachable)?).await
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T> {
    response.json().await.map_err(|error| match error.is_decode() {
        true => Problem::new("the answer is not Mamparo's", "check MAMPARO_URL")
            .because(&error.without_url()),
        false => unreachable(error),
    })
}

async fn accepted(response: Response) -> Result<Response> {
    let status = response.status();
    if status.is_success() || status.is_informational() {
        return Ok(response);
    }
    let Ok(ErrorReply { error }) = response.json().await else {
        return Err(Problem::new(format!("the server answered {status}"), "check MAMPARO_URL"));
    };
    // The server's messages give the cause, and then the way out.
    let usual = if status == 404 {
        "check the name; `mamparo sandbox list` shows the sandboxes"
    } else {
        "correct that, and try again"
    };
    let (what, next_step) = error.message.rsplit_once("; ").unwrap_or((&error.message, usual));
    Err(Problem::new(what, next_step))
}

fn unreachable(error: reqwest::Error) -> Problem {
    let server = error.url().map_or("the server".into(), |url| url.origin().ascii_serialization());
    let next_step = "check MAMPARO_URL and that `mamparo serve` is running; SSL_CERT_FILE names a private authority";
    Problem::new(format!("could not reach {server}"), next_step).because(&error.without_url())
}
