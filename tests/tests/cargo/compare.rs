//! `cargo xtask compare` and `golden` can tell right from wrong.

use pdp11_cpp_tests::{Ran, Sandbox, xtask_binary};

/// Runs xtask beside `./faulty`, which is the preprocessor with another dialect.
fn xtask(sandbox: &Sandbox, arguments: &str) -> Ran {
    sandbox.write("faulty", "#!/bin/sh\nexec pdp11-cpp --dialect=v7 \"$@\"\n");
    sandbox.sh(&format!(
        "chmod +x faulty; '{}' {arguments}",
        xtask_binary()
    ))
}

#[test]
fn a_tree_is_sorted_into_identical_different_and_failed() {
    let sandbox = Sandbox::with(&[
        ("t/same.c", "N\n"),
        ("t/-dash.c", "N\n"),
        ("t/d/differs.c", "\n#if 40000>0\nwide\n#endif\n"),
        ("t/broken.c", "#endif\n"),
    ]);
    let ran = xtask(
        &sandbox,
        "compare --binary pdp11-cpp --peer ./faulty t -- -DN=1",
    )
    .ends(1, "not the same");
    let expected = "broken.c: both failed: broken.c:1:2: error: If-less endif
d/differs.c: different, from line 3 of the output
2 identical, 1 different, 1 failed (0 with pdp11-cpp only, 0 with the peer only, 1 with both)\n";
    assert_eq!(ran.stdout, expected);
    xtask(&sandbox, "compare --binary pdp11-cpp --peer pdp11-cpp t").ok();
    xtask(&sandbox, "compare --peer pdp11-cpp t -- -I inc")
        .ends(1, "could be taken for an output file");
}

#[test]
fn generated_programs_expose_a_faulty_peer() {
    let sandbox = Sandbox::with(&[]);
    assert!(
        xtask(
            &sandbox,
            "compare --binary pdp11-cpp --peer pdp11-cpp --generate 30"
        )
        .ok()
        .contains("identical")
    );
    xtask(
        &sandbox,
        "compare --binary pdp11-cpp --peer ./faulty --generate 30",
    )
    .ends(1, "unexplained");
}

#[test]
fn the_suites_expose_a_faulty_binary_with_a_diff() {
    let ran = xtask(
        &Sandbox::with(&[]),
        "golden --binary ./faulty stale_operand",
    )
    .ends(1, "some cases failed");
    assert!(
        ran.stdout
            .contains("bsd28/stale_operand_fixed: output differs")
            && ran.stdout.contains("\n+true_0\\n\n")
    );
    assert!(
        ran.stdout.ends_with("2 passed, 1 failed\n"),
        "{}",
        ran.stdout
    );
}
