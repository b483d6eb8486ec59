//! Finding headers, and the built-in ones.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use pdp11_cpp::{Dialect, Options, Universe};
use pdp11_cpp_tests::Sandbox;
use pdp11_cpp_tests::invariants::{fast_paths_change_nothing, run, with};

fn in_sandbox(sandbox: &Sandbox) -> Options {
    with(&Options::default(), |options| {
        options.working_dir = Some(sandbox.root.clone().into());
        options.line_markers = false;
    })
}

#[test]
fn a_report_lists_the_files_opened_and_the_paths_tried_in_vain() {
    let main = "#include \"x.h\"\n#include <x.h>\n#include <errno.h>\n";
    let sandbox = Sandbox::with(&[("src/a.c", main), ("two/x.h", "")]);
    let options = with(&in_sandbox(&sandbox), |options| {
        options.include_dirs = vec!["one".into(), "two".into()]
    });
    let report = options.preprocess_file("src/a.c", std::io::sink()).unwrap();
    let names =
        |paths: &[Arc<Path>]| Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
    assert_eq!(names(&report.opened), ["src/a.c", "two/x.h", "two/x.h"]);
    assert_eq!(
        names(&report.missed),
        [
            "src/x.h",
            "one/x.h",
            "one/errno.h",
            "two/errno.h",
            "include/errno.h"
        ]
    );
}

#[test]
fn each_call_sees_the_headers_as_they_are_now() {
    let sandbox = Sandbox::with(&[("include/x.h", "old\n")]);
    let (options, source) = (in_sandbox(&sandbox), b"#include \"x.h\"\n".repeat(3));
    assert_eq!(run(&options, "a.c", &source).0, b"\nold\n".repeat(3));
    sandbox.write("include/x.h", "new\n");
    assert_eq!(run(&options, "a.c", &source).0, b"\nnew\n".repeat(3));
    sandbox.write("x.h", "nearer\n");
    assert_eq!(run(&options, "a.c", &source).0, b"\nnearer\n".repeat(3));
}

#[test]
fn a_recorded_header_is_replayed_only_where_all_that_it_depends_on_is_unchanged() {
    let header = "plain a_very_long_name_indeed USED f(1)\n#if !5\nstale\n#endif\n#define MADE 1\n#undef GONE\n";
    let include = "#include \"x.h\"\n";
    let mut options = Options::default();
    options.virtual_headers.insert("x.h".into(), header.into());
    options
        .virtual_headers
        .insert("outer.h".into(), include.into());
    for change in [
        "#define plain 1\n",
        "#define a_very_long_name_indeed 1\n",
        "#undef USED\n",
        "#undef f\n#define f(a) a a\n",
        "#undef MADE\n#define MADE 2\n",
        "#define GONE\n",
        "#if 0\n#endif\n",
    ] {
        for (dialect, include) in [
            (Dialect::Bsd29, include),
            (Dialect::V7, "#include \"outer.h\"\n"),
        ] {
            options.dialect = dialect;
            let source = format!(
                "#define USED 1\n#define f(a) a\n{}{change}{include}MADE GONE\n",
                include.repeat(4)
            );
            fast_paths_change_nothing(&options, "a.c", source.as_bytes());
        }
    }
}

#[test]
fn every_builtin_header_is_clean_alone_and_with_the_others_in_every_dialect() {
    for universe in [
        Universe::V7,
        Universe::Bsd28,
        Universe::Bsd29,
        Universe::Bsd211,
    ] {
        let public = universe
            .builtin_headers()
            .filter(|(name, _)| !name.contains('_'));
        let lines: Vec<_> = public
            .map(|(name, _)| format!("#include <{name}>\n"))
            .collect();
        assert!(lines.len() >= 20);
        for &dialect in Dialect::ALL {
            let options = with(&Options::default(), |options| {
                (options.universe, options.dialect) = (universe, dialect)
            });
            for source in lines.iter().chain([&lines.concat().repeat(2)]) {
                let (_, report) = run(&options, "a.c", source.as_bytes());
                assert_eq!(report.diagnostics, [], "{universe} in {dialect}: {source}");
            }
        }
    }
}

#[test]
fn each_universe_has_its_own_systems_constants() {
    let source = b"#include <stdio.h>\n#include <signal.h>\nBUFSIZ NSIG";
    for (universe, expected) in [
        ("v7", ["512", "17"]),
        ("2.8", ["512", "17"]),
        ("2.9", ["512", "17"]),
        ("2.11", ["1024", "32"]),
    ] {
        let options = with(&Options::default(), |options| {
            options.universe = universe.parse().unwrap()
        });
        let text = String::from_utf8(run(&options, "a.c", source).0).unwrap();
        assert_eq!(
            Vec::from_iter(text.lines().last().unwrap().split_whitespace()),
            expected,
            "{universe}"
        );
    }
}

#[test]
fn bsd28_differs_from_bsd29_where_the_systems_did() {
    let source = b"#include <stdio.h>\n#include <errno.h>\n#include <sgtty.h>\n\
        #include <sys/types.h>\n#include <sys/stat.h>\n#include <a.out.h>\n\
        NETLDISC NTTYDISC _IOTTY _IOPIPE _IODISK _IOLBF S_IFLNK EQUOT ELOOP B19200";
    for (universe, expected, has_overlay_byte) in [
        (
            Universe::Bsd28,
            "1 2 0400 01000 02000 _IOLBF S_IFLNK 35 ELOOP B19200",
            true,
        ),
        (
            Universe::Bsd29,
            "2 1 _IOTTY _IOPIPE _IODISK 0400 0120000 35 36 14",
            false,
        ),
    ] {
        let options = with(&Options::default(), |options| options.universe = universe);
        let text = String::from_utf8(run(&options, "a.c", source).0).unwrap();
        let values = Vec::from_iter(text.lines().last().unwrap().split_whitespace());
        assert_eq!(values.join(" "), expected);
        assert_eq!(text.contains("n_ovly"), has_overlay_byte);
    }
}

#[test]
fn no_universe_borrows_the_headers_of_another() {
    let mut seen = BTreeSet::new();
    for universe in Universe::ALL {
        let set = Vec::from_iter(universe.builtin_headers());
        assert!(set.is_empty() || seen.insert(set), "{universe}");
    }
    assert_eq!(seen.len(), 4);
}

#[test]
fn every_file_in_the_headers_folder_is_built_in() {
    let builtin = Universe::ALL
        .iter()
        .flat_map(|universe| universe.builtin_headers());
    let builtin: BTreeSet<_> = builtin.map(|(_, text)| text.to_vec()).collect();
    let files = walkdir::WalkDir::new(xtask::project::root().join("pdp11-cpp/headers"))
        .into_iter()
        .flatten();
    let on_disk: BTreeSet<_> = files
        .filter_map(|entry| std::fs::read(entry.path()).ok())
        .collect();
    assert!(builtin == on_disk);
}
