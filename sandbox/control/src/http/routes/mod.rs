//! The routes. Each handler's attribute both places it and describes it.

mod commands;
mod drives;
mod files;
mod fleet;
mod operation;
mod sandboxes;
mod sessions;
mod snapshots;
mod terminal;

use std::path::Path;
use std::sync::Arc;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Control;
use crate::error::{Result, require};
use crate::store::Session;

const MAX_PATH_BYTES: usize = 4096;

type Routes = OpenApiRouter<Arc<Control>>;

pub(super) fn for_tenants() -> Routes {
    Routes::new()
        .routes(routes!(sandboxes::create_sandbox))
        .routes(routes!(sandboxes::create_sandbox_v2, sandboxes::list_sandboxes))
        .routes(routes!(
            sandboxes::get_sandbox,
            sandboxes::update_sandbox,
            sandboxes::delete_sandbox
        ))
        .routes(routes!(sandboxes::fork_sandbox))
        .routes(routes!(sessions::list_sessions))
        .routes(routes!(sessions::get_session))
        .routes(routes!(sessions::stop_session))
        .routes(routes!(sessions::extend_session))
        .routes(routes!(sessions::replace_policy))
        .routes(routes!(sessions::take_snapshot))
        .routes(routes!(sessions::take_snapshot_v3))
        .routes(routes!(terminal::offer_terminal))
        .routes(routes!(commands::run_command, commands::list_commands))
        .routes(routes!(commands::get_command))
        .routes(routes!(commands::follow_logs))
        .routes(routes!(commands::kill_command))
        .routes(routes!(commands::write_stdin))
        .routes(routes!(files::write_files))
        .routes(routes!(files::read_file))
        .routes(routes!(files::make_directory))
        .routes(routes!(snapshots::list_snapshots))
        .routes(routes!(snapshots::get_tree))
        .routes(routes!(snapshots::get_snapshot, snapshots::delete_snapshot))
        .routes(routes!(drives::list_drives))
        .routes(routes!(drives::provide_drive, drives::get_drive, drives::delete_drive))
        .routes(routes!(drives::fork_drive))
}

pub(super) fn for_operators() -> Routes {
    Routes::new()
        .routes(routes!(fleet::list_hosts))
        .routes(routes!(fleet::enrol_host, fleet::remove_host))
        .routes(routes!(fleet::cordon_host))
        .routes(routes!(fleet::uncordon_host))
        .routes(routes!(fleet::drain_host))
        .routes(routes!(fleet::mark_host_rebuilt))
        .routes(routes!(fleet::get_blast_radius))
        .routes(routes!(fleet::contain))
        .routes(routes!(fleet::release))
        .routes(routes!(fleet::describe_fleet))
}

/// These need no token, or check one of another kind themselves.
pub(super) fn for_others() -> Routes {
    Routes::new()
        .routes(routes!(terminal::open_terminal))
        .routes(routes!(operation::health))
        .routes(routes!(operation::terminal_health))
        .routes(routes!(operation::metrics))
        .routes(routes!(operation::describe))
}

/// A path in the guest, from each of `parts` in turn, starting at the session's directory.
fn resolve<'a>(
    session: &Session,
    parts: impl IntoIterator<Item = Option<&'a str>>,
) -> Result<String> {
    let start = Path::new(&session.shown.cwd).to_owned();
    let path =
        parts.into_iter().flatten().fold(start, |path, part| path.join(part)).display().to_string();
    let is_valid = path.len() < MAX_PATH_BYTES && !path.contains('\0');
    require(is_valid, || format!("a path is under {MAX_PATH_BYTES} bytes, and has no NUL"))
        .map(|()| path)
}
