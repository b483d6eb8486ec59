//! Past each limit there is one clear error, and below it there is none. All under 1 GB.

use pdp11_cpp_tests::{Ran, Sandbox, installed_binary};

fn run(source: &str, flags: &str) -> Ran {
    let sandbox = Sandbox::with(&[("a.c", source), ("empty.h", "")]);
    run_in(&sandbox, flags)
}

fn run_in(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.sh_with(
        installed_binary(),
        &format!("ulimit -v 1000000; pdp11-cpp -P {flags} a.c"),
    )
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn doubling(depth: usize, last: &str) -> String {
    lines(depth, |n| format!("#define m{n} m{0} m{0}", n + 1))
        + &format!("#define m{depth} {last}\nm0\n")
}

#[test]
fn past_a_limit_there_is_one_error() {
    let to_nothing =
        lines(40, |n| format!("#define m{n}()m{0}()m{0}()", n + 1)) + "#define m40()\nm0()\n";
    let in_actuals = format!("#define d(x) x x\n{}1{}\n", "d(".repeat(40), ")".repeat(40));
    for (source, phrase) in [
        (doubling(40, "x"), "past the limit of 64 MiB"),
        (doubling(40, ""), "past the limit of 64 MiB"),
        (to_nothing, "past the limit of 64 MiB"),
        (in_actuals, "past the limit of 64 MiB"),
        (
            format!("#define A {}A\n#if A\n#endif\n", "1+".repeat(500)),
            "macro recursion: A -> A",
        ),
        (
            format!("#if {}1\n#endif\n", "1+".repeat(600_000)),
            "limit of 1000000 operands",
        ),
        (
            format!("#define F(a) {}F(a)\nF()\n", "a/**/".repeat(10_000)),
            "macro recursion: F -> F",
        ),
        (
            format!(
                "#define d(x) x x\n#define e(x) d(d(d(d(d(d(d(d(x))))))))\n{}",
                "e(e(\n#define X 1\n))\n".repeat(100)
            ),
            "repeated directives",
        ),
        ("#define a a\na\n".into(), "macro recursion: a -> a"),
        (
            "#define w(x) x(x)\nw(w)\n".into(),
            "macro recursion: w -> w",
        ),
        (
            "#define g(x) g(x x x)\ng(1)\n".into(),
            "macro recursion: g -> g",
        ),
        (
            "#include \"a.c\"\n#include \"a.c\"\n".into(),
            "Unreasonable include nesting",
        ),
        (
            format!("#if {}\n#endif\n", "(".repeat(100_000)),
            "past the limit of 10000 levels",
        ),
        (
            format!("#if {}1\n#endif\n", "!".repeat(100_000)),
            "past the limit of 10000 levels",
        ),
        ("#include \"/dev/zero\"\n".into(), "limit of 128 MiB"),
    ] {
        for flags in ["", "-R", "-K -R"] {
            let ran = run(&source, &format!("{flags} -o a.i")).ends(1, phrase);
            assert!(ran.stderr.lines().count() < 20, "{}", ran.stderr);
        }
    }
}

#[test]
fn many_recursions_end_the_run_early() {
    let ran = run(&lines(10_000, |n| format!("#define m{n} m{n}\nm{n}")), "");
    assert!((2..50).contains(&ran.status), "{}", ran.status);
}

#[test]
fn headers_that_double_reach_the_limit_at_the_same_place_whatever_they_hold() {
    for last in [
        String::new(),
        "#define X 1\n".repeat(200) + "#define X 2\n",
        format!("#define X {}\n", "x".repeat(5000)),
        "#if 1+2+3\n#endif\n".repeat(100),
        "#define f(a) a a\n".to_owned() + &"f(f(unix))\n".repeat(100),
    ] {
        let sandbox = Sandbox::with(&[("a.c", "#include \"0.h\"\n"), ("40.h", &last)]);
        for n in 0..40 {
            sandbox.write(
                &format!("{n}.h"),
                format!("#include \"{}.h\"\n", n + 1).repeat(2),
            );
        }
        // `-K` scans every header, where the plain run replays digests.
        let [plain, scanned] = ["", "-K"].map(|flag| {
            run_in(&sandbox, &format!("{flag} -o /dev/null")).ends(1, "too many includes")
        });
        assert_eq!(plain.stderr, scanned.stderr);
    }
}

#[test]
fn a_source_near_the_limit_fares_alike_alone_in_a_batch_and_with_annotations() {
    for (depth, status) in [(6000, 0), (8000, 1)] {
        let header = format!(
            "#define F(x) x\n{}1{}\n",
            "F(".repeat(depth),
            ")".repeat(depth)
        );
        let include = "#include \"h.h\"\n";
        let sandbox = Sandbox::with(&[
            ("h.h", &header),
            ("a.c", include),
            ("b.c", include),
            ("c.c", include),
        ]);
        assert_eq!(run_in(&sandbox, "").status, status);
        assert_eq!(run_in(&sandbox, "-K").status, status);
        assert_eq!(
            run_in(&sandbox, "-j1 --out-dir o b.c c.c").status,
            3 * status
        );
    }
}

#[test]
fn endless_input_is_refused() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .sh_with(installed_binary(), "ulimit -v 1000000; pdp11-cpp /dev/zero")
        .ends(8, "limit of 128 MiB");
}

#[test]
fn the_limits_on_expansion_can_be_moved() {
    run(&doubling(10, "x"), "--max-expansion 1K").ends(1, "past the limit of 1024 bytes");
    run(&doubling(21, "x"), "").ends(1, "--max-expansion");
    assert_eq!(
        run(&doubling(21, "x"), "--max-expansion 1G")
            .ok()
            .matches('x')
            .count(),
        1 << 21
    );

    let chain = lines(100_001, |n| format!("#define m{n} m{}", n + 1)) + "m0";
    run(&chain, "").ends(1, "nested past the limit of 100000 calls");
    assert_eq!(run(&chain, "-R").ok().trim(), "m100001");
}

#[test]
fn below_the_limits_large_inputs_succeed() {
    let line = "a unix ".repeat(1_500_000);
    let formals = Vec::from_iter((0..1000).map(|n| format!("p{n}"))).join(",");
    for (source, expected) in [
        (
            lines(100_000, |n| format!("#define m{n} {n}")) + "m0 m99999",
            "0 99999".to_owned(),
        ),
        (
            lines(100_000, |n| format!("#define m {n}\n#undef m")) + "m",
            "m".into(),
        ),
        (
            lines(5000, |n| format!("#define m{n} m{}", n + 1)) + "m0",
            "m5000".into(),
        ),
        (
            format!("#define f(a)a\n{}x{}", "f(".repeat(5000), ")".repeat(5000)),
            "x".into(),
        ),
        (
            format!(
                "#define f({formals}) p999 p0\nf({})",
                formals.to_uppercase()
            ),
            "P999 P0".into(),
        ),
        (
            format!("#if {}1{}\nx\n#endif", "(".repeat(9000), ")".repeat(9000)),
            "x".into(),
        ),
        (
            "#if 1\n".repeat(100_000) + "x\n" + &"#endif\n".repeat(100_000),
            "x".into(),
        ),
        ("#include \"empty.h\"\n".repeat(100_000) + "x", "x".into()),
        (
            format!("#define f(a) a\nf({line})"),
            line.replace("unix", "1"),
        ),
        (line.clone(), line.replace("unix", "1")),
    ] {
        assert!(
            run(&source, "").ok().trim() == expected.trim(),
            "{}",
            &source[..40]
        );
    }
}

#[test]
fn many_options_and_nested_headers_succeed() {
    let sandbox = Sandbox::with(&[("a.c", "#include <0.h>\n"), ("d999/150.h", "D0 D999\n")]);
    (0..150)
        .for_each(|n| sandbox.write(&format!("d999/{n}.h"), format!("#include <{}.h>\n", n + 1)));
    let flags = lines(1000, |n| format!("-Id{n} -DD{n}={n}")).replace('\n', " ");
    assert_eq!(run_in(&sandbox, &flags).ok().trim(), "0 999");
}

#[test]
fn a_flood_of_errors_is_cut_short_and_still_fails() {
    let ran = run(&"#endif\n".repeat(100_000), "").ends(255, "99900 more messages are not shown");
    assert_eq!(ran.stderr.lines().count(), 101);
}

#[test]
fn annotating_an_actual_that_keeps_doubling_is_refused_within_the_memory() {
    let ran = run("#define a(x)a(x/**/x)\na(y)\n", "-K");
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr.contains("macro recursion: a -> a"),
        "{}",
        ran.stderr
    );
}
