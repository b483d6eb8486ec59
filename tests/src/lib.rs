//! What the tests share.

pub mod invariants;
mod sandbox;

pub use sandbox::{Ran, Sandbox, binary, installed_binary, lacks, xtask_binary};

/// The Rust examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/build-rs.md")]
#[doc = include_str!("../../docs/host-build.md")]
#[doc = include_str!("../../docs/library.md")]
pub struct Manual;
