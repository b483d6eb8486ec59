//! Whatever goes wrong, the build fails, says where, and loses nothing.

use crate::workshop::Workshop;

#[test]
fn any_failure_of_any_pass_fails_the_build_and_leaves_the_old_output() {
    let shop = Workshop::with(&[("a.c", "main() { first(); second(); }\n"), ("x", "old")]);
    for (passes, mode) in [
        ("c0 c1 c2 as ld", "-O"),
        ("ar ranlib", "--archive"),
        ("objcopy", "--image 1000"),
    ] {
        for pass in passes.split(' ') {
            for fault in ["crashes", "writes-nothing", "writes-half"] {
                // Only the next pass can tell that the first one's trees are cut short.
                if (pass, fault) != ("c0", "writes-half") {
                    shop.write("tools/fault", format!("{pass} {fault}"));
                    shop.run(&format!("cc {mode} a.c -o x"))
                        .ends(1, &format!("pdp11-{pass} "));
                    assert_eq!(shop.read("x"), "old", "{pass} {fault}");
                }
            }
        }
    }
}

#[test]
fn a_message_appears_once_with_its_true_place_and_its_macro() {
    let header = format!("{}/h.h", "long".repeat(20));
    // Each use of the string makes the markers drift by a line.
    let source =
        format!("#define S \"a\\\nb\"\nS S S\n#include \"{header}\"\nf() {{\n  OUTER; }}\n");
    let shop = Workshop::with(&[
        ("a.c", &source),
        (
            &header,
            "#define INNER nosuch\n#define OUTER 1+INNER\nvoid g;\n",
        ),
    ]);
    let ran = shop.run("cc a.c").ends(1, "");
    assert_eq!(
        ran.stderr.replace("./", "").replace(&header, "h.h"),
        "h.h:3: error: Expression syntax\n\
         note: this compiler has no `void`; write `int`\n\
         a.c:6:3: error: nosuch undefined\n\
         h.h:1:9: note: in the expansion of INNER, defined here\n\
         h.h:2:9: note: in the expansion of OUTER, defined here\n"
    );
}

#[test]
fn assembler_and_preprocessed_sources_have_places_too() {
    let shop = Workshop::with(&[
        ("a.S", "#include \"m.h\"\n\tnop\n\tM\n"),
        ("m.h", "\n\n#define M bad\n"),
        ("b.s", "nop\nbad\n"),
        ("c.i", "# 40 \"grammar.y\"\n\nnosuch\n"),
    ]);
    assert_eq!(
        shop.run("cc -c a.S b.s c.i")
            .ends(1, "")
            .stderr
            .replace("./", ""),
        "a.S:3: error: bad expression\n\
         m.h:3:9: note: in the expansion of M, defined here\n\
         b.s:2: error: bad expression\n\
         grammar.y:41: error: nosuch undefined\n"
    );
    shop.run("test ! -e a.o && test ! -e b.o").ok();
}

#[test]
fn an_undefined_name_is_given_in_full_at_its_use() {
    let shop = Workshop::with(&[
        ("a.c", "main() {\n\tmissing_function();\n}\n"),
        ("l.out", "mine"),
    ]);
    let ran = shop.run("cc a.c").ends(1, "");
    assert_eq!(
        ran.stderr,
        "a.c:2:2: error: `missing_function` is not defined\n"
    );
    assert_eq!((&*ran.stdout, &*shop.read("l.out")), ("", "mine"));
    shop.run("test ! -e a.out").ok();
}

#[test]
fn a_warning_of_the_compiler_has_its_place_and_fails_only_when_asked() {
    let shop = Workshop::with(&[("a.c", "\nf() { x=-1; }\n")]);
    shop.run("cc -Werror -c a.c")
        .ends(1, "a.c:2: error: -= operator assumed");
    shop.run("test ! -e a.o && cc -c a.c")
        .ends(0, "a.c:2: warning: -= operator assumed");
    assert_eq!(shop.run("cc -w -c a.c").ends(0, "").stderr, "");
}

#[test]
fn no_input_and_no_source_is_overwritten() {
    let shop = Workshop::with(&[
        ("a.c", "#include \"table\"\n"),
        ("b.c", "b"),
        ("table", "t\n"),
        ("d/a.c", ""),
    ]);
    shop.run("cc -o b.c a.c")
        .ends(2, "looks like a source file");
    shop.run("cc -c a.c -o table").ends(1, "also an input");
    shop.run("cc -E a.c >>table").ends(1, "also an input");
    shop.run("cc a.c -o tools/lib/libc.a")
        .ends(1, "also an input");
    shop.run("cc -c a.c d/a.c").ends(2, "would both be written");
    shop.run("cc -c a.c -MF ./a.o").ends(1, "written twice");
    shop.run("cc -c a.c b.c -o x.o")
        .ends(2, "exactly one source");
    shop.run("cc -c table").ends(2, "but not table");
    assert_eq!(shop.read("b.c") + &shop.read("table"), "bt\n");
}

#[test]
fn no_temporary_file_is_left() {
    let shop = Workshop::with(&[("a.c", "main() {}\n"), ("b.c", "nosuch\n")]);
    let script = "mkdir 'a tmp'; export TMPDIR='a tmp'; cc a.c && cc --archive a.c -o x.a && ! cc b.c && rmdir 'a tmp'";
    shop.run(script).ok();
    shop.run("test ! -e __.SYMDEF").ok();
    shop.run("TMPDIR=absent cc a.c")
        .ends(1, "can't write a temporary file");
}
