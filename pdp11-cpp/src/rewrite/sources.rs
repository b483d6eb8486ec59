//! The files that a tool works on, and the headers that they lead to.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Refusal;
use crate::batch::pool;
use crate::dialect::Rules;
use crate::identity::FileIdentity;
use crate::lexer::Lexer;
use crate::scan::Scanner;
use crate::search_path::{MARK_OF_A_SYSTEM, directory_of};
use crate::source::{Extent, Feed, FileId, LineIndex, Span};
use crate::{Error, Options, Session, bytes};

/// What a folder is searched for: C, headers, assembler and yacc.
const EXTENSIONS: [&str; 4] = ["c", "h", "s", "y"];

/// The sources that a tool works on. Each file is read once, and may be up to 128 MiB long.
pub struct Sources<'o> {
    pub(super) session: Session<'o>,
    /// The files that were named, or found in a folder that was. No two are the same file.
    pub(super) operands: Vec<FileId>,
    operand_keys: FxHashSet<Key>,
    /// The `-I` directories that hold a system's headers.
    foreign_dirs: Vec<&'o Path>,
    scanner: Scanner,
    threads: usize,
}

/// Tells files apart, however their paths are spelled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Disk(FileIdentity),
    Memory(FileId),
}

impl<'o> Sources<'o> {
    /// Reads each operand, or for a folder each `.c`, `.h`, `.s` and `.y` file below it.
    ///
    /// Inside a folder, symbolic links and hidden entries are passed over.
    pub fn gather(
        options: &'o Options,
        operands: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Self, Error> {
        Self::gather_on(None, options, operands)
    }

    /// As [`gather`](Self::gather), and sets how many threads it and the tools use.
    pub fn gather_on(
        threads: Option<NonZeroUsize>,
        options: &'o Options,
        operands: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Self, Error> {
        let mut paths = Vec::new();
        for operand in operands {
            list(options, operand.as_ref(), &mut paths)?;
        }
        let (session, threads) = (Session::new(options), pool::size(threads, paths.len()));
        let files = pool::map(paths, threads, |path| {
            session
                .headers
                .read_source(&path)
                .map_err(|cause| Error::Read { path, cause })
        });
        let scanner = Scanner::new(options.vector_scan);
        let include_dirs = options.include_dirs.iter().map(PathBuf::as_path);
        let foreign_dirs = include_dirs
            .filter(|directory| options.on_disk(&directory.join(MARK_OF_A_SYSTEM)).is_file())
            .collect();
        let mut sources = Self {
            session,
            operands: Vec::new(),
            operand_keys: FxHashSet::default(),
            foreign_dirs,
            scanner,
            threads,
        };
        for file in files {
            let file = file?;
            if sources.operand_keys.insert(sources.key(file)) {
                sources.operands.push(file);
            }
        }
        Ok(sources)
    }

    /// The paths of the sources, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.operands.iter().map(|&file| &**self.path(file))
    }

    /// How many threads the tools use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The sources that are not text that the preprocessor takes, which every tool passes over.
    pub fn unreadable(&self) -> Vec<Refusal> {
        let refusal = |&file: &FileId| {
            let error = self.session.headers.get(file).text.as_ref().err()?;
            Some(Refusal {
                path: self.path(file).to_path_buf(),
                span: None,
                reason: format!("can't read it: {error}"),
            })
        };
        self.operands.iter().filter_map(refusal).collect()
    }

    pub(super) fn options(&self) -> &'o Options {
        self.session.options
    }

    pub(super) fn rules(&self) -> &'static Rules {
        self.options().dialect.rules()
    }

    /// Does `work` for each item, on all the threads, and keeps the order.
    pub(super) fn in_parallel<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        pool::map(items.into_iter().collect(), self.threads, work)
    }

    pub(super) fn key(&self, file: FileId) -> Key {
        self.session
            .headers
            .get(file)
            .identity()
            .cloned()
            .map_or(Key::Memory(file), Key::Disk)
    }

    pub(super) fn is_operand(&self, file: FileId) -> bool {
        self.operand_keys.contains(&self.key(file))
    }

    /// Whether a tool may change a file: it is an operand, or a header on disk that is no system's.
    pub(super) fn is_editable(&self, file: FileId) -> bool {
        let header = self.session.headers.get(file);
        let is_foreign = |directory: &&Path| header.path.starts_with(directory);
        self.is_operand(file)
            || (header.identity().is_some()
                && !header.is_system
                && !self.foreign_dirs.iter().any(is_foreign))
    }

    pub(super) fn path(&self, file: FileId) -> &Arc<Path> {
        &self.session.headers.get(file).path
    }

    /// A file's clean text, which is empty if it could not be read as text.
    pub(super) fn text(&self, file: FileId) -> &[u8] {
        self.session
            .headers
            .get(file)
            .text
            .as_ref()
            .map_or(&[], |text| &text.bytes)
    }

    pub(super) fn lacks_last_newline(&self, file: FileId) -> bool {
        let text = self.session.headers.get(file).text.as_ref();
        text.is_ok_and(|text| text.added_newline)
    }

    pub(super) fn lines(&self, file: FileId) -> &LineIndex {
        self.session.headers.lines(file, self.scanner)
    }

    pub(super) fn span(&self, extent: Extent) -> Span {
        Span::new(
            self.path(extent.file).clone(),
            self.lines(extent.file),
            extent,
        )
    }

    /// A lexer that stands at the start of a range of a file, which ends with a newline.
    pub(super) fn lexer(&self, file: FileId, range: std::ops::Range<u32>) -> Lexer<'_> {
        let text = &self.text(file)[range.start as usize..range.end as usize];
        let mut lexer = Lexer::starting_at(
            range.start as usize,
            file,
            Feed::Held(text),
            self.rules(),
            self.scanner,
        );
        lexer.refill();
        lexer
    }

    /// The header that an `#include` in a file names, if it can be found.
    pub(super) fn find_header(
        &self,
        includer: FileId,
        name: &[u8],
        is_quoted: bool,
    ) -> Option<FileId> {
        let own = is_quoted.then(|| directory_of(bytes::from_path(self.path(includer))));
        let headers = &self.session.headers;
        headers.result(headers.search(own, name)).found
    }

    /// The headers of `-include` that can be found.
    pub(super) fn forced_includes(&self) -> impl Iterator<Item = FileId> {
        let headers = &self.session.headers;
        let paths = self.options().forced_includes.iter();
        paths.filter_map(|path| {
            headers
                .result(headers.search(Some(b"."), bytes::from_path(path)))
                .found
        })
    }
}

fn list(options: &Options, operand: &Path, paths: &mut Vec<PathBuf>) -> Result<(), Error> {
    let on_disk = options.on_disk(operand);
    if !on_disk.is_dir() {
        paths.push(operand.to_owned());
        return Ok(());
    }
    let entries = walkdir::WalkDir::new(&on_disk)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in
        entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry.map_err(|error| Error::Read {
            path: error.path().unwrap_or(operand).to_owned(),
            cause: error.into(),
        })?;
        let extension = entry.path().extension().unwrap_or_default();
        if entry.file_type().is_file()
            && EXTENSIONS
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        {
            let path = operand.join(entry.path().strip_prefix(&on_disk).unwrap_or(entry.path()));
            paths.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
        }
    }
    Ok(())
}

/// Something that is worked out once for each key, by whichever thread first needs it.
pub(super) struct Cache<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K: Eq + std::hash::Hash, V> Cache<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let cell = self
            .0
            .lock()
            .expect("a lookup can't panic")
            .entry(key)
            .or_default()
            .clone();
        cell.get_or_init(|| Arc::new(make())).clone()
    }
}
