//! The server's part of the home, for every command that uses it.

use mamparo_control::Directory;
use mamparo_feedback::{Problem, Result};
use mamparo_home::{Home, Lock};
use mamparo_node::service::DIRECTORY;

pub(crate) struct State {
    pub(crate) home: Home,
    pub(crate) control: Directory,
}

impl State {
    pub(crate) fn open() -> Result<Self> {
        let state = Self::open_unchecked()?;
        // An empty store would name none of them, and they would all be swept away.
        if !state.control.has_store() && state.has_disks() {
            let place = state.home.data.path(DIRECTORY);
            let what =
                format!("{} has disks, and the store that names them is missing", place.display());
            return Err(Problem::new(
                what,
                "put serve/control back; or move `serve` away, and run `mamparo restore`",
            ));
        }
        Ok(state)
    }

    /// A fleet would sweep away every disk that is not its own.
    pub(crate) fn open_for_node() -> Result<Self> {
        let state = Self::open_unchecked()?;
        if state.control.has_store() {
            let what =
                format!("{} is a single server's", state.home.data.path(DIRECTORY).display());
            return Err(Problem::new(
                what,
                "move it away, after `mamparo fleet adopt` if the fleet is to have it",
            ));
        }
        Ok(state)
    }

    pub(crate) fn open_unchecked() -> Result<Self> {
        let home = Home::locate()?.prepare()?;
        let control = Directory::at(home.data.directory(DIRECTORY)?.join("control"))?;
        Ok(Self { home, control })
    }

    pub(crate) fn has_disks(&self) -> bool {
        let disks = self.home.data.path(DIRECTORY).join("disks").read_dir();
        disks.is_ok_and(|mut disks| disks.next().is_some())
    }

    /// Held by a server, and by a restore.
    pub(crate) fn claim(&self) -> Result<Lock> {
        self.home.data.try_lock(DIRECTORY)?.ok_or_else(|| {
            let what = format!("a server is already using {}", self.home.data.root().display());
            Problem::new(what, "stop it, or set another MAMPARO_HOME")
        })
    }
}
