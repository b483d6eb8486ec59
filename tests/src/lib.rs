//! What the tests share.

pub mod invariants;
mod sandbox;
mod stand_in;

pub use sandbox::{Ran, Sandbox, binary, installed_binary, lacks, xtask_binary};
pub use stand_in::driver;

/// The Rust examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/build-rs.md")]
#[doc = include_str!("../../docs/host-build.md")]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/programs.md")]
pub struct Manual;
