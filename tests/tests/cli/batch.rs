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

#[test]
fn no_job_sees_the_output_of_another() {
    let sandbox = Sandbox::with(&[("a.c", "a\n"), ("b.c", "#include \"a.i\"\n")]);
    for arguments in ["-j1 a.c b.c", "-j1 b.c a.c", "-j2 a.c b.c"] {
        sandbox
            .sh(&format!("rm -f a.i; pdp11-cpp --out-dir . {arguments}"))
            .ends(1, "Can't find include file a.i");
        assert_eq!(sandbox.files(), ["a.c", "a.i", "b.c"]);
    }
}

#[test]
fn outputs_that_links_make_one_file_are_refused() {
    for links in [
        "mkdir -p out/a; ln -s a out/b",
        "mkdir out; ln -s a out/b",
        "mkdir -p out/a out/b; ln -s ../a/x.i out/b/x.i",
        "mkdir -p out/a out/b; : > out/a/x.i; ln out/a/x.i out/b/x.i",
    ] {
        let sandbox = Sandbox::with(&[("a/x.c", "a\n"), ("b/x.c", "b\n")]);
        sandbox
            .sh(&format!("{links}; pdp11-cpp --out-dir out a/x.c b/x.c"))
            .ends(2, "a/x.c and b/x.c would both be written");
        sandbox.sh("test ! -s out/a/x.i").ok();
    }
}

#[test]
fn jobs_that_share_a_stream_write_to_it_in_order() {
    let long = "a\n".repeat(100_000);
    let sandbox = Sandbox::with(&[("a.c", &long), ("b.c", "b\n")]);
    let script =
        "ln -s /dev/stdout a.i; ln -s /dev/stdout b.i; pdp11-cpp -P -j2 --out-dir . a.c b.c | cat";
    assert!(sandbox.sh(script).ok() == long + "b\n");
}

#[test]
fn a_shared_headers_warning_is_printed_once() {
    let sandbox = Sandbox::with(&[
        ("h.h", "#define A 1\n#define A 2\n#if\n#endif\n"),
        ("a.c", "#include \"h.h\"\n"),
        ("d/b.c", "#include \"../h.h\"\n#define A 3\n"),
    ]);
    let messages = sandbox.sh("pdp11-cpp --out-dir out a.c d/b.c").stderr;
    assert_eq!(
        messages.matches("h.h:2:9: warning").count(),
        1,
        "{messages}"
    );
    assert_eq!(
        messages.matches("b.c:2:9: warning").count(),
        1,
        "{messages}"
    );
    assert_eq!(messages.matches(": error").count(), 2, "{messages}");
}

#[test]
fn an_output_that_comes_out_the_same_is_new_to_make_and_its_hard_links_are_not() {
    let sandbox = Sandbox::with(&[("a.c", "a\n"), ("b.c", "b\n"), ("c.c", "c\n")]);
    let script = "set -e; pdp11-cpp -P --out-dir . ?.c; ln b.i copy; echo C > c.c
        touch -d '2 hours ago' ?.i; touch -d '1 hour ago' ?.c
        pdp11-cpp -P --out-dir . ?.c; find ?.i copy -newer a.c; cat ?.i";
    assert_eq!(sandbox.sh(script).ok(), "a.i\nb.i\nc.i\na\nb\nC\n");
}

#[test]
fn a_directory_that_cannot_be_made_stops_only_its_own_files() {
    let sandbox = Sandbox::with(&[("a/x.c", "a\n"), ("b/x.c", "b\n")]);
    sandbox
        .sh("mkdir out; ln -s nowhere out/a; pdp11-cpp -P --out-dir out a/x.c b/x.c")
        .ends(8, "can't write out/a/x.i: File exists");
    assert_eq!(sandbox.read("out/b/x.i"), "b\n");
}

#[test]
fn a_header_that_is_reached_through_a_new_directory_is_left_alone() {
    let sandbox = Sandbox::with(&[("a.c", "#include \"a.i\"\n"), ("a.i", "mine\n")]);
    sandbox
        .sh("pdp11-cpp --out-dir new/.. a.c")
        .ends(2, "refusing to overwrite new/../a.i");
    assert_eq!(sandbox.read("a.i"), "mine\n");
}
