//! `cargo pdp11 rename`.

use pdp11_cpp::rewrite::{Renamer, Sources};
use pdp11_cpp_tests::{Ran, Sandbox, driver};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::common::{options_in, sh};

type Files<'a> = &'a [(&'a str, &'a str)];

fn rename(sandbox: &Sandbox, arguments: &str) -> Ran {
    sh(sandbox, &format!("pdp11 rename {arguments}"))
}

fn sandbox_of(files: Files, spell: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    files
        .iter()
        .for_each(|(path, text)| sandbox.write(path, spell(text)));
    sandbox
}

#[track_caller]
fn assert_holds(sandbox: &Sandbox, files: Files, spell: impl Fn(&str) -> String) {
    for (path, text) in files {
        assert_eq!(sandbox.read(path), spell(text), "{path}");
    }
}

/// Each `@` in the files is `old` at first. It must become `new`, and then `old` again.
#[track_caller]
fn assert_renames(old: &str, new: &str, operands: &str, files: Files) {
    let sandbox = sandbox_of(files, |text| text.replace('@', old));
    for (from, to) in [(old, new), (new, old)] {
        assert_eq!(
            rename(&sandbox, &format!("--write {from}={to} {operands}")).ok(),
            ""
        );
        assert_holds(&sandbox, files, |text| text.replace('@', to));
    }
}

#[track_caller]
fn assert_refuses(arguments: &str, files: Files, phrase: &str) {
    let sandbox = Sandbox::with(files);
    rename(&sandbox, &format!("--write {arguments}")).ends(1, phrase);
    assert_holds(&sandbox, files, str::to_owned);
}

/// `--clashes` must turn each `@` from `old` into `new`, and a second run must change nothing.
#[track_caller]
fn assert_separates(old: &str, new: &str, operands: &str, files: Files) {
    let sandbox = sandbox_of(files, |text| text.replace('@', old));
    rename(&sandbox, &format!("--clashes --write {operands}")).ok();
    assert_holds(&sandbox, files, |text| text.replace('@', new));
    assert_eq!(rename(&sandbox, &format!("--clashes {operands}")).ok(), "");
}

#[test]
fn identifiers_change_in_every_arm_and_header_and_nothing_else_does() {
    let source = "\u{feff}#include \"h/line.h\"\r\n#include <line.h>\r\n#line 3\r\n\
        #if defined(@) && @ /* line */\r\nint @, lines, _line;\r\n#else\r\n\
        f(@, \"line\", 'line', 1.line, 0xline, p->@);\r\n#error line\r\n#endif\r\n\
        #undef X\r\n#define X(a) (@+a) /* line */ \\\r\n @\r\n@";
    let files = [
        ("a.c", source),
        ("b.c", "#ifdef vax\n#include \"h/../h/line.h\"\n#endif\n"),
        ("h/line.h", "#define H <line.h>\nextern @;\n"),
        ("g.y", "%token @\n%%\nr: @ { $$ = @; };\n"),
    ];
    assert_renames("line", "row", "a.c b.c g.y", &files);
    assert_renames("token", "word", ".", &[("g.y", "%token A\n%%\n@: A;\n")]);
}

#[test]
fn without_write_it_prints_a_patch_and_names_can_be_swapped() {
    let sandbox = Sandbox::with(&[("a.c", "int a, b;\n#define F(a) \"a\" b\n")]);
    let patch = rename(&sandbox, "a=b b=a a.c").ok();
    assert!(
        patch.contains("+int b, a;\n+#define F(b) \"b\" a\n"),
        "{patch}"
    );
    assert!(sandbox.read("a.c").starts_with("int a, b;"));
    rename(&sandbox, "a.c").ends(2, "OLD=NEW");
    rename(&sandbox, "--clashes a=b a.c").ends(2, "OLD=NEW");
}

#[test]
fn an_actual_that_lands_in_quotes_is_no_identifier() {
    let text = "#define CTRL(c) ('c'&037)\n#define KEY(k,v) CTRL(k),v\n#define C CTRL\n\
        int @ = CTRL(h);\n#if 0\nKEY(h,@) C(h) CTRL(f(h))\n#endif\n";
    assert_renames("h", "height", "a.c", &[("a.c", text)]);
    let elsewhere = [
        ("a.c", "#define S(x) \"x\"\nS(h)\n"),
        ("b.c", "int @ = S(@);\n"),
    ];
    assert_renames("h", "height", ".", &elsewhere);
    let both = [("a.c", "#define E(x) {\"x\", x}\nint quit;\nE(quit)\n")];
    assert_refuses(
        "quit=leave a.c",
        &both,
        "a.c:3:3: error: can't rename `quit`",
    );
}

#[test]
fn a_formal_keeps_its_meaning_inside_quotes() {
    assert_renames(
        "x",
        "y",
        "a.c",
        &[("a.c", "#define S(@) \"@ xx\"\n#define T \"x\"\n")],
    );
    let files = [("a.c", "#define P(x) printf(\"%d\\n\", x)\n")];
    assert_refuses("x=n a.c", &files, "the body's quotes hold that word");
}

#[test]
fn pasting_is_reported_with_its_place() {
    let macros =
        "#define CAT(a,b) a/**/b\n#define REG(r) CAT(rk,r)\n#define ID(a)a\nint rkcs, cs, rk;\n";
    for (text, made, part) in [
        ("CAT(rk,cs)", "5:1", "5:8"),
        ("#ifdef vax\nREG(cs)\n#endif", "6:1", "6:5"),
        ("#if 0\nrk/**/cs\n#endif", "6:1", "6:7"),
        ("ID(rk)cs", "5:4", "5:7"),
        ("#define APPLY(f) f(rk,cs)\nAPPLY(CAT)", "5:20", "5:23"),
    ] {
        let files = [("a.c", &*format!("{macros}{text}\n"))];
        let phrase = format!("a.c:{made}: error: can't rename `rkcs`: it is made by pasting");
        assert_refuses("rkcs=status a.c", &files, &phrase);
        let phrase = format!("a.c:{part}: error: can't rename `cs`: it is pasted");
        assert_refuses("cs=status a.c", &files, &phrase);
    }
    let files = [("a.c", "#define CAT(a,b) a/**/b\nint CAT(r,1), x;\n")];
    assert_refuses("x=r1 a.c", &files, "that name is made by pasting");
    assert_renames(
        "a",
        "left",
        ".",
        &[("a.c", "#define CAT(@,b) @/**/b\nCAT(x,y)\n")],
    );
}

#[test]
fn assembler_spells_a_c_name_with_an_underscore() {
    let text = "#include \"defs.h\"\n.globl _@ / _inc\nENTRY(@)\n\tinc _@; movb $'/,_@\n\
        <_inc/>; CALL; .inc; __inc\n";
    let files = [
        ("a.s", text),
        (
            "defs.h",
            "#define ENTRY(x) _/**/x: inc r0\n#define CALL jsr pc,_@\n",
        ),
        ("b.c", "int @();\n"),
    ];
    assert_renames("inc", "step", ".", &files);
    assert_renames(
        "SIZE",
        "ROOM",
        ".",
        &[("a.s", "#define @ 2\nmov $@,r0 / SIZE\n<@>\n")],
    );
    assert_refuses(
        "loop=mov .",
        &[("a.s", "loop: br loop\n")],
        "the assembler's own",
    );
    let cut = [("a.s", "_transmi:\n"), ("b.c", "f() { transmit(); }\n")];
    assert_refuses("transmit=send .", &cut, "a.s:1:2: error");
}

#[test]
fn a_new_name_must_be_free() {
    let files = [
        (
            "a.c",
            "#include <stdio.h>\nint x, y, counter_a;\n#if 0\nhidden\n#endif\nf() { int local; }\n",
        ),
        ("b.c", "int transmit;\nstruct { int member_a1; } s;\n"),
    ];
    for (names, phrase) in [
        ("x=1y", "not an identifier"),
        ("x=", "not an identifier"),
        ("x=while", "a keyword"),
        ("x=unix", "a predefined macro"),
        ("z=w", "no such identifier"),
        ("x=z y=z", "`x` is to become `z`"),
        ("x=z x=w", "`x` is to become `z`"),
        (
            "x=y",
            "a.c:2:8: error: can't rename `x` to `y`: that name is taken",
        ),
        ("y=z x=hidden", "a.c:4:1: error"),
        ("x=EOF", "is taken"),
        (
            "local=counter_b",
            "`counter_a`, as the compiler keeps only 8",
        ),
        ("x=transmi2", "`transmit`, as the linker keeps only 7"),
        ("x=abcdefg1 y=abcdefg2", "the linker keeps only 7"),
        ("EOF=END", "belongs to this system header"),
        ("-Dx x=z", "this -D option"),
    ] {
        assert_refuses(&format!("{names} ."), &files, phrase);
    }
    let sandbox = Sandbox::with(&files);
    rename(&sandbox, "local=transmi2 s=member_a2 .").ok();
    sandbox.write("c.c", "#define transmit 1\n");
    rename(&sandbox, "x=transmi2 .").ends(1, "the linker keeps only 7");
}

#[test]
fn system_headers_are_never_edited() {
    let files = [
        (
            "a.c",
            "#include <stdio.h>\n#include <own.h>\nint @, theirs;\n",
        ),
        ("system/stdio.h", "#define getc(p) p\nextern theirs;\n"),
        ("mine/own.h", "extern @;\n"),
    ];
    assert_renames("p", "q", "-Isystem -Imine a.c", &files);
    assert_refuses(
        "theirs=ours -Isystem a.c",
        &files,
        "system/stdio.h:2:8: error",
    );
}

#[test]
fn v7_keeps_eight_bytes_of_a_macro() {
    let files = [(
        "a.c",
        "#define BUFFER_SIZE 1\n#define N 2\nint a = BUFFER_SZ + BUFFER_SIZ;\n",
    )];
    assert_refuses(
        "--dialect v7 N=BUFFER_SPAN .",
        &files,
        "the preprocessor keeps only 8",
    );
    assert_refuses(
        "--dialect v7 BUFFER_SIZE=B .",
        &files,
        "`BUFFER_SIZ` is the same macro",
    );
    rename(&Sandbox::with(&files), "N=BUFFER_SPAN BUFFER_SIZE=B .").ok();

    let text = "#define BUFFER_SIZE 1\n#define @ 2\nint a = @;\n";
    assert_separates(
        "BUFFER_SPAN",
        "BUFFE_SPAN",
        "--dialect v7 .",
        &[("a.c", text)],
    );
    assert_separates("BUFFER_SPAN", "BUFFER_SPAN", ".", &[("a.c", text)]);
    let text = "#define buffer_size 1\nint @;\n";
    assert_separates(
        "buffer_start",
        "buffe_start",
        "--dialect v7 .",
        &[("a.c", text)],
    );
}

#[test]
fn clashes_get_readable_names() {
    let cases: [Files; 5] = [
        &[("a.c", "int counter_reads, @;\n#if 0\n@++;\n#endif\n")],
        &[
            ("a.c", "int counter_reads;\n"),
            ("b.c", "f() { @++; }\n"),
            ("c.s", "_@: 0\n"),
        ],
        &[("a.c", "f() { int counter_reads, @; }\n")],
        &[("a.c", "struct s { int counter_reads, @; };\n")],
        &[(
            "a.c",
            "#define E(x) \"x\",x\nint @, counter_reads;\nf(){E(counter_reads);}\n",
        )],
    ];
    for files in cases {
        assert_separates("counter_writes", "count_writes", ".", files);
    }
    let sandbox = Sandbox::with(&[(
        "a.c",
        "f() { int counter_a1, counter_a2, counter_a3, count_a2; }\n",
    )]);
    rename(&sandbox, "--clashes --write .").ok();
    assert_eq!(
        sandbox.read("a.c"),
        "f() { int counter_a1, coun_a2, coun_a3, count_a2; }\n"
    );
}

#[test]
fn names_that_never_meet_are_left() {
    let files = [
        (
            "a.c",
            "int counter_a; static helper_1a; main() { shared(); }\n",
        ),
        ("b.c", "int counter_b; static helper_1b; main() {}\n"),
        ("lib/c.c", "int connection; shared(abcdefg1, abcdefg2) {}\n"),
    ];
    assert_eq!(rename(&Sandbox::with(&files), "--clashes .").ok(), "");
    let files = [files[0], files[1], ("lib/c.c", "int @; shared() {}\n")];
    assert_separates("counter_c", "count_c", ".", &files);
}

#[test]
fn the_systems_side_of_a_clash_is_left() {
    let text = "@() {}\nmain() { sprintf(); }\n";
    assert_separates("sprintf_all", "sprin_all", ".", &[("a.c", text)]);

    // Only the library tells that `printf` calls `putchar`.
    let sandbox = Sandbox::with(&[(
        "a.c",
        "putchars() {}\nsprintf2() {}\nmain() { printf(); }\n",
    )]);
    sandbox.add_stand_ins("tools");
    let run = |script| {
        sandbox.sh_with(
            driver(),
            &format!("export PDP11_TOOLCHAIN=$PWD/tools; {script}"),
        )
    };
    run("cargo-pdp11 rename sprintf2=putchar2 putchars=p a.c").ends(1, "the C library's `putchar`");
    run("cargo-pdp11 rename --clashes --write a.c && cargo-pdp11 cc a.c").ok();
    assert!(sandbox.read("a.c").starts_with("putchas() {}\nsprintf2"));
}

#[test]
fn a_name_that_nothing_defines_is_only_reported() {
    let files = [("a.c", "abcdefg1() {}\n"), ("b.c", "f() { abcdefg2(); }\n")];
    assert_refuses(
        "--clashes .",
        &files,
        "b.c:1:7: error: `abcdefg2` is taken for `abcdefg1`",
    );
    let files = [
        ("a.c", "f() { int counter_a; counter_x++; }\n"),
        ("b.c", "g() { int @, counter_a; }\n"),
    ];
    assert_separates("counter_b", "count_b", ".", &files);
    let files = [("a.c", "#include \"missing.h\"\n")];
    rename(&Sandbox::with(&files), "--clashes .").ends(0, "warning: clashes may be missed");
}

#[test]
fn an_actual_is_code_where_its_macros_name_is_pasted_away() {
    let text = "#define Q(a) \"a\"\n#define ID(a)a\nint old;\nID(x)Q(old);\n";
    assert_refuses(
        "old=new a.c",
        &[("a.c", text)],
        "a.c:4:8: error: can't rename `old`",
    );
}

const PIECES: [&str; 22] = [
    "old ",
    "old",
    " ",
    "\n",
    "x",
    "(",
    ")",
    ",",
    "/**/",
    "/* old */",
    "\"old\"",
    "'",
    "\\\n",
    "Q(old)",
    "ID(old)",
    "CAT(old,x)",
    "ID(",
    "\n#define old 1\n",
    "\n#define F(old) \"old\" old\n",
    "F(x)",
    "\n#ifdef old\nold\n#else\nx old\n#endif\n",
    "1",
];

proptest! {
    #![proptest_config(Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..Config::default()
    })]

    /// The output is the same but for the name, and the way back restores every byte.
    #[test]
    fn a_rename_that_is_accepted_keeps_the_program(
        pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 1..9),
    ) {
        let text = format!("#define Q(a) \"a\"\n#define ID(a)a\n#define CAT(a,b)a/**/b\nold;\n{}\n", pieces.concat());
        let sandbox = Sandbox::with(&[("a.c", &text)]);
        let options = options_in(&sandbox);
        let output = || {
            let mut output = Vec::new();
            let report = options.preprocess_file("a.c", &mut output).unwrap();
            report.is_success().then(|| String::from_utf8(output).unwrap())
        };
        let rename = |names: (&str, &str)| {
            let sources = Sources::gather(&options, ["a.c"]).unwrap();
            let rewrite = Renamer::new(&sources).rename(&[names], &()).unwrap();
            rewrite.write().unwrap();
            rewrite.refusals.is_empty()
        };
        let before = output();
        if before.is_some() && rename(("old", "new")) {
            let after = output().unwrap();
            prop_assert_eq!(Some(after.replace("new", "old")), before);
            for token in unquoted_words(&after) {
                prop_assert!(token != "old" && (token == "new" || !token.contains("new")), "{}", after);
            }
            prop_assert!(rename(("new", "old")));
        }
        prop_assert_eq!(sandbox.read("a.c"), text);
    }
}

/// The words of a text, up to the first quote or backslash of each line that continues no other.
fn unquoted_words(text: &str) -> Vec<String> {
    let text = text.replace("\\\n", "\\");
    let code = text
        .lines()
        .filter_map(|line| line.split(['"', '\'', '\\']).next());
    let words = code.flat_map(|code| code.split(|one: char| !one.is_alphanumeric()));
    words.map(String::from).collect()
}
