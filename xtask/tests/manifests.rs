//! The checks that read a manifest pass on what it records, and fail on anything else.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use xtask::project::{scratch_in, write_file};
use xtask::{corpus, process};

#[test]
fn a_corpus_passes_only_with_the_recorded_output_and_success() {
    let (_guard, tree) = scratch_in(std::env::temp_dir()).unwrap();
    let manifest = tree.join("manifest.tsv");
    let passes = |script: &str, row: &str| {
        write_file(&manifest, format!("file\tflags\ta\tx\n{row}\n")).unwrap();
        corpus::check(&["sh", "-c", script, "sh"], &manifest, &tree).is_ok()
    };
    // The digest is the start of the SHA-256 of `abc`.
    let (joins, row) = ("printf %s \"$@\"", "c\tb\tba7816bf8f01\t-");
    assert!(passes(joins, row));
    assert!(!passes("printf abd", row));
    assert!(!passes("printf abc; exit 1", row));
    for checks_nothing in ["c\tb\t-\t-", "c\tb\t\t-", "c\tb\tba7816bf8f01"] {
        assert!(!passes(joins, checks_nothing));
    }
}

#[test]
fn a_rebuild_names_each_program_that_differs_or_fails() {
    let (_guard, root) = scratch_in(std::env::temp_dir()).unwrap();
    let driver = r#"#!/bin/sh
        test "$1 $2 $3 $4 $5 $6 $8 ${10}" = "cc --universe v7 --dialect v7 --sysroot -o -O" && cp "${11}" "$9""#;
    for (path, text) in [
        ("driver", driver),
        ("tree/bin/a", "same"),
        ("tree/a.c", "same"),
        ("tree/b.c", "sane"),
    ] {
        write_file(&root.join(path), text).unwrap();
    }
    std::fs::set_permissions(root.join("driver"), PermissionsExt::from_mode(0o755)).unwrap();
    for (source, succeeds, phrase) in [
        ("a.c", true, "2 of 2 programs"),
        ("b.c", false, "bin/a: it differs from byte 2"),
        ("c.c", false, "bin/a: the build failed"),
    ] {
        let manifest = format!("shipped\tcc arguments\nbin/a\t-O a.c\nbin/a\t-O {source}\n");
        write_file(&root.join("list.tsv"), manifest).unwrap();
        let mut command = process::command(env!("CARGO_BIN_EXE_xtask"), &root);
        command.args(["rebuild", "--binary", "./driver", "list.tsv", "tree"]);
        let outcome = process::capture(&mut command, 60).unwrap();
        let stdout = String::from_utf8_lossy(&outcome.stdout);
        assert_eq!(outcome.succeeded(), succeeds, "{stdout}{}", outcome.stderr);
        assert!(stdout.contains(phrase), "{stdout}");
    }
}
