//! Everything that is said to the server.

pub mod client;
pub mod locate;
