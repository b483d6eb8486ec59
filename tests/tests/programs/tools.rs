//! `cc` under make and CMake.

use pdp11_cpp_tests::lacks;

use crate::workshop::Workshop;

/// The most passes that were waiting at one time.
fn most_at_once(shop: &Workshop) -> i32 {
    let calls = shop.calls();
    let steps = calls
        .lines()
        .map(|call| i32::from(call.starts_with("c0")) - i32::from(call == "waited"));
    let counts = steps.scan(0, |running, step| {
        *running += step;
        Some(*running)
    });
    counts.max().unwrap()
}

#[test]
fn make_builds_by_its_own_rules_and_follows_the_depfiles() {
    if lacks("make") {
        return;
    }
    let shop = Workshop::with(&[
        (
            "Makefile",
            "CC = cargo-pdp11 cc\nCFLAGS = -O -MD\nhello: hello.o b.o\n-include *.d\n",
        ),
        ("hello.c", "#include \"n.h\"\nmain() { N; }\n"),
        ("n.h", "#define N 1\n"),
        ("b.S", "nop\n"),
    ]);
    shop.run(
        "make && make -q && touch -d 2001-01-01 hello* b.* && echo '#define N 2' >n.h && make",
    )
    .ok();
    assert!(shop.content("hello").contains("{ 2; }"));
    assert_eq!(
        shop.run("cc -M -nostdinc hello.c").ok().replace("./", ""),
        "hello.o: hello.c\nhello.o: n.h\n"
    );
    let by_link = shop
        .run("ln -s $(command -v cargo-pdp11) cc; ./cc -M hello.c")
        .ok();
    assert!(by_link.starts_with("hello.o: hello.c\n"));
}

#[test]
fn files_compile_in_parallel_as_far_as_the_jobserver_allows() {
    if lacks("make") {
        return;
    }
    let shop = Workshop::with(&[
        (
            "Makefile",
            "all:\n\t+cargo-pdp11 cc -j4 -c a.c b.c c.c d.c\n",
        ),
        ("tools/fault", "c0 waits"),
    ]);
    shop.run("touch a.c b.c c.c d.c; make -j2").ok();
    assert_eq!(most_at_once(&shop), 2);
    shop.run("cc -j1 -c a.c b.c").ok();
    assert_eq!(most_at_once(&shop), 1);
}

#[test]
fn a_long_build_shows_progress_only_on_a_terminal() {
    if lacks("script") {
        return;
    }
    let shop = Workshop::with(&[("a.c", ""), ("b.c", ""), ("tools/fault", "c0 waits")]);
    let screen = shop
        .run("TERM=xterm script -qec 'cargo-pdp11 cc -j1 -c a.c b.c' /dev/null")
        .ok();
    assert!(screen.contains("1/2 files"), "{screen}");
    assert_eq!(shop.run("cc -j1 -c a.c b.c").stderr, "");
}

#[test]
fn cmake_builds_libraries_and_programs_and_follows_headers() {
    if lacks("cmake") || lacks("make") {
        return;
    }
    let project = "cmake_minimum_required(VERSION 3.21)\nproject(x C ASM)\n\
                   add_library(parts STATIC b.S)\nadd_executable(x a.c)\n\
                   target_link_libraries(x parts)\ntarget_link_options(x PRIVATE -s)\n";
    let shop = Workshop::with(&[
        ("it's here/CMakeLists.txt", project),
        (
            "it's here/a.c",
            "#include \"n.h\"\nmain() { N __FILE__; }\n",
        ),
        ("it's here/n.h", "#define N 1\n"),
        ("it's here/b.S", "nop\n"),
    ]);
    shop.run(
        "cmake -S it* -B build --toolchain $CHECKOUT/build-helper/cmake/pdp11.cmake \
         -DPDP11_UNIVERSE=v7 -DCMAKE_BUILD_TYPE=Release && cmake --build build",
    )
    .ok();
    let calls = shop.calls();
    assert!(
        calls.contains("c2 ")
            && calls.contains("-X -s")
            && calls.ends_with("libparts.a 3/libc.a for v7\n"),
        "{calls}"
    );
    shop.run("cmake --build build").ok();
    assert_eq!(shop.passes(), "");
    shop.run("sleep 0.1; cd it*; echo '#define N 2' >n.h; cmake --build ../build")
        .ok();
    assert!(shop.content("build/x").contains("{ 2 \"a.c\"; }"));
}
