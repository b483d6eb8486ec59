//! `--out-dir`.

use pdp11_cpp_tests::Sandbox;

#[test]
fn outputs_mirror_their_sources_and_stay_inside() {
    let sandbox = Sandbox::with(&[
        ("w/a/main.c", "a\n"),
        ("w/b/main.c", "b\n"),
        ("up.s", "up\n"),
    ]);
    sandbox
        .sh("cd w; pdp11-cpp -P --out-dir out -j2 a/main.c ./b/main.c ../up.s $PWD/a/main.c")
        .ok();
    let absolute = format!("{}/w/a/main.i", &sandbox.root.as_str()[1..]);
    for (output, text) in [
        ("a/main.i", "a\n"),
        ("b/main.i", "b\n"),
        ("__/up.i", "up\n"),
        (&absolute, "a\n"),
    ] {
        assert_eq!(sandbox.read(&format!("w/out/{output}")), text);
    }
    assert_eq!(sandbox.files().len(), 7);
}

#[test]
fn a_collision_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::with(&[("a.c", ""), ("x.c", ""), ("x.s", "")]);
    sandbox
        .sh("pdp11-cpp --out-dir out a.c x.c x.s")
        .ends(2, "x.c and x.s would both be written to out/x.i");
    assert_eq!(sandbox.files().len(), 3);
}

#[test]
fn an_output_that_another_job_reads_is_left_alone() {
    let sandbox = Sandbox::with(&[
        ("a.c", "a\n"),
        ("a.i", "mine\n"),
        ("b.c", "#include \"a.i\"\n"),
    ]);
    sandbox
        .sh("pdp11-cpp -P --out-dir . -j1 a.c b.c")
        .ends(2, "refusing to overwrite ./a.i");
    assert_eq!(
        [sandbox.read("a.i"), sandbox.read("b.i")],
        ["mine\n", "\nmine\n"]
    );
}

#[test]
fn an_output_that_a_failing_job_reads_is_left_alone() {
    let reader = "#include \"a.i\"\n#include \"unfit)\"\n";
    let sandbox = Sandbox::with(&[
        ("a.c", "a\n"),
        ("a.i", "mine\n"),
        ("b.c", reader),
        ("unfit)", ""),
    ]);
    sandbox
        .sh("pdp11-cpp -MD --out-dir . a.c b.c")
        .ends(8, "refusing to overwrite ./a.i");
    assert_eq!(sandbox.read("a.i"), "mine\n");
}

#[test]
fn failures_are_reported_in_order_and_stop_nothing_else() {
    let sandbox = Sandbox::with(&[]);
    for n in 10..50 {
        let ending = if n % 2 == 0 { "#endif\n" } else { "" };
        sandbox.write(&format!("{n}.c"), "unix\n".repeat((50 - n) * 200) + ending);
    }
    let ran = sandbox
        .sh("pdp11-cpp --out-dir out -j4 *.c")
        .ends(20, "If-less endif");
    let blamed: Vec<usize> = ran
        .stderr
        .lines()
        .map(|line| line[..2].parse().unwrap())
        .collect();
    assert_eq!(blamed, Vec::from_iter((10..50).step_by(2)));
    let outputs = sandbox
        .files()
        .into_iter()
        .filter(|path| path.starts_with("out/"));
    assert!(outputs.eq((11..50).step_by(2).map(|n| format!("out/{n}.i"))));

    sandbox
        .sh("rm -r out; pdp11-cpp --out-dir out absent.c 11.c")
        .ends(8, "can't read absent.c");
    assert!(sandbox.root.join("out/11.i").exists());
}

#[test]
fn dependencies_go_beside_the_outputs() {
    let sandbox = Sandbox::with(&[("s/a.c", "#include \"a.h\"\n"), ("s/a.h", "")]);
    sandbox
        .sh("pdp11-cpp --out-dir md -MD -MP s/a.c && pdp11-cpp --out-dir m -M s/a.c")
        .ok();
    assert_eq!(
        sandbox.files(),
        ["m/s/a.d", "md/s/a.d", "md/s/a.i", "s/a.c", "s/a.h"]
    );
    assert_eq!(
        sandbox.read("md/s/a.d"),
        "md/s/a.i: s/a.c \\\n s/a.h\ns/a.h:\n"
    );
    assert_eq!(sandbox.read("m/s/a.d"), "a.o: s/a.c\na.o: s/a.h\n");
}
