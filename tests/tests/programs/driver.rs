//! `cargo pdp11 cc`, `run` and `info` when all goes well.

use crate::workshop::Workshop;

const HELLO: (&str, &str) = ("a.c", "#include <stdio.h>\nmain() { BUFSIZ; }\n");

#[test]
fn each_stage_runs_its_passes_and_names_its_output() {
    let shop = Workshop::with(&[HELLO, ("dir/b.s", "N\n"), ("c.S", "N\n"), ("d.i", "N\n")]);
    for (arguments, passes, output, content) in [
        ("-S a.c", "c0 c1", "a.s", "{ 11; }"),
        ("-O2 -c a.c", "c0 c1 c2 as", "a.o", "optimised"),
        ("-O -O0 -g a.c", "c0 c1 as ld", "a.out", "own start"),
        ("-c -DN=7 dir/b.s", "as", "b.o", "N\n"),
        ("-c -DN=7 c.S", "as", "c.o", "7\n"),
        ("-c -DN=7 d.i -o named", "c0 c1 as", "named", "/ N\n"),
        ("-P -DN=7 c.S", "", "c.i", "7\n"),
    ] {
        shop.run(&format!("cc {arguments}")).ok();
        assert_eq!(shop.passes(), passes, "{arguments}");
        assert!(shop.content(output).contains(content), "{arguments}");
    }
    shop.run("test -x a.out && test ! -x a.o").ok();
    assert_eq!(shop.run("cc -E -DN=7 dir/b.s c.S").ok(), "7\n7\n");
}

#[test]
fn the_linker_gets_the_canonical_universe_and_libraries_in_order_by_path() {
    let shop = Workshop::with(&[HELLO, ("b.c", "f() {}\n")]);
    shop.run("mkdir lib; cc -c b.c; cc --archive b.o -o lib/libx.a; rm tools/calls")
        .ok();
    shop.run("PDP11_UNIVERSE=2.11 cc -s -n -Wl,-u,_y a.c -lx -Llib b.o")
        .ok();
    assert_eq!(
        shop.calls().lines().last().unwrap(),
        "ld -X -n -s -u _y -o a.out 0/crt0.o 1/a.o 2/libx.a 3/b.o 4/libc.a for bsd211"
    );
    shop.run("cc a.c -lm").ends(1, "can't find libm.a in");
}

#[test]
fn headers_and_libraries_come_from_one_place() {
    let shop = Workshop::with(&[
        HELLO,
        ("gap.c", "#include <ctype.h>\n"),
        ("tools/include/v7/stdio.h", "#define BUFSIZ 22\n"),
        ("root/usr/include/stdio.h", "#define BUFSIZ 33\n"),
        ("start.s", "/ vintage start\n"),
    ]);
    shop.run("cc --universe v7 a.c").ok();
    assert!(shop.content("a.out").contains("{ 11; }"));
    shop.run("cc --universe v7 -c gap.c")
        .ends(1, "Can't find include file");
    shop.run("cc --sysroot root a.c")
        .ends(1, "can't find crt0.o in root/lib");
    shop.run("mkdir root/lib; cc -c start.s -o root/lib/crt0.o; cp tools/lib/libc.a root/lib")
        .ok();
    shop.run("cc --sysroot root a.c").ok();
    let program = shop.content("a.out");
    assert!(program.contains("{ 33; }") && program.contains("vintage start"));
    shop.run("rm -r tools/include/*; cc a.c")
        .ends(1, "Can't find include file");
}

#[test]
fn the_toolchain_is_found_through_links_on_path() {
    let shop = Workshop::with(&[HELLO, ("prefix/include/stdio.h", "the host's\n")]);
    shop.run("mkdir prefix/bin; ln -s $PWD/tools/bin/* prefix/bin")
        .ok();
    for setting in [
        "PDP11_TOOLCHAIN= PATH=prefix/bin:$PATH",
        "PDP11_TOOLCHAIN=prefix",
    ] {
        shop.run(&format!("export {setting}; cc a.c")).ok();
        assert!(shop.content("a.out").contains("{ 11; }"));
        let info = shop
            .run(&format!("export {setting}; cargo pdp11 info"))
            .ok();
        assert!(
            info.contains(&format!("{}/tools/lib/libc.a", shop.root)),
            "{info}"
        );
    }
}

#[test]
fn without_a_compiler_preprocessing_works_and_the_rest_says_what_is_missing() {
    let shop = Workshop::with(&[HELLO]);
    let alone = "PDP11_TOOLCHAIN= PATH= $(command -v cargo-pdp11)";
    assert!(
        shop.run(&format!("{alone} cc -E a.c"))
            .ok()
            .contains("{ 512; }")
    );
    shop.run(&format!("{alone} cc a.c"))
        .ends(1, "no pdp11-c0 on PATH")
        .ends(1, "pdp11-xdev");
    assert!(
        shop.run(&format!("{alone} info"))
            .ok()
            .contains("missing; only preprocessing")
    );

    shop.run("rm tools/bin/pdp11-c2; cc -O a.c")
        .ends(1, "tools/bin/pdp11-c2");
    assert!(
        shop.run("cargo-pdp11 info")
            .ok()
            .contains("missing: needed for -O")
    );
    shop.run("rm -r tools/bin; cc a.c")
        .ends(1, "has no compiler");
    assert!(shop.run("cc -E a.c").ok().contains("{ 11; }"));
}

#[test]
fn odd_names_work_and_outputs_do_not_depend_on_the_place() {
    let name = "-a name that is longer than fourteen bytes.c";
    let files = ["one", "deeper/two"].map(|place| format!("{place}/{name}"));
    let shop = Workshop::with(
        &files
            .each_ref()
            .map(|path| (&**path, "main() { __FILE__; }\n")),
    );
    for place in ["one", "deeper/two"] {
        let script = format!(
            "cd {place}; cc -c -- '{name}' && cc -o -x \"$PWD/{name}\" && cc --archive -o x.a ./*.o"
        );
        shop.run(&script).ok();
    }
    shop.run("diff -r one deeper/two && test $(ls -A one | wc -l) = 4")
        .ok();
}

#[test]
fn run_passes_on_the_universe_the_arguments_and_the_status() {
    let shop = Workshop::with(&[HELLO]);
    let ran = shop.run("cargo pdp11 run --universe 2.8 a.c -- -O2 fail");
    assert_eq!((ran.status, &*ran.stdout), (3, "bsd28: -O2 fail\n"));
    shop.run("test ! -e a.out && cc a.c && rm tools/calls && cargo pdp11 run a.out")
        .ok();
    assert_eq!(shop.calls(), "apsim -u bsd29 a.out\n");
}

#[test]
fn the_man_page_and_the_completions_have_the_subcommands() {
    let shop = Workshop::with(&[]);
    for what in ["man", "bash", "zsh", "fish"] {
        let text = shop.run(&format!("cargo-pdp11 --generate {what}")).ok();
        assert!(
            text.contains("info") && text.contains("truncation"),
            "{what}"
        );
    }
}

#[test]
fn a_source_that_is_not_preprocessed_may_be_saved_in_any_usual_way() {
    let shop = Workshop::with(&[
        ("clean.s", "/ one\nnop\n"),
        ("windows.s", "\u{feff}/ one\r\nnop\r\n\x1a"),
        ("mac.s", "/ one\rnop\r"),
    ]);
    shop.run("cc -c clean.s windows.s && cmp clean.o windows.o")
        .ok();
    shop.run("cc -c mac.s").ends(1, "CR");
}

#[test]
fn depfiles_list_what_each_source_read() {
    let shop = Workshop::with(&[
        ("a.c", "#include <stdio.h>\n#include <own.h>\n"),
        ("include/own.h", ""),
        ("tools/include/bsd29/stdio.h", ""),
        ("b.s", "nop\n"),
        ("c.c", ""),
    ]);
    shop.run("cc -c -MMD a.c b.s && cc -MD a.c c.c -o x").ok();
    assert_eq!(shop.read("a.d"), "a.o: a.c \\\n include/own.h\n");
    assert_eq!(shop.read("b.d"), "b.o: b.s\n");
    let both = shop.read("x.d");
    assert!(
        both.contains("tools/include/stdio.h") && both.ends_with("x: c.c\n"),
        "{both}"
    );
}
