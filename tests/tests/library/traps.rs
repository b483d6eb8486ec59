//! Warnings of text that was written for another preprocessor.

use pdp11_cpp::{Dialect, Options};
use pdp11_cpp_tests::invariants::{run, with};

use crate::diagnostics::messages;

/// Asserts that the source draws just one warning, which starts with `expected` and has a cure.
#[track_caller]
fn assert_warns(options: &Options, source: &str, expected: &str) {
    let (text, report) = run(options, "a.c", source.as_bytes());
    let [warning] = &report.diagnostics[..] else {
        panic!("{source}: {:?}", messages(options, source))
    };
    assert!(warning.to_string().starts_with(expected), "{warning}");
    assert!(warning.problem.hint().is_some() && report.is_success());

    let (quiet_text, quiet) = run(
        &with(options, |options| options.warnings = false),
        "a.c",
        source.as_bytes(),
    );
    assert_eq!((quiet_text, quiet.warning_count), (text, 0));
    let strict = with(options, |options| options.warnings_into_errors = true);
    assert_eq!(run(&strict, "a.c", source.as_bytes()).1.error_count, 1);
}

#[test]
fn what_is_almost_surely_a_mistake_draws_a_warning_by_default() {
    use Dialect::*;
    for (dialect, source, expected) in [
        (
            Bsd29,
            "#define cat(a,b) a ## b\n",
            "1:20: warning: `##` joins nothing",
        ),
        (
            Bsd29,
            "#define AB a##b\n",
            "1:13: warning: `##` joins nothing",
        ),
        (
            Bsd29,
            "#define N 10 // count\n",
            "1:14: warning: `//` starts no comment",
        ),
        (
            Bsd29,
            "#define N// count\n",
            "1:10: warning: `//` starts no comment",
        ),
        (
            Bsd29,
            "x; // unix: dir/*.c\nlost;\n/* */\n",
            "1:16: warning: `//` starts no comment here, so this `/*`",
        ),
        (
            Bsd29,
            "#if 0\n// dir/*.c\n#endif */\n#endif\n",
            "2:7: warning: `//` starts no comment",
        ),
        (
            Bsd29,
            "//*****\nlost; /* */\n",
            "1:2: warning: `//` starts no comment",
        ),
        (
            V7,
            "#define longname1 1\n#define longname2 1\n",
            "2:9: warning: longname2 and longname1 are one macro",
        ),
        (
            V7,
            "#if defined(longname1)\n#endif\n",
            "1:13: warning: defined(longname1) is always 0",
        ),
        (
            V7,
            "#if 0x1F\n#endif\n",
            "1:5: warning: this dialect misreads 0x1F",
        ),
        (
            V7,
            "#if !1\n#endif\n",
            "1:2: warning: this #if goes the wrong way",
        ),
        (
            Bsd28,
            "#if 1\n#endif\n#if !defined(X)\n#endif\n",
            "3:2: warning: this #if goes the wrong way",
        ),
    ] {
        let options = with(&Options::default(), |options| options.dialect = dialect);
        assert_warns(&options, source, &format!("a.c:{expected}"));
    }
}

#[test]
fn the_other_traps_draw_a_warning_only_when_all_are_asked_for() {
    let wall = with(&Options::default(), |options| options.extra_warnings = true);
    for (source, expected) in [
        (
            "#define s(x) #x\n",
            "1:14: warning: `#` and `##` mean nothing",
        ),
        (
            "x\n \t# define A\n",
            "2:3: warning: an indented directive is plain text",
        ),
        (
            "#if 0\n  #else\n#endif\n",
            "2:3: warning: an indented directive is plain text",
        ),
        (
            "#define p(n) \"\\n\"\n",
            "1:16: warning: the formal n is replaced inside quotes",
        ),
        (
            "#define A-1\n",
            "1:10: warning: `-` after the macro's name is dropped",
        ),
        (
            "#if 40000>0\n#endif\n",
            "1:2: warning: this #if would go the other way in 16 bits",
        ),
        (
            "#if 1|1^1\n#endif\n",
            "1:2: warning: this #if would go the other way with C's precedence",
        ),
        (
            "#define NEG -1\n1-NEG\n",
            "2:3: warning: the replacement of NEG joins",
        ),
        (
            "#define P +\n1 P+2\n",
            "2:3: warning: the replacement of P joins",
        ),
        (
            "#define BUF 4\n\tmovb $'a,BUF\n",
            "2:11: warning: BUF is not expanded",
        ),
    ] {
        assert_warns(&wall, source, &format!("a.c:{expected}"));
        assert_eq!(messages(&Options::default(), source), [""; 0]);
    }
}

#[test]
fn what_only_resembles_a_trap_draws_none() {
    let wall = with(&Options::default(), |options| options.extra_warnings = true);
    let source = "#include <sgtty.h>\n#include <assert.h>\n#define H \"#\" \"a##b\" \"//\"\n\tmov #1,r0\n # note\n/*\n #if\n*/\n\
                  x # define\n#define B\\\n1\n#if 70000>0 || 1^1\n#endif\n#define D(a,b) a//**/b\n#define U http://x\n\
                  s = \"//\"; /* a\nb */ a // b /* c */\n#define NEG -1\n1 - NEG + 'B'\n";
    assert_eq!(messages(&wall, source), [""; 0]);
    let v7 = with(&Options::default(), |options| options.dialect = Dialect::V7);
    assert_eq!(messages(&v7, "#if !defined(X) && 0x10\n#endif\n"), [""; 0]);
}
