//! The commands in the README and in `docs` do what the pages say.
//!
//! A `console` block is run in a copy of `fixtures/sample`, and must print what it shows. In an `sh`
//! block, whose output varies, each command must succeed. The `rust` blocks are doctests.

use pdp11_cpp_tests::{Sandbox, binary, xtask_binary};
use xtask::project::root;

/// Stand-ins for what the reader supplies. `cargo` runs in the checkout, as it does for the reader.
const PRELUDE: &str = r#"set -e; exec 2>&1
    export PREFIX="$PWD/prefix" TREE="$PWD/tree" PEER=pdp11-cpp PDP11_TOOLCHAIN="$PWD/stand-ins"
    cargo() (
        case "$*" in
        # These run this test or take minutes, so only their options are checked. The manual says so.
        test*|"xtask ci"|"xtask bench"*) set -- $(echo "$*" | sed 's/ -- .*//') --help ;;
        pdp11*) cargo-pdp11 "$@"; exit ;;
        "xtask install"*|"xtask compare"*) shift; task=$1; shift; set -- xtask "$task" --binary pdp11-cpp "$@" ;;
        install*) set -- "$@" --debug --root "$PREFIX" --target-dir "$SCRATCH_TARGET" ;;
        run*) set -- $(echo "$*" | sed 's/ --release//'); export CARGO_TARGET_DIR="$SCRATCH_TARGET" ;;
        esac
        cd "$CHECKOUT"
        if [ "$1" = xtask ]; then shift; "$XTASK" "$@"; else command cargo "$@"; fi
    )
"#;

fn check(page: &str) {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let sandbox = Sandbox::with(&[
        ("tree/usr/include/stdio.h", "#define EOF (-1)\n"),
        ("tree/a.c", "#include <stdio.h>\nEOF\n"),
    ]);
    sandbox.copy_in("fixtures/sample", ".");
    sandbox.add_stand_ins("stand-ins");
    if page == "docs/programs.md" {
        sandbox.add_recipe_inputs();
    }
    let variables = format!(
        "XTASK='{}' SCRATCH_TARGET='{}/manual'",
        xtask_binary(),
        env!("CARGO_TARGET_TMPDIR")
    );
    let run = |script: &str| sandbox.sh_with(binary(), &format!("{variables}\n{PRELUDE}{script}"));
    for block in text.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => _ = run(script).ok(),
            ("console", session) => {
                for step in format!("\n{session}").split("\n$ ").skip(1) {
                    let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                    assert_eq!(
                        run(command).stdout.trim_end(),
                        expected.trim_end(),
                        "{page}: {command}"
                    );
                }
            }
            (language, _) => assert!(
                ["rust", "rust,no_run", "toml", "text"].contains(&language),
                "{page}: {language}"
            ),
        }
    }
    for link in text
        .split("](")
        .skip(1)
        .filter_map(|rest| rest.split([')', '#']).next())
    {
        assert!(
            link.starts_with("https:")
                || root().join(page).with_file_name(link).exists()
                || link.is_empty(),
            "{page}: {link}"
        );
    }
}

#[test]
fn the_readme_is_true() {
    check("README.md");
}

#[test]
fn each_page_is_true() {
    for page in root().join("docs").read_dir_utf8().unwrap() {
        check(&format!("docs/{}", page.unwrap().file_name()));
    }
}
