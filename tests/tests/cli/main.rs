//! The command, as a shell runs it.
#![cfg(target_os = "linux")]

mod batch;
mod depfiles;
mod limits;
mod messages;
mod options;
mod safety;
mod system_headers;
mod variants;
