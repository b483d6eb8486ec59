//! Installing onto a toolchain, and copying one with `--toolchain`.

use pdp11_cpp_tests::Sandbox;

use super::{HELLO, script, stdio_of};

/// `tc` is a toolchain. `linked` is its installed layout: the same tree below `share`, and links.
fn toolchains() -> Sandbox {
    let sandbox = Sandbox::with(&[
        HELLO,
        ("tc/include/stdio.h", "own\n"),
        ("tc/include/sys/types.h", "types\n"),
        ("tc/lib/crt0.o", "crt0\n"),
        ("tc/lib/libc.a", "libc\n"),
        ("real/stdio.h", "real\n"),
    ]);
    script(
        &sandbox,
        "mkdir -p tc/bin linked/bin linked/share
        for tool in cc cpp c0 c1 c2 as ld; do
            printf '#!/bin/sh\\necho %s\\n' $tool >tc/bin/pdp11-$tool; chmod +x tc/bin/pdp11-$tool
            ln -s ../share/xdev/bin/pdp11-$tool linked/bin
        done
        cp -r tc linked/share/xdev; cp tc/bin/pdp11-cc cargo-pdp11",
    )
    .ok();
    sandbox
}

#[track_caller]
fn assert_uses(sandbox: &Sandbox, program: &str, stdio: &str) {
    for universe in ["v6", "v7", "bsd28", "bsd29", "bsd211"] {
        assert_eq!(
            stdio_of(sandbox, &format!("{program} --universe {universe}")),
            stdio
        );
    }
}

#[test]
fn a_trees_own_headers_stay_in_front_and_earlier_sets_go() {
    let sandbox = toolchains();
    script(
        &sandbox,
        "stage --prefix p; cp -r tc/* p; stage --prefix p; diff -r tc/include p/include",
    )
    .ok();
    assert_uses(&sandbox, "p/bin/pdp11-cpp", "p/include/stdio.h");

    // Headers alone make a tree, and so does a compiler alone.
    script(
        &sandbox,
        "mkdir q r; cp -r tc/include q; cp -r tc/bin r; stage --prefix q; stage --prefix r
        diff -r tc/include q/include; test ! -e r/include",
    )
    .ok();
}

#[test]
fn a_folder_with_files_of_the_users_gets_the_toolchains_headers() {
    let sandbox = toolchains();
    script(
        &sandbox,
        "stage --prefix p; echo mine >p/include/v7/mine.h; cp -r tc/* p; stage --prefix p",
    )
    .ends(0, "has files of yours");
    let listing = sandbox.sh("cd p/include/v7; grep -r '' . | sort").ok();
    assert_eq!(
        listing,
        "./mine.h:mine\n./stdio.h:own\n./sys/types.h:types\n"
    );
    script(
        &sandbox,
        "rm p/include/v7/mine.h; stage --prefix p; diff -r tc/include p/include",
    )
    .ok();
}

#[test]
fn in_the_layout_of_links_the_drivers_preprocessor_is_replaced() {
    let sandbox = toolchains();
    script(
        &sandbox,
        "stage --prefix linked; mv linked moved; test -L moved/bin/pdp11-cpp; moved/bin/cargo-pdp11
        test -f moved/share/xdev/bin/cargo-pdp11; test ! -e moved/include
        cmp tc/bin/pdp11-cpp moved/share/pdp11-cpp/replaced/1/share/xdev/bin/pdp11-cpp",
    )
    .ok();
    for program in ["moved/bin/pdp11-cpp", "moved/share/xdev/bin/pdp11-cpp"] {
        assert_uses(&sandbox, program, "moved/share/xdev/include/stdio.h");
    }
    let import = "stage --prefix moved --headers v7=real; stage --prefix moved
        moved/share/xdev/bin/pdp11-cpp -P --universe v7 hello.c";
    assert_eq!(script(&sandbox, import).ok().trim(), "real");
    script(
        &sandbox,
        "rm -r moved/include/v7; stage --prefix moved; diff -r tc/include moved/share/xdev/include",
    )
    .ok();
}

#[test]
fn in_the_layout_of_links_earlier_installs_into_either_tree_are_mended() {
    let sandbox = toolchains();
    script(&sandbox, "stage --prefix plain; cp -r plain/* linked/share/xdev
        rm linked/bin/pdp11-cpp; cp -r plain/* linked; stage --prefix linked
        test -L linked/bin/pdp11-cpp; test ! -e linked/include; diff -r tc/include linked/share/xdev/include").ok();
    assert_uses(
        &sandbox,
        "linked/bin/pdp11-cpp",
        "linked/share/xdev/include/stdio.h",
    );
}

#[test]
fn a_toolchain_outside_the_prefix_is_never_changed() {
    let sandbox = toolchains();
    let before = script(
        &sandbox,
        "mkdir -p p/bin; ln -s $PWD/tc/bin/* p/bin; listing tc",
    )
    .ok();
    let after =
        script(&sandbox, "stage --prefix p; listing tc").ends(0, "keeps its own preprocessor");
    assert_eq!(after.stdout, before);
    assert_uses(&sandbox, "p/bin/pdp11-cpp", "tc/include/stdio.h");
}

#[test]
fn a_copied_toolchain_stands_alone_and_outlasts_later_installs() {
    let sandbox = toolchains();
    let output = script(&sandbox, "cp -r real linked/share/xdev/include/sys3
        stage --prefix p; stage --prefix p --toolchain linked; rm -r linked; mv p moved; stage --prefix moved
        diff -r tc/lib moved/lib; find moved -type l; moved/bin/pdp11-c2; moved/bin/pdp11-cpp -P --universe sys3 hello.c");
    assert_eq!(output.ok(), "c2\n\nreal\n");
    assert_uses(&sandbox, "moved/bin/pdp11-cpp", "moved/include/stdio.h");

    script(
        &sandbox,
        "rm tc/bin/pdp11-c2; echo newer >tc/lib/libc.a; stage --prefix moved --toolchain tc
        diff -r tc/lib moved/lib; test ! -e moved/bin/pdp11-c2",
    )
    .ok();
}

#[test]
fn a_toolchain_is_copied_whole_or_not_at_all() {
    let sandbox = toolchains();
    sandbox.write("p/lib/libc.a", "another\n");
    script(&sandbox, "stage --prefix p --toolchain tc").ends(1, "p/lib/libc.a is in the way");
    script(&sandbox, "stage --prefix p --toolchain real").ends(1, "not a PDP-11 toolchain");
    script(
        &sandbox,
        "rm tc/lib/crt0.o; stage --prefix p --toolchain tc",
    )
    .ends(1, "has no lib/crt0.o");
    assert_eq!(sandbox.sh("find p -type f").ok(), "p/lib/libc.a\n");
}
