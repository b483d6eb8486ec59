//! Trees whose `headers.json` has version 1.

use pdp11_cpp_tests::Sandbox;

use super::script;

/// Built-in headers as version 1 wrote them.
const ERRNO: &str =
    "/* Error numbers.  A program declares errno itself. */\n#include \"_errno.h\"\n";
const STAT: &str = "/* What stat reports.  Needs <sys/types.h>. */\n#include \"_inode.h\"\n\n\
    #define S_IFLNK  0120000\n#define S_IFQUOT 0140000\n";

const RECORD: &str = "p/share/pdp11-cpp/headers.json";
const IMPORT: [(&str, &str); 2] = [("stdio.h", "real\n"), ("sys/x.h", "x\n")];

/// The name and the text of each file of a set.
type Headers<'a> = &'a [(&'a str, &'a str)];

/// One universe's part of a version 1 record.
fn entry(universe: &str, imported: bool, files: Headers) -> String {
    let files = files
        .iter()
        .map(|(name, text)| format!(r#""{name}": {}"#, crc32fast::hash(text.as_bytes())));
    format!(
        r#""{universe}": {{"imported": {imported}, "files": {{{}}}}}"#,
        Vec::from_iter(files).join(", ")
    )
}

/// The tree `p`, with these sets and their record. `real` has the headers of `IMPORT`.
fn old_tree(sets: &[(&str, bool, Headers)]) -> Sandbox {
    let sandbox = Sandbox::with(&[("other/stdio.h", "other\n")]);
    for (name, text) in IMPORT {
        sandbox.write(&format!("real/{name}"), text);
    }
    let mut entries = Vec::new();
    for &(universe, imported, files) in sets {
        entries.push(entry(universe, imported, files));
        for (name, text) in files {
            sandbox.write(&format!("p/include/{universe}/{name}"), text);
        }
    }
    if !sets.is_empty() {
        sandbox.write(RECORD, format!("{{{}}}", entries.join(", ")));
    }
    sandbox
}

#[test]
fn a_version_1_tree_becomes_what_a_fresh_install_makes() {
    let sandbox = old_tree(&[
        (
            "v7",
            false,
            &[
                ("errno.h", ERRNO),
                ("stdio.h", "earlier\n"),
                ("dropped.h", ""),
            ],
        ),
        ("bsd2", false, &[("errno.h", ERRNO)]),
        ("bsd28", false, &[("sys/stat.h", STAT)]),
        ("bsd211", true, &IMPORT),
    ]);
    script(
        &sandbox,
        "mkdir p/bin; { cat lone-cpp; echo an earlier build; } >p/bin/pdp11-cpp
        stage --prefix p; stage --prefix p; stage --prefix fresh --headers bsd211=real
        diff -r -x headers.json p fresh",
    )
    .ok();
    assert!(sandbox.read(RECORD).contains("\"version\": 2"));
}

#[test]
fn edits_and_additions_outlast_the_upgrade() {
    let sandbox = old_tree(&[
        ("v7", false, &[("errno.h", ERRNO), ("ar.h", "earlier\n")]),
        ("bsd2", false, &[("errno.h", ERRNO)]),
    ]);
    sandbox.write("p/include/v7/errno.h", "edited\n");
    sandbox.write("p/include/bsd2/mine.h", "mine\n");
    let kept = script(
        &sandbox,
        "stage --prefix p; cd p/include; test -f v7/stdio.h; cat v7/errno.h bsd2/*",
    );
    assert_eq!(kept.ok(), format!("edited\n{ERRNO}mine\n"));
}

#[test]
fn a_version_1_import_may_be_the_only_copy_so_it_is_put_aside_when_replaced() {
    let sandbox = old_tree(&[("v7", true, &IMPORT)]);
    script(
        &sandbox,
        "stage --prefix p; stage --prefix p --headers v7=other; diff -r other p/include/v7
        diff -r real p/share/pdp11-cpp/replaced/1/include/v7",
    )
    .ok();
}

#[test]
fn an_edited_header_gets_back_the_parts_that_a_version_1_import_removed() {
    let sandbox = old_tree(&[("v7", true, &IMPORT)]);
    sandbox.write("p/include/v7/errno.h", format!("{ERRNO}/* edited */\n"));
    let output = script(
        &sandbox,
        "stage --prefix p; printf '#include <errno.h>\\nEDOM\\n' | p/bin/pdp11-cpp -P --universe v7",
    );
    assert_eq!(output.ok().trim(), "33");
}

#[test]
fn a_killed_version_1_install_is_mended_though_it_left_no_record() {
    let sandbox = old_tree(&[]);
    sandbox.write("p/include/v7/errno.h", ERRNO);
    sandbox.write("p/include/bsd2/errno.h", ERRNO);
    sandbox.write("p/include/bsd28/sys/stat.h", STAT);
    sandbox.write("p/.pdp11-cpp-a1B2c3/new-70", "a staged header\n");
    sandbox.write("p/.pdp11-cpp-backup/notes", "mine\n");
    script(
        &sandbox,
        "mkdir -p p/include/bsd279/sys p/include/bsd29/sys
        stage --prefix p; mv p/.pdp11-cpp-backup .; stage --prefix fresh; diff -r p fresh",
    )
    .ok();
}

#[test]
fn a_killed_version_1_import_is_finished() {
    let sandbox = old_tree(&[("v7", false, &[("errno.h", ERRNO), ("stdio.h", "earlier\n")])]);
    sandbox.write("p/include/v7/stdio.h", "real\n");
    sandbox.write("p/.pdp11-cpp-a1B2c3/old-0", "earlier\n");
    sandbox.write("p/.pdp11-cpp-a1B2c3/new-1", "x\n");
    sandbox.write(
        "p/.pdp11-cpp-a1B2c3/new-2",
        format!("{{{}}}", entry("v7", true, &IMPORT)),
    );
    script(
        &sandbox,
        "stage --prefix p; stage --prefix p; stage --prefix fresh --headers v7=real
        diff -r -x headers.json p fresh",
    )
    .ok();
}
