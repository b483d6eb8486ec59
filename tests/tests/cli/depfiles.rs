//! Depfiles, as GNU make, Ninja and CMake read them.

use pdp11_cpp_tests::{Sandbox, lacks};

#[test]
fn make_rebuilds_exactly_when_it_should_whatever_a_path_holds() {
    if lacks("make") {
        return;
    }
    let makefile = "%.i:\n\t@pdp11-cpp -MD -MP -MF a.d \"$$SOURCE\" -o \"$$OUTPUT\" && echo built\n-include a.d\n";
    for odd in [
        "a b",
        "a#b",
        "a$b",
        "$(shell touch hacked)x",
        "a:b",
        "a;b",
        "a=b",
        "a*[b]",
        "a\\ b",
        "a|b",
        "a?b",
        "a\\b?",
        "x!=touch hacked;",
        "=a",
        "é",
    ] {
        let header = format!("{odd}/{odd}.h");
        let source = format!("{odd}.c");
        let sandbox = Sandbox::with(&[
            ("Makefile", makefile),
            (&header, ""),
            (&source, &format!("#include \"{header}\"\n")),
        ]);
        let make = |step: &str| {
            // A goal with `=` would be read as an assignment, so later runs take the depfile's target.
            let script = format!(
                "export SOURCE='{source}' OUTPUT='{odd}.i' HEADER='{header}'; unset MAKEFLAGS; {step}; \
                 if [ -e a.d ]; then make -s; else make -s first.i; fi"
            );
            sandbox.sh(&script).ok()
        };
        assert_eq!(
            make("touch -d '2 hours ago' \"$SOURCE\" \"$HEADER\""),
            "built\n",
            "{odd}"
        );
        assert_eq!(make("touch -d '1 hour ago' \"$OUTPUT\""), "", "{odd}");
        assert_eq!(
            make("touch -d '1 minute ago' \"$HEADER\""),
            "built\n",
            "{odd}"
        );
        assert_eq!(make("true"), "", "{odd}");
        assert_eq!(make("rm \"$HEADER\"; : > \"$SOURCE\""), "built\n", "{odd}");
        assert!(!sandbox.root.join("hacked").exists());
    }
}

#[test]
fn a_path_that_make_cannot_spell_is_an_error() {
    let sandbox = Sandbox::with(&[("a\nb: c.c", "")]);
    sandbox
        .sh("pdp11-cpp a*.c -MD -o out.i")
        .ends(8, "a make rule can't name `a\\nb: c.c`");
    assert_eq!(sandbox.files().len(), 1);
}

#[test]
fn targets_and_names_follow_gcc_and_builtin_headers_are_left_out() {
    let sandbox = Sandbox::with(&[("s/a.c", "#include <stdio.h>\n")]);
    assert_eq!(
        sandbox.sh("pdp11-cpp -MD s/a.c > /dev/null; cat a.d").ok(),
        "a.o: s/a.c\n"
    );
    let script = "pdp11-cpp s/a.c -o a.i -MFdeps -MT '$(OBJ)' -MQ 'x $y%'; cat deps";
    assert_eq!(sandbox.sh(script).ok(), "$(OBJ) x\\ $$y\\%: s/a.c\n");
    assert_eq!(sandbox.sh("pdp11-cpp -M s/a.c").ok(), "a.o: s/a.c\n");
    sandbox.sh("pdp11-cpp -MT x s/a.c").ends(2, "add -MD");
}

/// Asserts that `build`, which appends to `log`, runs once at first and once after `header` changes.
#[track_caller]
fn assert_rebuilds_only_for(sandbox: &Sandbox, header: &str, build: &str) {
    let script = format!(
        "set -e; unset MAKEFLAGS; build() {{ {build} >&2; wc -l < log; }}
         find . -type f -exec touch -d '1 hour ago' {{}} +; build; build
         until [ -n \"$(find './{header}' -newer log)\" ]; do sleep 0.02; touch './{header}'; done
         sleep 0.02; build; build"
    );
    assert_eq!(sandbox.sh(&script).ok(), "1\n1\n2\n2\n", "{header}");
}

fn including(name: &str, header: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("a.c", &format!("#include \"{name}\"\n")), (header, "")]);
    sandbox.sh("mkdir -p real/deep; ln -s real/deep link").ok();
    sandbox
}

/// The name in the `#include`, and the file that it leads to.
const FOR_EVERY_READER: [(&str, &str); 6] = [
    ("rev[2]/k.h", "rev[2]/k.h"),
    ("a=b/k.h", "a=b/k.h"),
    ("a b/[k.h", "a b/[k.h"),
    ("~/k.h", "~/k.h"),
    ("~root/k.h", "~root/k.h"),
    ("link/../k.h", "real/k.h"),
];

const COMMAND: &str = "pdp11-cpp -MD -MP a.c -o a.i && echo >> log";

#[test]
fn make_reads_no_path_as_a_home_directory_a_pattern_or_a_special_target() {
    if lacks("make") {
        return;
    }
    let more = ["r[1]/k.h", "r?/k.h", ".IGNORE", "export", "k&"].map(|name| (name, name));
    for (name, header) in FOR_EVERY_READER.into_iter().chain(more) {
        let sandbox = including(name, header);
        sandbox.write("r1/k.h", "");
        sandbox.write(
            "Makefile",
            format!("a.i:\n\t{COMMAND}\nfail:\n\tfalse\n-include a.d\n"),
        );
        assert_rebuilds_only_for(&sandbox, header, "make");
        let script = "touch -d '1 hour' r1/k.h; make -q && ! make fail";
        sandbox.sh(script).ok();
    }
}

#[test]
fn ninja_rebuilds_only_when_it_should() {
    if lacks("ninja") {
        return;
    }
    for (name, header) in FOR_EVERY_READER {
        let sandbox = including(name, header);
        let rule = format!("rule cpp\n command = {COMMAND}\n depfile = a.d\n deps = gcc\n");
        sandbox.write("build.ninja", rule + "build a.i: cpp a.c\n");
        assert_rebuilds_only_for(&sandbox, header, "ninja");
    }
}

#[test]
fn cmake_rebuilds_only_when_it_should() {
    if lacks("cmake") || lacks("ninja") || lacks("make") {
        return;
    }
    let project = "cmake_minimum_required(VERSION 3.20)\nproject(x NONE)
        add_custom_command(OUTPUT a.i DEPFILE a.d
            COMMAND pdp11-cpp -MD ${CMAKE_SOURCE_DIR}/a.c -o a.i COMMAND echo >> ../log)
        add_custom_target(all_text ALL DEPENDS a.i)\n";
    for generator in ["Ninja", "Unix Makefiles"] {
        for (name, header) in FOR_EVERY_READER {
            let sandbox = including(name, header);
            sandbox.write("CMakeLists.txt", project);
            let build = format!("test -d b || cmake -B b -G '{generator}' >&2; cmake --build b");
            assert_rebuilds_only_for(&sandbox, header, &build);
        }
    }
}

#[test]
fn with_m_every_operand_is_a_source_and_the_other_flags_apply() {
    let sandbox = Sandbox::with(&[("a.c", "#include \"h.h\"\n"), ("b.s", ""), ("h.h", "")]);
    let all = "a.o: a.c\na.o: ./h.h\nb.o: b.s\n";
    for (script, expected) in [
        ("pdp11-cpp -M a.c b.s", all),
        (
            "pdp11-cpp -M a.c b.s -o x; echo; cat x",
            &format!("\n{all}"),
        ),
        (
            "pdp11-cpp -M a.c b.s -MF y; echo; cat y",
            &format!("\n{all}"),
        ),
        ("pdp11-cpp -M -MD b.s; echo; cat b.d", "\nb.o: b.s\n"),
        (
            "pdp11-cpp -M -MP -MT '$(t)' a.c",
            "$(t): a.c\n$(t): ./h.h\nh.h:\n",
        ),
        ("pdp11-cpp -M -MQ '$t' -MF - b.s", "$$t: b.s\n"),
    ] {
        assert_eq!(sandbox.sh(script).ok(), expected, "{script}");
    }
    let failed = sandbox.sh("pdp11-cpp -M absent.c b.s").ends(8, "absent.c");
    assert_eq!(failed.stdout, "b.o: b.s\n");
    sandbox
        .sh("pdp11-cpp -M absent.c b.s -o x")
        .ends(8, "absent.c");
    assert_eq!(sandbox.read("x"), all);
}

#[test]
fn a_project_in_a_folder_with_an_equals_sign_rebuilds_only_when_it_should() {
    if lacks("cmake") || lacks("ninja") || lacks("make") {
        return;
    }
    let project = "cmake_minimum_required(VERSION 3.20)\nproject(x NONE)
        add_custom_command(OUTPUT a.i DEPFILE a.d COMMAND echo >> ../../log
            COMMAND pdp11-cpp -MD -MP ${CMAKE_SOURCE_DIR}/a.c -o ${CMAKE_BINARY_DIR}/a.i)
        add_custom_target(all_text ALL DEPENDS a.i)\n";
    for generator in ["Ninja", "Unix Makefiles"] {
        let sandbox = Sandbox::with(&[
            ("os=v7/CMakeLists.txt", project),
            ("os=v7/a.c", "#include \"k.h\"\n"),
            ("os=v7/k.h", ""),
        ]);
        let build = format!(
            "test -d os=v7/b || cmake -S os=v7 -B os=v7/b -G '{generator}' >&2; cmake --build os=v7/b"
        );
        assert_rebuilds_only_for(&sandbox, "os=v7/k.h", &build);
    }
}

#[test]
fn mm_leaves_out_system_headers_and_what_they_include() {
    let sandbox = Sandbox::with(&[
        (
            "a.c",
            "#include <s.h>\n#include <own.h>\n#include \"r.h\"\n",
        ),
        ("sys/s.h", "#include <inner.h>\n"),
        ("root/usr/include/r.h", ""),
        ("inc/inner.h", ""),
        ("inc/own.h", ""),
    ]);
    let run = |flags: &str| {
        sandbox
            .sh(&format!(
                "pdp11-cpp a.c -Iinc -isystem sys --sysroot root {flags}"
            ))
            .ok()
    };
    assert_eq!(run("-MM"), "a.o: a.c\na.o: inc/own.h\n");
    assert_eq!(run("-MMD -o a.i; cat a.d"), "a.i: a.c \\\n inc/own.h\n");
    assert_eq!(run("-M").lines().count(), 5);
}

#[test]
fn mg_lists_missing_headers_as_they_are_named() {
    let sandbox = Sandbox::with(&[("s/a.c", "#include \"y.tab.h\"\n#include <sys/made.h>\n")]);
    let ran = sandbox.sh("pdp11-cpp -M -MG s/a.c").ends(0, "");
    assert_eq!(
        ran.stdout + &ran.stderr,
        "a.o: s/a.c\na.o: y.tab.h\na.o: sys/made.h\n"
    );
    sandbox
        .sh("pdp11-cpp -MD -MG s/a.c")
        .ends(2, "-MG needs -M");
}
