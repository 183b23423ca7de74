//! The OpenAPI document: what the handlers declare, and what the gate adds to all of them.

use mamparo_api::ErrorReply;
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::{OLDER_DRIVES, routes};

#[derive(OpenApi)]
#[openapi(components(schemas(ErrorReply, mamparo_api::LogLine)))]
struct Shared;

const DESCRIPTION: &str = "Vercel Sandbox's HTTP API, as `mamparo serve` offers it. Every route also \
    answers beneath /api. Times are milliseconds since the epoch, durations are milliseconds, and memory is in MiB.";

pub fn openapi() -> Value {
    let tenants = routes::for_tenants().into_openapi();
    let gated = Vec::from_iter(tenants.paths.paths.keys().cloned());
    let mut document = json!(
        Shared::openapi()
            .merge_from(tenants)
            .merge_from(routes::for_operators().into_openapi())
            .merge_from(routes::for_others().into_openapi())
    );
    document["info"] = json!({ "title": "Mamparo", "version": env!("CARGO_PKG_VERSION"), "description": DESCRIPTION });
    document["components"]["securitySchemes"] = json!({
        "project": { "type": "http", "scheme": "bearer", "description": "From `mamparo token create --team T --project P`" },
        "operator": { "type": "http", "scheme": "bearer", "description": "From `mamparo token create --operator`" },
    });
    let mut paths = serde_json::Map::new();
    for (path, operations) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in operations.as_object_mut().into_iter().flatten() {
            complete(operation, path, method, gated.contains(path));
        }
        paths.insert(path.clone(), operations.clone());
        if let Some(rest) = path.strip_prefix(OLDER_DRIVES.1) {
            for operation in operations.as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
                operation["operationId"] =
                    format!("{}_v2", operation["operationId"].as_str().unwrap_or_default()).into();
            }
            paths.insert(format!("{}{rest}", OLDER_DRIVES.0), operations.take());
        }
    }
    document["paths"] = paths.into();
    document
}

fn complete(operation: &mut Value, path: &str, method: &str, is_gated: bool) {
    let text = |name: &str, place: &str| json!({ "name": name, "in": place, "required": place == "path", "schema": { "type": "string" } });
    let in_path = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters = Vec::from_iter(in_path.map(|name| text(name, "path")));
    parameters.extend(operation["parameters"].as_array().into_iter().flatten().cloned());
    if is_gated {
        operation["security"] = json!([{ "project": [] }]);
        parameters.extend((method != "get").then(|| text("Idempotency-Key", "header")));
    }
    if path.starts_with("/v1/fleet/") {
        operation["security"] = json!([{ "operator": [] }]);
    }
    operation["parameters"] = parameters.into();
    let error =
        json!({ "application/json": { "schema": { "$ref": "#/components/schemas/ErrorReply" } } });
    operation["responses"]["default"] =
        json!({ "description": "Why it was not done", "content": error });
    operation.as_object_mut().into_iter().for_each(|fields| drop(fields.shift_remove("tags")));
}
