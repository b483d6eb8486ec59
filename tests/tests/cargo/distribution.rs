//! The ways to get the project without a toolchain tree.

use std::sync::{Mutex, PoisonError};

use pdp11_cpp_tests::{Sandbox, lacks};

use crate::consumer::{SHARED_TARGET, copy_sample};

/// The checkout as it is now, committed to a repository of its own in `repository`.
fn with_repository() -> Sandbox {
    let sandbox = Sandbox::with(&[("hello.c", "#include <stdio.h>\nEOF\n")]);
    sandbox.copy_in("", "repository");
    let commit = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm all";
    sandbox
        .sh(&format!(
            "cd repository && git init -q && git add -A && {commit}"
        ))
        .ok();
    sandbox
}

/// Runs a `cargo install` command. Two installs of one program write the same file in the shared
/// target, so one would replace it while the other was copying it.
#[track_caller]
fn install_in_turn(sandbox: &Sandbox, command: &str) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    sandbox.sh(&format!("{SHARED_TARGET} {command}")).ok();
}

#[track_caller]
fn assert_has_headers(sandbox: &Sandbox) {
    let text = sandbox.sh("prefix/bin/pdp11-cpp hello.c").ok();
    assert!(
        text.contains("# 1 \"<bsd29>/stdio.h\"") && text.ends_with("(-1)\n"),
        "{text}"
    );
}

#[test]
fn cargo_install_from_git_has_the_headers() {
    if lacks("git") {
        return;
    }
    let sandbox = with_repository();
    let install =
        "cargo install --debug --locked --root prefix --git file://$PWD/repository pdp11-cpp";
    install_in_turn(&sandbox, install);
    assert_has_headers(&sandbox);
}

#[test]
fn cargo_install_from_the_package_has_the_headers() {
    if lacks("git") {
        return;
    }
    let sandbox = with_repository();
    sandbox.sh("cd repository && cargo package --no-verify -p pdp11-cpp && tar xf target/package/*.crate -C ..").ok();
    let install = "cargo install --debug --locked --root prefix --path pdp11-cpp-*/";
    install_in_turn(&sandbox, install);
    assert_has_headers(&sandbox);
}

#[test]
fn the_helper_works_as_a_git_dependency_without_clap() {
    if lacks("git") {
        return;
    }
    let sandbox = with_repository();
    copy_sample(&sandbox, "rk", "rk", "from-git");
    let path = format!("path = \"{}/build-helper\"", xtask::project::root());
    let manifest = sandbox.read("rk/Cargo.toml").replace(
        &path,
        &format!("git = \"file://{}/repository\"", sandbox.root),
    );
    sandbox.write("rk/Cargo.toml", manifest);
    assert!(
        sandbox
            .sh(&format!("cd rk; {SHARED_TARGET} cargo run"))
            .ok()
            .contains("char rkbuf[2][512];")
    );
    let tree = sandbox.sh("cd rk; cargo tree").ok();
    assert!(
        tree.contains("pdp11-cpp v0.1.0 (file://") && !tree.contains("clap"),
        "{tree}"
    );
}

#[track_caller]
fn assert_has_driver(sandbox: &Sandbox) {
    sandbox.add_stand_ins("tools");
    sandbox
        .sh("PDP11_TOOLCHAIN=tools prefix/bin/cargo-pdp11 pdp11 cc hello.c && test -x a.out")
        .ok();
}

#[test]
fn the_driver_installs_from_git() {
    if lacks("git") {
        return;
    }
    let sandbox = with_repository();
    let install = "cargo install --debug --locked --root prefix --features cli \
                   --git file://$PWD/repository pdp11-build-helper";
    install_in_turn(&sandbox, install);
    assert_has_driver(&sandbox);
}

#[test]
fn the_driver_installs_from_the_packages() {
    if lacks("git") {
        return;
    }
    let sandbox = with_repository();
    let package = "cargo package --no-verify --exclude-lockfile -p pdp11-cpp -p pdp11-build-helper";
    let unpack = "for crate in target/package/*.crate; do tar xf $crate -C ..; done";
    sandbox
        .sh(&format!("cd repository && {package} && {unpack}"))
        .ok();
    // A registry would supply the library, and here its unpacked package does.
    let install = r#"cargo install --debug --offline --root prefix --features cli --path pdp11-build-helper-*/ \
        --config "patch.crates-io.pdp11-cpp.path='$(echo $PWD/pdp11-cpp-*)'""#;
    install_in_turn(&sandbox, install);
    assert_has_driver(&sandbox);
    sandbox
        .sh("test -f pdp11-build-helper-*/cmake/pdp11.cmake")
        .ok();
}
