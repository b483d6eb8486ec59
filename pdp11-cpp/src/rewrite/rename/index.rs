//! The words of the sources and of all their headers, and which files are read together.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::words::{Definition, Syntax, WordKind, Words};
use crate::rewrite::outline::{EntryKind, Outlines};
use crate::rewrite::sources::Sources;
use crate::source::{Extent, FileId};

/// One word, by its indices in [`Index::files`] and in that file's words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct WordId {
    pub file: usize,
    pub word: usize,
}

/// A file, by however many paths it is reached.
pub(super) struct File<'a> {
    pub id: FileId,
    pub text: &'a [u8],
    pub found: Words,
    pub is_editable: bool,
    /// Whether it is assembler, or a header that only assembler includes.
    pub serves_assembler: bool,
    /// Whether a source that reads it names a header that can't be found.
    lacks_a_header: bool,
    /// The sources that read it, in order. Their indices are the first in [`Index::files`].
    pub readers: Vec<usize>,
    /// The hash of each word and its index, sorted. Few files are ever searched.
    by_hash: OnceLock<Vec<(u32, u32)>>,
}

impl<'a> File<'a> {
    /// The words that are `name` or `_name`, in order.
    pub fn words_like(&self, name: &[u8]) -> impl Iterator<Item = usize> {
        let hash = |word: &[u8]| {
            let underscores = word.iter().take_while(|&&byte| byte == b'_').count();
            FxBuildHasher.hash_one(&word[underscores..]) as u32
        };
        let sorted = self.by_hash.get_or_init(|| {
            let words = 0..self.found.words.len();
            let mut sorted = Vec::from_iter(words.map(|at| (hash(self.spelling(at)), at as u32)));
            sorted.sort_unstable();
            sorted
        });
        let wanted = hash(name);
        let alike = sorted[sorted.partition_point(|&(hash, _)| hash < wanted)..].iter();
        let alike = alike.map_while(move |&(hash, at)| (hash == wanted).then_some(at as usize));
        alike.filter(move |&at| matches!(self.spelling(at).strip_suffix(name), Some(b"" | b"_")))
    }

    pub fn spelling(&self, word: usize) -> &'a [u8] {
        let word = &self.found.words[word];
        &self.text[word.start as usize..word.end as usize]
    }
}

pub(super) struct Index<'a> {
    pub sources: &'a Sources<'a>,
    pub files: Vec<File<'a>>,
    /// The file at each path by which one was opened.
    pub by_path: FxHashMap<Arc<Path>, FileId>,
    /// The files that hold each spelling. The symbol `_x` is also listed as `x`.
    holders: FxHashMap<&'a [u8], Vec<usize>>,
    /// For each macro, the file and the index of each definition.
    definitions: FxHashMap<&'a [u8], Vec<(usize, usize)>>,
}

impl<'a> Index<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        let outlines = Outlines::new(sources);
        let reaches =
            sources.in_parallel(&sources.operands, |&source| Reach::of(&outlines, source));
        let files = with_readers(sources, &reaches);
        let opened = FxHashSet::from_iter(reaches.iter().flat_map(|reach| &reach.files));
        let by_path = opened
            .into_iter()
            .map(|&file| (sources.path(file).clone(), file));
        let system_dirs = sources.session.headers.system_dirs().iter();
        let system_dirs = Vec::from_iter(system_dirs.flat_map(|path| real_path(sources, path)));
        let read = sources.in_parallel(files, |(id, readers)| {
            let path = sources.path(id);
            let includers = readers.iter().map(|&reader| sources.operands[reader]);
            let mut includers = includers.map(|source| sources.path(source));
            let is_in_system = || {
                real_path(sources, path)
                    .is_some_and(|real| system_dirs.iter().any(|one| real.starts_with(one)))
            };
            let serves_assembler = includers.clone().any(|one| is_assembler(one))
                && includers.all(|one| is_assembler(one) || is_header(one));
            let file = File {
                id,
                text: sources.text(id),
                found: Words::read(&outlines, id, syntax_of(path)),
                is_editable: sources.is_editable(id) && !is_in_system(),
                serves_assembler: serves_assembler || is_assembler(path),
                lacks_a_header: readers.iter().any(|&reader| reaches[reader].lacks_a_header),
                readers,
                by_hash: OnceLock::new(),
            };
            (spellings_in(&file), file)
        });
        let mut index = Self {
            sources,
            files: Vec::new(),
            by_path: by_path.collect(),
            holders: FxHashMap::default(),
            definitions: FxHashMap::default(),
        };
        for (number, (spellings, file)) in read.into_iter().enumerate() {
            for spelling in spellings {
                index.holders.entry(spelling).or_default().push(number);
            }
            for (which, definition) in file.found.definitions.iter().enumerate() {
                let others = index.definitions.entry(file.spelling(definition.name));
                others.or_default().push((number, which));
            }
            index.files.push(file);
        }
        index
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'a [u8]> {
        self.holders.keys().copied()
    }

    pub fn holders(&self, name: &[u8]) -> &[usize] {
        self.holders.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn spelling(&self, id: WordId) -> &'a [u8] {
        self.files[id.file].spelling(id.word)
    }

    pub fn extent(&self, id: WordId) -> Extent {
        let file = &self.files[id.file];
        let word = &file.found.words[id.word];
        Extent {
            file: file.id,
            start: word.start,
            end: word.end,
        }
    }

    /// Whether some source reads both files.
    pub fn meet(&self, one: usize, other: usize) -> bool {
        let mut lists = [one, other].map(|file| &self.files[file].readers);
        lists.sort_by_key(|readers| readers.len());
        let [fewer, more] = lists;
        one == other || fewer.iter().any(|one| more.binary_search(one).is_ok())
    }

    /// The file and the index of each definition of a name.
    pub fn definitions(&self, name: &[u8]) -> &[(usize, usize)] {
        self.definitions.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn is_macro(&self, name: &[u8]) -> bool {
        self.definitions.contains_key(name)
    }

    pub fn definition(&self, (file, which): (usize, usize)) -> &Definition {
        &self.files[file].found.definitions[which]
    }

    /// The definitions that may be in force in a file. If none is in sight and one of the file's
    /// headers is missing, any header could be that one.
    pub fn definitions_for(&self, name: &[u8], file: usize) -> Vec<(usize, usize)> {
        let all = self.definitions(name).iter().copied();
        let in_sight = Vec::from_iter(all.clone().filter(|&(other, _)| self.meet(file, other)));
        if in_sight.is_empty() && self.files[file].lacks_a_header {
            let path = |other: usize| self.sources.path(self.files[other].id);
            return all.filter(|&(other, _)| is_header(path(other))).collect();
        }
        in_sight
    }
}

/// The files that one source leads to.
struct Reach {
    files: Vec<FileId>,
    lacks_a_header: bool,
}

impl Reach {
    fn of(outlines: &Outlines, source: FileId) -> Self {
        let reach = outlines.reach(source);
        let mut entries = reach.iter().flat_map(|(_, outline)| &outline.entries);
        Self {
            lacks_a_header: entries.any(|entry| matches!(entry.kind, EntryKind::Include(None))),
            files: reach.iter().map(|(file, _)| *file).collect(),
        }
    }
}

/// Each file once, with the sources that read it.
fn with_readers(sources: &Sources, reaches: &[Reach]) -> Vec<(FileId, Vec<usize>)> {
    let mut files = Vec::from_iter(sources.operands.iter().map(|&file| (file, Vec::new())));
    let keys = sources.operands.iter().map(|&file| sources.key(file));
    let mut numbers = FxHashMap::from_iter(keys.zip(0..));
    for (reader, reach) in reaches.iter().enumerate() {
        for &file in &reach.files {
            let number = *numbers.entry(sources.key(file)).or_insert_with(|| {
                files.push((file, Vec::new()));
                files.len() - 1
            });
            files[number].1.push(reader);
        }
    }
    let options = sources.session.headers.define_options();
    files.extend(options.map(|file| (file, Vec::from_iter(0..reaches.len()))));
    files
}

fn spellings_in<'a>(file: &File<'a>) -> FxHashSet<&'a [u8]> {
    let mut spellings = FxHashSet::default();
    for (index, word) in file.found.words.iter().enumerate() {
        let spelling = file.spelling(index);
        if word.kind != WordKind::Number {
            spellings.insert(spelling);
            spellings.extend(
                spelling
                    .strip_prefix(b"_")
                    .filter(|_| file.serves_assembler),
            );
        }
    }
    spellings
}

fn real_path(sources: &Sources, path: &Path) -> Option<PathBuf> {
    sources.options().on_disk(path).canonicalize().ok()
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(super) fn is_header(path: &Path) -> bool {
    has_extension(path, "h")
}

pub(super) fn is_assembler(path: &Path) -> bool {
    has_extension(path, "s")
}

fn syntax_of(path: &Path) -> Syntax {
    match (is_assembler(path), has_extension(path, "y")) {
        (true, _) => Syntax::Assembler,
        (_, true) => Syntax::Yacc,
        _ => Syntax::C,
    }
}
