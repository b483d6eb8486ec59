//! An install that is killed, or whose system calls fail. `strace` injects both.

use pdp11_cpp_tests::{Sandbox, lacks};

use super::script;

/// The calls that change a file system. The `?` lets a processor lack one.
const CALLS: &str =
    "?mkdir ?mkdirat ?link ?linkat ?rename ?renameat ?renameat2 ?unlink ?unlinkat ?rmdir write";

/// For every `stride`th use of each call, copies the tree `start`, imports `new` into the copy with
/// `fault` injected there, and runs `check`. The listings `before` and `after` are of the trees
/// that a plain install makes of `start`, without and with the import.
fn sweep(setup: &str, fault: &str, stride: usize, check: &str) {
    if lacks("strace") {
        return;
    }
    let sandbox = Sandbox::with(&[
        ("old/stdio.h", "old\n"),
        ("old/gone/x.h", "x\n"),
        ("new/stdio.h", "new\n"),
        ("new/sys/y.h", "y\n"),
        ("tiny-cpp", "#!/bin/sh\necho \"$2\"\n"),
    ]);
    let faults = script(
        &sandbox,
        &format!(
            r#"set -f; chmod +x tiny-cpp; ln -sf tiny-cpp lone-cpp; mkdir start; {setup}
        fresh() {{ rm -rf p; cp -a start p; }}
        fresh; stage --prefix p; listing p >before
        stage --prefix p --headers v7=new; listing p >after
        for call in {CALLS}; do
            for n in $(seq 1 {stride} 9999); do
                fresh; status=0
                strace -o trace -e trace=$call -e inject=$call:{fault}:when=$n \
                    "$XTASK" install --binary ./lone-cpp --prefix p --headers v7=new >/dev/null 2>&1 || status=$?
                grep -qE 'INJECTED|killed by' trace || break
                {{ {check}; }} || {{ echo "wrong after $call number $n" >&2; listing p | diff after - >&2; exit 1; }}
                echo $call
            done
        done"#
        ),
    );
    assert!(faults.ok().lines().count() >= 15);
}

const IS_MENDED: &str =
    "stage --prefix p && listing p >now && { cmp -s now before || cmp -s now after; }";

/// A tree with its own flat headers, which has few files to copy.
const SMALL_TREE: &str = "cp -r old start/include; stage --prefix start --headers v7=old";

#[test]
fn the_next_install_mends_an_import_that_was_killed_at_any_change() {
    sweep(SMALL_TREE, "signal=SIGKILL", 1, IS_MENDED);
}

#[test]
fn the_next_install_mends_a_first_install_that_was_killed() {
    sweep(":", "signal=SIGKILL", 37, IS_MENDED);
}

#[test]
fn a_change_that_fails_leaves_the_old_tree_or_the_new() {
    // Where the staging folder's own removal fails, it stays until the next install.
    let check = "listing p | grep -v pdp11-cpp-install >now; cmp -s now after || { [ $status = 1 ] && cmp -s now before; }";
    sweep(SMALL_TREE, "error=EIO", 1, check);
}

#[test]
fn an_edit_that_follows_a_kill_outlasts_the_mending() {
    let check =
        "echo mine >p/include/v7/stdio.h && stage --prefix p && grep -qx mine p/include/v7/stdio.h";
    sweep(SMALL_TREE, "signal=SIGKILL", 1, check);
}
