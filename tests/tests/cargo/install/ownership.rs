//! An install changes only what it wrote.

use pdp11_cpp_tests::Sandbox;

use super::{HELLO, script, stdio_of};

fn two_systems() -> Sandbox {
    Sandbox::with(&[
        HELLO,
        ("real/stdio.h", "real\n"),
        ("real/sys/mine.h", "mine\n"),
        ("other/stdio.h", "other\n"),
    ])
}

#[test]
fn nothing_is_written_or_removed_through_a_link() {
    for (link, first, second) in [
        ("include/v7", 0, 1),
        ("include", 1, 1),
        ("include/v7/sys", 0, 0),
        ("share/man", 0, 0),
        ("share/pdp11-cpp", 1, 1),
        ("bin", 1, 1),
    ] {
        let sandbox = two_systems();
        let before = script(
            &sandbox,
            &format!("mkdir -p $(dirname p/{link}); ln -s $PWD/real p/{link}; listing real"),
        )
        .ok();
        script(&sandbox, "stage --prefix p --headers v7=real").ends(first, "");
        script(&sandbox, "stage --prefix p --headers v7=other").ends(second, "");
        script(&sandbox, "stage --prefix p");
        assert_eq!(script(&sandbox, "listing real").ok(), before, "{link}");
        assert!(sandbox.root.join("p").join(link).is_symlink());
    }
}

#[test]
fn a_set_that_was_moved_out_and_linked_back_is_the_users() {
    let sandbox = two_systems();
    let before = script(
        &sandbox,
        "stage --prefix p; mv p/include/v7 out; ln -s ../../out p/include/v7; listing out",
    )
    .ok();
    script(&sandbox, "stage --prefix p --headers v7=other")
        .ends(1, "a link or a file is in the way");
    assert_eq!(
        script(&sandbox, "stage --prefix p; listing out").ok(),
        before
    );
}

#[test]
fn importing_a_folder_onto_itself_does_not_make_its_files_ours() {
    let sandbox = two_systems();
    script(
        &sandbox,
        "mkdir -p p/include; cp -r real p/include/v7; stage --prefix p --headers v7=p/include/v7",
    )
    .ok();
    script(&sandbox, "stage --prefix p --headers v7=other").ends(1, "has your own headers");
    script(&sandbox, "stage --prefix p; diff -r real p/include/v7").ok();

    script(
        &sandbox,
        "echo edited >p/include/bsd29/ar.h; echo added >p/include/bsd29/x.h
        stage --prefix p --headers bsd29=p/include/bsd29
        stage --prefix p --headers bsd29=other",
    )
    .ok();
    assert_eq!(
        sandbox.sh("cd p/include/bsd29; grep -r '' . | sort").ok(),
        "./ar.h:edited\n./stdio.h:other\n./x.h:added\n"
    );
}

#[test]
fn another_systems_folder_is_not_filled_with_builtin_headers() {
    let sandbox = Sandbox::with(&[("p/include/v7/sys/types.h", "mine\n")]);
    assert_eq!(
        script(&sandbox, "stage --prefix p; find p/include/v7 -type f").ok(),
        "p/include/v7/sys/types.h\n"
    );
}

#[test]
fn an_edited_header_keeps_what_it_includes_until_it_is_deleted() {
    let sandbox = two_systems();
    let source = "printf '#include <stdio.h>\\n#include <sys/stat.h>\\nEOF S_IFDIR'";
    let output = script(
        &sandbox,
        &format!(
            "stage --prefix p; cd p/include/bsd29
        echo '/* mine */' | tee -a stdio.h >>sys/stat.h; cd ../../..
        stage --prefix p --headers bsd29=real; stage --prefix p
        {source} | p/bin/pdp11-cpp -P | tail -1"
        ),
    );
    assert_eq!(
        output
            .ends(0, "stdio.h, which is yours")
            .stdout
            .replace(' ', ""),
        "(-1)040000"
    );
    script(
        &sandbox,
        "rm p/include/bsd29/stdio.h p/include/bsd29/sys/stat.h
        stage --prefix p --headers bsd29=real; diff -r real p/include/bsd29",
    )
    .ok();
}

#[test]
fn an_import_can_turn_a_folder_into_a_file_and_back() {
    let sandbox = two_systems();
    sandbox.write("other/sys", "a file\n");
    script(&sandbox, "for set in real other real; do stage --prefix p --headers v7=$set; diff -r $set p/include/v7; done").ok();
}

#[test]
fn another_program_of_the_same_name_is_put_aside_and_other_files_are_kept() {
    let sandbox = Sandbox::with(&[
        HELLO,
        ("p/bin/pdp11-cpp", "first\n"),
        ("p/share/man/man1/pdp11-cpp.1", "page\n"),
    ]);
    script(&sandbox, "stage --prefix p").ends(0, "share/pdp11-cpp/replaced/1");
    script(&sandbox, "echo second >target; ln -sf $PWD/target p/bin/pdp11-cpp; stage --prefix p; stage --prefix p").ok();
    let kept =
        sandbox.sh("cat p/share/pdp11-cpp/replaced/*/bin/pdp11-cpp target p/share/man/man1/*.1");
    assert_eq!(kept.ok(), "first\nsecond\nsecond\npage\n");
    assert_eq!(
        stdio_of(&sandbox, "p/bin/pdp11-cpp"),
        "p/include/bsd29/stdio.h"
    );
}

#[test]
fn a_record_that_cannot_be_trusted_stops_the_install() {
    let outside =
        r#"{"version": 2, "imports": [], "files": {"../x": {"crc32": 0, "origin": "toolchain"}}}"#;
    for (record, phrase) in [
        ("{", "is damaged"),
        (r#"{"version": 3}"#, "a later release"),
        (outside, "is not inside"),
    ] {
        let sandbox = Sandbox::with(&[("p/share/pdp11-cpp/headers.json", record), ("x", "")]);
        script(&sandbox, "stage --prefix p").ends(1, phrase);
        assert_eq!(
            sandbox.files(),
            ["lone-cpp", "p/share/pdp11-cpp/headers.json", "x"]
        );
    }
}

#[test]
fn installs_at_the_same_time_take_turns() {
    let sandbox = two_systems();
    script(
        &sandbox,
        "stage --prefix p --headers v6=real & first=$!
        stage --prefix p --headers v7=other; wait $first
        stage --prefix q --headers v6=real --headers v7=other; diff -r p q",
    )
    .ok();
}
