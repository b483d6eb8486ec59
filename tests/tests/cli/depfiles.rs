//! Depfiles, as GNU make reads them.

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
