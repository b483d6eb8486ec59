//! Reading and rewriting sources, through the library and through `cargo pdp11`.
#![cfg(target_os = "linux")]

mod ansi;
mod backport;
mod common;
mod mentions;
mod patches;
mod rename;
mod specialize;
