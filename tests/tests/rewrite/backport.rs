//! `backport`: what it makes of each construct, and its promise against gcc.

use pdp11_cpp::rewrite::{Rewrite, Sources, backport};
use pdp11_cpp_tests::{Sandbox, lacks};

use crate::ansi;
use crate::common::{options_in, sh, tokens};

fn run(sandbox: &Sandbox, source: &str) -> Rewrite {
    backport(&Sources::gather(&options_in(sandbox), [source]).unwrap())
}

/// Asserts the result for one file, and that a second run leaves that as it is.
#[track_caller]
fn assert_becomes(name: &str, source: &str, expected: &str) {
    let sandbox = Sandbox::with(&[(name, source)]);
    let first = run(&sandbox, name);
    first.write().unwrap();
    assert_eq!((&*sandbox.read(name), first.refusals), (expected, vec![]));
    let second = run(&sandbox, name);
    assert_eq!(
        (second.patch(), second.refusals),
        (vec![], vec![]),
        "{expected}"
    );
}

#[test]
fn each_directive_and_comment_gets_its_smallest_equivalent() {
    for (source, expected) in [
        (
            "#if A\na\n# elif B\nb\n#elifdef C\n#else\n#endif /* A */\n",
            "#if A\na\n# else\n# if B\nb\n#else\n#ifdef C\n#else\n#endif\n#endif\n#endif /* A */\n",
        ),
        (
            "#if 0\n  #if A\n  #elif B\n  #endif\n#endif",
            "#if 0\n#  if A\n#  else\n#if B\n#endif\n#  endif\n#endif\n",
        ),
        ("a; // b\nc;", "a; /* b */\nc;"),
        ("#define F(x) A\nF(1)", "#define F(x) A\nF(1)\n"),
        ("#define A 1\nA", "#define A 1\nA\n"),
        (
            " #pragma pack(1) // c\n",
            " /* #pragma pack(1) */ /* c */\n",
        ),
        (
            "#ifndef A\n#error \"no\" A\n#endif\n",
            "#ifndef A\n#include \"#error: 'no' A\"\n#endif\n",
        ),
        (
            "a; // dir/*.c */ \\\n b\n#define N 10 // count\n",
            "a; /* dir/*.c * / \\\n b */\n#define N 10 /* count */\n",
        ),
        (
            "#include <a//b.h>\ns = \"//\"; /* // */\n",
            "#include <a//b.h>\ns = \"//\"; /* // */\n",
        ),
        (
            "int/* c */x = 1 + \\\n 2; lo\\\nng y;\n#define A-1\n",
            "int/* c */ x = 1 + \n 2; long y;\n#define A -1\n",
        ),
        (
            "#if A\r\n#elif B // c\r\n#endif\r\n",
            "#if A\r\n#else\r\n#if B /* c */\r\n#endif\r\n#endif\r\n",
        ),
    ] {
        assert_becomes("a.c", source, expected);
    }
    let assembler = "#define ENTRY(x) .globl _ ## x\nENTRY( f ) / it's f\n\trts pc // done\n";
    assert_becomes(
        "a.s",
        assembler,
        "#define ENTRY(x) .globl _/**/x\nENTRY(f ) / it's f\n\trts pc // done\n",
    );
}

#[test]
fn bodies_and_their_calls_change_together() {
    for (source, expected) in [
        (
            "#define C(a,b) a ## b\nC( x , y )\n",
            "#define C(a,b) a/**/b\nC( x,y )\n",
        ),
        (
            "#define S(x) #x\nS( a  +\n b/* c */c )\n",
            "#define S(x) \"x\"/*#*/\nS(a + b /* c */c)\n",
        ),
        (
            "#define C(a,b) a##b\n#define D(p,q) C(p, q)\nD(x, y)\n",
            "#define C(a,b) a/**/b\n#define D(p,q) C(p,q)\nD(x,y)\n",
        ),
        (
            "#define L(f) f(x, y)\n#define C(a,b) a##b\nL(C)\n",
            "#define L(f) f(x,y)\n#define C(a,b) a/**/b\nL(C)\n",
        ),
        (
            "#define P(n,n_) f(\"%d\\n\", n, #n)\n",
            "#define P(n__,n_) f(\"%d\\n\", n__, \"n__\"/*#*/)\n",
        ),
        (
            "#define NEG -1\n1-NEG, 1+NEG\n",
            "#define NEG -1\n1- NEG, 1+NEG\n",
        ),
        (
            "#define SUB(a,b) a-b\n#define ADD(a,b) a+b\nSUB(1,-1) ADD(1,-1)\n",
            "#define SUB(a,b) a- b\n#define ADD(a,b) a+b\nSUB(1,-1) ADD(1,-1)\n",
        ),
        (
            "#define C(a,b) a##b\n#define A C(A,1)\nA\n",
            "#define C(a,b) a/**/b\n#define A C(A,1)\nA\n",
        ),
        (
            "#ifdef __STDC__\n#define S(x) #x\n#else\n#define S(x) \"x\"\n#endif\n",
            "#ifdef __STDC__\n#define S(x) \"x\"/*#*/\n#else\n#define S(x) \"x\"\n#endif\n",
        ),
    ] {
        assert_becomes("a.c", source, expected);
    }
}

#[test]
fn what_has_no_equivalent_is_named_with_its_place_and_left() {
    for (source, expected) in [
        (
            "#define L(f, ...) p(f, ##__VA_ARGS__)\n",
            "1:9: error: L is variadic",
        ),
        (
            "#define errno (*errno)\n",
            "1:17: error: errno is used inside its own expansion",
        ),
        (
            "#define a b\n#define b a\n",
            "2:11: error: a is used inside its own expansion",
        ),
        (
            "#define S(x) \"x\"/*#*/\n#define X(x) S(x)\nX(__LINE__)\n",
            "3:3: error: __LINE__ is expanded and then made into a string",
        ),
        (
            "#define C(a,b) a/**/b\n#define X(a) C(v,a)\n#define N 1\nX(N)\n",
            "4:3: error: N is expanded and then pasted",
        ),
        (
            "#define S(x) \"x\"/*#*/\nS(f(\"a\"))\n",
            "2:5: error: \"a\" is made into a string",
        ),
        ("#define f(x) x\n(f)(1)\n", "2:2: error: f is function-like"),
        (
            "#define f(a,b) a\nf(1\n#if A\n,2\n#endif\n)\n",
            "2:1: error: f has a directive among its actuals",
        ),
        (
            "#define f(a,b) a\n#define g(x) f(x)\n#define P 1,2\ng(P)\n",
            "4:1: error: g passes on an actual",
        ),
        (
            "#if f(1)\n#endif\n",
            "1:2: error: Reiser's preprocessor would misread this #if: it calls a macro",
        ),
        (
            "#if 1|2^3\n#endif\n",
            "1:2: error: Reiser's preprocessor would misread this #if: `^`",
        ),
        ("#define N 1U\n#if N\n#endif\n", "2:5: error: N brings"),
        ("x = __DATE__;\n", "1:5: error: __DATE__ has no equivalent"),
        (
            &format!("s = \"{}\";\n", "a".repeat(511)),
            "1:5: error: this string may overflow",
        ),
        (
            "#define S(x) \"x\"/*#*/\n#define T(x) S(a x b)\nT()\n",
            "3:1: error: T puts an empty actual into a string",
        ),
    ] {
        let sandbox = Sandbox::with(&[("a.c", source)]);
        let ran = sh(&sandbox, "pdp11 backport a.c").ends(1, &format!("a.c:{expected}"));
        assert_eq!(
            (&*ran.stdout, ran.stderr.lines().count()),
            ("", 1),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_shared_header_is_edited_once_and_a_system_header_never() {
    let system = "#define SYS(a,b) a ## b\n";
    let sandbox = Sandbox::with(&[
        (
            "one/a.c",
            "#include \"../inc/h.h\"\n#include \"../inc/h.h\"\nSUB(1,-1)\n",
        ),
        ("two/b.c", "  #include <h.h>\n#include <sys.h>\nSUB(2,-2)\n"),
        (
            "inc/h.h",
            "#pragma once\n#define SUB(a,b) a-b // c\nint once;",
        ),
        ("root/usr/include/sys.h", system),
    ]);
    sh(
        &sandbox,
        "pdp11 backport --sysroot root -Iinc one two > p; status=$?; patch -p1 < p; exit $status",
    )
    .ends(
        1,
        "sys.h:1:20: error: this needs an ANSI preprocessor, but is in a system header",
    );
    assert_eq!(sandbox.read("root/usr/include/sys.h"), system);
    let header = sandbox.read("inc/h.h");
    let guard = header.split([' ', '\n']).nth(1).unwrap();
    assert_eq!(
        header.replace(guard, "G"),
        "#ifndef G\n#define G\n#define SUB(a,b) a- b /* c */\nint once;\n#endif\n"
    );
    sh(
        &sandbox,
        "pdp11 backport --sysroot root --write root/usr/include",
    )
    .ends(1, "those are never edited");
    assert_eq!(sandbox.read("root/usr/include/sys.h"), system);
}

/// With `PDP11_TOOLCHAIN` the judge is that toolchain's preprocessor, which is the C port's.
#[test]
fn the_result_gives_the_tokens_that_gcc_gave_the_original() {
    if lacks("gcc") {
        return;
    }
    let cpp = std::env::var("PDP11_TOOLCHAIN").map_or("pdp11-cpp -w".into(), |tree| {
        format!("'{tree}/bin/pdp11-cpp'")
    });
    let programs = std::env::var("PROPTEST_CASES").map_or(120, |count| count.parse().unwrap());
    let mut compared = 0;
    for seed in 0..programs {
        let [main, header] = ansi::generate(seed).map(|text| {
            // gcc's own output joins a name that ends a call to a number such as `1.`, so avoid those.
            ["1.", "07.", "0xE.", "0xE+", "0xE-"]
                .iter()
                .fold(text, |text, number| {
                    text.replace(&format!("){number}"), &format!(") {number}"))
                })
        });
        let sandbox = Sandbox::with(&[("a.c", &main), ("h.h", &header)]);
        let each = |command: &str| {
            ["", "-DP=1", "-DP=2 -DQ"].map(|flags| sandbox.sh(&format!("{command} -P {flags} a.c")))
        };
        let originals = each("gcc -E -undef -nostdinc");
        let rewrite = run(&sandbox, "a.c");
        rewrite.write().unwrap();
        let context = format!(
            "seed {seed}:\n{header}\n{main}\nbecame\n{}\n{}",
            sandbox.read("h.h"),
            sandbox.read("a.c")
        );
        assert_eq!(
            String::from_utf8_lossy(&run(&sandbox, "a.c").patch()),
            "",
            "{context}"
        );
        if !rewrite.refusals.is_empty() {
            continue;
        }
        for (original, result) in originals.iter().zip(each(&cpp)) {
            if original.stderr.contains("error: #error") {
                assert!(
                    result.status != 0 && result.stderr.contains("#error: it's"),
                    "{context}"
                );
            } else if original.status == 0 {
                let text = String::from_iter(
                    original
                        .stdout
                        .split_inclusive('\n')
                        .filter(|line| !line.trim_start().starts_with("#pragma")),
                );
                assert_eq!(
                    (tokens(&result.stdout), &*result.stderr),
                    (tokens(&text), ""),
                    "{context}"
                );
                compared += 1;
            }
        }
    }
    assert!(
        compared > 3 * programs / 2,
        "only {compared} runs could be compared"
    );
}
