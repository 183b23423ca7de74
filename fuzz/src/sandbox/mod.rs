mod archive;
pub mod gateway;
pub mod image;
pub mod messages;
pub mod policy;
pub mod transfer;
