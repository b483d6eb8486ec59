//! `host_build`: guest code gives the PDP-11's answer under gcc and clang, or is refused.
//!
//! The expected answers for 2.9BSD are those of the PDP-11's compiler, under its simulator.
#![cfg(unix)]

use std::sync::LazyLock;

use pdp11_build_helper::{Build, Error, Universe, cc};
use pdp11_cpp_tests::{Sandbox, lacks};

/// A first source that starts with this is built with `allow_truncation`.
const RELIES_ON_TRUNCATION: &str = "/* truncated */";

fn compilers() -> impl Iterator<Item = &'static str> {
    ["gcc", "clang"].into_iter().filter(|name| !lacks(name))
}

fn host_build(sandbox: &Sandbox, universe: Universe, sources: &[&str]) -> Result<cc::Build, Error> {
    static HOST: LazyLock<String> =
        LazyLock::new(|| Sandbox::with(&[]).sh("rustc --print host-tuple").ok());
    let mut build = Build::new();
    build
        .universe(universe)
        .allow_truncation(sources[0].starts_with(RELIES_ON_TRUNCATION))
        .out_dir(sandbox.root.join("out"))
        .cargo_metadata(false);
    for (name, source) in ["a.c", "b.c"].into_iter().zip(sources) {
        sandbox.write(name, source);
        build.file(sandbox.root.join(name));
    }
    let mut host = build.try_host_build()?;
    host.host(HOST.trim())
        .target(HOST.trim())
        .debug(false)
        .cargo_warnings(false);
    Ok(host)
}

/// What the compiler says, and then what the program prints, which ends with `answer()`.
fn outcome(compiler: &str, universe: Universe, sources: &[&str]) -> String {
    let main =
        "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\", answer()); }\n";
    let sandbox = Sandbox::with(&[("main.c", main)]);
    let mut host = host_build(&sandbox, universe, sources).unwrap();
    let mut command = host.compiler(compiler).get_compiler().to_command();
    command
        .current_dir(&sandbox.root)
        .args(host.get_files())
        .arg("main.c");
    let compiled = command.output().unwrap();
    String::from_utf8_lossy(&compiled.stderr).into_owned() + &sandbox.sh("./a.out").stdout
}

#[track_caller]
fn assert_answers(universe: Universe, cases: &[(&str, &str)]) {
    for compiler in compilers() {
        for (source, expected) in cases {
            assert_eq!(
                outcome(compiler, universe, &[source]),
                *expected,
                "{compiler}: {source}"
            );
        }
    }
}

/// Each case is statements, and the value that they leave in `x`.
#[track_caller]
fn assert_values(cases: &[(&str, i32)]) {
    let steps = cases
        .iter()
        .map(|(step, _)| format!("x = 10; y = 5; {step}; printf(\"%d \", x);\n"));
    let source = format!(
        "answer() {{ int x, y, *p;\n{}return 0; }}\n",
        String::from_iter(steps)
    );
    let expected = String::from_iter(cases.iter().map(|(_, value)| format!("{value} ")));
    assert_answers(Universe::Bsd29, &[(&source, &(expected + "0"))]);
}

#[test]
fn old_operators_assign_as_they_did() {
    assert_values(&[
        ("x =+ 2", 12),
        ("x =- 2", 8),
        ("x=-1", 9),
        ("x= -1", -1),
        ("x =* y", 50),
        ("x =/ 2", 5),
        ("x =% 3", 1),
        ("x =<< 2", 40),
        ("x =>> 1", 5),
        ("x =& 6", 2),
        ("x =^ 1", 11),
        ("x =| 1", 11),
        ("x=--y", 15),
        ("x + = 2", 12),
        ("x << = 2", 40),
        ("x=y==-1", 0),
        ("x=y>=-1", 1),
        ("x=y-->4", 1),
        ("x=y-->=6", 0),
        ("x=y&&&y", 1),
        ("p = &y; x = x / *p", 2),
    ]);
}

#[test]
fn constants_have_their_old_values() {
    assert_values(&[
        ("x = 'ab'", 0o61141),
        (r"x = '\377'", -1),
        (r"x = '\1\200'", -32767),
        (r"x = '\0101'", 12552),
        (r"x = '\a' + '\e'", 198),
        (r"x = '\v'", 11),
        (r#"x = "\x41"[0]"#, 120),
        (r#"x = sizeof "??/n""#, 5),
        ("x = 0xe+1", 15),
    ]);
    // The Seventh Edition's compiler takes these digits, and later ones refuse them.
    assert_answers(Universe::V7, &[("answer() { return 019 + 08L; }", "25")]);
}

#[test]
fn old_declarations_mean_what_they_did() {
    assert_answers(
        Universe::Bsd29,
        &[
            (
                "int x 5, a[] {1, 2}, n -1, *r &x; char *s \"hi\"; f() { return 1; } int (*g)() f;
                 answer() { static m 3; int k 4; return *r + a[1] + n + *s + (*g)() + m + k; }",
                "118",
            ),
            (
                "int asm 1, inline 2, typeof 3, const 4, signed 5, linux 6, _LP64 7; volatile(void) { return void; }
                 answer() { register restrict; restrict = 8; return asm + inline + typeof + const + signed + linux + volatile(restrict); }",
                "29",
            ),
            (
                "struct { int a:3, b, c:2; } v; answer() { v.a = 7; v.b = -1; v.c = 2; return v.a * 10 + v.c + (v.b < 0); }",
                "73",
            ),
            (
                "long float d 0.1; f(x, p) float x, *p; { return x == d; } answer() { return f(d, &d); }",
                "1",
            ),
            (
                "answer() { int abcdefgh1; abcdefgh2 = 3; return abcdefgh1 + late(); } static late() { return 1; }",
                "4",
            ),
            ("main(n, v) char *v; { return 9; } answer() { return 1; }", "1"),
        ],
    );
}

#[test]
fn strings_can_be_written_and_are_apart() {
    let source = r#"
        typedef char name[4];
        struct inner { name n; char *p; };
        struct { int k[2]; struct inner i; char m[3]; } t[] = { 1, 2, "ab", "cd", "ef", { { 3 }, { "gh", "ij" }, "kl" } };
        char a[] "mn", *v[] { "op", "op" }, w[][3] = { "qr" };
        answer() {
            char *s;
            s = "st";
            *s = *t[0].i.p = *t[1].i.p = *v[0] = *a = '_';
            printf("%s%s%s%s%s%s%s%s%s%s%s%s", t[0].i.n, t[0].i.p, t[0].m, t[1].i.n, t[1].i.p, t[1].m, a, v[0], v[1], w[0], s, "st");
            return sizeof a;
        }"#;
    assert_answers(Universe::Bsd29, &[(source, "ab_defgh_jkl_n_popqr_tst3")]);
}

#[test]
fn arguments_are_evaluated_from_the_right() {
    let source = "int n; g() { return ++n; } f(a, b) { return a * 10 + b; } int (*p)() f;
        answer() { printf(\"%d %d \", (*p)(g(), g()), f(g(), g())); return f(n, g()); }";
    assert_answers(Universe::Bsd29, &[(source, "43 21 55")]);
}

#[test]
fn the_library_acts_as_the_pdp11s_in_every_universe() {
    let source = r#"
        #include <stdio.h>
        #include <assert.h>
        #include <ctype.h>
        #include <errno.h>
        #include <setjmp.h>
        extern int errno;
        struct { jmp_buf env; int after; } s;
        jmp_buf saved;
        jump(env) jmp_buf env; { longjmp(env, 7); }
        answer() {
            int register n;
            int i, c;
            char line[20], *p;
            FILE *f;
            s.after = 42;
            n = 1;
            if ((c = setjmp(s.env)) == 0) {
                n = 2;
                for (i = 0; i < sizeof saved / sizeof saved[0]; i++) saved[i] = s.env[i];
                jump(saved);
            }
            printf("%d %d %d ", c, n, s.after);
            for (n = 0, c = EOF; c < 128; c++) n += !!isalpha(c) + !!isxdigit(c) + !!isspace(c);
            assert(n == 80);
            printf("%d ", open("absent", 0) < 0 && errno == ENOENT);
            f = fopen("file", "w");
            putc('a', f); fprintf(f, "%D\n", 70000L); putc(0377, f);
            fclose(f);
            f = fopen("file", "r");
            fputs(fgets(line, sizeof line, f), stdout);
            c = getc(f);
            printf("%d %d ", c, feof(f));
            c = getc(f);
            printf("%d %d", c, feof(f));
            putchar(' ');
            p = (char *)malloc(4);
            strcpy(p, "ok");
            fprintf(stdout, "%s ", p);
            return rand();
        }"#;
    let source = source.replace("\n        #", "\n#");
    for universe in [
        Universe::V7,
        Universe::Bsd28,
        Universe::Bsd29,
        Universe::Bsd211,
    ] {
        assert_answers(
            universe,
            &[(&source, "7 2 42 1 a70000\n255 0 -1 1 ok 16838")],
        );
    }
}

#[test]
fn signals_and_the_status_of_files_are_the_pdp11s() {
    let source = "#include <sys/types.h>\n#include <sys/stat.h>\n#include <signal.h>
        int got; struct { struct stat s; int after; } v;
        catch(number) { got = number; }
        answer() {
            int file;
            v.after = 42;
            file = creat(\"file\", 0600);
            write(file, \"abc\", 3);
            fstat(file, &v.s);
            printf(\"%D %d \", v.s.st_size, v.after);
            printf(\"%d \", stat(\".\", &v.s) == 0 && (v.s.st_mode & S_IFMT) == S_IFDIR);
            signal(SIGBUS, catch);
            kill(getpid(), SIGBUS);
            printf(\"%d \", got);
            return signal(SIGBUS, SIG_IGN) == catch;
        }";
    for universe in [Universe::V7, Universe::Bsd29, Universe::Bsd211] {
        assert_answers(universe, &[(source, "3 42 1 10 1")]);
    }
}

#[test]
fn every_builtin_header_compiles() {
    for &universe in Universe::ALL {
        let public = universe
            .builtin_headers()
            .filter(|(name, _)| !name.contains('_'));
        let includes = String::from_iter(public.map(|(name, _)| format!("#include <{name}>\n")));
        if !includes.is_empty() {
            let source = format!(
                "#include <sys/types.h>\n{includes}answer() {{ off_t o; o = 1; return o; }}"
            );
            assert_answers(universe, &[(&source, "1")]);
        }
    }
    let source = "#include <sys/types.h>\nvoid f() { return 3; } answer() { return f(); }";
    assert_answers(Universe::Bsd29, &[(source, "3")]);
    let source =
        "static void f(p) void *p; { *(int *)p = 3; } answer() { int x; (void)f(&x); return x; }";
    assert_answers(Universe::Bsd211, &[(source, "3")]);
}

#[test]
fn what_the_sources_define_is_theirs() {
    let sources = [
        "answer() { return stat() + rand(); }",
        "stat() { return 1; } rand() { return 2; }",
    ];
    for compiler in compilers() {
        assert_eq!(outcome(compiler, Universe::V7, &sources), "3");
    }
}

#[test]
fn code_that_relies_on_truncation_can_have_it() {
    let first = format!(
        "{RELIES_ON_TRUNCATION} int counter_a; answer() {{ increment(); return counter_a; }}"
    );
    let second = "int counter_b; increme() { counter_b = 3; }";
    for compiler in compilers() {
        assert_eq!(outcome(compiler, Universe::V7, &[&first, second]), "3");
    }
}

#[test]
fn a_parameters_own_address_is_no_fault() {
    let source =
        "f(c, n) { char *p; int *q; p = (char *)&c; p++; q = &n; return *p + *q + q[0] + (n & c); }
        answer() { return f(0x102, 2); }";
    assert_answers(Universe::Bsd29, &[(source, "7")]);
}

#[test]
fn the_rest_is_refused_with_its_true_place_and_its_cause() {
    // A call across lines makes the preprocessor's own count of lines drift.
    let start = "#define two(a, b) a b\ntwo(int,\n z;)\n";
    for (sources, phrases) in [
        (
            &["#include <varargs.h>\nf(va_alist) va_dcl {}"][..],
            &[
                "a.c:5:3: error: <varargs.h>",
                "a.c:4: note: <varargs.h> is included here",
            ][..],
        ),
        (
            &["f(a) { int *p; p = &a;\nreturn *++p; }"],
            &["a.c:4:20: error", "in registers"],
        ),
        (
            &["f(a) { return (&a)[1]; }"],
            &["a.c:4:16: error", "in registers"],
        ),
        (
            &["f(a) { g(&a); }", "h() { f(1, 2); }"],
            &["a.c:4:10: error", "in registers"],
        ),
        (&["f() { printf(\"%r\", 0); }"], &["a.c:4:7: error: `%r`"]),
        (
            &["f() { return 'abc'; }"],
            &["a.c:4:14: error", "two bytes"],
        ),
        (
            &["#define tty() gtty(0, 0)\nf() { tty(); }"],
            &["a.c:5:7: error: `gtty`", "expansion of tty"],
        ),
        (&["f() { sigvec(2, 1); }"], &["a.c:4:7: error: `sigvec`"]),
        (&["write() {}"], &["a.c:4:1: error", "my_write"]),
        (
            &["int counter_a, counter_b;"],
            &["a.c:4:16: error", "a.c:4:5: note"],
        ),
        (
            &["int counter_a;", "int counter_b;"],
            &["b.c:1:5: error", "a.c:4:5: note"],
        ),
    ] {
        let first = format!("{start}{}\n", sources[0]);
        let sources = [&[&*first], &sources[1..]].concat();
        let error = host_build(&Sandbox::with(&[]), Universe::Bsd29, &sources).err();
        let message = error.expect(&first).to_string();
        assert!(
            phrases.iter().all(|phrase| message.contains(phrase)),
            "{first}{message}"
        );
    }
    let error = host_build(&Sandbox::with(&[]), Universe::Bsd211, &["f(x) { x=-1; }"]).err();
    assert!(
        error
            .unwrap()
            .to_string()
            .contains("a.c:1:9: error: the PDP-11's compilers disagree")
    );
    for compiler in compilers() {
        let source = format!("{start}struct {{ char lo, hi; }};\nanswer() {{ return z.lo; }}\n");
        assert!(outcome(compiler, Universe::V7, &[&source]).contains("a.c:5:"));
    }
}

#[test]
fn no_text_makes_the_translation_panic() {
    let pieces = [
        "f", "(", ")", "{", "}", "&a", "=-", "\"s\"", "'", ";", ",", ":", "[", "struct", "int",
        "setjmp(", "->", "\n",
    ];
    let (sandbox, mut state) = (Sandbox::with(&[]), 1_usize);
    let mut accepted = 0;
    for round in 0..600 {
        let mut piece = |_| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            pieces[(state >> 33) % pieces.len()]
        };
        let text = ["", "f(a) {", "struct {"][round % 3].to_owned()
            + &Vec::from_iter((0..12).map(&mut piece)).join(" ");
        accepted += usize::from(host_build(&sandbox, Universe::V7, &[&text]).is_ok());
    }
    assert!(accepted > 100);
}
