//! The answers of the source map, and `-K`.

use pdp11_cpp::{Format, Options, Position, Provenance};
use pdp11_cpp_tests::invariants::{annotations_come_off, map_is_true, run, with};

const SOURCE: &[u8] =
    b"#define ONE 1\n#define add(a,b)a+ONE+b\n#define NONE\nx = add(ONE,\n y) NONE;\n";

#[test]
fn each_byte_is_exact_expanded_or_generated() {
    let (text, report) = run(
        &with(&Options::default(), |options| options.source_map = true),
        "a.c",
        SOURCE,
    );
    assert_eq!(text, b"# 1 \"a.c\"\n\n\n\nx = 1+1+\n y ;\n");
    let map = report.source_map.unwrap();
    let describe = |offset| match map.provenance(offset).unwrap() {
        Provenance::Generated => "generated".to_owned(),
        Provenance::Exact {
            position, through, ..
        } => format!("{position} {:?}", through.map(|call| call.name())),
        Provenance::Expanded(expansion) => {
            let links = expansion.chain().map(|link| {
                let (call, definition) = (link.call().unwrap(), link.definition().unwrap());
                format!(
                    "{} {}-{} defined {}",
                    link.name(),
                    call.start,
                    call.end,
                    definition.start
                )
            });
            links.collect::<Vec<_>>().join(", ")
        }
    };
    assert_eq!(describe(0), "generated");
    assert_eq!(describe(13), "4:1 None");
    assert_eq!(
        describe(17),
        "ONE 4:9-4:12 defined 1:9, add 4:5-5:4 defined 2:9"
    );
    assert_eq!(describe(18), "add 4:5-5:4 defined 2:9");
    assert_eq!(
        describe(19),
        "ONE 2:19-2:22 defined 1:9, add 4:5-5:4 defined 2:9"
    );
    assert_eq!(describe(23), "5:2 Some(\"add\")");

    let output_of = |line, column| {
        let ranges = map.output_of("a.c", Position { line, column }).into_iter();
        Vec::from_iter(ranges.map(|range| (range.start, range.end)))
    };
    assert_eq!(output_of(4, 6), [(17, 24)]);
    assert_eq!(output_of(4, 10), [(17, 18)]);
    assert_eq!(output_of(5, 2), [(23, 24)]);
    assert_eq!(output_of(5, 6), [(25, 25)]);
    assert_eq!(output_of(1, 3), []);
    assert_eq!(output_of(9, 1), []);
}

#[test]
fn a_definition_in_an_actual_is_where_it_is_spelled() {
    let checked = map_is_true(
        &Options::default(),
        "a.c",
        b"#define id(x)x\nid(\n#define N 1\nN)\n",
    );
    assert_eq!(checked.calls, 2);
}

#[test]
fn there_is_no_map_unless_it_is_asked_for() {
    let annotating = with(&Options::default(), |options| {
        options.format = Format::Annotated
    });
    assert!(
        run(&Options::default(), "a.c", SOURCE)
            .1
            .source_map
            .is_none()
    );
    assert!(run(&annotating, "a.c", SOURCE).1.source_map.is_none());
}

#[test]
fn annotations_have_mcpps_form() {
    let options = with(&Options::default(), |options| {
        (options.format, options.line_markers) = (Format::Annotated, false)
    });
    let source = [SOURCE, b"#if ONE\n#endif\n"].concat();
    assert_eq!(
        String::from_utf8(run(&options, "a.c", &source).0)
            .unwrap()
            .trim(),
        "x = /*<add 4:5-5:4*//*<ONE 4:9-4:12*/1/*>*/+/*<ONE*/1/*>*/+\n y/*>*/ /*<NONE 5:5-5:9*//*>*/;"
    );
}

fn annotated(source: &str) -> String {
    let plain = with(&Options::default(), |options| options.line_markers = false);
    annotations_come_off(&plain, "a.c", source.as_bytes());
    let options = with(&plain, |options| options.format = Format::Annotated);
    String::from_utf8(run(&options, "a.c", source.as_bytes()).0).unwrap()
}

#[test]
fn a_call_keeps_its_span_through_actuals_of_many_parts() {
    let twelve = "x,x,x,x,x,x,x,x,x,x,x,x";
    let source = format!(
        "#define N 1\n#define f(x)g(({twelve}))\n#define g(x)h(x x)\n#define h(x)x\nf(N)\n"
    );
    assert_eq!(
        annotated(&source).matches("/*<N 5:3-5:4*/1/*>*/").count(),
        24
    );
    assert_eq!(
        map_is_true(&Options::default(), "a.c", source.as_bytes()).calls,
        27
    );
}

#[test]
fn a_call_may_have_any_number_of_actuals() {
    let formals = Vec::from_iter((0..40).map(|n| format!("a{n}"))).join(",");
    let source = format!(
        "#define N 1\n#define f({formals})a39 a0\nf(y,{}N)\n",
        "z,".repeat(38)
    );
    assert_eq!(
        annotated(&source).trim(),
        "/*<f 3:1-3:83*//*<N 3:81-3:82*/1/*>*/ y/*>*/"
    );
    map_is_true(&Options::default(), "a.c", source.as_bytes());
}

#[test]
fn spans_are_right_on_every_line_of_a_file_of_many_pieces() {
    let calls = "f(N,\n\n  N) N\n".repeat(12_000);
    let long_line = "N; ".repeat(50_000);
    let text = annotated(&format!(
        "#define N 1\n#define f(a,b)b a\n{calls}{long_line}\n"
    ));
    assert!(text.contains(
        "/*<f 36000:1-36002:5*/\n\n  /*<N 36002:3-36002:4*/1/*>*/ /*<N 36000:3-36000:4*/"
    ));
    assert!(text.ends_with("/*<N 36003:149998-36003:149999*/1/*>*/; \n"));
}

#[test]
fn a_last_newline_that_is_dropped_leaves_the_annotations_after_it() {
    let open_call = "#define E\n#define f(a)\nx\nE/**/f(";
    assert_eq!(annotated(open_call), "\n\nx/*<E 4:1-4:2*//*>*/");
}

#[test]
fn offsets_are_those_of_the_file_on_disk_and_a_body_maps_both_ways() {
    let source = b"\xef\xbb\xbf#define f(x)[x/**/\\\r\n]\r\nf(a) f(b)\r\n";
    let options = with(&Options::default(), |options| {
        (options.source_map, options.line_markers) = (true, false)
    });
    let (text, report) = run(&options, "a.c", source);
    assert_eq!(text, b"\n\n[a] [b]\n");
    let map = report.source_map.unwrap();
    let spelled = |offset| &source[map.spelling(offset).unwrap().bytes];
    assert_eq!(
        Vec::from_iter((2..text.len()).flat_map(spelled).copied()),
        b"[a] [b]\r\n"
    );
    let close = map.spelling(4).unwrap();
    assert_eq!(
        (close.to_string(), close.bytes.clone()),
        ("a.c:2:1".into(), 24..25)
    );
    assert_eq!(map.output_of("a.c", close.start), [4..5, 8..9]);
    assert_eq!(map.output_of_offset("./x/../a.c", 24), [4..5, 8..9]);
    assert_eq!(map.output_of_offset("a.c", 1), []);
    let call = map.expansions().last().unwrap().call().unwrap();
    assert_eq!(&source[call.bytes], b"f(b)");
}

#[cfg(unix)]
#[test]
fn a_file_is_found_however_its_path_is_spelled() {
    let main = "#include \"inc/x.h\"\n#include \"link/x.h\"\n";
    let sandbox =
        pdp11_cpp_tests::Sandbox::with(&[("a.c", main), ("inc/x.h", "x\n"), ("x.h", "x\n")]);
    sandbox.sh("ln -s inc link; ln inc/x.h hard.h").ok();
    let options = with(&Options::default(), |options| {
        (options.source_map, options.line_markers) = (true, false);
        options.working_dir = Some(sandbox.root.clone().into());
    });
    let map = options
        .preprocess_file("a.c", std::io::sink())
        .unwrap()
        .source_map
        .unwrap();
    for path in [
        "./inc/x.h",
        "inc/x.h",
        "link/../inc//x.h",
        "hard.h",
        sandbox.root.join("link/x.h").as_str(),
    ] {
        assert_eq!(map.output_of_offset(path, 0), [1..2, 4..5], "{path}");
    }
    assert_eq!(map.output_of_offset("x.h", 0), []);
}

#[test]
fn a_long_run_is_true_across_the_blocks_of_its_log_and_the_writes_of_its_output() {
    let mut options = Options::default();
    options
        .virtual_headers
        .insert("h.h".into(), "add(N,\nN)\n".repeat(100).into());
    let lines =
        "add(add(ONE,x),y) /* a\nb */ add(\n#undef N\n#define N ONE\n#include \"h.h\"\n,N)\n";
    let source = [SOURCE, lines.repeat(60).as_bytes()].concat();
    assert!(map_is_true(&options, "a.c", &source).calls > 30_000);
    pdp11_cpp_tests::invariants::annotations_come_off(&options, "a.c", &source);
}
