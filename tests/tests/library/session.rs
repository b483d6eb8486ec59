//! Runs that share their headers, and the digests that they replay.

use pdp11_cpp::{Options, Session};
use pdp11_cpp_tests::Sandbox;
use pdp11_cpp_tests::invariants::with;

fn with_header(text: &str) -> Options {
    with(&Options::default(), |options| {
        options.line_markers = false;
        options.virtual_headers.insert("h.h".into(), text.into());
    })
}

/// The last line of the output for a source that includes the header after `before`.
fn last_line(session: &Session, before: &str) -> String {
    let (source, mut text) = (format!("{before}#include \"h.h\"\n"), Vec::new());
    assert!(
        session
            .preprocess("a.c", source.as_bytes(), &mut text)
            .unwrap()
            .is_success()
    );
    String::from_utf8(text).unwrap().trim().to_owned()
}

#[test]
fn a_header_is_scanned_twice_and_then_replayed_while_its_macros_stay_the_same() {
    let options = with_header("N x\n");
    let session = Session::new(&options);
    for replays in [0, 0, 1, 2] {
        assert_eq!(last_line(&session, "#define N 1\n"), "1 x");
        assert_eq!(session.replays(), replays);
    }
    assert_eq!(last_line(&session, "#define N 2\n"), "2 x");
    assert_eq!(last_line(&session, "#define N 1\n#define x y\n"), "1 y");
    assert_eq!(session.replays(), 2);
    assert_eq!(last_line(&session, "#define N 2\n#define other\n"), "2 x");
    assert_eq!(session.replays(), 3);
}

#[test]
fn a_digest_does_not_depend_on_the_body_of_a_macro_that_it_only_tests() {
    let options = with_header("#ifdef BIG\nyes f\n#endif\n");
    let session = Session::new(&options);
    for body in 0..5 {
        let before = format!("#define BIG {body}\n#define f(x) {body}\n");
        assert_eq!(last_line(&session, &before), "yes f");
    }
    assert_eq!(session.replays(), 3);
    assert_eq!(last_line(&session, "#define BIG\n#define f 1\n"), "yes 1");
}

#[test]
fn a_session_reads_a_header_once_and_serves_many_threads() {
    let sandbox = Sandbox::with(&[("h.h", "N\n")]);
    let options = with(&Options::default(), |options| {
        (options.line_markers, options.working_dir) = (false, Some(sandbox.root.clone().into()))
    });
    let session = Session::new(&options);
    assert_eq!(last_line(&session, ""), "N");
    sandbox.write("h.h", "changed\n");
    std::thread::scope(|scope| {
        for n in 0..8 {
            let session = &session;
            scope.spawn(move || {
                assert_eq!(
                    last_line(session, &format!("#define N {n}\n")),
                    n.to_string()
                )
            });
        }
    });
    assert_eq!(last_line(&Session::new(&options), ""), "changed");
}

#[test]
fn a_directory_that_has_missed_many_headers_still_gives_those_that_it_has() {
    let sandbox = Sandbox::with(&[
        ("one/sub/X.h", "one\n"),
        ("one/late.h", "late\n"),
        ("up.h", "up\n"),
    ]);
    (0..40).for_each(|n| sandbox.write(&format!("two/{n}.h"), ""));
    let options = with(&Options::default(), |options| {
        (options.line_markers, options.working_dir) = (false, Some(sandbox.root.clone().into()));
        options.include_dirs = ["absent", "one", "two"].map(Into::into).into();
    });
    let names = (0..40)
        .map(|n| format!("{n}.h"))
        .chain(["sub/X.h", "./late.h", "../up.h"].map(String::from));
    let (source, mut text) = (
        String::from_iter(names.map(|name| format!("#include <{name}>\n"))),
        Vec::new(),
    );
    let report = options
        .preprocess("a.c", source.as_bytes(), &mut text)
        .unwrap();
    assert_eq!(text.trim_ascii(), b"one\n\nlate\n\nup");
    assert_eq!(report.missed.len(), 2 * 40 + 3);
}
