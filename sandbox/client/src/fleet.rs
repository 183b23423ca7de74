//! The operator's routes.

use http::Method;
use mamparo_api::Empty;
use mamparo_api::fleet::*;
use mamparo_feedback::Result;
use reqwest::RequestBuilder;

use crate::{Client, json};

const HOSTS: &str = "v1/fleet/hosts";

impl Client {
    pub async fn hosts(&self) -> Result<Hosts> {
        json(self.request(Method::GET, HOSTS, &[])).await
    }

    pub async fn enrol(&self, host: &str, request: &EnrolRequest) -> Result<EnrolReply> {
        json(self.request(Method::PUT, HOSTS, &[host]).json(request)).await
    }

    pub async fn remove_host(&self, host: &str) -> Result<()> {
        json::<Empty>(self.request(Method::DELETE, HOSTS, &[host])).await.map(drop)
    }

    pub async fn cordon(&self, host: &str, is_cordoned: bool, dry_run: bool) -> Result<Host> {
        json(self.act_on(host, if is_cordoned { "cordon" } else { "uncordon" }, dry_run)).await
    }

    pub async fn drain(&self, host: &str, request: &DrainRequest) -> Result<DrainReply> {
        json(self.request(Method::POST, HOSTS, &[host, "drain"]).json(request)).await
    }

    pub async fn mark_rebuilt(&self, host: &str, dry_run: bool) -> Result<Host> {
        json(self.act_on(host, "rebuilt", dry_run)).await
    }

    pub async fn contain(&self, request: &ContainRequest) -> Result<ContainReply> {
        json(self.request(Method::POST, "v1/fleet/contain", &[]).json(request)).await
    }

    pub async fn release(&self, request: &ContainRequest) -> Result<ContainReply> {
        json(self.request(Method::POST, "v1/fleet/release", &[]).json(request)).await
    }

    pub async fn blast_radius(&self, host: &str, since: Option<i64>) -> Result<BlastRadius> {
        json(self.request(Method::GET, HOSTS, &[host, "blast-radius"]).query(&SinceQuery { since }))
            .await
    }

    pub async fn estate(&self) -> Result<serde_json::Value> {
        json(self.request(Method::GET, "v1/fleet/estate", &[])).await
    }

    fn act_on(&self, host: &str, action: &str, dry_run: bool) -> RequestBuilder {
        self.request(Method::POST, HOSTS, &[host, action]).json(&Intent { dry_run })
    }
}
