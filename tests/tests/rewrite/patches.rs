//! Patches, and writing all the files or none.

use fastrand::Rng;
use pdp11_cpp::rewrite::{Sources, Specialize, backport};
use pdp11_cpp_tests::invariants::with;
use pdp11_cpp_tests::{Sandbox, lacks};

use crate::common::{options_in, sh};

const SOURCE: &str = "#ifdef vax\nold\n#endif\nnew\n";

#[test]
fn patch_and_git_apply_give_what_writing_does() {
    if lacks("patch") || lacks("git") {
        return;
    }
    let pieces = [
        "a\n",
        "b\r\n",
        "\n",
        "caf\u{e9}\n",
        "#ifdef vax\nx\n#endif\n",
        "#ifndef vax\r\n#endif\r\n",
        "// c\n",
        "#if A\n#elif B\n#endif\n",
        "x\\\n",
    ];
    let (sandbox, mut rng) = (Sandbox::with(&[]), Rng::with_seed(1978));
    for (index, name) in (0..60).zip(
        [
            "plain",
            "with space",
            "quo\"te",
            "tab\t",
            "caf\u{e9}",
            "-dash",
        ]
        .into_iter()
        .cycle(),
    ) {
        let mut text =
            String::from_iter((0..rng.usize(1..25)).map(|_| pieces[rng.usize(..pieces.len())]));
        text.truncate(text.trim_end().len().max(text.len() - rng.usize(..2)));
        sandbox.write(&format!("written/{index}{name}.c"), text);
    }
    for command in ["specialize -Uvax", "specialize --blank -Dvax", "backport"] {
        let script = format!(
            "set -e; rm -rf w p g; for copy in w p g; do cp -r written $copy; done; cd w
             pdp11 {command} --diff . > ../diff; test -s ../diff; pdp11 {command} --write .
             cd ../p; patch --binary -s -p1 < ../diff; cd ../g; git apply --whitespace=nowarn ../diff
             cd ..; diff -r w p; diff -r w g"
        );
        sh(&sandbox, &script).ok();
    }
}

#[test]
fn a_patch_has_three_lines_of_context_and_says_where_a_newline_is_lacking() {
    let sandbox = Sandbox::with(&[(
        "d/a.c",
        "1\n2\n3\n4\nx // c\n5\n6\n7\n8\n9\n10\n11\ny // d\nz;",
    )]);
    let expected = "--- a/d/a.c\n+++ b/d/a.c\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-x // c\n+x /* c */\n 5\n 6\n 7\n\
                    @@ -10,5 +10,5 @@\n 9\n 10\n 11\n-y // d\n+y /* d */\n z;\n\\ No newline at end of file\n";
    assert_eq!(sh(&sandbox, "pdp11 backport $PWD/d/../d").ok(), expected);

    let sandbox = Sandbox::with(&[("a.c", "1\nint y;")]);
    let expected = "--- a/a.c\n+++ b/a.c\n@@ -1,2 +1,2 @@\n 1\n-int y;\n\\ No newline at end of file\n\
                    +int z;\n\\ No newline at end of file\n";
    assert_eq!(sh(&sandbox, "pdp11 rename y=z a.c").ok(), expected);
}

#[test]
fn writing_keeps_modes_and_links_and_edits_a_file_once() {
    let sandbox = Sandbox::with(&[("a.c", SOURCE), ("b.c", SOURCE), ("outside/c.c", SOURCE)]);
    let script = "chmod 751 a.c; ln -s a.c soft.c; ln b.c hard.c; mkdir d; ln -s ../outside/c.c d/link.c
        pdp11 specialize --write -Uvax soft.c a.c b.c hard.c d; stat -c '%a %h %F' a.c soft.c hard.c; cat a.c b.c hard.c";
    assert_eq!(
        sh(&sandbox, script).ok(),
        "751 1 regular file\n777 1 symbolic link\n644 2 regular file\nnew\nnew\nnew\n"
    );
    assert_eq!(sandbox.read("outside/c.c"), SOURCE);
}

#[test]
fn one_file_that_cannot_be_written_leaves_them_all() {
    let sandbox = Sandbox::with(&[("a.c", SOURCE), ("b.c", SOURCE)]);
    sh(&sandbox, "chmod a-w b.c; pdp11 specialize --write -Uvax .").ends(1, "read-only");
    sh(&sandbox, "chmod u+w b.c; pdp11 specialize -Uvax a.c >> a.c").ends(2, "one of the sources");
    sh(&sandbox, "pdp11 specialize --write -Uvax a.c absent.c").ends(1, "can't read absent.c");

    let options = with(&options_in(&sandbox), |options| {
        options.undefines.push("vax".into())
    });
    let rewrite = Specialize::default().run(&Sources::gather(&options, ["."]).unwrap());
    sandbox.write("b.c", "edited meanwhile\n");
    assert!(
        rewrite
            .write()
            .unwrap_err()
            .to_string()
            .contains("b.c: it has changed since it was read")
    );
    assert_eq!(
        [sandbox.read("a.c"), sandbox.read("b.c")],
        [SOURCE, "edited meanwhile\n"]
    );
    assert_eq!(sandbox.files(), ["a.c", "b.c"]);
}

#[test]
fn a_file_that_is_not_text_or_changes_during_the_run_is_named_and_left() {
    let sandbox = Sandbox::with(&[("a.c", "x // c\n"), ("mac.c", "x // c\ry\r")]);
    let options = options_in(&sandbox);
    let sources = Sources::gather(&options, ["."]).unwrap();
    sandbox.write("a.c", "longer // c\n");
    let rewrite = backport(&sources);
    let refusals = Vec::from_iter(rewrite.refusals.iter().map(ToString::to_string));
    assert!(
        rewrite.files.is_empty()
            && refusals[0] == "a.c: error: it has changed since it was read"
            && refusals[1].contains("carriage return"),
        "{refusals:?}"
    );
}
