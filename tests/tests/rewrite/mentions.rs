//! `where`.

use pdp11_cpp_tests::Sandbox;

use crate::common::sh;

#[test]
fn each_place_in_a_folder_is_shown_once_with_its_kind_and_its_line() {
    let header = "#ifdef vax\n#define N 4\n#else\n#define\tN 2\n#endif\n#define TWICE (N+N)\n";
    let sandbox = Sandbox::with(&[
        ("h/n.h", header),
        (
            "a/a.c",
            "#include \"../h/n.h\"\n#include <absent.h>\n\tx = N; /* N */ \"N\" TWICE\n#if N > 1\n#undef N\n#endif\nN\n",
        ),
        (
            "b/b.s",
            "#include <n.h>\n#define cat(a,b) a/**/b\nTWICE cat(,N)\n#if 0\nN\n#ifndef N\n#endif\n#endif\n",
        ),
    ]);
    let expected = "a/a.c:3:6: expand: x = N; /* N */ \"N\" TWICE
a/a.c:4:5: test: #if N > 1
a/a.c:5:8: undefine: #undef N
b/b.s:3:12: expand: TWICE cat(,N)
b/b.s:6:9: test: #ifndef N
h/n.h:2:9: define: #define N 4
h/n.h:4:9: define: #define\tN 2
h/n.h:6:16: expand: #define TWICE (N+N)
h/n.h:6:18: expand: #define TWICE (N+N)
";
    assert_eq!(sh(&sandbox, "pdp11 where N -Ih .").ok(), expected);
    assert_eq!(sh(&sandbox, "pdp11 where OTHER").ok(), "");
}

#[test]
fn options_and_system_headers_are_places_too() {
    let sandbox = Sandbox::with(&[("a.c", "#include <stdio.h>\nEOF D\n")]);
    let places = sh(&sandbox, "pdp11 where EOF a.c; pdp11 where D -DD=1 a.c").ok();
    let starts = [
        "<bsd29>/_stdio.h:",
        "a.c:2:1: expand: EOF D",
        "<command line>:1:1: define: D 1",
        "a.c:2:5: expand",
    ];
    assert!(
        places.lines().count() == 4
            && places
                .lines()
                .zip(starts)
                .all(|(line, start)| line.starts_with(start)),
        "{places}"
    );
}
