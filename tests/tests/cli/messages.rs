//! Messages on a terminal and off one.

use pdp11_cpp_tests::{Sandbox, lacks};

/// `script` lends the command a terminal.
fn on_terminal(source: &[u8], variables: &str) -> String {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.c", source);
    let script = format!(
        "unset NO_COLOR; TERM=xterm {variables} script -qc 'pdp11-cpp a.c -o a.i' /dev/null"
    );
    sandbox.sh(&script).stdout.replace('\r', "")
}

#[test]
fn a_terminal_shows_the_span_under_tabs_and_odd_bytes_and_no_raw_control() {
    if lacks("script") {
        return;
    }
    let text = on_terminal(
        b"#if\t'\xe9' /*\x1b[2J \xc2\x9b \xc3\xa9*/ @\r\n#endif\r\n",
        "NO_COLOR=1",
    );
    let expected = r"a.c:1:24: error: Illegal character @ in preprocessor if
  |
1 | #if    '\xe9' /*\x1b[2J \xc2\x9b é*/ @
  |                                      ^";
    assert_eq!(text.trim_end(), expected);
}

#[test]
fn colour_is_the_default_on_a_terminal() {
    if lacks("script") {
        return;
    }
    assert!(on_terminal(b"#elif\n", "").contains("\x1b["));
}

#[test]
fn elsewhere_every_line_starts_with_its_place_and_no_control_gets_out() {
    let sandbox = Sandbox::with(&[("a.c", "#error \x1b]0;x\x07\n#if 1\n#elif 2\n#endif\n")]);
    let expected = r"a.c:1:2: error: undefined control #error: \x1b]0;x\x07
a.c:3:2: error: undefined control #elif
a.c:3:2: note: write #else, then #if on the next line, and add one more #endif
";
    assert_eq!(sandbox.sh("pdp11-cpp a.c").ends(2, "").stderr, expected);
}

#[test]
fn warnings_fail_the_run_only_with_werror() {
    let sandbox = Sandbox::with(&[("a.c", "#define A 1\n#define A 2\n #define B\n")]);
    sandbox
        .sh("pdp11-cpp -Wall a.c")
        .ends(0, "a.c:3:2: warning: an indented directive");
    sandbox
        .sh("pdp11-cpp -Wall -Werror a.c a.i")
        .ends(2, "a.c:2:9: error: A redefined");
    assert_eq!(sandbox.files(), ["a.c"]);
}
