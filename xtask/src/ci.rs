//! `cargo xtask ci`: everything that a change must pass.

use anyhow::{Context, Result, ensure};

use crate::project;

const STEPS: &[&str] = &[
    "fmt --all --check",
    "fmt --manifest-path tests/fuzz/Cargo.toml --check",
    "check --locked --workspace",
    "check --locked --package pdp11-build-helper",
    "check --locked --package pdp11-build-helper --features cli",
    "clippy --locked --package pdp11-cpp --no-default-features -- -D warnings",
    // Alone, the helper gets none of the features that the rest of the workspace turns on.
    "clippy --locked --package pdp11-build-helper --all-targets -- -D warnings",
    "clippy --locked --package pdp11-build-helper --all-targets --features cli -- -D warnings",
    "clippy --locked --workspace --all-targets --all-features -- -D warnings",
    "clippy --locked --manifest-path tests/fuzz/Cargo.toml --target-dir target/fuzz --no-default-features -- -D warnings",
    "doc --locked --no-deps --package pdp11-build-helper",
    "doc --locked --no-deps --package pdp11-cpp --package pdp11-build-helper --all-features",
    "test --locked --workspace --all-features",
];

/// Runs the command.
pub fn run() -> Result<()> {
    for step in STEPS {
        eprintln!("$ cargo {step}");
        let mut command = project::cargo();
        command.args(step.split(' ')).current_dir(project::root());
        let status = command
            .envs([("CI", "true"), ("RUSTDOCFLAGS", "-D warnings")])
            .status();
        ensure!(
            status.context("can't run cargo")?.success(),
            "cargo {step} failed"
        );
    }
    Ok(())
}
