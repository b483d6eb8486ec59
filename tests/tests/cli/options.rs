//! Operands, settings and the search order.

use pdp11_cpp_tests::Sandbox;

#[test]
fn a_compiler_drivers_command_lines_work() {
    let sandbox = Sandbox::with(&[("t.c", "unix\n"), ("TMP", "")]);
    let script = "pdp11-cpp t.c TMP -Dunix -Dpdp11 && pdp11-cpp t.c t.i -Dunix -Dpdp11 -P && pdp11-cpp t.c - -Dunix -Dpdp11 -E";
    let ran = sandbox.sh(script);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("# 1 \"t.c\"\n1\n", ""));
    assert_eq!(
        [sandbox.read("TMP"), sandbox.read("t.i")],
        ["# 1 \"t.c\"\n1\n", "1\n"]
    );
    assert_eq!(sandbox.sh("pdp11-cpp - < t.c").ok(), "# 1 \"\"\n1\n");
}

#[test]
fn a_flag_beats_a_variable_and_an_empty_variable_is_unset() {
    let sandbox = Sandbox::with(&[]);
    let last_dir = |command: &str| {
        sandbox
            .sh(&format!("{command} --print-search-dirs | tail -1"))
            .ok()
    };
    assert_eq!(last_dir("PDP11_UNIVERSE= pdp11-cpp"), "<bsd29>\n");
    assert_eq!(last_dir("PDP11_UNIVERSE=2.11bsd pdp11-cpp"), "<bsd211>\n");
    assert_eq!(
        last_dir("PDP11_UNIVERSE=nonsense pdp11-cpp --universe v7"),
        "<v7>\n"
    );
    assert_eq!(
        sandbox
            .sh("echo BSD2_11 | PDP11_DIALECT=bsd211 pdp11-cpp -P")
            .ok(),
        "1\n"
    );
    assert_eq!(
        sandbox
            .sh("echo BSD2_11 | pdp11-cpp -P --universe bsd211")
            .ok(),
        "BSD2_11\n"
    );
    sandbox.sh("PDP11_DIALECT=v8 pdp11-cpp").ends(
        2,
        "PDP11_DIALECT: unknown dialect `v8`; the known ones are bsd29",
    );
}

#[test]
fn headers_are_searched_for_in_order() {
    let places = ["src", "one", "two", "root/usr/include", "include"];
    let sandbox = Sandbox::with(&[("src/a.c", "#include \"ar.h\"\n")]);
    places
        .iter()
        .for_each(|place| sandbox.write(&format!("{place}/ar.h"), "__FILE__\n"));
    let command = "PDP11_SYSROOT=root pdp11-cpp -P -Ione -Itwo src/a.c";
    for place in places {
        assert_eq!(
            sandbox.sh(&format!("{command} && rm {place}/ar.h")).ok(),
            format!("\n\"{place}/ar.h\"\n")
        );
    }
    sandbox
        .sh(command)
        .ends(1, "searched src, one, two, root/usr/include, include\n");
    sandbox
        .sh("pdp11-cpp -nostdinc -Ione src/a.c")
        .ends(1, "searched src, one\n");
    assert!(
        sandbox
            .sh("pdp11-cpp src/a.c")
            .ok()
            .contains("# 1 \"<bsd29>/ar.h\"\n")
    );
}

#[test]
fn a_universe_with_no_headers_says_how_to_import_them() {
    let ran = Sandbox::with(&[]).sh("echo '#include <stdio.h>' | pdp11-cpp --universe svr2");
    ran.ends(1, "the sys5v2 universe has no built-in headers")
        .ends(1, "--headers sys5v2=DIR");
}

#[test]
fn the_last_matching_prefix_rewrites_markers_and_file_names() {
    let sandbox = Sandbox::with(&[("src/a.c", "#include \"a.h\"\n"), ("src/a.h", "__FILE__\n")]);
    let text = sandbox
        .sh("pdp11-cpp --prefix-map $PWD=lost --prefix-map $PWD/src=/usr/src $PWD/src/a.c")
        .ok();
    assert_eq!(
        text,
        "# 1 \"/usr/src/a.c\"\n\n# 1 \"/usr/src/a.h\"\n\"/usr/src/a.h\"\n# 2 \"/usr/src/a.c\"\n"
    );
}

#[test]
fn macros_are_dumped_as_they_would_be_written() {
    let source = "#define cat(a,b) a/**/b \"a\"\n#define E\n#define N 1 /* one */\n#define f()x\n#undef unix\ntext\n";
    let expected =
        "#define E\n#define N 1 \n#define cat(a,b) a/**/b \"a\"\n#define f()x\n#define pdp11 1\n";
    assert_eq!(
        Sandbox::with(&[("a.c", source)])
            .sh("pdp11-cpp -dM a.c")
            .ok(),
        expected
    );
}

#[test]
fn flags_that_ask_for_a_traditional_preprocessor_change_nothing() {
    let sandbox = Sandbox::with(&[("a.c", "x/**/y unix\n")]);
    for flag in ["-t", "-traditional", "-traditional-cpp", "--traditional"] {
        assert_eq!(
            sandbox.sh(&format!("pdp11-cpp -P {flag} a.c")).ok(),
            "xy 1\n"
        );
    }
}

#[test]
fn an_unknown_flag_is_named_whole() {
    let sandbox = Sandbox::with(&[("a.c", "")]);
    for flag in [
        "-pedantic",
        "-fPIC",
        "-trigraphs",
        "-Wextra",
        "-MX",
        "-imacros",
        "-Z",
        "--odd",
    ] {
        let ran = sandbox.sh(&format!("pdp11-cpp -MD -DA a.c {flag} -P -zzz"));
        ran.ends(2, &format!("unexpected argument '{flag}'"));
    }
}

#[test]
fn completions_offer_the_names_and_the_flags_with_one_dash() {
    let sandbox = Sandbox::with(&[]);
    let complete = |before: &str, word: &str| {
        let script = format!(
            "pdp11-cpp --generate bash > c; bash -c '. ./c; COMP_WORDS=(pdp11-cpp {before} {word}); \
             COMP_CWORD=2; $(complete -p pdp11-cpp | grep -o \"_pdp11[^ ]*\") pdp11-cpp {word} {before}; echo ${{COMPREPLY[*]}}'"
        );
        sandbox.sh(&script).ok()
    };
    assert_eq!(complete("--universe", "bsd21"), "bsd210 bsd211\n");
    assert_eq!(complete("--dialect", "v"), "v7\n");
    assert_eq!(complete("a.c", "-MD"), "-MD\n");
    for (shell, phrases) in [
        ("zsh", ["'-MD[", "-MF+[", "ultrix31"]),
        ("fish", ["-o MD ", "-o MF ", "ultrix31"]),
    ] {
        let text = sandbox.sh(&format!("pdp11-cpp --generate {shell}")).ok();
        assert!(
            phrases.iter().all(|phrase| text.contains(phrase)) && !text.contains("stand-in"),
            "{text}"
        );
    }
}

#[test]
fn forced_includes_come_in_order_after_the_macros_of_the_command_line() {
    let sandbox = Sandbox::with(&[
        ("one.h", "#ifdef D\n#define N 1\n#endif\n"),
        ("inc/two.h", "#if N\n#define M 2\n#endif\n"),
        ("src/one.h", "wrong\n"),
        ("src/a.c", "N M\n"),
    ]);
    let flags = "-include one.h -includetwo.h -Iinc -DD src/a.c";
    let text = sandbox.sh(&format!("pdp11-cpp -P {flags}")).ok();
    assert_eq!(Vec::from_iter(text.split_whitespace()), ["1", "2"]);
    let rules = sandbox.sh(&format!("pdp11-cpp -o a.i -MF - {flags}")).ok();
    assert_eq!(rules, "a.i: src/a.c \\\n one.h \\\n inc/two.h\n");
    sandbox
        .sh(&format!("pdp11-cpp {flags} -o one.h"))
        .ends(2, "also an input");
    sandbox
        .sh("pdp11-cpp -include absent.h src/a.c")
        .ends(1, "absent.h");
}

#[test]
fn undef_leaves_only_what_the_command_line_defines() {
    let script =
        "echo unix pdp11 BSD2_11 __LINE__ | pdp11-cpp -P -Dpdp11=2 -undef --dialect bsd211";
    assert_eq!(Sandbox::with(&[]).sh(script).ok(), "unix 2 BSD2_11 1\n");
}

#[test]
fn w_silences_warnings_and_no_error() {
    let sandbox = Sandbox::with(&[
        ("a.c", "#define A 1\n#define A 2\n #x\n"),
        ("b.c", "#endif\n"),
    ]);
    assert_eq!(
        sandbox
            .sh("pdp11-cpp -w -Wall -Werror a.c")
            .ends(0, "")
            .stderr,
        ""
    );
    sandbox.sh("pdp11-cpp -w b.c").ends(1, "If-less endif");
}

#[test]
fn includes_and_definitions_can_be_shown() {
    let sandbox = Sandbox::with(&[
        ("a.c", "#include \"b.h\"\n#include \"c.h\"\nN\n#undef N\n"),
        ("b.h", "#include \"c.h\"\n#define N 1\n"),
        ("c.h", ""),
    ]);
    assert_eq!(
        sandbox.sh("pdp11-cpp -H a.c").stderr,
        ". ./b.h\n.. ./c.h\n. ./c.h\n"
    );
    let text = sandbox.sh("pdp11-cpp -P -dD a.c").ok();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    assert!(
        Vec::from_iter(lines).ends_with(&["#define N 1", "1", "#undef N"]),
        "{text}"
    );
}
