//! The products of a `Build`, outside Cargo.

use std::fs;

use pdp11_build_helper::Error;

use crate::workshop::Workshop;

#[test]
fn an_object_is_remade_only_when_its_text_its_flags_or_a_pass_changes() {
    let shop = Workshop::with(&[
        ("a.c", "#include <n.h>\nf() { N; }\n"),
        ("b.s", "M\n"),
        ("late/n.h", "#define N 1\n"),
    ]);
    let mut build = shop.build(&["a.c", "b.s"]);
    build.includes(["early", "late"].map(|folder| shop.root.join(folder)));
    let after = |script: &str, build: &pdp11_build_helper::Build| {
        // The pause lets a file's stamp be trusted, so that both ways to reuse an object are taken.
        shop.sh(&format!("{script}; sleep 0.05")).ok();
        build.try_compile_intermediates().unwrap();
        let passes = shop.passes();
        let mut passes = Vec::from_iter(passes.split(' '));
        passes.sort();
        passes.join(" ")
    };
    assert_eq!(after(":", &build), "as as c0 c1");
    assert_eq!(after(":", &build), "");
    assert_eq!(after("echo '#define N 1/**/' >late/n.h", &build), "");
    assert_eq!(
        after(
            "cp -p late/n.h x; echo '#define N 2/**/' >late/n.h; touch -r x late/n.h",
            &build
        ),
        "as c0 c1"
    );
    assert_eq!(
        after("mkdir early; echo '#define N 3' >early/n.h", &build),
        "as c0 c1"
    );
    assert_eq!(after(":", build.define("UNUSED", None)), "");
    assert_eq!(after(":", build.define("M", "nop")), "as");
    assert_eq!(after("echo >>tools/bin/pdp11-as", &build), "as as c0 c1");
    assert_eq!(
        after("truncate -s 99 out/.pdp11-objects/*/*", &build),
        "as as c0 c1"
    );
    assert_eq!(after("rm -r out/__", &build), "");
    assert_eq!(after(":", build.optimize(true)), "as as c0 c1 c2");
    let objects = build.compile_intermediates();
    assert!(
        objects[0].ends_with("a.o")
            && shop
                .content(objects[0].to_str().unwrap())
                .contains("{ 3; }")
    );
}

#[test]
fn a_clash_is_found_among_objects_that_were_kept() {
    let shop = Workshop::with(&[("a.c", "int counter_a;\n"), ("b.c", "\n")]);
    let mut build = shop.build(&["a.c", "b.c"]);
    let program = build.link("x");
    let old = fs::read(&program).unwrap();
    shop.write("b.c", "int counter_b;\n");
    let Err(Error::Program { messages, .. }) = build.try_link("x") else {
        panic!()
    };
    let place = messages[0].place.as_ref().unwrap();
    assert_eq!(
        (&place.file, place.line),
        (&shop.root.join("b.c").into(), Some(1))
    );
    assert_eq!(fs::read(&program).unwrap(), old);
    build.allow_truncation(true).link("x");
}

#[test]
fn an_archive_has_the_same_bytes_each_time_and_distinct_members() {
    let sources = [
        "a_very_long_name_1.c",
        "a_very_long_name_2.c",
        "d/a_very_long_name_1.c",
    ];
    let shop = Workshop::with(&sources.map(|name| (name, "\n")));
    let archive = shop.build(&sources).compile("x");
    assert_eq!(archive, shop.root.join("out/libx.a"));
    let first = fs::read(&archive).unwrap();
    shop.sh("rm -r out").ok();
    assert_eq!(
        fs::read(shop.build(&sources).compile("libx.a")).unwrap(),
        first
    );
    for name in [
        "__.SYMDEF",
        "a_very_long_.o",
        "a_very_lon-2.o",
        "a_very_lon-3.o",
    ] {
        assert!(shop.content("out/libx.a").contains(name), "{name}");
    }
}

#[test]
fn an_archive_too_large_for_an_index_still_gives_all_that_is_needed() {
    let many = String::from_iter((0..800).map(|number| format!("f{number}() {{}}\n")));
    let shop = Workshop::with(&[
        ("many.c", &many),
        ("unused.c", "h() {}\n"),
        ("last.c", "g() { f1(); }\n"),
        ("main.c", "main() { g(); }\n"),
    ]);
    shop.build(&["many.c", "unused.c", "last.c"]).compile("big");
    shop.build(&["main.c"]).library("big").link("x");
    let calls = shop.calls();
    assert!(
        calls.ends_with("1/main.o 2/last.o 3/many.o 4/libc.a for v7\n"),
        "{calls}"
    );
}

#[test]
fn an_image_starts_at_its_origin_with_the_first_source() {
    let shop = Workshop::with(&[("start.s", "nop\n"), ("b.s", "rti\n")]);
    let mut build = shop.build(&["start.s", "b.s"]);
    let memory = build.origin(0o1000).image("boot.v2");
    assert_eq!(memory, shop.root.join("out/boot.v2.bin"));
    // The stand-in's code is its text, in which each line marker has left an empty line.
    assert_eq!(fs::read(memory).unwrap(), b"\nnop\n\n\nrti\n\n");
    let tape = fs::read(shop.root.join("out/boot.v2.lda")).unwrap();
    assert!(
        tape.starts_with(b"\x01\0\x12\0\0\x02\nnop\n") && tape.ends_with(b"\x01\0\x06\0\0\x02\xf7")
    );

    let error = |build: &pdp11_build_helper::Build| build.try_image("x").unwrap_err().to_string();
    assert!(error(build.clone().origin(1)).contains("is odd"));
    assert!(error(build.link_flag("-n")).contains("without -n or -i"));
}

#[test]
fn errors_are_typed() {
    let shop = Workshop::with(&[("a.c", "#endif\n"), ("b.c", "nosuch\n")]);
    assert!(matches!(
        shop.build(&["a.c"]).try_link("x"),
        Err(Error::Sources { .. })
    ));
    let both = shop
        .build(&["a.c", "b.c"])
        .try_link("x")
        .unwrap_err()
        .to_string();
    assert!(
        both.contains("If-less endif") && both.contains("nosuch undefined"),
        "{both}"
    );
    assert!(matches!(
        shop.build(&["b.c"]).try_link("../x"),
        Err(Error::BadName(_))
    ));
    shop.sh("rm -r tools/bin").ok();
    assert!(matches!(
        shop.build(&["b.c"]).try_link("x"),
        Err(Error::NoCompiler(_))
    ));
    shop.build(&["b.c"]).try_preprocess().unwrap();
}
