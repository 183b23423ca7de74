//! For the operator's tools.

use std::sync::LazyLock;

use axum::Json;
use axum::extract::State;
use axum::response::IntoResponse;
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use mamparo_api::Empty;

use crate::error::Result;
use crate::fleet::local_host;
use crate::http::Shared;
use crate::http::gate::forbidden;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Whether the store answers, and a single host's node
#[utoipa::path(get, path = "/healthz", responses((status = OK, body = Empty)))]
pub(super) async fn health(State(control): Shared) -> Result<Json<Empty>> {
    control.store.texts("SELECT id FROM tokens LIMIT 1", &[]).await?;
    if control.fleet.is_none() {
        control.beat(&local_host()).await?;
    }
    Ok(Json(Empty {}))
}

/// The same, where Vercel's clients look before they open a terminal
#[utoipa::path(get, path = "/health", responses((status = OK, body = Empty)))]
pub(super) async fn terminal_health(control: Shared) -> Result<Json<Empty>> {
    health(control).await
}

/// Figures for Prometheus
#[utoipa::path(get, path = "/metrics", security(("operator" = [])), responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(
    State(control): Shared,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let token = control.identify(&headers).await?;
    token.require_valid()?;
    if token.project.is_some() {
        return Err(forbidden(
            "these figures are of every project; use a token from `mamparo token create --metrics`",
        ));
    }
    let (live, hosts) = (control.store.all("is_live = 1", &[]).await?, control.hosts().await?);
    control.count_spares(&hosts).await;
    let hosts = control.show_hosts(hosts).await?;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], control.metrics.render(&live, &hosts)?))
}

/// This document
#[utoipa::path(get, path = "/openapi.json", responses((status = OK, body = Object)))]
pub(super) async fn describe() -> impl IntoResponse {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| crate::openapi().to_string());
    ([(CONTENT_TYPE, "application/json")], DOCUMENT.as_str())
}
