//! The helper outside Cargo.

use pdp11_build_helper::{Build, Dialect, Error, Toolchain, Universe};
use pdp11_cpp::Problem;
use pdp11_cpp_tests::Sandbox;

fn build(sandbox: &Sandbox, sources: &[&str]) -> Build {
    let mut build = Build::new();
    build
        .universe(Universe::V7)
        .dialect(Dialect::Bsd29)
        .line_markers(false)
        .out_dir(sandbox.root.join("out"));
    build
        .files(sources.iter().map(|source| sandbox.root.join(source)))
        .clone()
}

#[test]
fn an_output_is_written_only_on_success_and_only_if_it_changes() {
    let sandbox = Sandbox::with(&[("a/main.c", "one\n"), ("b/main.c", "two\n")]);
    let build = build(&sandbox, &["a/main.c", "b/main.c"]);
    let outputs = build.try_preprocess().unwrap();
    assert_eq!(
        outputs,
        ["out/__/a/main.i", "out/__/b/main.i"].map(|path| sandbox.root.join(path))
    );
    sandbox
        .sh("touch -d @1000 out/__/*/main.i; echo three > b/main.c")
        .ok();
    build.try_preprocess().unwrap();
    assert_eq!(
        sandbox.sh("find out -type f ! -newermt @1000").ok(),
        "out/__/a/main.i\n"
    );

    sandbox.write("b/main.c", "four\n#endif\n");
    let Err(Error::Sources { diagnostics, files }) = build.try_preprocess() else {
        panic!()
    };
    assert_eq!(
        (&diagnostics[0].problem, files.len()),
        (&Problem::StrayEndif, 0)
    );
    assert_eq!(sandbox.read("out/__/b/main.i"), "three\n");
}

#[test]
fn assembler_has_no_markers_and_each_text_starts_a_line() {
    let sandbox = Sandbox::with(&[
        ("a.s", "#include \"h.h\"\n#line 9\nN"),
        ("h.h", "#define N 2\nnop"),
        ("b.S", "x"),
        ("c.c", "y"),
    ]);
    let mut build = build(&sandbox, &["a.s", "b.S", "c.c"]);
    let text = String::from_utf8(build.line_markers(true).expand()).unwrap();
    assert_eq!(
        Vec::from_iter(text.split_whitespace().take(5)),
        ["nop", "2", "x", "#", "1"]
    );
    let outputs = build
        .preprocess()
        .into_iter()
        .map(|path| std::fs::read(path).unwrap());
    assert_eq!(
        Vec::from_iter(outputs.map(|text| text.contains(&b'#'))),
        [false, false, true]
    );
}

#[test]
fn outside_sources_that_end_alike_get_their_own_outputs() {
    let sources = ["rk/src/init.c", "rl/src/init.c", "rp/src/init.s"];
    let sandbox = Sandbox::with(&sources.map(|path| (path, &path[..2])));
    build(&sandbox, &sources[..2]).preprocess();
    build(&sandbox, &sources[1..]).preprocess();
    let texts =
        ["src", "src~2", "src~3"].map(|folder| sandbox.read(&format!("out/__/{folder}/init.i")));
    assert_eq!(texts, ["rk", "rl", "rp"]);
}

#[test]
fn settings_reach_the_preprocessor() {
    let sandbox = Sandbox::with(&[
        ("a.s", "/* kept */ A B(2) unix C\n"),
        ("b.c", "#define A 2\n"),
    ]);
    let mut assembler = build(&sandbox, &["a.s"]);
    assembler
        .undefine("C")
        .define("A", None)
        .define("B(x)", "x+x")
        .define("C", "3")
        .undefine("unix");
    assert_eq!(
        assembler.keep_comments(true).try_expand().unwrap(),
        b"/* kept */ 1 2+2 unix C\n"
    );
    assert!(
        build(&sandbox, &["b.c"])
            .define("A", None)
            .warnings_into_errors(true)
            .try_expand()
            .is_err()
    );
}

#[test]
fn errors_are_typed_and_name_the_fix() {
    let sandbox = Sandbox::with(&[("x.c", ""), ("x.s", "")]);
    let error = build(&sandbox, &["x.c", "x.s"])
        .try_preprocess()
        .unwrap_err();
    assert!(matches!(error, Error::Collision(_)) && error.to_string().contains("rename one"));
    let error = Build::new().try_preprocess().unwrap_err();
    assert!(matches!(error, Error::NoOutDir) && error.to_string().contains("out_dir"));
    let error = build(&sandbox, &[])
        .toolchain(Toolchain::at(&sandbox.root))
        .try_expand()
        .unwrap_err();
    assert!(
        matches!(error, Error::NotAToolchain(_)) && error.to_string().contains("xtask install")
    );
    let error = build(&sandbox, &["absent.c"]).try_preprocess().unwrap_err();
    assert!(
        matches!(&error, Error::Sources { files, .. } if files.len() == 1)
            && error.to_string().contains("absent.c")
    );
}
