//! Confinement of a child process.
//!
//! A [`Jail`] upholds JAILED, for programs that read what a tenant made. A [`Tether`] is for the
//! host's own tools: it confines nothing, but the tool and all its descendants end when we do.
//!
//! Both are a list of steps, drawn up here and carried out by the child between `clone` and `exec`.

#![allow(unsafe_code)]

mod cgroup;
mod child;
mod filter;
pub mod helper;
mod identity;
mod jail;
mod launch;
mod program;
mod step;
mod tether;
mod view;

pub use cgroup::{Quota, cgroup_parent, is_cgroup_required};
pub use child::{Child, Leash};
pub use filter::{Argument, Syscalls};
pub use identity::{KEEPER_ID, Owner, has_subordinate_ids, is_privileged};
pub use jail::{Jail, Limits};
pub use launch::{apparmor_restricts_namespaces, check_namespaces};
pub use program::{Program, find_program};
pub use tether::Tether;
