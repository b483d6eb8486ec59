//! Rewrites what only an ANSI preprocessor understands.
//!
//! The source is in another language than the rest of the library reads, so `spliced` and `tokens`
//! read it by ANSI's rules. It is never run, since the result must hold in every arm. `directives`
//! and `body` make the edits that one file shows the need for. `calls` makes those that depend on how
//! macros are used, for each source together with its headers.

mod body;
mod calls;
mod conditions;
mod directives;
mod edges;
mod editor;
mod file;
mod spliced;
mod summary;
mod tokens;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::changes::Rewrite;
use super::draft::Draft;
use super::sources::{Cache, Sources};
use crate::source::FileId;
use crate::traps::is_assembler;
use file::File;
use tokens::AnsiKind;

/// Rewrites sources that were written for an ANSI preprocessor, and the headers that they include.
///
/// Reiser's preprocessor then gives the tokens that an ANSI one gave the original, for any `-D`.
/// What has no equivalent is left alone, and is among the refusals.
pub fn backport(sources: &Sources) -> Rewrite {
    let files = Files {
        sources,
        cache: Cache::new(),
    };
    let options = Vec::from_iter(
        sources
            .session
            .headers
            .define_options()
            .map(|option| Arc::new(File::of_option(sources, option))),
    );
    let units = sources.in_parallel(sources.operands.iter(), |&source| {
        let unit = files.reach(source);
        (
            calls::check(&Vec::from_iter(
                unit.iter().chain(&options).map(|file| &**file),
            )),
            unit,
        )
    });
    let (mut drafts, units): (Vec<_>, Vec<_>) = units.into_iter().unzip();
    let mut seen = FxHashSet::default();
    let distinct = units
        .iter()
        .flatten()
        .filter(|file| seen.insert(Arc::as_ptr(file)));
    let included =
        FxHashSet::from_iter(units.iter().flat_map(|unit| &unit[1..]).map(|file| file.id));
    drafts.extend(distinct.map(|file| own_draft(sources, file, included.contains(&file.id))));
    Draft::finish(drafts, sources)
}

/// The edits that a file needs by itself or, where it may not be edited, a word on the first of them.
fn own_draft(sources: &Sources, file: &File, is_included: bool) -> Draft {
    if file.is_editable {
        let mut draft = file.draft.clone();
        if sources.lacks_last_newline(file.id) && (is_included || needs_its_newline(file.text())) {
            // Any insertion at the end brings the newline with it.
            let end = sources.text(file.id).len() as u32;
            draft.edit(file.id, end..end, "");
        }
        return draft;
    }
    let mut draft = Draft::default();
    if let Some(place) = file.first_ansi_feature {
        draft.refuse(place, "this needs an ANSI preprocessor, but is in a system header, and those are never edited");
    }
    draft
}

/// The original can misread a last line that has no newline, unless that plainly ends a statement.
fn needs_its_newline(text: &[u8]) -> bool {
    let line = text
        .rsplit(|&byte| byte == b'\n')
        .nth(1)
        .unwrap_or_default();
    line.contains(&b'#') || line.contains(&b'/') || !matches!(line.last(), Some(b';' | b'}'))
}

struct Files<'a> {
    sources: &'a Sources<'a>,
    /// A header is read as assembler where an assembler source includes it.
    cache: Cache<(FileId, bool), File<'a>>,
}

impl<'a> Files<'a> {
    /// A source, and after it all the headers that any arm of it leads to.
    fn reach(&self, source: FileId) -> Vec<Arc<File<'a>>> {
        let (sources, in_assembler) = (self.sources, is_assembler(self.sources.path(source)));
        let (mut files, mut seen): (Vec<Arc<File>>, _) = (Vec::new(), FxHashSet::default());
        let mut waiting = Vec::from_iter(sources.forced_includes().chain([source]));
        while !waiting.is_empty() {
            while let Some(id) = waiting.pop() {
                if seen.insert(id) {
                    let file = self
                        .cache
                        .get((id, in_assembler), || File::read(sources, id, in_assembler));
                    waiting.extend(&file.contents.headers);
                    files.push(file);
                }
            }
            waiting.extend(
                self.named_by_macros(&files)
                    .into_iter()
                    .filter(|header| !seen.contains(header)),
            );
        }
        files
    }

    /// The headers that each `#include NAME` could name, by the definitions in the files.
    fn named_by_macros(&self, files: &[Arc<File>]) -> Vec<FileId> {
        let names = files.iter().flat_map(|file| {
            file.contents
                .header_macros
                .iter()
                .map(|&name| (file.id, file.spelling(name)))
        });
        let mut headers = Vec::new();
        for (includer, name) in names {
            for file in files {
                for definition in file
                    .contents
                    .definitions
                    .iter()
                    .filter(|one| file.spelling(one.name) == name)
                {
                    if let ([first, ..], [.., last]) = (&definition.body[..], &definition.body[..])
                        && let [_, header @ .., _] =
                            &file.text()[first.start as usize..last.end as usize]
                    {
                        headers.extend(self.sources.find_header(
                            includer,
                            header,
                            first.kind == AnsiKind::Quote,
                        ));
                    }
                }
            }
        }
        headers
    }
}
