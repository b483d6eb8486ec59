//! The helper, under a real `cargo build`.

use pdp11_cpp_tests::Sandbox;

use crate::consumer::*;

const FOLLOWING_THE_ENVIRONMENT: &str =
    r#"Build::new().include("guest/include").define("NRK", "2").file("guest/rk.c").preprocess();"#;

#[test]
fn a_build_is_never_stale_and_never_runs_for_nothing() {
    let sandbox = Sandbox::with(&[]);
    copy_sample(&sandbox, "rk", ".", "rk");
    // The target directory is in its usual place, inside the crate.
    let run = || sandbox.sh("cargo run --offline --verbose");
    assert_rebuilds_once(run, "char rkbuf[2][512];\nint sectors = 12;\n");

    sandbox.sh("touch README guest/notes guest/include/unused.h; mkdir include; touch include/unused.h").ok();
    let unrelated =
        sandbox.sh("PDP11_UNIVERSE=bsd211 CFLAGS=-DNRK=9 CPATH=. cargo run --offline --verbose");
    assert!(
        !ran_script(&unrelated) && unrelated.stderr.contains("Fresh rk"),
        "{}",
        unrelated.stderr
    );

    sandbox.write("guest/include/dev/geometry.h", "#define NSECTOR 24\n");
    assert_rebuilds_once(run, "sectors = 24;");
    sandbox.write("include/stdio.h", "#define BUFSIZ 3\n");
    assert_rebuilds_once(run, "rkbuf[2][3];");
    sandbox
        .sh("echo '#define BUFSIZ 4' > old; touch -d 1983-07-01 old; mv old guest/include/stdio.h")
        .ok();
    assert_rebuilds_once(run, "rkbuf[2][4];");
    sandbox.write("guest/rk.h", "#define NSECTOR 48\n");
    assert_rebuilds_once(run, "sectors = 48;");
    sandbox.sh("rm guest/rk.h").ok();
    assert_rebuilds_once(run, "sectors = 24;");
}

#[test]
fn variables_are_followed_and_watched() {
    let sandbox = rk_with_script("variables", FOLLOWING_THE_ENVIRONMENT);
    sandbox.write("tree/usr/include/stdio.h", "#define BUFSIZ 7\n");
    assert_rebuilds_once(|| run_rk(&sandbox, ""), "<bsd29>/stdio.h");
    assert_rebuilds_once(|| run_rk(&sandbox, "PDP11_UNIVERSE=2.11"), "rkbuf[2][1024]");
    assert_rebuilds_once(
        || run_rk(&sandbox, "PDP11_SYSROOT=$(cd ../tree; pwd)"),
        "\"<sysroot>/usr/include/stdio.h\"",
    );
    run_rk(&sandbox, "PDP11_DIALECT=v8").ends(101, "PDP11_DIALECT: unknown dialect `v8`");
}

#[test]
fn a_toolchain_is_used_only_when_it_is_asked_for() {
    let sandbox = rk_with_script("toolchain", FOLLOWING_THE_ENVIRONMENT);
    for (tree, size) in [("on-path", 5), ("named", 6)] {
        sandbox.write(
            &format!("{tree}/include/bsd29/stdio.h"),
            format!("#define BUFSIZ {size}\n"),
        );
    }
    sandbox
        .sh("mkdir on-path/bin; cp $(command -v pdp11-cpp) on-path/bin")
        .ok();
    let on_path = "PDP11_TOOLCHAIN= PATH=$PATH:$PWD/../on-path/bin";
    assert!(run_rk(&sandbox, on_path).ok().contains("rkbuf[2][512]"));

    let finding = sandbox
        .read("rk/build.rs")
        .replace(".file(", ".toolchain(Toolchain::find().unwrap()).file(");
    sandbox.write("rk/build.rs", finding);
    assert_rebuilds_once(|| run_rk(&sandbox, on_path), "rkbuf[2][5]");
    assert_rebuilds_once(
        || {
            run_rk(
                &sandbox,
                &format!("{on_path} PDP11_TOOLCHAIN=$PWD/../named"),
            )
        },
        "rkbuf[2][6]",
    );
}

#[test]
fn checkouts_anywhere_give_the_same_bytes_even_from_absolute_and_generated_paths() {
    let script = r##"
        let root = std::path::PathBuf::from(std::env::var("CARGO_MANIFEST_DIR").unwrap());
        let out = std::path::PathBuf::from(std::env::var("OUT_DIR").unwrap());
        std::fs::write(out.join("stdio.h"), "#include <side.h>\n#include <up.h>\n__FILE__\n").unwrap();
        let above = root.parent().unwrap();
        Build::new().includes([&out, &root.join("guest/include"), &above.join("side"), above])
            .file(root.join("guest/rk.c")).preprocess();"##;
    let outputs = ["plain", "deeper/with space"].map(|place| {
        let sandbox = Sandbox::with(&[
            (&format!("{place}/side/side.h"), ""),
            (&format!("{place}/up.h"), ""),
        ]);
        copy_sample(&sandbox, "rk", &format!("{place}/rk"), "anywhere");
        sandbox.write(
            &format!("{place}/rk/build.rs"),
            format!("use pdp11_build_helper::*;\nfn main() {{ {script} }}"),
        );
        let run = || {
            sandbox.sh(&format!(
                "cd '{place}/rk'; {SHARED_TARGET} cargo run --offline --verbose"
            ))
        };
        assert_rebuilds_once(run, "char *source = \"guest/rk.c\";");
        run().ok()
    });
    assert_eq!(outputs[0], outputs[1]);
    for name in [
        "\"<out>/stdio.h\"",
        "\"<side>/side.h\"",
        "\"../up.h\"",
        "\"guest/include/rk.h\"",
    ] {
        assert!(outputs[0].contains(name), "no {name} in: {}", outputs[0]);
    }
}

#[test]
fn warnings_are_cargos_and_a_failure_shows_every_diagnostic() {
    let script =
        r#"Build::new().warnings(true).files(["guest/rk.c", "guest/other.c"]).preprocess();"#;
    let sandbox = rk_with_script("messages", script);
    sandbox.write("rk/guest/rk.c", "#define A 1\n#define A 2\n");
    sandbox.write("rk/guest/other.c", " #if\n");
    run_rk(&sandbox, "")
        .ends(
            0,
            "warning: messages@0.1.0: guest/rk.c:2:9: warning: A redefined",
        )
        .ends(
            0,
            "warning: messages@0.1.0: guest/other.c:1:2: warning: an indented directive",
        );

    sandbox.write("rk/guest/rk.c", "#endif\n#else\n");
    sandbox.write("rk/guest/other.c", "#include <absent.h>\n");
    run_rk(&sandbox, "")
        .ends(101, "guest/rk.c:1:2: error: If-less endif")
        .ends(101, "guest/rk.c:2:2: error: If-less else")
        .ends(
            101,
            "guest/other.c:1:10: error: Can't find include file absent.h",
        );
}

#[test]
fn a_newline_in_a_path_forges_no_directive_and_hides_no_change() {
    let script =
        r#"Build::new().include("x\ncargo:warning=FORGED\n").file("guest/rk.c").preprocess();"#;
    let sandbox = rk_with_script("newline", script);
    sandbox.write("rk/guest/rk.c", "#include <odd.h>\n");
    for value in ["first", "second"] {
        sandbox.write(
            "rk/x\ncargo:warning=FORGED\n/odd.h",
            format!("#define A 1\n#define A {value}\nA\n"),
        );
        let ran =
            run_rk(&sandbox, "").ends(0, "Cargo can't watch `x\\ncargo:warning=FORGED\\n/odd.h`");
        assert!(!ran.stderr.contains("0.1.0: FORGED"), "{}", ran.stderr);
        assert!(ran.stdout.contains(value));
    }
}

#[test]
fn guest_code_is_called_from_a_rust_test() {
    let sandbox = Sandbox::with(&[]);
    copy_sample(&sandbox, "host", ".", "host");
    let report = sandbox
        .sh(&format!("{SHARED_TARGET} cargo test --offline --lib"))
        .ok();
    assert!(
        report.contains("test control_keys_edit_the_line ... ok"),
        "{report}"
    );
}

#[test]
fn a_link_that_is_pointed_elsewhere_rebuilds() {
    let sandbox = rk_with_script("links", r#"Build::new().file("guest/rk.c").preprocess();"#);
    sandbox.write(
        "rk/guest/rk.c",
        "#include \"machine/k.h\"\n#include \"../conf/c.h\"\n",
    );
    for name in ["a", "b", "c"] {
        sandbox.write(&format!("rk/{name}/k.h"), format!("in_{name}\n"));
    }
    let links =
        "ln -s ../current guest/machine; ln -s a current; mkdir conf; ln -s ../a/k.h conf/c.h";
    sandbox.sh(&format!("cd rk; {links}")).ok();
    assert_rebuilds_once(|| run_rk(&sandbox, ""), "in_a");
    for (link, expected) in [
        ("b current", "in_b"),
        ("../c/k.h conf/c.h", "in_c"),
        ("../a guest/machine", "in_a"),
    ] {
        sandbox.sh(&format!("cd rk; ln -sfn {link}")).ok();
        assert_rebuilds_once(|| run_rk(&sandbox, ""), expected);
    }
}

#[test]
fn a_link_beside_the_outputs_is_never_stale() {
    let script = r#"Build::new().file("rk.c").preprocess();
        Build::new().out_dir("made").file("rk.c").preprocess();"#;
    let sandbox = rk_with_script("link-at-root", script);
    sandbox.write("rk/src/main.rs", "fn main() {}");
    sandbox
        .sh("cd rk; echo one >1.c; echo two >2.c; ln -s 1.c rk.c")
        .ok();
    run_rk(&sandbox, "").ends(0, "Cargo can't watch `rk.c`");
    run_rk(&sandbox, "ln -sfn 2.c rk.c;").ok();
    assert!(sandbox.read("rk/made/rk.i").contains("two"));
}

#[test]
fn builds_in_one_script_never_replace_each_others_outputs() {
    let script = r#"
        let with = |n| Build::new().include("guest/include").define("NRK", n).file("guest/rk.c").clone();
        with("2").preprocess();
        with("2").preprocess();
        let again = std::env::var("OUT_DIR").unwrap() + "/guest/..";
        for other in [with("3"), with("4").out_dir(again).clone()] {
            assert!(matches!(other.try_preprocess(), Err(Error::WrittenTwice(_))));
        }
        let program = with("5").link("one");
        assert_ne!(std::fs::read(with("6").link("two")).unwrap(), std::fs::read(program).unwrap());
        assert!(matches!(with("7").try_link("one"), Err(Error::WrittenTwice(_))));"#;
    let sandbox = rk_with_script("two-builds", script);
    sandbox.add_stand_ins("tools");
    assert!(
        run_rk(&sandbox, "PDP11_TOOLCHAIN=../tools")
            .ok()
            .contains("rkbuf[2][512]")
    );
}

#[test]
fn another_packages_outputs_have_no_place_in_any_of_cargos_layouts() {
    let script =
        r#"Build::new().include(std::env::var("OTHER").unwrap()).file("a.c").preprocess();"#;
    let sandbox = rk_with_script("layouts", script);
    sandbox.write("rk/a.c", "#include <made.h>\n");
    sandbox.write("rk/src/main.rs", "fn main() {}");
    let log = run_rk(&sandbox, "OTHER=$CHECKOUT")
        .ends(101, "build-script-build")
        .stderr;
    let mut running = log.lines().filter(|line| line.contains("Running"));
    let script = running.next_back().unwrap().split('`').nth(1).unwrap();
    for (ours, other) in [("rk-1a/out", "other-2b/out"), ("rk/1a/out", "other/2b/out")] {
        let [ours, other] =
            [ours, other].map(|path| format!("{}/rk/target/debug/build/{path}", sandbox.root));
        sandbox.write(&format!("{other}/made.h"), "");
        sandbox
            .sh(&format!(
                "cd rk; CARGO_MANIFEST_DIR=$PWD OUT_DIR={ours} OTHER={other} '{script}'"
            ))
            .ok();
        assert!(
            sandbox
                .read(&format!("{ours}/a.i"))
                .contains("\"<out>/made.h\"")
        );
    }
}

#[test]
fn a_change_of_a_pass_or_a_library_runs_the_script_again() {
    let sandbox = Sandbox::with(&[]);
    copy_sample(&sandbox, "programs", "crate", "programs");
    sandbox.add_stand_ins("tools");
    let build = || {
        let toolchain = "PDP11_TOOLCHAIN=../tools";
        sandbox.sh(&format!(
            "cd crate; {toolchain} {SHARED_TARGET} cargo build --offline --verbose"
        ))
    };
    assert_rebuilds_once(build, "");
    for (change, compiled) in [
        ("touch tools/lib/libc.a", 0),
        ("touch tools/bin/pdp11-c1", 2),
        ("echo 'int x;' >>crate/guest/main.c", 1),
    ] {
        sandbox.sh(&format!("rm tools/calls; {change}")).ok();
        assert_rebuilds_once(build, "");
        assert_eq!(
            sandbox.read("tools/calls").matches("c0 ").count(),
            compiled,
            "{change}"
        );
    }
}
