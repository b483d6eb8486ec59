//! From source to a program, with stand-in passes that mislead as the real ones do.
#![cfg(target_os = "linux")]

mod build;
mod driver;
mod failures;
mod names;
mod tools;
mod workshop;
