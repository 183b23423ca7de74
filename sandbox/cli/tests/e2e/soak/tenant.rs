//! A tenant who behaves, and checks every answer.

use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Accidents, Progress, random_below};
use crate::support::api::{Api, Reply, Sandbox, gzipped_tar};
use crate::support::world::SERVER;
use crate::support::{eventually, random_bytes};

/// One stopped sandbox in so many is left until the end.
const KEPT_ONE_IN: usize = 4;

/// A request that failed. A wrong answer is a panic, and never one of these.
#[derive(Debug)]
pub(super) struct Setback(#[expect(dead_code, reason = "shown by Debug")] String);
type Outcome<T = ()> = Result<T, Setback>;

pub(super) struct Tenant<'a> {
    api: Api,
    accidents: &'a Accidents,
    /// Sandboxes whose stop was acknowledged. Each has its own name in a file.
    kept: Mutex<Vec<String>>,
    sessions: AtomicU32,
    setbacks: AtomicU32,
}

pub(super) fn call(
    api: &Api,
    method: &str,
    path: &str,
    body: impl Into<reqwest::Body>,
) -> Outcome<Reply> {
    match api.try_send(method, path, body) {
        Ok(reply) if reply.status < 300 => Ok(reply),
        Ok(reply) => Err(Setback(format!("{method} {path}: {} {}", reply.status, reply.text))),
        Err(error) => Err(Setback(format!("{method} {path}: {error:?}"))),
    }
}

pub(super) fn create(api: &Api, request: Value) -> Outcome<Sandbox> {
    let reply = call(api, "POST", "/v3/sandboxes", request.to_string())?.json();
    Ok(Sandbox { api: api.clone(), reply })
}

/// One that is not there is as good as deleted.
fn delete(api: &Api, name: &str) -> Outcome {
    let path = format!("/v2/sandboxes/{name}?deleteOrphanSnapshots=true");
    call(api, "DELETE", &path, "").map(drop).or_else(|setback| {
        let is_gone = api.try_send("GET", &format!("/v2/sandboxes/{name}"), "");
        if is_gone.is_ok_and(|reply| reply.status == 404) { Ok(()) } else { Err(setback) }
    })
}

pub(super) fn delete_everything(api: &Api) {
    let list = |path: &str, kind: &str, key: &str| {
        let page = call(api, "GET", path, "").ok()?.json();
        let items = page[kind].as_array().unwrap().iter().filter(|it| it["status"] != "deleted");
        Some(Vec::from_iter(items.map(|it| it[key].as_str().unwrap().to_owned())))
    };
    eventually("everything is deleted", || {
        let sandboxes = list("/v2/sandboxes", "sandboxes", "name")?;
        sandboxes.iter().try_for_each(|name| delete(api, name)).ok()?;
        sandboxes.is_empty().then_some(())
    });
    for (path, kind, key) in
        [("/v2/sandboxes/snapshots", "snapshots", "id"), ("/v1/drives", "drives", "name")]
    {
        for item in list(path, kind, key).unwrap_or_default() {
            let _ = call(api, "DELETE", &format!("{path}/{item}"), "");
        }
    }
}

/// The stdout of a script, if it ran to a good end.
fn sh(sandbox: &Sandbox, script: &str) -> Outcome<String> {
    let command = json!({ "command": "bash", "args": ["-ec", script], "wait": true, "logs": true });
    let reply = call(&sandbox.api, "POST", &sandbox.path("/cmd"), command.to_string())?;
    match reply.lines().last().is_some_and(|last| last["command"]["exitCode"] == 0) {
        true => Ok(reply.printed("stdout").trim_end().into()),
        false => Err(Setback(format!("{script}: {}", reply.text))),
    }
}

fn stop(sandbox: &Sandbox) -> Outcome {
    let stopped = call(&sandbox.api, "POST", &sandbox.path("/stop"), "{}")?.json();
    // One that had failed keeps only what it had synced, and its answer says so.
    match stopped["session"]["status"] == "stopped" {
        true => Ok(()),
        false => Err(Setback(format!("it did not stop well: {stopped}"))),
    }
}

impl<'a> Tenant<'a> {
    const KINDS: [fn(&Self); 8] = [
        Self::compute,
        Self::compute,
        Self::compute,
        Self::move_files,
        Self::use_the_network,
        Self::stop_and_resume,
        Self::fork,
        Self::pass_a_drive_on,
    ];

    pub(super) fn new(api: Api, accidents: &'a Accidents) -> Self {
        let (kept, sessions, setbacks) = Default::default();
        Self { api, accidents, kept, sessions, setbacks }
    }

    /// Makes every template, and brings the server to its working size.
    pub(super) fn try_everything(&self) {
        Self::KINDS.iter().for_each(|kind| kind(self));
        self.check_what_was_kept();
        self.sessions.store(0, Relaxed);
    }

    pub(super) fn work(&self, progress: &Progress, deadline: Instant) {
        while progress.goes_on() {
            assert!(Instant::now() < deadline, "out of time; raise SOAK_MINUTES");
            Self::KINDS[random_below(Self::KINDS.len())](self);
            let lifetimes = self.sessions.load(Relaxed);
            if progress.lifetimes.fetch_max(lifetimes, Relaxed) / 100 < lifetimes / 100 {
                eprintln!("{lifetimes} lifetimes, {:?} setbacks in accidents", self.setbacks);
            }
        }
    }

    pub(super) fn check_what_was_kept(&self) {
        let kept = std::mem::take(&mut *self.kept.lock().unwrap());
        kept.iter().for_each(|name| self.expect_mark(name, "mark", name));
        eprintln!("{} sandboxes that were kept are whole", kept.len());
        delete_everything(&self.api);
    }

    /// Repeats `step` for as long as accidents excuse its failures.
    fn insist<T>(&self, mut step: impl FnMut() -> Outcome<T>) -> T {
        loop {
            match self.accidents.during(&mut step) {
                (Ok(done), _) => return done,
                (Err(setback), is_excused) => assert!(is_excused, "{setback:?}"),
            }
            self.setbacks.fetch_add(1, Relaxed);
            sleep(Duration::from_millis(500));
        }
    }

    /// Does `work` in a new sandbox, which it returns. After a setback it begins again with another.
    fn in_a_new_one(&self, mut request: Value, work: impl Fn(&Sandbox, &str) -> Outcome) -> String {
        let name = format!("s{}", hex::encode(random_bytes(8)));
        (request["name"], request["timeout"]) = (json!(name), json!(3_600_000));
        let mut has_tried = false;
        self.insist(|| {
            if std::mem::replace(&mut has_tried, true) {
                delete(&self.api, &name)?;
            }
            work(&create(&self.api, request.clone())?, &name)
        });
        self.sessions.fetch_add(1, Relaxed);
        name
    }

    fn briefly(&self, request: Value, work: impl Fn(&Sandbox, &str) -> Outcome) {
        self.discard(&self.in_a_new_one(request, work));
    }

    fn discard(&self, name: &str) {
        self.insist(|| delete(&self.api, name));
    }

    /// It is stopped with no `sync`, so it is the stop that must keep the file.
    fn marked(&self, request: Value, file: &str) -> String {
        self.in_a_new_one(request, |sandbox, name| {
            sh(sandbox, &format!("echo {name} >{file}"))?;
            stop(sandbox)
        })
    }

    fn expect_mark(&self, name: &str, file: &str, mark: &str) {
        let found = self.insist(|| {
            let path = format!("/v2/sandboxes/{name}?resume=true");
            let reply = call(&self.api, "GET", &path, "")?.json();
            sh(&Sandbox { api: self.api.clone(), reply }, &format!("echo $(<{file})"))
        });
        assert_eq!(found, mark, "{name} has lost what was acknowledged");
        self.sessions.fetch_add(1, Relaxed);
        self.discard(name);
    }

    fn compute(&self) {
        self.briefly(json!({}), |sandbox, name| {
            let expected = format!("{}  -", hex::encode(Sha256::digest(name)));
            sh(sandbox, &format!("printf {name} | sha256sum")).map(|sum| assert_eq!(sum, expected))
        });
    }

    fn move_files(&self) {
        self.briefly(json!({}), |sandbox, _| {
            let text = hex::encode(random_bytes(64 << 10));
            let archive = gzipped_tar(&[("file", tar::EntryType::Regular, text.as_bytes())]);
            call(&self.api, "POST", &sandbox.path("/fs/write"), archive)?;
            let read = call(&self.api, "POST", &sandbox.path("/fs/read"), r#"{"path":"file"}"#)?;
            assert!(read.text == text, "a file came back changed");
            Ok(())
        });
    }

    fn use_the_network(&self) {
        self.briefly(json!({}), |sandbox, name| {
            let head = format!("POST /mirror HTTP/1.0\r\nContent-Length: {}\r\n\r\n", name.len());
            let ask =
                format!("exec 3<>/dev/tcp/{SERVER}/80; echo -n '{head}{name}' >&3; tail -1 <&3");
            match sh(sandbox, &ask)? {
                answer if answer == name => Ok(()),
                // A gateway that is killed ends its flows.
                answer => Err(Setback(format!("the mirror said {answer:?}"))),
            }
        });
    }

    fn stop_and_resume(&self) {
        let name = self.marked(json!({ "persistent": true }), "mark");
        match random_below(KEPT_ONE_IN) {
            0 => self.kept.lock().unwrap().push(name),
            _ => self.expect_mark(&name, "mark", &name),
        }
    }

    fn fork(&self) {
        let parent = self.marked(json!({ "persistent": true }), "mark");
        let found = self.insist(|| call(&self.api, "GET", &format!("/v2/sandboxes/{parent}"), ""));
        let source = json!({ "type": "snapshot", "snapshotId": found.json()["sandbox"]["currentSnapshotId"] });
        self.briefly(json!({ "source": source }), |child, _| {
            sh(child, "echo $(<mark)").map(|mark| assert_eq!(mark, parent))
        });
        self.discard(&parent);
    }

    fn pass_a_drive_on(&self) {
        let drive = format!("/v1/drives/d{}", hex::encode(random_bytes(8)));
        self.insist(|| call(&self.api, "POST", &drive, "{}"));
        let request = json!({ "mounts": { "/data": { "drive": drive.rsplit('/').next() } } });
        let writer = self.marked(request.clone(), "/data/mark");
        self.discard(&writer);
        self.briefly(request, |reader, _| {
            sh(reader, "echo $(</data/mark)").map(|mark| assert_eq!(mark, writer))
        });
        // If this fails, the drive goes at the end.
        let _ = call(&self.api, "DELETE", &drive, "");
    }
}
