//! Builds PDP-11 programs from a build script, and preprocesses their C byte for byte as the
//! original `cpp` did.
//!
//! [`Build`] works like [`cc::Build`]. In `build.rs`:
//!
//! ```no_run
//! pdp11_build_helper::Build::new()
//!     .universe(pdp11_build_helper::Universe::V7)
//!     .optimize(true)
//!     .files(["guest/main.c", "guest/twice.s"])
//!     .link("hello");
//! ```
//!
//! The crate then has the program as `include_bytes!(concat!(env!("OUT_DIR"), "/hello"))`.
//! Compiling takes a [`Toolchain`]. [`Build::preprocess`] needs nothing installed.
//!
//! Cargo runs the script again when a file that was read changes, when a new header would hide one
//! in use, or when a variable that was consulted changes, and at no other time. The output is the
//! same wherever the checkout is.

mod builder;
mod c;
mod cargo;
mod claims;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod host;
mod layout;
mod message;
mod pipeline;
mod products;
mod run;
mod toolchain;
mod watch;

pub use builder::Build;
pub use cc;
pub use error::Error;
pub use message::{Message, Point};
pub use pdp11_cpp::{self, Dialect, Universe};
pub use toolchain::Toolchain;

use rustc_hash::{FxHashMap as Map, FxHashSet as Set};
