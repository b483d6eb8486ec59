//! What holds for every input. The property tests, the fuzz targets and `check_tree` assert it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use pdp11_cpp::{EventKind, Expansion, Format, Options, Position, Provenance, Report};

/// Preprocesses `source` as the file `name`.
pub fn run(options: &Options, name: &str, source: &[u8]) -> (Vec<u8>, Report) {
    let mut text = Vec::new();
    let report = options.preprocess(name, source, &mut text).unwrap();
    (text, report)
}

/// `options`, with a change.
pub fn with(options: &Options, change: impl FnOnce(&mut Options)) -> Options {
    let mut options = options.clone();
    change(&mut options);
    options
}

/// Compares texts so that a failure can be read.
#[track_caller]
pub fn assert_same(left: &[u8], right: &[u8], what: &str) {
    assert!(
        left == right,
        "{what}:\n{}\n{}",
        left.escape_ascii(),
        right.escape_ascii()
    );
}

/// Vectors, digests, leads, the source map and events change no output and no message. `-Wall` changes
/// no output.
pub fn fast_paths_change_nothing(options: &Options, name: &str, source: &[u8]) {
    let (text, report) = run(options, name, source);
    for (what, other) in [
        (
            "scalar",
            with(options, |options| options.vector_scan = false),
        ),
        ("no replay", with(options, |options| options.replay = false)),
        ("mapped", with(options, |options| options.source_map = true)),
        (
            "events",
            with(options, |options| options.list_events = true),
        ),
        (
            "-Wall",
            with(options, |options| options.extra_warnings = true),
        ),
    ] {
        let (other_text, other_report) = run(&other, name, source);
        assert_same(&text, &other_text, what);
        assert_eq!(
            (&report.opened, &report.missed),
            (&other_report.opened, &other_report.missed)
        );
        if !other.extra_warnings {
            assert_eq!(report.diagnostics, other_report.diagnostics, "{what}");
        }
    }
}

/// How much of a map was checked.
#[derive(Default)]
pub struct Checked {
    /// Bytes that the map calls exact.
    pub exact_bytes: usize,
    /// Calls that have a span.
    pub calls: usize,
    /// Calls whose name was joined from pieces.
    pub joined_calls: usize,
}

/// Each byte is where the map says it is spelled, and maps back, and each call and definition starts with its name.
pub fn map_is_true(options: &Options, name: &str, source: &[u8]) -> Checked {
    let (text, report) = run(
        &with(options, |options| options.source_map = true),
        name,
        source,
    );
    let map = report.source_map.unwrap();
    let mut files = HashMap::new();
    let mut starts_with = |file: &Path, Position { line, column }, wanted: &[u8]| {
        let lines = files
            .entry(file.to_owned())
            .or_insert_with(|| match file == Path::new(name) {
                true => lines_of(source),
                false => lines_of(&header_text(options, file)),
            });
        let rest = &lines[line as usize - 1][column as usize - 1..];
        assert!(
            rest.starts_with(wanted),
            "{file:?}:{line}:{column} lacks {}",
            wanted.escape_ascii()
        );
    };

    let mut on_disk = HashMap::from([(Path::new(name).to_owned(), source.to_vec())]);
    let mut checked = Checked::default();
    for (offset, &byte) in text.iter().enumerate() {
        if offset % 7 == 0
            && let Some(span) = map
                .spelling(offset)
                .filter(|span| span.file_name() != "<command line>")
        {
            starts_with(&span.file, span.start, &[byte]);
            let file = on_disk
                .entry(span.file.to_path_buf())
                .or_insert_with(|| header_text(options, &span.file));
            // A last newline may be one that the file lacks.
            assert!(
                file.get(span.bytes.end - 1) == Some(&byte) || byte == b'\n',
                "{span}"
            );
            if offset % 49 == 0 {
                assert!(
                    map.output_of_offset(&span.file, span.bytes.start)
                        .contains(&(offset..offset + 1))
                );
            }
        }
        if let Provenance::Exact { file, position, .. } = map.provenance(offset).unwrap() {
            starts_with(file, position, &[byte]);
            checked.exact_bytes += 1;
            if offset % 29 == 0 {
                assert!(
                    map.output_of(file, position)
                        .contains(&(offset..offset + 1))
                );
            }
        }
    }
    assert!(map.provenance(text.len()).is_none());
    for expansion in map.expansions() {
        checked.calls += usize::from(expansion.call().is_some());
        checked.joined_calls += usize::from(expansion.call().is_none());
        for span in expansion.call().into_iter().chain(expansion.definition()) {
            assert!(span.start < span.end);
            if span.file_name() != "<command line>" {
                starts_with(&span.file, span.start, expansion.name().as_bytes());
            }
        }
    }
    checked
}

fn header_text(options: &Options, path: &Path) -> Vec<u8> {
    let held = options
        .virtual_headers
        .get(path.strip_prefix(".").unwrap_or(path));
    let builtin = || {
        options
            .universe
            .builtin_headers()
            .find(|(name, _)| path.iter().skip(1).eq(Path::new(name)))
    };
    let on_disk = || std::fs::read(options.working_dir.as_ref()?.join(path)).ok();
    held.cloned()
        .or_else(on_disk)
        .unwrap_or_else(|| builtin().unwrap().1.to_vec())
}

/// The lines as the language reads them: each ends with a bare newline.
fn lines_of(text: &[u8]) -> Vec<Vec<u8>> {
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    let end = text
        .iter()
        .rposition(|byte| !matches!(byte, 0 | 0x1a))
        .map_or(0, |last| last + 1);
    let lines = text[..end].split(|&byte| byte == b'\n');
    lines
        .map(|line| [line.strip_suffix(b"\r").unwrap_or(line), b"\n"].concat())
        .collect()
}

/// `-K` adds balanced annotations and nothing else, and each says what the source map does.
pub fn annotations_come_off(options: &Options, name: &str, source: &[u8]) {
    let (plain, report) = run(
        &with(options, |options| {
            (options.source_map, options.list_events) = (true, true)
        }),
        name,
        source,
    );
    let (annotated, annotated_report) = run(
        &with(options, |options| options.format = Format::Annotated),
        name,
        source,
    );
    assert_eq!(report.diagnostics, annotated_report.diagnostics);
    let (mut rest, mut stripped) = (&annotated[..], Vec::new());
    let (mut calls, mut open) = (Vec::new(), Vec::new());
    while let [byte, after @ ..] = rest {
        // A string of the source's may look like one.
        let is_sources = |text: &&[u8]| {
            plain
                .get(stripped.len()..)
                .is_some_and(|rest| rest.starts_with(text))
        };
        match leading_annotation(rest) {
            Some(text) if !is_sources(&text) => {
                if text[2] == b'<' {
                    open.push(calls.len());
                    let label = str::from_utf8(&text[3..text.len() - 2]).unwrap();
                    calls.push((label, stripped.len()..stripped.len()));
                } else {
                    calls[open.pop().unwrap()].1.end = stripped.len();
                }
                rest = &rest[text.len()..];
            }
            _ => {
                stripped.push(*byte);
                rest = after;
            }
        }
    }
    assert!(open.is_empty());
    assert_same(&plain, &stripped, "-K");

    // Where the source has the like of an annotation, the two can't be told apart.
    if (0..plain.len()).any(|at| leading_annotation(&plain[at..]).is_some()) {
        return;
    }
    // A call whose replacement has an `#include` may be closed later than the map says it ends.
    let spans = |is_wanted: fn(&EventKind) -> bool| {
        let events = report
            .events
            .iter()
            .filter(move |event| is_wanted(&event.kind));
        events.map(|event| (&event.span.file, event.span.start))
    };
    let includes = Vec::from_iter(spans(|kind| matches!(kind, EventKind::Include(_))));
    let may_end_later =
        spans(|kind| matches!(kind, EventKind::Expand(_))).any(|call| includes.contains(&call));

    // The map also has the calls in directives, which get no annotation.
    let map = report.source_map.unwrap();
    let mut expansions = map.expansions();
    for (label, output) in calls {
        let is_it = |one: Expansion| {
            let spanned = one
                .call()
                .map(|call| format!("{} {}-{}", one.name(), call.start, call.end));
            let Range { start, end } = one.output();
            start == output.start
                && (end == output.end || (may_end_later && end < output.end))
                && (label == one.name() || Some(label) == spanned.as_deref())
        };
        assert!(expansions.any(is_it), "the map lacks {label} at {output:?}");
    }
}

fn leading_annotation(text: &[u8]) -> Option<&[u8]> {
    let inside = text.strip_prefix(b"/*<").or(text.strip_prefix(b"/*>"))?;
    let length = inside
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_$ :-".contains(byte))
        .count();
    inside[length..]
        .starts_with(b"*/")
        .then(|| &text[..length + 5])
}
