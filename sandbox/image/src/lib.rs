//! OCI images as disks, and the guest's kernel and initramfs.
//!
//! Every image takes one road. A pull or a build lays it out as an OCI directory, and the jailed
//! [`Converter`] turns that, or what the user imports, into one read-only EROFS disk.

mod convert;
mod debian;
mod digest;
mod import;
mod initramfs;
mod name;
mod oci;
mod registry;
mod store;

pub use convert::Converter;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use convert::fuzzing;
pub use debian::{KEYRING, Kernel, build_default_image, ensure_default_image};
pub use digest::Digest;
pub use import::{NewRoot, import};
pub use initramfs::write_initramfs;
pub use name::ImageName;
pub use oci::Settings;
pub use registry::{Transport, pull};
pub use store::{Image, Images, Listing, Origin};
