//! Preprocesses PDP-11 C from a build script, byte for byte as the original `cpp` did.
//!
//! [`Build`] works like [`cc::Build`]. In `build.rs`:
//!
//! ```no_run
//! pdp11_build_helper::Build::new()
//!     .universe(pdp11_build_helper::Universe::Bsd29)
//!     .include("guest/include")
//!     .define("NRK", "2")
//!     .file("guest/rk.c")
//!     .preprocess();
//! ```
//!
//! The crate then has the result as `include_bytes!(concat!(env!("OUT_DIR"), "/guest/rk.i"))`.
//!
//! Cargo runs the script again when a file that was read changes, when a new header would hide one
//! in use, or when a variable that was consulted changes, and at no other time. The output is the
//! same wherever the checkout is.

mod builder;
#[allow(unused)]
mod c;
mod cargo;
mod error;
mod host;
mod layout;
mod run;
mod shadows;
mod toolchain;

pub use builder::Build;
pub use cc;
pub use error::Error;
pub use pdp11_cpp::{self, Dialect, Universe};
pub use toolchain::Toolchain;

use rustc_hash::{FxHashMap as Map, FxHashSet as Set};
