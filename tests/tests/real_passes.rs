//! The real toolchain's passes. These run when `PDP11_TOOLCHAIN` names one, and are ignored otherwise.

#[path = "cargo/consumer.rs"]
#[expect(dead_code)]
mod consumer;

use libtest_mimic::{Arguments, Trial};
use pdp11_cpp_tests::{Ran, Sandbox, driver};
use xtask::process::find_program;

const HELLO: (&str, &str) = (
    "hello.c",
    "#include <stdio.h>\nmain(c, v) char **v; { fprintf(stderr, \"hello, %s\\n\", v[1]); return 3; }\n",
);

/// A name, the programs that the test needs besides the toolchain, and the test.
type Test = (&'static str, &'static [&'static str], fn());

fn main() {
    let has_toolchain = std::env::var_os("PDP11_TOOLCHAIN").is_some_and(|path| !path.is_empty());
    let tests: [Test; 9] = [
        ("a_program_runs_in_each_universe", &[], universes),
        (
            "objects_are_those_of_the_toolchains_own_driver",
            &[],
            same_objects,
        ),
        ("messages_have_true_places", &[], messages),
        ("names_are_checked_against_the_real_library", &[], names),
        (
            "a_program_is_right_once_its_clashes_are_renamed",
            &[],
            renamed,
        ),
        ("archives_of_any_size_link", &[], archives),
        ("a_full_disk_fails_the_build", &[], full_disk),
        (
            "the_sample_crate_passes_its_tests",
            &["pdp11", "script"],
            sample,
        ),
        ("the_manuals_recipes_work", &["make", "cmake"], recipes),
    ];
    let trials = tests.map(|(name, programs, test)| {
        let can_run = has_toolchain && programs.iter().all(|name| find_program(name).is_ok());
        let trial = Trial::test(name, move || {
            test();
            Ok(())
        });
        trial.with_ignored_flag(!can_run)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit()
}

/// Runs a script in which `cc` is `cargo pdp11 cc`.
fn run(sandbox: &Sandbox, script: &str) -> Ran {
    let toolchain = std::path::absolute(std::env::var("PDP11_TOOLCHAIN").unwrap()).unwrap();
    let prelude = format!(
        "export PDP11_TOOLCHAIN='{}'; cc() {{ cargo-pdp11 cc \"$@\"; }}",
        toolchain.display()
    );
    sandbox.sh_with(driver(), &format!("{prelude}; {script}"))
}

fn renamed() {
    let source = "int counter_reads, counter_writes, environment;\n\
        main() { counter_reads = 1; counter_writes = 2; environment = 3;\n\
        printf(\"%d %d\\n\", counter_reads, counter_writes); return 0; }\n";
    let sandbox = Sandbox::with(&[("a.c", source)]);
    run(&sandbox, "cargo-pdp11 run a.c").ends(1, "rename --clashes");
    let script = "cargo-pdp11 rename --clashes --write a.c && cargo-pdp11 run a.c";
    assert_eq!(run(&sandbox, script).ok(), "1 2\n");
}

fn universes() {
    let sandbox = Sandbox::with(&[HELLO]);
    for universe in ["v7", "2.8", "bsd29", "2.11", "sys3"] {
        let script = format!("cargo pdp11 run -O --universe {universe} hello.c -- you");
        run(&sandbox, &script).ends(3, "hello, you\n");
    }
}

fn same_objects() {
    let sandbox = Sandbox::with(&[HELLO]);
    let script =
        "$PDP11_TOOLCHAIN/bin/pdp11-cc -O hello.c -o theirs && cc -O hello.c && cmp a.out theirs";
    run(&sandbox, script).ok();
}

fn messages() {
    let source =
        "#define S \"a\\\nb\"\n#define BAD nosuch\nchar *s = S, *t = S;\nmain() { BAD; }\n";
    let sandbox = Sandbox::with(&[
        ("a.c", source),
        ("b.s", "\nmov $1,\n"),
        ("c.c", "main() {\n\tnot_anywhere();\n}\n"),
    ]);
    assert_eq!(
        run(&sandbox, "cc a.c b.s").ends(1, "").stderr,
        "a.c:5:10: error: nosuch undefined; func. main\n\
         a.c:3:9: note: in the expansion of BAD, defined here\n\
         b.s:2: error: bad expression\n"
    );
    assert_eq!(
        run(&sandbox, "cc c.c").ends(1, "").stderr,
        "c.c:2:2: error: `not_anywhere` is not defined\n"
    );
}

fn names() {
    let sandbox = Sandbox::with(&[
        ("a.c", "main() { getpwnam_r(); }\n"),
        ("b.c", "main() {}\n"),
        ("c.c", "char a[30000], b[30000], c[9000];\n"),
    ]);
    run(&sandbox, "cc a.c").ends(1, "the C library's `getpwnam`");
    run(&sandbox, "cc --allow-truncation a.c").ok();
    run(&sandbox, "cc b.c a.c").ends(1, "`main` is defined twice");
    run(&sandbox, "cc b.c c.c").ends(1, "error");
}

fn archives() {
    let sandbox = Sandbox::with(&[
        ("main.c", "main() { return last(); }\n"),
        ("z.c", "last() { return f7(); }\n"),
    ]);
    for file in 0..8 {
        let numbers = file * 100..(file + 1) * 100;
        let functions = numbers.map(|number| format!("f{number}() {{ return {number}; }}\n"));
        sandbox.write(
            &format!("a_rather_long_name_{file}.c"),
            String::from_iter(functions),
        );
    }
    for members in ["a*0.c a*1.c z.c", "a*.c z.c"] {
        let make = format!("cc --archive {members} -o");
        run(
            &sandbox,
            &format!("{make} libx.a && sleep 1 && {make} again.a && cmp libx.a again.a"),
        )
        .ok();
        let ran = run(&sandbox, "cargo pdp11 run main.c -L. -lx");
        assert_eq!((ran.status, &*ran.stderr), (7, ""));
    }
}

/// A limit on the size of files stands for the disk. Only the compiler's file of strings reaches it.
fn full_disk() {
    let source = format!("char *s = \"{}\";\n", "x".repeat(1500));
    let sandbox = Sandbox::with(&[("a.c", &source)]);
    run(
        &sandbox,
        "trap '' XFSZ; ulimit -f 4; cc -S a.c -o /dev/null",
    )
    .ends(1, "missing or incomplete");
}

fn sample() {
    let sandbox = Sandbox::with(&[]);
    consumer::copy_sample(&sandbox, "programs", ".", "real-programs");
    let report = run(
        &sandbox,
        &format!("{} cargo test --offline --lib", consumer::SHARED_TARGET),
    )
    .ok();
    assert!(report.contains("2 passed"), "{report}");
}

fn recipes() {
    let sandbox = Sandbox::with(&[]);
    sandbox.add_recipe_inputs();
    let page = std::fs::read_to_string(xtask::project::root().join("docs/programs.md")).unwrap();
    let blocks = page
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let prelude = "set -e; PREFIX=$PWD/prefix TREE=$PWD/tree";
    let script = String::from_iter(blocks.filter(|block| !block.starts_with("cargo install")));
    let printed = run(&sandbox, &format!("{prelude}\n{script}")).ok();
    assert!(printed.contains("twice 8 is 16"), "{printed}");
}
