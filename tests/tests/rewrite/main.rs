//! Reading and rewriting sources, through the library and through `cargo pdp11`.
#![cfg(target_os = "linux")]
