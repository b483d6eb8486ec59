//! Copies of the sample crates, as their users would have them.

use pdp11_cpp_tests::{Ran, Sandbox};
use xtask::project::root;

/// Builds share this, so that the helper's dependencies are compiled once.
pub const SHARED_TARGET: &str = concat!(
    "CARGO_TARGET_DIR='",
    env!("CARGO_TARGET_TMPDIR"),
    "/consumers'"
);

/// Copies `fixtures/crates/SAMPLE` to `path`. Packages that share a target need distinct names.
pub fn copy_sample(sandbox: &Sandbox, sample: &str, path: &str, package: &str) {
    sandbox.copy_in(&format!("fixtures/crates/{sample}"), path);
    let manifest = sandbox
        .read(&format!("{path}/Cargo.toml"))
        .replace("../../..", root().as_str());
    let manifest = manifest.replace(
        &format!("name = \"{sample}\""),
        &format!("name = \"{package}\""),
    );
    sandbox.write(&format!("{path}/Cargo.toml"), manifest);
    sandbox.write(
        &format!("{path}/Cargo.lock"),
        std::fs::read(root().join("Cargo.lock")).unwrap(),
    );
}

/// The `rk` sample in the folder `rk`, with `body` as its build script.
pub fn rk_with_script(package: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    copy_sample(&sandbox, "rk", "rk", package);
    sandbox.write(
        "rk/build.rs",
        format!("use pdp11_build_helper::*;\nfn main() {{ {body} }}"),
    );
    sandbox
}

/// `cargo run` in the folder `rk`, after `before`, which may end in variables.
pub fn run_rk(sandbox: &Sandbox, before: &str) -> Ran {
    sandbox.sh(&format!(
        "cd rk; {before} {SHARED_TARGET} cargo run --offline --verbose"
    ))
}

pub fn ran_script(ran: &Ran) -> bool {
    ran.stderr
        .lines()
        .any(|line| line.contains("Running") && line.contains("/build-script-build`"))
}

/// Asserts that the script ran and gave `expected`, and that it then doesn't run again.
#[track_caller]
pub fn assert_rebuilds_once(run: impl Fn() -> Ran, expected: &str) {
    let (first, second) = (run(), run());
    assert!(ran_script(&first), "{}", first.stderr);
    assert!(
        !ran_script(&second) && !second.stderr.contains("Compiling"),
        "{}",
        second.stderr
    );
    let text = first.ok();
    assert!(text.contains(expected), "no `{expected}` in: {text}");
}
