//! Where a macro is defined, tested and expanded, and which names the conditionals test.

use std::{fmt, io};

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{EntryKind, Outline, Outlines, Word};
use super::sources::Sources;
use crate::bytes::printable;
use crate::directive::DefineOption;
use crate::macros::NameKey;
use crate::source::Extent;
use crate::{Session, Span};

/// One place at which a macro is named. It displays as `file:line:col: kind: text`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// What happens to the macro there.
    pub kind: MentionKind,
    /// The name or, for an expansion, the call.
    pub span: Span,
    /// The line on which the span starts, without the blanks around it.
    pub line: Vec<u8>,
}

/// What happens to a macro at a [`Mention`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MentionKind {
    /// `#define` or `-D`.
    Define,
    /// `#undef`.
    Undefine,
    /// `#if`, `#ifdef` or `#ifndef`.
    Test,
    /// A call, which may be in another macro's body.
    Expand,
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            MentionKind::Define => "define",
            MentionKind::Undefine => "undefine",
            MentionKind::Test => "test",
            MentionKind::Expand => "expand",
        };
        let between_tabs = Vec::from_iter(self.line.split(|&byte| byte == b'\t').map(printable));
        write!(f, "{}: {kind}: {}", self.span, between_tabs.join("\t"))
    }
}

/// Each place in the sources and their headers at which a macro is named, once and in order.
///
/// Directives are found in every arm. Expansions are those of a real run with the options.
pub fn mentions(sources: &Sources, name: &[u8]) -> Vec<Mention> {
    let outlines = Outlines::new(sources);
    let key = outlines.key_of(name);
    let reaches = sources.in_parallel(sources.operands.iter(), |&source| outlines.reach(source));
    let options = sources
        .session
        .headers
        .define_options()
        .zip(&sources.options().defines);
    let mut places = Vec::from_iter(
        options
            .filter(|(_, option)| outlines.key_of(DefineOption::new(option).name) == key)
            .map(|(file, _)| {
                (
                    MentionKind::Define,
                    Extent {
                        file,
                        start: 0,
                        end: name.len().min(sources.text(file).len()) as u32,
                    },
                )
            }),
    );
    let is_always_defined = !places.is_empty() || is_predefined(sources, name);

    let (mut files, mut included) = (FxHashMap::default(), FxHashSet::default());
    for (&source, reach) in sources.operands.iter().zip(&reaches) {
        files.insert(sources.key(source), source);
        included.extend(
            reach
                .iter()
                .filter(|(file, _)| *file != source)
                .map(|(file, _)| sources.key(*file)),
        );
    }
    for (file, _) in reaches.iter().flatten() {
        files.entry(sources.key(*file)).or_insert(*file);
    }
    for &file in files.values() {
        places.extend(
            in_directives(&outlines.get(file), key)
                .map(|(kind, Word { start, end, .. })| (kind, Extent { file, start, end })),
        );
    }

    // A header that a source includes is run only as part of that source.
    let runs = sources
        .operands
        .iter()
        .zip(&reaches)
        .filter(|&(&source, reach)| {
            let may_define = || {
                reach
                    .iter()
                    .any(|(_, outline)| outline.definitions.contains_key(&key))
            };
            let is_header = sources
                .path(source)
                .extension()
                .is_some_and(|extension| extension == "h");
            !(is_header && included.contains(&sources.key(source)))
                && (is_always_defined || may_define())
        });
    let mut options = sources.options().clone();
    (
        options.source_map,
        options.list_missed,
        options.max_diagnostics,
    ) = (true, false, 0);
    let session = Session::new(&options);
    let by_path = FxHashMap::from_iter(
        reaches
            .iter()
            .flatten()
            .map(|(file, _)| (sources.path(*file).clone(), files[&sources.key(*file)])),
    );
    let significant = &name[..name.len().min(sources.rules().significant_bytes)];
    let calls = sources.in_parallel(runs, |(&source, _)| {
        calls_in(&session, sources.path(source), significant)
    });
    places.extend(calls.iter().flatten().filter_map(|call| {
        let file = *by_path.get(&call.file)?;
        let [start, end] = [call.bytes.start, call.bytes.end]
            .map(|offset| sources.lines(file).in_clean_text(offset));
        Some((
            MentionKind::Expand,
            Extent {
                file,
                start: start?,
                end: end.or(start)?,
            },
        ))
    }));

    // A name in an `#if` is expanded too, but that is one place.
    places.sort_by_key(|&(kind, place)| {
        (
            sources.path(place.file),
            place.file.index(),
            place.start,
            kind,
        )
    });
    places.dedup_by_key(|(_, place)| (place.file, place.start));
    places
        .into_iter()
        .map(|(kind, place)| mention(sources, kind, place))
        .collect()
}

fn is_predefined(sources: &Sources, name: &[u8]) -> bool {
    sources
        .rules()
        .predefined
        .iter()
        .chain(&["__LINE__", "__FILE__"])
        .any(|other| other.as_bytes() == name)
}

fn in_directives(outline: &Outline, name: NameKey) -> impl Iterator<Item = (MentionKind, Word)> {
    let changes = outline.entries.iter().filter_map(|entry| match entry.kind {
        EntryKind::Define(word) => Some((MentionKind::Define, word)),
        EntryKind::Undefine(word) => Some((MentionKind::Undefine, word)),
        _ => None,
    });
    let tests = outline.tested.iter().map(|&word| (MentionKind::Test, word));
    changes
        .chain(tests)
        .filter(move |(_, word)| word.key == name)
}

/// The calls of a macro in one run. One whose name was pasted is where the nearest call around it is.
fn calls_in(session: &Session, source: &std::path::Path, name: &[u8]) -> Vec<Span> {
    let Some(map) = session
        .preprocess_file(source, io::sink())
        .ok()
        .and_then(|report| report.source_map)
    else {
        return Vec::new();
    };
    let calls = map
        .expansions()
        .filter(|call| call.name().as_bytes() == name);
    calls
        .filter_map(|call| call.chain().find_map(|link| link.call()))
        .collect()
}

fn mention(sources: &Sources, kind: MentionKind, place: Extent) -> Mention {
    const LONGEST: u32 = 400;
    let span = sources.span(place);
    let start = place.start - (span.start.column - 1).min(LONGEST);
    let text = &sources.text(place.file)[start as usize..];
    let line = text[..text.len().min(2 * LONGEST as usize)]
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    Mention {
        kind,
        span,
        line: line.trim_ascii().to_vec(),
    }
}

/// The names that the sources' conditionals test in any arm, each with how often, the commonest first.
pub fn tested_names(sources: &Sources) -> Vec<(String, usize)> {
    let outlines = Outlines::new(sources);
    let mut counts: FxHashMap<&[u8], usize> = FxHashMap::default();
    for (file, outline) in
        sources.in_parallel(sources.operands.iter(), |&file| (file, outlines.get(file)))
    {
        for word in &outline.tested {
            *counts
                .entry(&sources.text(file)[word.start as usize..word.end as usize])
                .or_default() += 1;
        }
    }
    let mut names = Vec::from_iter(
        counts
            .into_iter()
            .map(|(name, count)| (printable(name), count)),
    );
    names.sort_by(|one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
    names
}
