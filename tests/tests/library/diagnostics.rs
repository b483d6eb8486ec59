//! Typed diagnostics and their places.

use pdp11_cpp::{Dialect, Options, Problem, Severity};
use pdp11_cpp_tests::invariants::{run, with};

pub fn messages(options: &Options, source: &str) -> Vec<String> {
    let (_, report) = run(options, "a.c", source.as_bytes());
    let without_hint =
        |text: String, notes: usize| text.lines().take(1 + notes).collect::<Vec<_>>().join("\n");
    report
        .diagnostics
        .iter()
        .map(|one| without_hint(one.to_string(), one.notes.len()))
        .collect()
}

#[test]
fn positions_are_true_where_the_counter_has_drifted() {
    let source = b"#define twice(a) a a\ntwice(\n\n) __LINE__\n#  bogus\n";
    let (text, report) = run(&Options::default(), "a.c", source);
    assert!(text.ends_with(b" 8\n\n"));
    let [error] = &report.diagnostics[..] else {
        panic!()
    };
    assert_eq!(
        (error.severity, &error.problem),
        (Severity::Error, &Problem::UnknownDirective("bogus".into()))
    );
    assert_eq!(error.location.span.to_string(), "a.c:5:4");
    assert_eq!(error.location.excerpt.as_ref().unwrap().text, b"#  bogus");
}

#[test]
fn notes_give_the_macro_chain_and_then_the_include_chain() {
    let mut options = Options::default();
    options
        .virtual_headers
        .insert("outer.h".into(), "\n#include \"inner.h\"\n".into());
    options
        .virtual_headers
        .insert("inner.h".into(), "#if 1 + RATE\n#endif\n".into());
    let source = "#define TICK (60/HZ)\n#define RATE TICK\n#include \"outer.h\"\n";
    let expected = "./inner.h:1:9: error: division by zero in #if
a.c:1:9: note: in the expansion of TICK, defined here
a.c:2:9: note: in the expansion of RATE, defined here
./outer.h:2:10: note: included from here
a.c:3:10: note: included from here";
    assert_eq!(messages(&options, source), [expected]);
}

#[test]
fn a_redefinition_points_at_the_earlier_one_however_far_back() {
    let source = format!(
        "\t\n#define N 1\n{}#define N 2\n",
        "filler\n".repeat(100_000)
    );
    let expected =
        "a.c:100003:9: warning: N redefined\na.c:2:9: note: the earlier definition is here";
    assert_eq!(messages(&Options::default(), &source), [expected]);
}

#[test]
fn recursion_is_one_error_however_often_it_is_used_and_the_run_goes_on() {
    let source = "#define in ping\n#define ping pong\n#define pong ping\n#if in\n#endif\nping pong\n#endif\n";
    let (_, report) = run(&Options::default(), "a.c", source.as_bytes());
    let problems: Vec<_> = report
        .diagnostics
        .into_iter()
        .map(|one| one.problem)
        .collect();
    assert_eq!(
        problems,
        [
            Problem::Recursion(vec!["ping".into(), "pong".into()]),
            Problem::StrayEndif
        ]
    );
}

#[test]
fn a_bad_condition_is_blamed_on_the_token_and_the_reason() {
    for (condition, expected) in [
        (
            "EMPTY > 0",
            "11: error: syntax error in #if: no value before `>`",
        ),
        ("1 +", "8: error: syntax error in #if: no value at the end"),
        (
            "1<2<3",
            "8: error: syntax error in #if: comparisons don't chain",
        ),
        ("f(1)", "6: error: syntax error in #if: unexpected `(`"),
        ("(1?2)", "9: error: syntax error in #if: unexpected `)`"),
        (
            "(1",
            "7: error: syntax error in #if: a `)` or a `:` is missing",
        ),
        ("1u", "5: error: Illegal number 1u"),
        ("1<<-1", "6: error: shift by a negative count in #if"),
    ] {
        let source = format!("#define EMPTY\n#if {condition}\n#endif\n");
        assert_eq!(
            messages(&Options::default(), &source),
            [format!("a.c:2:{expected}")]
        );
    }
}

#[test]
fn an_open_conditional_is_a_warning_except_in_the_dialect_whose_binary_fails() {
    for &dialect in Dialect::ALL {
        let options = with(&Options::default(), |options| options.dialect = dialect);
        let severity = if dialect == Dialect::Bsd211 {
            "error"
        } else {
            "warning"
        };
        assert_eq!(
            messages(&options, "#if 1\nx\n#ifdef A\n"),
            [1, 3].map(|line| format!("a.c:{line}:2: {severity}: missing endif"))
        );
    }
}

#[test]
fn a_malformed_definition_option_is_blamed_on_the_command_line() {
    for (option, expected) in [
        ("9x", "<command line>:1:1: error: illegal macro name"),
        (
            "A=1\n#include <x>",
            "<command line>:1:4: error: a definition can't have more than one line",
        ),
        ("A=/*", "<command line>:1:3: error: unterminated comment"),
        (
            "A-B=2",
            "<command line>:1:4: warning: `-B=2` after the macro's name is ignored",
        ),
    ] {
        let options = with(&Options::default(), |options| {
            options.defines.push(option.into())
        });
        assert_eq!(messages(&options, "")[0], expected);
    }
}
