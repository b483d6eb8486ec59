//! Whole runs of Cargo: build scripts, installs, and the commands in the manual.
#![cfg(target_os = "linux")]

mod build_script;
mod compare;
mod consumer;
mod distribution;
mod helper;
mod install;
mod manual;
