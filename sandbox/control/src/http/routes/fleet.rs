//! For the operator. A single host answers these too, as a fleet of one.

use axum::Json;
use axum::extract::State;
use mamparo_api::Empty;
use mamparo_api::fleet::{
    BlastRadius, ContainReply, ContainRequest, DrainReply, DrainRequest, EnrolReply, EnrolRequest,
    Host, Hosts, Intent, SinceQuery,
};
use mamparo_protocol::Id;
use serde_json::Value;

use crate::Control;
use crate::error::{Error, Result};
use crate::fleet::{self, Scope};
use crate::http::Shared;
use crate::http::extract::{Name, NamedHost, Payload, Query};
use crate::store::text;

/// List the hosts, as this server sees them, and what is contained
#[utoipa::path(get, path = "/v1/fleet/hosts", responses((status = OK, body = Hosts)))]
pub(super) async fn list_hosts(State(control): Shared) -> Result<Json<Hosts>> {
    let hosts = control.show_hosts(control.hosts().await?).await?;
    Ok(Json(Hosts { hosts, contained: control.containments().await?.describe() }))
}

/// Add a host, or give one that has no sessions a new certificate
#[utoipa::path(put, path = "/v1/fleet/hosts/{name}", request_body = EnrolRequest, responses((status = OK, body = EnrolReply)))]
pub(super) async fn enrol_host(
    State(control): Shared,
    Name(name): Name,
    Payload(request): Payload<EnrolRequest>,
) -> Result<Json<EnrolReply>> {
    let unfit =
        |_| Error::invalid("that cannot be a host's name; use up to 64 letters, digits, - and _");
    control.enrol(name.parse().map_err(unfit)?, request).await.map(Json)
}

/// Remove a host that has had no tenant since it was rebuilt
#[utoipa::path(delete, path = "/v1/fleet/hosts/{name}", responses((status = OK, body = Empty)))]
pub(super) async fn remove_host(
    State(control): Shared,
    NamedHost(host): NamedHost,
) -> Result<Json<Empty>> {
    control.remove_host(&host).await.map(|()| Json(Empty {}))
}

/// Give a host no new sessions
#[utoipa::path(post, path = "/v1/fleet/hosts/{name}/cordon", request_body = Intent, responses((status = OK, body = Host)))]
pub(super) async fn cordon_host(
    State(control): Shared,
    NamedHost(host): NamedHost,
    Payload(intent): Payload<Intent>,
) -> Result<Json<Host>> {
    show(&control, control.cordon(&host.name, true, intent.dry_run).await?).await
}

/// Give a host new sessions again
#[utoipa::path(post, path = "/v1/fleet/hosts/{name}/uncordon", request_body = Intent, responses((status = OK, body = Host)))]
pub(super) async fn uncordon_host(
    State(control): Shared,
    NamedHost(host): NamedHost,
    Payload(intent): Payload<Intent>,
) -> Result<Json<Host>> {
    show(&control, control.cordon(&host.name, false, intent.dry_run).await?).await
}

/// Cordon a host and move its sandboxes, and answer once they have left
#[utoipa::path(post, path = "/v1/fleet/hosts/{name}/drain", request_body = DrainRequest, responses((status = OK, body = DrainReply)))]
pub(super) async fn drain_host(
    State(control): Shared,
    NamedHost(host): NamedHost,
    Payload(request): Payload<DrainRequest>,
) -> Result<Json<DrainReply>> {
    control.drain(&host, request).await.map(Json)
}

/// Record that a host has been wiped, so that any project may have it
#[utoipa::path(post, path = "/v1/fleet/hosts/{name}/rebuilt", request_body = Intent, responses((status = OK, body = Host)))]
pub(super) async fn mark_host_rebuilt(
    State(control): Shared,
    NamedHost(host): NamedHost,
    Payload(intent): Payload<Intent>,
) -> Result<Json<Host>> {
    show(&control, control.mark_rebuilt(&host.name, intent.dry_run).await?).await
}

/// List the tenants, sandboxes and names of secrets that were on a host
#[utoipa::path(get, path = "/v1/fleet/hosts/{name}/blast-radius", params(SinceQuery), responses((status = OK, body = BlastRadius)))]
pub(super) async fn get_blast_radius(
    State(control): Shared,
    Name(name): Name,
    Query(query): Query<SinceQuery>,
) -> Result<Json<BlastRadius>> {
    // The ledger also knows a host that has been removed.
    let known = control
        .store
        .texts("SELECT host FROM ledger WHERE host = $1 LIMIT 1", &[text(&name)])
        .await?;
    let host = match known.first().and_then(|name| name.parse::<Id>().ok()) {
        Some(host) => host,
        None => control.host(&name).await?.name,
    };
    control.blast_radius(&Scope::Host(host), query.since.unwrap_or(0)).await.map(Json)
}

/// Freeze the sessions of a host, of a project or of all, and cut their network
#[utoipa::path(post, path = "/v1/fleet/contain", request_body = ContainRequest, responses((status = OK, body = ContainReply)))]
pub(super) async fn contain(
    State(control): Shared,
    Payload(request): Payload<ContainRequest>,
) -> Result<Json<ContainReply>> {
    control.contain(request).await.map(Json)
}

/// Undo one containment
#[utoipa::path(post, path = "/v1/fleet/release", request_body = ContainRequest, responses((status = OK, body = ContainReply)))]
pub(super) async fn release(
    State(control): Shared,
    Payload(request): Payload<ContainRequest>,
) -> Result<Json<ContainReply>> {
    control.release(request).await.map(Json)
}

/// Describe the fleet as an estate, for `mamparo-studio import`
#[utoipa::path(get, path = "/v1/fleet/estate", responses((status = OK, body = Object)))]
pub(super) async fn describe_fleet(State(control): Shared) -> Result<Json<Value>> {
    control.estate().await.map(Json)
}

async fn show(control: &Control, host: fleet::Host) -> Result<Json<Host>> {
    Ok(Json(control.show_hosts(vec![host]).await?.remove(0)))
}
