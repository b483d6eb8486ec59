//! A run takes its system headers from one place, and never from the host.

use pdp11_cpp_tests::Sandbox;

const PRELUDE: &str = r#"set -e
    put() { mkdir -p "$(dirname "$1")"; echo "${2-}" > "$1"; }
    programs() { dir=$1; shift; mkdir -p "$dir"; for name; do cp /bin/true "$dir/$name"; done; }
    mkdir -p p/bin; cp "$(command -v pdp11-cpp)" p/bin; root=$PWD
    dirs() { "$root"/p/bin/pdp11-cpp --print-search-dirs "$@" | sed "s|$root/||" | xargs; }
"#;

#[track_caller]
fn assert_searches(script: &str, expected: &str) {
    let printed = Sandbox::with(&[]).sh(&format!("{PRELUDE}{script}")).ok();
    assert_eq!(printed.trim_end(), expected, "{script}");
}

#[test]
fn the_builtin_headers_are_off_when_a_searched_directory_has_a_stdio_h() {
    for (script, expected) in [
        ("put a/x.h; dirs -Ia", "a include <bsd29>"),
        ("put a/stdio.h; dirs -Ia", "a include"),
        ("put a/stdio.h; dirs -isystem a", "a include"),
        ("put include/stdio.h; dirs", "include"),
        ("put p/include/stdio.h; dirs", "p/include include"),
        ("put p/include/x.h; dirs", "p/include include <bsd29>"),
        ("put p/include/bsd29/x.h; dirs", "p/include/bsd29 include"),
        ("mkdir -p a/stdio.h; dirs -Ia", "a include <bsd29>"),
    ] {
        assert_searches(script, expected);
    }
}

#[test]
fn empty_folders_hide_nothing() {
    let script = "mkdir -p p/include/bsd29/sys; put p/include/stdio.h; dirs";
    assert_searches(script, "p/include include");
}

#[test]
fn a_flat_include_is_used_only_in_a_pdp11_tree() {
    let (used, skipped) = ("p/include include", "include <bsd29>");
    for (script, expected) in [
        (
            "put p/include/stdio.h; programs p/bin cargo-pdp11 pdp11-as",
            used,
        ),
        ("put p/include/stdio.h; programs p/bin pdp11-c0 make", used),
        (
            "put p/include/stdio.h 'FILE _iob[];'; programs p/bin make",
            used,
        ),
        ("put p/include/stdio.h; programs p/bin python3", skipped),
        ("put p/include/lzma.h; programs p/bin xz", skipped),
        ("put p/include/lzma.h; put p/lib/liblzma.so.5", skipped),
        ("put p/include/lzma.h; programs p/bin pdp11-c0 xz", skipped),
        (
            "put p/include/stdio.h; put p/include/stdint.h; programs p/bin pdp11-c0",
            skipped,
        ),
    ] {
        assert_searches(&format!("{script}; dirs"), expected);
    }
}

#[test]
fn a_universes_folder_is_used_in_any_prefix() {
    let script =
        "put p/include/v7/stdio.h; put p/include/stdint.h; programs p/bin xz; dirs --universe v7";
    assert_searches(script, "p/include/v7 include");
}

#[test]
fn links_to_a_compiler_lead_to_its_tree() {
    let script = "programs p/share/x/bin pdp11-c0; ln -s ../share/x/bin/pdp11-c0 p/bin
        put p/share/x/include/stdio.h; put p/include/stdio.h; dirs";
    assert_searches(script, "p/share/x/include include");
}

#[test]
fn include_in_the_working_directory_is_skipped_only_if_it_is_the_hosts() {
    let (used, skipped) = ("include <bsd29>", "<bsd29>");
    for (script, expected) in [
        (
            "put include/stdio.h; put include/stdint.h 'typedef long int64_t;'",
            skipped,
        ),
        ("mkdir conda-meta", skipped),
        ("programs bin python3 xz", skipped),
        ("put lib/liblzma.so", skipped),
        ("put include/stdint.h 'typedef int int16_t;'", used),
        ("programs bin emulator", used),
        ("programs bin emulator tool; put Makefile", used),
        (
            "put bin/build '#!/bin/sh'; put bin/test '#!/bin/sh'; put lib/libc.a",
            used,
        ),
    ] {
        assert_searches(&format!("put include/x.h; {script}; dirs"), expected);
    }
}

#[test]
fn isystem_comes_after_every_ordinary_directory() {
    let script = "dirs -isystem s -Is -Ia -isystemt -nostdinc";
    assert_searches(script, "a s t");
}
