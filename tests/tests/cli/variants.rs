//! Files as people really save them, through the command and the helper.

use pdp11_build_helper::{Build, Dialect, Universe};
use pdp11_cpp_tests::Sandbox;

const SOURCE: &str = "#include \"menu.h\"\n/* café */\n#define SUM 1+\\\n2\nchar *s = DISH; int n = SUM;\n#if 1\n#endif\n";
const HEADER: &str = "#ifndef DISH\n#define DISH \"café\"\n#endif\n";
const EXPECTED: &str = "\n\n\n\n\n\n\nchar *s = \"café\"; int n = 1+2;\n\n\n";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

/// The output or else the message, from the command and from the helper.
fn results(folder: &str, source: &[u8], header: &[u8]) -> [Result<Vec<u8>, String>; 2] {
    let sandbox = Sandbox::with(&[]);
    let path = format!("{folder}/a.c");
    sandbox.write(&path, source);
    sandbox.write(&format!("{folder}/menu.h"), header);
    let ran = sandbox.sh(&format!("pdp11-cpp -P '{path}' a.i"));
    let mut build = Build::new();
    build
        .file(sandbox.root.join(path))
        .line_markers(false)
        .universe(Universe::V7)
        .dialect(Dialect::Bsd29);
    [
        std::fs::read(sandbox.root.join("a.i")).map_err(|_| ran.stderr),
        build.try_expand().map_err(|error| error.to_string()),
    ]
}

#[test]
fn ordinary_variants_give_the_clean_result() {
    let check = |folder, save: &dyn Fn(&str) -> Vec<u8>, expected: Vec<u8>| {
        assert_eq!(
            results(folder, &save(SOURCE), &save(HEADER)),
            [Ok(expected.clone()), Ok(expected)]
        );
    };
    check(
        "Área de trabalho/my files",
        &|text| text.into(),
        EXPECTED.into(),
    );
    check(
        "crlf",
        &|text| text.replace('\n', "\r\n").into(),
        EXPECTED.into(),
    );
    check(
        "mixed",
        &|text| text.replacen('\n', "\r\n", 3).into(),
        EXPECTED.into(),
    );
    check(
        "bom",
        &|text| format!("\u{feff}{text}").into(),
        EXPECTED.into(),
    );
    check("latin1", &latin1, latin1(EXPECTED));
    check(
        "unended",
        &|text| text.trim_end().into(),
        EXPECTED[..EXPECTED.len() - 1].into(),
    );
}

#[test]
fn what_would_be_misread_is_refused_by_name() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let marked = format!("\u{feff}{HEADER}");
    for (bad, phrase) in [
        (utf16(&marked, u16::to_le_bytes), "UTF-16"),
        (utf16(&marked, u16::to_be_bytes), "UTF-16"),
        (utf16(HEADER, u16::to_le_bytes), "UTF-16"),
        (HEADER.replace('\n', "\r").into(), "carriage return alone"),
        (
            b"#define A 1\rint a = A;\rint b;\r\n".into(),
            "carriage return alone",
        ),
        (b"int a;\rint b;\n\n".into(), "carriage return alone"),
        (
            b"/* a\n licence */\n\n#define A 1\r\tint a;\n".into(),
            "carriage return alone",
        ),
        (
            b"int a;\nint b;\nint c;\r#define A 1\n".into(),
            "carriage return alone",
        ),
    ] {
        let both = [
            results("main", &bad, b""),
            results("header", SOURCE.as_bytes(), &bad),
        ];
        for result in both.into_iter().flatten() {
            assert!(result.unwrap_err().contains(phrase));
        }
    }
}
