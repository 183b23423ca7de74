//! A plain HTTP client of a server.

use std::io::Write;
use std::net::TcpStream;
use std::sync::LazyLock;

use flate2::write::GzEncoder;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::patience;

pub(crate) const ADDRESS: &str = "127.0.0.1:7700";
pub(crate) const URL: &str = "http://127.0.0.1:7700";

static RUNTIME: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

#[derive(Clone)]
pub(crate) struct Api {
    pub(crate) token: String,
    url: String,
    headers: Vec<(&'static str, String)>,
    client: reqwest::Client,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) text: String,
}

pub(crate) struct Sandbox {
    pub(crate) api: Api,
    /// As it was when it was created or resumed.
    pub(crate) reply: Value,
}

impl Api {
    pub(crate) fn new(token: &str) -> Self {
        let client =
            reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).timeout(patience());
        let client =
            client.tls_certs_only([]).redirect(reqwest::redirect::Policy::none()).build().unwrap();
        Self { token: token.into(), url: URL.into(), headers: Vec::new(), client }
    }

    /// For one control of a fleet.
    pub(crate) fn at(&self, url: &str) -> Self {
        Self { url: url.into(), ..self.clone() }
    }

    pub(crate) fn with(&self, header: &'static str, value: &str) -> Self {
        Self {
            headers: [self.headers.clone(), vec![(header, value.into())]].concat(),
            ..self.clone()
        }
    }

    pub(crate) fn send(&self, method: &str, path: &str, body: impl Into<reqwest::Body>) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    pub(crate) fn try_send(
        &self,
        method: &str,
        path: &str,
        body: impl Into<reqwest::Body>,
    ) -> reqwest::Result<Reply> {
        let url = if path.starts_with('/') { format!("{}{path}", self.url) } else { path.into() };
        let mut request = self.client.request(method.parse().unwrap(), url).body(body);
        if !self.token.is_empty() {
            request = request.bearer_auth(&self.token);
        }
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        RUNTIME.block_on(async {
            let response = request.send().await?;
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Ok(Reply { status, headers, text: response.text().await? })
        })
    }

    pub(crate) fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub(crate) fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    /// Sends a request, and reads nothing.
    pub(crate) fn ask_only(&self, line: &str, body: &Value) -> TcpStream {
        let (mut socket, body, token) =
            (TcpStream::connect(ADDRESS).unwrap(), body.to_string(), &self.token);
        let head = format!(
            "{line} HTTP/1.1\r\nHost: api\r\nAuthorization: Bearer {token}\r\nContent-Length: {}",
            body.len()
        );
        socket.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        socket
    }

    #[track_caller]
    pub(crate) fn create(&self, mut request: Value) -> Sandbox {
        request.as_object_mut().unwrap().entry("timeout").or_insert(json!(3_600_000));
        Sandbox { api: self.clone(), reply: self.post("/v3/sandboxes", request).json() }
    }

    #[track_caller]
    pub(crate) fn resume(&self, name: &str) -> Sandbox {
        Sandbox {
            api: self.clone(),
            reply: self.get(&format!("/v2/sandboxes/{name}?resume=true")).json(),
        }
    }
}

impl Reply {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert!(self.status < 300, "{}: {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub(crate) fn lines(&self) -> Vec<Value> {
        assert_eq!(self.headers["content-type"], "application/x-ndjson", "{}", self.text);
        self.text
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// All that a stream of this name had.
    #[track_caller]
    pub(crate) fn printed(&self, stream: &str) -> String {
        self.lines()
            .iter()
            .filter(|line| line["stream"] == stream)
            .map(|line| line["data"].as_str().unwrap())
            .collect()
    }

    #[track_caller]
    pub(crate) fn refused(&self, status: u16, code: &str, phrase: &str) -> &Self {
        let error = &serde_json::from_str::<Value>(&self.text).unwrap_or_default()["error"];
        assert_eq!((self.status, error["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert!(error["message"].as_str().unwrap().contains(phrase), "no {phrase:?} in {error}");
        self
    }
}

impl Sandbox {
    pub(crate) fn text(&self, pointer: &str) -> &str {
        self.reply.pointer(pointer).and_then(Value::as_str).unwrap()
    }

    pub(crate) fn path(&self, rest: &str) -> String {
        format!("/v2/sandboxes/sessions/{}{rest}", self.text("/session/id"))
    }

    pub(crate) fn post(&self, rest: &str, body: Value) -> Reply {
        self.api.post(&self.path(rest), body)
    }

    pub(crate) fn run(&self, script: &str) -> Reply {
        self.post(
            "/cmd",
            json!({ "command": "bash", "args": ["-c", script], "wait": true, "logs": true }),
        )
    }

    /// The stdout of a script that must succeed.
    #[track_caller]
    pub(crate) fn sh(&self, script: &str) -> String {
        let reply = self.run(script);
        assert_eq!(reply.lines().last().unwrap()["command"]["exitCode"], 0, "{}", reply.text);
        reply.printed("stdout").trim_end().into()
    }

    /// Returns the command's own path.
    #[track_caller]
    pub(crate) fn detach(&self, script: &str, has_stdin: bool) -> String {
        let started = self
            .post(
                "/cmd",
                json!({ "command": "bash", "args": ["-c", script], "attachStdin": has_stdin }),
            )
            .json();
        self.path(&format!("/cmd/{}", started["command"]["id"].as_str().unwrap()))
    }

    pub(crate) fn upload(&self, archive: Vec<u8>) -> Reply {
        self.api.send("POST", &self.path("/fs/write"), archive)
    }

    #[track_caller]
    pub(crate) fn stop(&self) -> Value {
        self.post("/stop", json!({})).json()
    }

    /// With its snapshots.
    #[track_caller]
    pub(crate) fn delete(&self) {
        let path =
            format!("/v2/sandboxes/{}?deleteOrphanSnapshots=true", self.text("/sandbox/name"));
        self.api.send("DELETE", &path, "").json();
    }

    #[track_caller]
    pub(crate) fn now(&self) -> Value {
        self.api.get(&format!("/v2/sandboxes/{}", self.text("/sandbox/name"))).json()
    }
}

/// The names go in as they are, where the `tar` crate would refuse some.
pub(crate) fn gzipped_tar(entries: &[(&str, tar::EntryType, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, kind, contents) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_link_name("/etc/passwd").unwrap();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        archive.append(&header, *contents).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}
