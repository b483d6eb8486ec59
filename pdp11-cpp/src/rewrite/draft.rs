//! Gathers a tool's edits of clean text, and turns them into edits of the files on disk.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{FileChange, Refusal, Rewrite};
use super::edit::Edit;
use super::sources::{Key, Sources};
use crate::source::{Extent, FileId, Text};

/// A range of a file's clean text, and its new bytes, whose lines end in a bare newline.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct CleanEdit {
    pub range: Range<u32>,
    pub text: Vec<u8>,
}

/// Edits and refusals so far. The same one may be added any number of times.
#[derive(Clone, Default)]
pub(super) struct Draft {
    edits: Vec<(FileId, CleanEdit)>,
    refusals: Vec<(FileId, Option<Range<u32>>, String)>,
}

impl Draft {
    /// Adds an edit. It is dropped if it lies within a larger one, or overlaps an earlier one.
    pub fn edit(&mut self, file: FileId, range: Range<u32>, text: impl Into<Vec<u8>>) {
        self.edits.push((
            file,
            CleanEdit {
                range,
                text: text.into(),
            },
        ));
    }

    /// Inserts text at the start of a file, before anything else that is inserted there.
    pub fn edit_first(&mut self, file: FileId, text: impl Into<Vec<u8>>) {
        self.edit(file, 0..0, text);
        self.edits.rotate_right(1);
    }

    pub fn refuse(&mut self, place: Extent, reason: impl Into<String>) {
        self.refusals
            .push((place.file, Some(place.start..place.end), reason.into()));
    }

    pub fn refuse_file(&mut self, file: FileId, reason: impl Into<String>) {
        self.refusals.push((file, None, reason.into()));
    }

    /// Puts drafts together. A file that is reached by many paths is edited once.
    pub fn finish(drafts: impl IntoIterator<Item = Self>, sources: &Sources) -> Rewrite {
        let mut all = Self::default();
        let mut by_file: FxHashMap<Key, (FileId, Vec<CleanEdit>)> = FxHashMap::default();
        for draft in drafts {
            all.refusals.extend(draft.refusals);
            for (file, edit) in draft.edits {
                by_file
                    .entry(sources.key(file))
                    .or_insert((file, Vec::new()))
                    .1
                    .push(edit);
            }
        }
        let places = Places::new(sources);
        let mut files = Vec::new();
        for (file, change) in sources.in_parallel(by_file.into_values(), |(file, edits)| {
            (file, places.change(file, edits))
        }) {
            match change {
                Ok(change) => files.extend((!change.edits.is_empty()).then_some(change)),
                Err(error) => all.refuse_file(file, error.to_string()),
            }
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));

        let mut seen = FxHashSet::default();
        all.refusals.retain(|(file, range, reason)| {
            seen.insert((sources.key(*file), range.clone(), reason.clone()))
        });
        let refusal = |(file, range, reason): (FileId, Option<Range<u32>>, String)| Refusal {
            path: sources.path(file).to_path_buf(),
            span: range.map(|Range { start, end }| sources.span(Extent { file, start, end })),
            reason,
        };
        let mut refusals = Vec::from_iter(all.refusals.into_iter().map(refusal));
        refusals.extend(sources.unreadable());
        refusals
            .sort_by_cached_key(|one| (one.path.clone(), one.span.as_ref().map(|span| span.start)));
        Rewrite { files, refusals }
    }
}

/// The real paths of the directories that decide how a file is named, and whether it may change.
struct Places<'a> {
    sources: &'a Sources<'a>,
    working_dir: PathBuf,
    system_dirs: Vec<PathBuf>,
}

impl<'a> Places<'a> {
    fn new(sources: &'a Sources<'a>) -> Self {
        let real = |path: &Path| sources.options().on_disk(path).canonicalize();
        Self {
            sources,
            working_dir: real(Path::new(".")).unwrap_or_default(),
            system_dirs: sources
                .session
                .headers
                .system_dirs()
                .iter()
                .flat_map(|path| real(path))
                .collect(),
        }
    }

    fn change(&self, file: FileId, edits: Vec<CleanEdit>) -> io::Result<FileChange> {
        let (sources, clean) = (self.sources, self.sources.text(file));
        let real_path = sources
            .options()
            .on_disk(sources.path(file))
            .canonicalize()?;
        if self
            .system_dirs
            .iter()
            .any(|directory| real_path.starts_with(directory))
        {
            return Err(io::Error::other(
                "it is a system header, and those are never edited",
            ));
        }
        let original = std::fs::read(&real_path)?;
        if original != clean && Text::read(&mut &original[..], original.len())?.bytes != clean {
            return Err(io::Error::other("it has changed since it was read"));
        }
        let edits = on_disk(without_overlaps(edits), &original, clean, |offset| {
            sources.lines(file).on_disk(offset)
        });
        let path = real_path
            .strip_prefix(&self.working_dir)
            .unwrap_or(&real_path)
            .to_owned();
        Ok(FileChange {
            path,
            original,
            edits,
            real_path,
        })
    }
}

fn without_overlaps(mut edits: Vec<CleanEdit>) -> Vec<CleanEdit> {
    // At one offset the insertions come first, in the order in which they were made.
    edits.sort_by_key(|edit| {
        (
            edit.range.start,
            !edit.range.is_empty(),
            u32::MAX - edit.range.end,
        )
    });
    let mut kept: Vec<CleanEdit> = Vec::with_capacity(edits.len());
    for edit in edits {
        let mut at_same_place = kept
            .iter()
            .rev()
            .take_while(|other| other.range == edit.range);
        if kept
            .last()
            .is_none_or(|last| last.range.end <= edit.range.start)
            && !at_same_place.any(|other| *other == edit)
        {
            kept.push(edit);
        }
    }
    kept
}

/// Moves edits to the offsets of the file on disk, and gives their new lines the file's line ends.
fn on_disk(
    edits: Vec<CleanEdit>,
    original: &[u8],
    clean: &[u8],
    offset_on_disk: impl Fn(u32) -> usize,
) -> Vec<Edit> {
    // The clean text always ends with a newline, which the file may lack.
    let clean_end = clean.len() as u32;
    let lacks_newline =
        clean_end > 0 && original.get(offset_on_disk(clean_end) - 1) != Some(&b'\n');
    let end_on_disk = offset_on_disk(clean_end - u32::from(lacks_newline));
    let mut has_newline_at_end = !lacks_newline;
    let on_disk = |CleanEdit { range, mut text }| {
        if lacks_newline && range.end == clean_end {
            if range.is_empty() && !std::mem::replace(&mut has_newline_at_end, true) {
                text.insert(0, b'\n');
            } else if !range.is_empty() {
                text.pop_if(|last| *last == b'\n');
            }
        }
        let range = offset_on_disk(range.start).min(end_on_disk)
            ..offset_on_disk(range.end).min(end_on_disk);
        if text.contains(&b'\n') && ends_lines_with_crlf(original, range.start) {
            text = Vec::from_iter(text.split(|&byte| byte == b'\n')).join(&b"\r\n"[..]);
        }
        (original[range.clone()] != text).then_some(Edit { range, text })
    };
    edits.into_iter().filter_map(on_disk).collect()
}

/// Whether the line at an offset ends with CRLF or, if it has no end, whether the one before does.
fn ends_lines_with_crlf(text: &[u8], offset: usize) -> bool {
    let after = memchr::memchr(b'\n', &text[offset..]).map(|distance| offset + distance);
    after
        .or_else(|| memchr::memrchr(b'\n', text))
        .is_some_and(|newline| text[..newline].ends_with(b"\r"))
}
