//! The directives of a file, in every arm, as the parser reads them when it knows no macros.

mod reader;

use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::{Cache, Key, Sources};
use crate::directive::{Command, DefineOption, Parser};
use crate::macros::{Macro, Name, NameKey};
use crate::source::FileId;
use reader::Reader;

/// A name where it stands in a file's clean text.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub start: u32,
    pub end: u32,
    /// It is the same for two names that are one macro, and all but never for others.
    pub key: NameKey,
}

pub(super) struct Entry {
    /// From the `#` to the end of the line, with any comments and continuations.
    pub line: Range<u32>,
    /// Where the directive's name starts.
    pub keyword: u32,
    pub kind: EntryKind,
    /// The innermost of the names whose call it may stand in, as an index into `callers`.
    pub caller: Option<u32>,
}

pub(super) enum EntryKind {
    Define(Word),
    Undefine(Word),
    /// There is no file if the header can't be found.
    Include(Option<FileId>),
    /// The header is named by this macro.
    ComputedInclude(Word),
    /// The names are a range of `tested`. `wanted` is none for `#if`, and says which kind otherwise.
    Conditional {
        names: Range<u32>,
        wanted: Option<bool>,
        arms: Arms,
    },
    /// `#else` or `#elif`, with the index of the directive that ends its arm.
    Else(Option<u32>),
    Endif,
    /// An `#else` or `#endif` of a conditional in another file.
    Stray,
    /// A directive with this unknown name, which a macro could turn into any other.
    Unknown(Word),
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Arms {
    /// The index of the directive that ends the first arm.
    pub next: Option<u32>,
    /// Whether the conditional ends in this file and has no `#elif`, so that it can be resolved.
    pub is_regular: bool,
}

#[derive(Default)]
pub(super) struct Outline {
    pub entries: Vec<Entry>,
    /// The names that the conditionals test.
    pub tested: Vec<Word>,
    /// Each name whose `(` is open at some directive, with the index of the one around it.
    pub callers: Vec<(Word, Option<u32>)>,
    /// The indices of the entries that define each name.
    pub definitions: FxHashMap<NameKey, Vec<u32>>,
    /// Whether every conditional both starts and ends in it.
    pub is_balanced: bool,
}

/// The outlines of the sources and their headers.
pub(super) struct Outlines<'a> {
    pub sources: &'a Sources<'a>,
    cache: Cache<FileId, Outline>,
    /// The lines that are read as if they had been deleted, in order and without overlaps.
    deleted: FxHashMap<Key, Vec<Range<u32>>>,
}

impl<'a> Outlines<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        Self {
            sources,
            cache: Cache::new(),
            deleted: FxHashMap::default(),
        }
    }

    pub fn get(&self, file: FileId) -> Arc<Outline> {
        self.cache.get(file, || {
            let deleted = self.deleted.get(&self.sources.key(file));
            Reader::read(self.sources, file, deleted.map_or(&[], Vec::as_slice))
        })
    }

    /// From now on reads the files without these whole lines. Offsets stay as they are.
    pub fn delete(&mut self, lines: impl IntoIterator<Item = (FileId, Range<u32>)>) {
        for (file, range) in lines {
            self.deleted
                .entry(self.sources.key(file))
                .or_default()
                .push(range);
        }
        for ranges in self.deleted.values_mut() {
            ranges.sort_unstable_by_key(|range| (range.start, u32::MAX - range.end));
            ranges.dedup_by(|inner, outer| inner.end <= outer.end);
        }
        self.cache = Cache::new();
    }

    /// A file and all the headers that any arm of it leads to, each once.
    pub fn reach(&self, root: FileId) -> Vec<(FileId, Arc<Outline>)> {
        let mut files: Vec<(FileId, Arc<Outline>)> = Vec::new();
        let mut waiting = Vec::from_iter(self.sources.forced_includes().chain([root]));
        let (mut seen, mut computed) = (FxHashSet::default(), Vec::new());
        while !waiting.is_empty() {
            while let Some(file) = waiting.pop() {
                if !seen.insert(file) {
                    continue;
                }
                let outline = self.get(file);
                for entry in &outline.entries {
                    match entry.kind {
                        EntryKind::Include(header) => waiting.extend(header),
                        EntryKind::ComputedInclude(name) => computed.push((file, name.key)),
                        _ => {}
                    }
                }
                files.push((file, outline));
            }
            let named = computed
                .iter()
                .flat_map(|&(includer, name)| self.named_headers(&files, includer, name));
            waiting.extend(named.filter(|header| !seen.contains(header)));
        }
        files
    }

    /// Shows `visit` each definition of a name that `-D` or one of the files has.
    pub fn each_definition(
        &self,
        files: &[(FileId, Arc<Outline>)],
        name: NameKey,
        mut visit: impl FnMut(&Macro),
    ) {
        let (sources, arena) = (self.sources, Bump::new());
        let options = sources
            .session
            .headers
            .define_options()
            .zip(&sources.options().defines);
        let options =
            options.filter(|(_, option)| self.key_of(DefineOption::new(option).name) == name);
        let in_files = files.iter().flat_map(|(file, outline)| {
            let indices = outline.definitions.get(&name).into_iter().flatten();
            indices.map(|&index| (*file, Some(index)))
        });
        for (file, index) in options.map(|(file, _)| (file, None)).chain(in_files) {
            self.definition(file, index, &arena).map(&mut visit);
        }
    }

    /// The macro that an entry of a file defines or, without an entry, that the file of a `-D` does.
    pub fn definition<'m>(
        &self,
        file: FileId,
        entry: Option<u32>,
        arena: &'m Bump,
    ) -> Option<&'m Macro<'m>> {
        let (sources, mut parser) = (self.sources, Parser::default());
        let command = match entry {
            Some(index) => {
                parser
                    .parse(
                        &mut sources
                            .lexer(file, self.get(file).entries[index as usize].line.clone()),
                    )
                    .ok()?
                    .command
            }
            None => {
                parser
                    .parse_definition(&mut sources.lexer(file, 0..sources.text(file).len() as u32))
                    .0
            }
        };
        match command {
            Command::Define(definition) => Some(definition.draft.keep(
                arena,
                sources.rules().significant_bytes,
                false,
                0,
            )),
            _ => None,
        }
    }

    /// The headers that `#include NAME` could name, by the definitions in the files.
    pub fn named_headers(
        &self,
        files: &[(FileId, Arc<Outline>)],
        includer: FileId,
        name: NameKey,
    ) -> Vec<FileId> {
        let (mut headers, mut names, mut seen) = (Vec::new(), vec![name], FxHashSet::default());
        while let Some(name) = names.pop() {
            self.each_definition(files, name, |definition| {
                match definition.body().trim_ascii() {
                    [open @ (b'"' | b'<'), header @ .., b'"' | b'>'] => {
                        headers.extend(self.sources.find_header(includer, header, *open == b'"'))
                    }
                    other => names.extend(Some(self.key_of(other)).filter(|&key| seen.insert(key))),
                }
            });
        }
        headers
    }

    pub fn key_of(&self, name: &[u8]) -> NameKey {
        Name::new(name, self.sources.rules().significant_bytes).key
    }
}

impl Outline {
    /// Whether resolving a conditional could bring a `(` next to a name that is just before it.
    pub fn may_supply_parenthesis(&self, conditional: usize, text: &[u8]) -> bool {
        self.directives_of(conditional).any(|index| {
            let after = text[self.entries[index].line.end as usize..].trim_ascii_start();
            !after
                .first()
                .is_none_or(|first| first.is_ascii_alphanumeric() || b"_{};".contains(first))
        })
    }

    fn mark_irregular(&mut self, index: usize) {
        if let EntryKind::Conditional { arms, .. } = &mut self.entries[index].kind {
            arms.is_regular = false;
        }
    }

    /// The index of a conditional's first directive, and those of its `#else`s and its `#endif`.
    pub fn directives_of(&self, conditional: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(conditional), |&index| match self.entries[index].kind {
            EntryKind::Conditional {
                arms: Arms { next, .. },
                ..
            }
            | EntryKind::Else(next) => next.map(|next| next as usize),
            _ => None,
        })
    }

    pub fn names_in(&self, names: &Range<u32>) -> &[Word] {
        &self.tested[names.start as usize..names.end as usize]
    }
}
