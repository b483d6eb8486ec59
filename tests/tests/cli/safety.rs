//! No slip loses a file, and no failure exits 0.

use pdp11_cpp_tests::Sandbox;

const FILES: &[(&str, &str)] = &[
    ("a.c", "a\n"),
    ("b.c", "b\n"),
    ("bad.c", "text\n#endif\n"),
    ("good.i", "good\n"),
    ("inc/v.h", "header\n"),
    ("start.s", "rts pc\n"),
    ("v.c", "#include \"inc/v.h\"\n"),
];

#[track_caller]
fn assert_refused(script: &str, status: i64, phrase: &str) {
    let sandbox = Sandbox::with(FILES);
    sandbox.sh(script).ends(status, phrase);
    assert_eq!(
        sandbox.files(),
        Vec::from_iter(FILES.iter().map(|(path, _)| *path)),
        "{script}"
    );
    for (path, text) in FILES {
        assert_eq!(sandbox.read(path), *text, "{script}");
    }
}

#[test]
fn an_output_that_is_read_is_refused() {
    assert_refused("pdp11-cpp v.c v.c", 2, "refusing to overwrite v.c");
    for output in [
        "-o v.c",
        "-o inc/../v.c",
        "-o inc/v.h",
        "-MF v.c",
        "-MF inc/v.h -o good.i",
        ">> v.c",
        "-o /dev/stdout >> v.c",
    ] {
        assert_refused(
            &format!("pdp11-cpp v.c {output}"),
            2,
            "which is also an input",
        );
    }
    assert_refused("pdp11-cpp -o v.c < v.c", 2, "which is also an input");
    for link in ["ln", "ln -s"] {
        let script =
            format!("{link} v.c link; pdp11-cpp v.c link; status=$?; rm link; exit $status");
        assert_refused(&script, 2, "refusing to overwrite link");
    }
}

#[test]
fn a_second_source_is_not_taken_for_the_output() {
    for operands in [
        "a.c b.c",
        "a.c inc/v.h",
        "a.c start.s",
        "a.c b.c v.c",
        "a.c b.c -o good.i",
    ] {
        assert_refused(&format!("pdp11-cpp {operands}"), 2, "--out-dir");
    }
}

#[test]
fn a_detached_include_directory_is_not_an_operand() {
    let sandbox = Sandbox::with(FILES);
    assert_eq!(sandbox.sh("pdp11-cpp -P -I inc v.c").ok(), "\nheader\n");
    assert_eq!(sandbox.read("v.c"), "#include \"inc/v.h\"\n");
}

#[test]
fn a_full_disk_fails_the_run() {
    assert_refused("pdp11-cpp v.c > /dev/full", 8, "No space left");
    assert_refused("pdp11-cpp v.c /dev/full", 8, "can't write /dev/full");
    assert_refused(
        "pdp11-cpp v.c good.i -MF /dev/full",
        8,
        "can't write /dev/full",
    );
    // A limit on the size of files makes a regular file as good as full.
    assert_refused(
        "trap '' XFSZ; ulimit -f 0; pdp11-cpp v.c good.i",
        8,
        "can't write good.i",
    );
}

#[test]
fn a_failed_run_leaves_the_good_output() {
    assert_refused("pdp11-cpp bad.c good.i -MD", 1, "If-less endif");
    assert_refused("pdp11-cpp inc good.i", 8, "can't read inc: is a directory");
    assert_refused("pdp11-cpp absent.c good.i", 8, "can't read absent.c");
    assert_refused("pdp11-cpp -Z a.c good.i", 2, "-Z");
    assert_refused("pdp11-cpp a.c inc", 8, "can't write inc");
    assert_refused("pdp11-cpp a.c no/where.i", 8, "can't write no/where.i");
    assert_refused("chmod a-w good.i; pdp11-cpp a.c good.i", 8, "read-only");
}

#[test]
fn a_killed_run_leaves_the_good_output() {
    let sandbox = Sandbox::with(FILES);
    // Once this much has gone into the pipe, much has been preprocessed and written.
    let script = "mkfifo in; pdp11-cpp in good.i & exec 3> in; yes text | head -c 2000000 >&3; kill -9 $!; wait $!";
    assert_eq!(sandbox.sh(script).status, 137);
    assert_eq!(sandbox.read("good.i"), "good\n");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::with(&[("big.c", &"text\n".repeat(500_000))]);
    let ran = sandbox.sh("{ pdp11-cpp -P big.c; echo $? > status; } | head -1");
    assert_eq!(
        (&*ran.stdout, &*ran.stderr, &*sandbox.read("status")),
        ("text\n", "", "141\n")
    );
}

#[test]
fn an_output_keeps_its_kind_and_its_permissions() {
    let script = "set -e; umask 027
        pdp11-cpp -P a.c new.i; chmod 604 good.i; ln -s good.i link; pdp11-cpp -P a.c link
        mkfifo pipe; pdp11-cpp -P b.c pipe & cat pipe
        echo first > log; pdp11-cpp -P b.c -o /dev/stdout >> log
        stat -c '%a %F' new.i good.i link pipe; cat good.i log";
    let expected =
        "b\n640 regular file\n604 regular file\n777 symbolic link\n640 fifo\na\nfirst\nb\n";
    assert_eq!(Sandbox::with(FILES).sh(script).ok(), expected);
}

#[test]
fn a_second_operand_survives_whatever_kind_of_source_it_is() {
    for [first, second] in [
        ["x.h", "x.s"],
        ["A.Y", "B.Y"],
        ["X.C", "X.S"],
        ["x.y", "x.s"],
        ["a.c", "B.L"],
        ["a.c", "b.f"],
        ["a.c", "a.c~"],
        ["a.c", "a.c.orig"],
        ["a.odd", "b.odd"],
    ] {
        let sandbox = Sandbox::with(&[(first, "in\n"), (second, "precious\n")]);
        for command in [
            format!("pdp11-cpp {first} {second}"),
            format!("ln -s {second} link; pdp11-cpp {first} link"),
        ] {
            sandbox.sh(&command).ends(2, "looks like a source file");
        }
        sandbox.sh(&format!("pdp11-cpp -M {first} {second}")).ok();
        assert_eq!(sandbox.read(second), "precious\n");
    }
}

#[test]
fn a_second_operand_that_makefiles_write_is_replaced() {
    for [first, second] in [
        ["x.c", "x.s"],
        ["x.S", "x.s"],
        ["x.c", "x.c.i"],
        ["in", "out"],
    ] {
        let sandbox = Sandbox::with(&[(first, "new\n"), (second, "old\n")]);
        sandbox.sh(&format!("pdp11-cpp -P {first} {second}")).ok();
        assert_eq!(sandbox.read(second), "new\n");
    }
}

#[test]
fn two_outputs_that_are_one_file_are_refused() {
    for outputs in [
        "-o new.i -MF inc/../new.i",
        "-o new.i -MF $PWD/new.i",
        "-o good.i -MF inc/../good.i",
        "-MF good.i >> good.i",
        "-o good.i -MF - >> good.i",
    ] {
        assert_refused(&format!("pdp11-cpp a.c {outputs}"), 2, "written twice");
    }
    let script =
        "pdp11-cpp a.c -o /dev/null -MF /dev/null && pdp11-cpp -P a.c -MF - > both && cat both";
    assert_eq!(Sandbox::with(FILES).sh(script).ok(), "a\na.o: a.c\n");
}

#[test]
fn a_header_is_unchanged_by_a_stream_even_if_much_text_comes_before_it() {
    let source = "text\n".repeat(100_000) + "#include \"h.h\"\n";
    for header in ["int h;\n", ""] {
        for output in [
            ">> h.h",
            "1<> h.h",
            "-o /dev/stdout >> h.h",
            "-o /dev/fd/3 3>> h.h",
            "-o /dev/null -MF - >> h.h",
            "-M >> h.h",
            "-M -MF h.h",
            "-dM >> h.h",
        ] {
            let sandbox = Sandbox::with(&[("m.c", &source), ("h.h", header)]);
            let ran = sandbox.sh(&format!("pdp11-cpp m.c {output}"));
            ran.ends(2, "which is also an input");
            assert_eq!(sandbox.read("h.h"), header, "{output}");
        }
    }
}

#[test]
fn a_closed_pipe_leaves_no_temporary_file() {
    let sandbox = Sandbox::with(&[("a.c", "a\n")]);
    let script = "mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; rm pipe; pdp11-cpp a.c -o a.i -MF - >&4";
    assert_eq!(sandbox.sh(script).status, 141);
    assert_eq!(sandbox.files(), ["a.c"]);
}

#[test]
fn no_file_takes_the_place_of_a_closed_standard_stream() {
    let text = "text\n".repeat(100_000);
    let sandbox = Sandbox::with(&[("a.c", &text)]);
    for closed in [">&-", "<&- >&-", "<&- >&- 2>&-"] {
        sandbox
            .sh(&format!("pdp11-cpp -P a.c -o a.i -MF - {closed}"))
            .ok();
        assert!(sandbox.read("a.i") == text && sandbox.read("a.c") == text);
    }
    assert_eq!(sandbox.sh("pdp11-cpp -P <&-").ok(), "");
}
