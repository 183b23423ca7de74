use serde::{Deserialize, Serialize};

/// Why a node did not do what it was asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    /// For the tenant; but that of a [`FaultKind::Host`] is for the operator alone.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    NotRunning,
    NotFound,
    Invalid,
    NoProgram,
    NoStdin,
    /// The command is not reading. It has been given this many bytes in all.
    StdinStalled {
        written: u64,
    },
    /// Nothing has ever mounted that drive to write to it.
    EmptyDrive,
    /// There is no room now, and there may be soon.
    Busy,
    Contained,
    /// It holds no lease, or is shutting down. Another host may do.
    Unavailable,
    Host,
}

impl Fault {
    pub fn empty_drive() -> Self {
        FaultKind::EmptyDrive.because("nothing has written to that drive; mount it first")
    }
}

impl FaultKind {
    pub fn because(self, message: impl Into<String>) -> Fault {
        Fault { kind: self, message: message.into() }
    }
}
