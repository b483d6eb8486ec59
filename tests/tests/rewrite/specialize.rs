//! `specialize`: what it makes of each kind of conditional, and its promise.

use fastrand::Rng;
use pdp11_cpp::rewrite::{Sources, Specialize};
use pdp11_cpp::{Dialect, Options};
use pdp11_cpp_tests::Sandbox;
use pdp11_cpp_tests::invariants::with;

use crate::common::{options_in, sh, tokens};

#[track_caller]
fn assert_gives(flags: &str, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let sandbox = Sandbox::with(&[
            ("a.c", source),
            ("debug.h", "#define DEBUG\n"),
            ("loop.h", "#include \"loop.h\"\n#undef pdp11\n"),
        ]);
        assert_eq!(
            sh(&sandbox, &format!("pdp11 specialize {flags} a.c")).ok(),
            *expected,
            "{source}"
        );
    }
}

#[test]
fn decided_conditionals_go_with_their_dead_arms() {
    assert_gives(
        "-Uvax -Dpdp11 -DN=1+2 '-Df(x)=x*2'",
        &[
            (
                "a\n#ifdef vax\nb\n#else /* a\nb */\nc\n#else\nd\n#endif\ne\n",
                "a\nc\ne\n",
            ),
            ("#if N*2==5 && \\\n f(3)==6\nx\n#endif", "x\n"),
            (
                "#ifdef vax\ndon't /* \"\n#if 1\n#endif\n#endif\nlast",
                "last",
            ),
            (
                "\u{feff}#ifndef vax\r\nx\r\n#endif\r\n\x1a",
                "\u{feff}x\r\n\x1a",
            ),
            ("#if other(1) && vax\nx\n#endif\n", ""),
            (
                "#if 0\n#ifdef vax\nx\n#endif\n#endif\n#ifdef unix\n#endif\n",
                "#if 0\n#endif\n#ifdef unix\n#endif\n",
            ),
            (
                "#ifdef vax\n#elif 1\n#endif\n#ifdef vax\n",
                "#ifdef vax\n#elif 1\n#endif\n#ifdef vax\n",
            ),
        ],
    );
}

#[test]
fn what_remains_is_simplified() {
    for (condition, expected) in [
        (" defined(vax) || defined(sun)", " defined(sun)"),
        (" A && pdp11 /* c */", " A /* c */"),
        ("(defined(vax)||defined(sun))&&A", " defined(sun)&&A"),
        (" !(vax || A) || !pdp11 || B", " !(A) || B"),
        (" pdp11 ? A : B", " A"),
        (" (vax || A) == 1", " (vax || A) == 1"),
        (" 1 && A || vax", " 1 && A"),
    ] {
        assert_gives(
            "-Uvax -Dpdp11",
            &[(
                &format!("#if{condition}\n#endif\n"),
                &format!("#if{expected}\n#endif\n"),
            )],
        );
    }
}

#[test]
fn definitions_in_the_file_and_its_headers_count() {
    let test = "#ifdef DEBUG\nx\n#endif\n";
    for (before, after) in [
        ("#define DEBUG\n", "x\n"),
        ("#include \"debug.h\"\n", "x\n"),
        (
            "#include \"debug.h\"\n#undef DEBUG\n#include <absent.h>\n",
            "",
        ),
        ("#ifdef A\n#include \"debug.h\"\n#endif\n", test),
        ("#define H \"debug.h\"\n#include H\n", test),
        ("#define set define\n#set DEBUG\n", test),
        ("#include \"loop.h\"\n", ""),
    ] {
        assert_gives(
            "-UDEBUG",
            &[(&format!("{before}{test}"), &format!("{before}{after}"))],
        );
    }
}

#[test]
fn a_function_like_name_before_a_conditional_is_no_call_without_a_parenthesis() {
    let sandbox = Sandbox::with(&[("a.c", "#define f(a) a\nf\n#ifdef K\nx\n#endif\ny\n")]);
    assert_eq!(
        sh(&sandbox, "pdp11 specialize -UK a.c").ok(),
        "#define f(a) a\nf\ny\n"
    );
}

#[test]
fn a_conditional_that_has_to_stay_is_named() {
    for (flags, source, expected) in [
        (
            "--dialect v7",
            "#if K\n#endif\n#if !defined(X)\n#endif\n",
            "1:2: error: this #if is left",
        ),
        (
            "",
            "#define f(a) a\nf(\n#ifdef K\n1\n#else\n2,3\n#endif\n)\n",
            "3:2: error: this conditional is left, as it stands among the actuals of f",
        ),
        (
            "",
            "#define f(a) a\nf\n#ifdef K\nx\n#endif\n(1)\n",
            "3:2: error: this conditional is left, as it stands among the actuals of f",
        ),
        (
            "",
            "#define X 1||1\n#if !K && X\n#endif\n",
            "2:2: error: this conditional is left, as a macro in it",
        ),
    ] {
        let sandbox = Sandbox::with(&[("a.c", source)]);
        assert_eq!(
            sh(&sandbox, &format!("pdp11 specialize {flags} -DK a.c"))
                .ends(1, expected)
                .stdout,
            source
        );
    }
}

#[test]
fn a_header_is_specialised_only_as_far_as_suits_every_source_that_includes_it() {
    let header = "#ifdef DEBUG\nd\n#endif\n#ifdef vax\nv\n#endif\n";
    for all in ["", "--all"] {
        let sandbox = Sandbox::with(&[
            ("a.c", "#define DEBUG\n#include \"h.h\"\n"),
            ("b.c", "#include \"h.h\"\n"),
            ("h.h", header),
        ]);
        sh(
            &sandbox,
            &format!("pdp11 specialize {all} --write -UDEBUG -Uvax ."),
        )
        .ok();
        assert_eq!(sandbox.read("h.h"), "#ifdef DEBUG\nd\n#endif\n");
    }
}

#[test]
fn all_decides_as_a_real_run_does_and_blank_keeps_line_numbers() {
    let source = "#include \"debug.h\"\n#if defined(DEBUG) && unix\na\n#ifdef X\nb\n#endif\n#else\nc\n#endif\nd";
    assert_gives("--all", &[(source, "#include \"debug.h\"\na\nd")]);
    assert_gives(
        "--all --blank",
        &[(source, "#include \"debug.h\"\n\na\n\n\n\n\n\n\nd")],
    );
    assert_gives(
        "--blank -Uvax",
        &[(
            "#if vax || \\\n A\n#endif\n#ifdef vax\r\n#endif\r\n",
            "#if A\n\n#endif\n\r\n\r\n",
        )],
    );
    sh(
        &Sandbox::with(&[("a.c", "#include <absent.h>\n")]),
        "pdp11 specialize --all a.c",
    )
    .ends(1, "Can't find include file absent.h");
}

#[test]
fn list_counts_the_names_that_every_arm_tests() {
    let sandbox = Sandbox::with(&[
        ("a.c", "#if 0\n#ifdef b\n#endif\n#endif\n"),
        ("d/b.y", "#if defined(b) || a > 1\n#endif\n"),
        ("notes", "#ifdef c\n"),
    ]);
    assert_eq!(sh(&sandbox, "pdp11 specialize --list .").ok(), "b 2\na 1\n");
}

const NAMES: [&str; 5] = ["K", "L", "M", "X", "Y"];

fn expression(rng: &mut Rng, depth: usize) -> String {
    let name = NAMES[rng.usize(..NAMES.len())];
    let (kind, mut inner) = (rng.u8(..if depth == 0 { 4 } else { 14 }), || {
        expression(rng, depth - 1)
    });
    match kind {
        0 => name.to_owned(),
        1 => format!("defined({name})"),
        2 => format!("defined {name} "),
        3 => (name.as_bytes()[0] % 3).to_string(),
        4 | 5 => format!("{}||{}", inner(), inner()),
        6 | 7 => format!("{} && \\\n{}", inner(), inner()),
        8 => format!("!{}", inner()),
        9 | 10 => format!("({})", inner()),
        11 => format!("{} ? {} : {}", inner(), inner(), inner()),
        12 => format!("({}) == ({})&&1", inner(), inner()),
        _ => format!("{} - {}", inner(), inner()),
    }
}

fn lines(rng: &mut Rng, depth: usize, includes: &[&str]) -> String {
    let line = |_| {
        let name = NAMES[rng.usize(..NAMES.len())];
        match rng.u8(..12) {
            0 => format!(
                "#undef {name}\n#define {name} {}\n",
                ["0", "1", "2", "(-1)", "1+1", "1||0"][rng.usize(..6)]
            ),
            1 => format!("#undef {name}\n"),
            2 if !includes.is_empty() => {
                format!("#include \"{}\"\n", includes[rng.usize(..includes.len())])
            }
            3..8 if depth > 0 => {
                let mut text = match rng.u8(..4) {
                    0 => format!("#ifdef {name}\n"),
                    1 => format!("# ifndef {name} /* a\n#endif */\n"),
                    _ => format!("#if {}\n", expression(rng, 3)),
                };
                for ending in ["#else\n", "#else\n", "#endif it's\n"]
                    .into_iter()
                    .skip(rng.usize(..3))
                {
                    text += &(lines(rng, depth - 1, includes) + ending);
                }
                text
            }
            _ => format!("t{} {name};\n", rng.u16(..)),
        }
    };
    (0..3).map(line).collect()
}

/// The tokens of `a.c` and of `b.c`, for each of several sets of values of the unknown macros.
fn outcomes(options: &Options) -> Vec<Option<String>> {
    let choices: [&[&str]; 5] = [&[], &["X=1"], &["X=0", "Y=2"], &["X=2", "Y=1"], &["Y=0"]];
    let run = |values: &[&str], source| {
        let options = with(options, |options| {
            options
                .defines
                .extend(values.iter().map(|&value| value.into()))
        });
        let mut text = Vec::new();
        let is_success = options
            .preprocess_file(source, &mut text)
            .unwrap()
            .is_success();
        is_success.then(|| tokens(&String::from_utf8(text).unwrap()).join(" "))
    };
    choices
        .into_iter()
        .flat_map(|values| ["a.c", "b.c"].map(|source| run(values, source)))
        .collect()
}

#[test]
fn the_result_gives_the_same_tokens_for_any_other_macros_and_a_second_run_changes_nothing() {
    let programs = std::env::var("PROPTEST_CASES").map_or(300, |count| count.parse().unwrap());
    let (mut changed, mut compared) = (0, 0);
    for seed in 0..programs {
        let rng = &mut Rng::with_seed(seed);
        let files = [
            ("a.c", lines(rng, 3, &["g.h", "h.h"])),
            ("b.c", lines(rng, 2, &["h.h"])),
            ("g.h", lines(rng, 2, &["h.h"])),
            ("h.h", lines(rng, 1, &[])),
        ];
        let sandbox = Sandbox::with(&files.each_ref().map(|(name, text)| (*name, &**text)));
        let mut options = options_in(&sandbox);
        options.dialect = Dialect::ALL[rng.usize(..Dialect::ALL.len())];
        options.defines = vec!["K".into(), ["L=0", "L=1+1", "L=X"][rng.usize(..3)].into()];
        options.undefines = vec!["M".into()];
        let mut specialize = Specialize::default();
        specialize.blank = rng.bool();
        let operand = if rng.bool() { "." } else { "a.c" };
        let run = || specialize.run(&Sources::gather(&options, [operand]).unwrap());

        let (before, rewrite) = (outcomes(&options), run());
        let context = format!("seed {seed} in {}: {files:?}", options.dialect);
        rewrite.write().unwrap();
        for (before, after) in before
            .into_iter()
            .zip(outcomes(&options))
            .filter(|(before, _)| before.is_some())
        {
            assert_eq!(before, after, "{context}");
            compared += 1;
        }
        assert_eq!(String::from_utf8_lossy(&run().patch()), "", "{context}");
        changed += u64::from(!rewrite.files.is_empty());
    }
    assert!(
        changed > programs / 2 && compared > 5 * programs,
        "{changed} changed, {compared} compared"
    );
}
