//! Macros, events and includes as data.

use pdp11_cpp::{EventKind, HeaderOrigin, Options};
use pdp11_cpp_tests::invariants::{run, with};

const SOURCE: &str = "#include \"h.h\"\n#if defined(N) && !M\ncat(N,\n1)\n#else\n#ifdef X\n#endif\n#endif\n#undef N\n";

fn options() -> Options {
    with(&Options::default(), |options| {
        options
            .virtual_headers
            .insert("h.h".into(), "#define cat(a,b) a/**/b N\r\n".into());
        options.defines.push("N=2".into());
    })
}

#[test]
fn events_come_in_order_with_their_places() {
    let (_, report) = run(
        &with(&options(), |options| options.list_events = true),
        "a.c",
        SOURCE.as_bytes(),
    );
    let lines = report.events.iter().map(|event| {
        let kind = match &event.kind {
            EventKind::Define(definition) => format!("Define({})", definition.name),
            other => format!("{other:?}"),
        };
        format!(
            "{}-{} {kind}{}",
            event.span,
            event.span.end,
            if event.is_in_replacement {
                " inside"
            } else {
                ""
            }
        )
    });
    let expected = r#"<command line>:1:1-1:2 Define(N)
a.c:1:10-1:15 Include("./h.h")
./h.h:1:9-1:12 Define(cat)
a.c:2:13-2:14 Test { name: "N", is_defined: true }
a.c:2:20-2:21 Test { name: "M", is_defined: false }
a.c:2:2-2:4 Branch { is_taken: true }
a.c:3:1-4:3 Expand("cat")
a.c:3:1-4:3 Expand("N") inside
a.c:3:1-4:3 Expand("N") inside
a.c:5:2-5:6 Branch { is_taken: false }
a.c:9:8-9:9 Undefine("N")"#;
    assert_eq!(Vec::from_iter(lines).join("\n"), expected);
}

#[test]
fn the_macros_at_the_end_have_their_formals_bodies_and_places() {
    let (_, report) = run(
        &with(&options(), |options| options.list_macros = true),
        "a.c",
        SOURCE.as_bytes(),
    );
    let [cat, pdp11, unix] = &report.macros[..] else {
        panic!("{:?}", report.macros)
    };
    assert_eq!(
        (cat.formals.as_deref(), &cat.body[..]),
        (Some(&["a".to_owned(), "b".into()][..]), &b" a/**/b N"[..])
    );
    assert_eq!(cat.span.as_ref().unwrap().bytes, 8..11);
    assert_eq!(
        (&*pdp11.name, &*unix.name, &unix.span, &unix.formals),
        ("pdp11", "unix", &None, &None)
    );
    assert!(report.events.is_empty());
}

#[test]
fn includes_keep_their_depths_when_a_digest_is_replayed() {
    let mut options = with(&options(), |options| {
        (options.list_includes, options.missing_headers_are_generated) = (true, true)
    });
    options
        .virtual_headers
        .insert("outer.h".into(), "#include \"inner.h\"\n".into());
    options
        .virtual_headers
        .insert("inner.h".into(), "#include <made.h>\n".into());
    let source = "#include \"inner.h\"\n#include \"outer.h\"\n".repeat(4);
    let (_, report) = run(&options, "a.c", source.as_bytes());
    assert!(report.is_success());
    let depths = report
        .includes
        .iter()
        .map(|one| (one.depth, one.origin == HeaderOrigin::Missing));
    assert_eq!(
        Vec::from_iter(depths),
        [(1, false), (2, true), (1, false), (2, false), (3, true)].repeat(4)
    );
}
