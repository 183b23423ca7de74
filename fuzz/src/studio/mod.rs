pub mod advisories;
pub mod drills;
pub mod estate;
mod fixtures;
pub mod imports;
mod intake;
pub mod replies;
pub mod sheets;
mod tree;
