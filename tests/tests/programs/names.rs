//! Names that the toolchain would silently confuse.

use crate::workshop::Workshop;

#[test]
fn two_spellings_of_one_name_give_both_places_and_the_cure() {
    for (first, second, places) in [
        (
            "int counter_a;\nint counter_b;\n",
            "",
            ["a.c:2:5: error", "a.c:1:5: note"],
        ),
        (
            "int counter_a;\n",
            "\nint counter_b;\n",
            ["b.c:2:5: error", "a.c:1:5: note"],
        ),
        (
            "abcdefg1() {}\n",
            "f() { abcdefg2(); }\n",
            ["b.c:1:7: error", "a.c:1:1: note"],
        ),
        (
            "abcdefg1() {}\n",
            "abcdefg2() {}\n",
            ["b.c:1:1: error", "a.c:1:1: note"],
        ),
        (
            "int abcdefg1();\n",
            "f() { abcdefg2(); }\n",
            ["b.c:1:7: error", "a.c:1:5: note"],
        ),
        (
            "int counter_a;\nf(counter_b) { counter_a; }\n",
            "",
            ["a.c:2:16: error", "a.c:2:3: note"],
        ),
    ] {
        let shop = Workshop::with(&[("a.c", first), ("b.c", second)]);
        let ran = shop.run("cc a.c b.c").ends(1, places[0]).ends(1, places[1]);
        ran.ends(1, "`cargo pdp11 rename --clashes`");
        shop.run("test ! -e a.out && cc --allow-truncation a.c b.c")
            .ok();
    }
}

#[test]
fn assembler_names_count_unless_they_are_cut_already() {
    let shop = Workshop::with(&[
        ("a.c", "f() { transmit_byte(); }\n"),
        (
            "long.s",
            "/ .globl _transmit_byte\n.globl _transmit_word\n_transmit_word:\n",
        ),
        ("cut.s", ".globl _transmi\n_transmi:\n"),
        ("both.s", ".globl receive_a; .comm receive_b,2\n"),
    ]);
    shop.run("cc a.c long.s")
        .ends(1, "long.s:3: error: `transmit_word` and `transmit_byte`");
    shop.run("cc a.c cut.s").ok();
    shop.run("cc -c both.s")
        .ends(1, "`receive_b` and `receive_a`");
}

#[test]
fn a_function_that_is_defined_twice_is_an_error_in_any_case() {
    let shop = Workshop::with(&[("a.c", "f() {}\n"), ("b.c", "int f();\nf() {}\n")]);
    for flags in ["", "--allow-truncation", "--archive -o x.a"] {
        let ran = shop.run(&format!("cc {flags} a.c b.c"));
        ran.ends(1, "b.c:2:1: error: `f` is defined twice\na.c:1:1: note");
    }
    shop.run("cc -c a.c b.c && cat a.o >x.o && cat b.o >y.o && cc x.o y.o")
        .ends(1, "y.o: error: `f` is defined twice\nx.o: note");
}

#[test]
fn a_name_that_binds_to_the_c_library_is_an_error() {
    let shop = Workshop::with(&[
        ("call.c", "f() { sprintf_long(); }\n"),
        ("define.c", "putchar_raw() {}\n"),
        ("print.c", "g() { printf(); sprintf(); }\n"),
    ]);
    shop.run("cc call.c").ends(
        1,
        "call.c:1:7: error: `sprintf_long` and the C library's `sprintf`",
    );
    shop.run("cc define.c print.c")
        .ends(1, "`putchar_raw` and the C library's `putchar`");
    // Nothing that these take from the library has such a name.
    shop.run("cc define.c && cc print.c").ok();
}

#[test]
fn names_that_the_compiler_keeps_apart_are_no_error() {
    let shop = Workshop::with(&[
        (
            "a.c",
            "static counter_a; extern counter_x; f() { int counter1, counter2; }\n",
        ),
        (
            "b.c",
            "int counter_b; struct counter_c { int counter_d; }; char *s = \"counter_e\";\n",
        ),
    ]);
    shop.run("cc a.c b.c").ok();
}

#[test]
fn a_clash_is_found_when_objects_are_compiled_apart() {
    let shop = Workshop::with(&[
        ("a.c", "int counter_a;\n"),
        ("b.c", "\nint counter_b;\n"),
        ("c.s", "nop\n"),
    ]);
    if xattr::set(shop.root.join("a.c"), "user.test", b"").is_err() {
        return eprintln!("skipped, as this file system has no extended attributes");
    }
    shop.run("cc -c a.c && cc -c b.c && cc a.o b.o")
        .ends(1, "b.c:2: error")
        .ends(1, "a.c:1: note");
    shop.run("tools/bin/pdp11-as -u -o b.o c.s && cc a.o b.o")
        .ok();
}
