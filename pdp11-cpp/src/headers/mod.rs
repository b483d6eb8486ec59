//! The headers of one session, shared by its runs and threads: each is found and read once.

mod digest;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

pub(crate) use digest::{Digest, Digests, Event, Usage};

use crate::Options;
use crate::bytes;
use crate::identity::FileIdentity;
use crate::search_path::{self, SearchPath};
use crate::source::{FileId, Text};

pub(crate) struct Header {
    pub path: Arc<Path>,
    /// The path in markers and `__FILE__`.
    pub shown: Vec<u8>,
    pub text: io::Result<Text>,
    pub storage: Storage,
    /// Whether it is one of the universe's, which `-Wall` leaves alone.
    pub is_system: bool,
    pub digests: Digests,
}

pub(crate) enum Storage {
    Memory,
    /// A device has no identity.
    Disk(Option<FileIdentity>),
}

/// The result of looking for one name from one directory.
pub(crate) struct Search {
    pub found: Option<FileId>,
    /// The paths on disk that were tried in vain.
    pub missed: Vec<Arc<Path>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SearchId(u32);

pub(crate) struct Headers<'o> {
    options: &'o Options,
    pub search_path: SearchPath,
    files: boxcar::Vec<Header>,
    searches: boxcar::Vec<Search>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    searches: FxHashMap<Vec<u8>, SearchId>,
    paths: FxHashMap<Vec<u8>, Result<FileId, Arc<Path>>>,
}

impl<'o> Headers<'o> {
    pub fn new(options: &'o Options) -> Self {
        Self {
            options,
            search_path: SearchPath::new(options),
            files: boxcar::Vec::new(),
            searches: boxcar::Vec::new(),
            known: Mutex::default(),
        }
    }

    pub fn get(&self, file: FileId) -> &Header {
        &self.files[file.index()]
    }

    /// Every header on disk that any run has read.
    pub fn identities(&self) -> impl Iterator<Item = FileIdentity> {
        self.files
            .iter()
            .filter_map(|(_, header)| match &header.storage {
                Storage::Disk(identity) => identity.clone(),
                Storage::Memory => None,
            })
    }

    pub fn result(&self, search: SearchId) -> &Search {
        &self.searches[search.0 as usize]
    }

    pub fn add(&self, path: Arc<Path>, text: io::Result<Text>, storage: Storage) -> FileId {
        let system = &self.search_path.system;
        FileId::new(self.files.push(Header {
            shown: self.options.shown(&path),
            is_system: system.iter().any(|directory| path.starts_with(directory)),
            path,
            text,
            storage,
            digests: Digests::default(),
        }))
    }

    /// Where to look for `name`. `own` is the including file's directory, for `"name"` only.
    pub fn directories<'a>(&'a self, own: Option<&'a [u8]>, name: &[u8]) -> Vec<&'a [u8]> {
        if bytes::to_path(name).has_root() {
            return vec![b""];
        }
        let rest = self.search_path.directories.iter();
        (own.into_iter())
            .chain(rest.map(|directory| bytes::from_path(directory)))
            .collect()
    }

    pub fn search(&self, own: Option<&[u8]>, name: &[u8]) -> SearchId {
        // No directory has a NUL, so each question has a key of its own.
        let key = match own {
            Some(own) => [b"\"", own, b"\0", name].concat(),
            None => [b"<", name].concat(),
        };
        let mut known = self.known.lock().expect("no search panics");
        if let Some(&search) = known.searches.get(&key) {
            return search;
        }
        let (mut found, mut missed) = (None, Vec::new());
        for directory in self.directories(own, name) {
            let path = known.paths.entry(search_path::join(directory, name));
            match path.or_insert_with_key(|path| self.load(bytes::to_path(path).into())) {
                Ok(file) => {
                    found = Some(*file);
                    break;
                }
                Err(path) if self.builtin_name(path).is_none() => missed.push(path.clone()),
                Err(_) => {}
            }
        }
        let search = SearchId(self.searches.push(Search { found, missed }) as u32);
        known.searches.insert(key, search);
        search
    }

    fn builtin_name<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(self.search_path.builtin?.directory())
            .ok()
    }

    /// Gives the path back if no header is there.
    fn load(&self, path: Arc<Path>) -> Result<FileId, Arc<Path>> {
        let in_memory = match self.builtin_name(&path) {
            Some(name) => {
                let mut files = self.options.universe.builtin_headers();
                let file = files.find(|(other, _)| Path::new(other) == name);
                Some(file.ok_or_else(|| path.clone())?.1)
            }
            None => {
                let held = &self.options.virtual_headers;
                let text = held
                    .get(&*path)
                    .or_else(|| held.get(path.strip_prefix(".").ok()?));
                text.map(Vec::as_slice)
            }
        };
        if let Some(mut text) = in_memory {
            let length = text.len();
            return Ok(self.add(path, Text::read(&mut text, length), Storage::Memory));
        }
        match crate::source::open(&self.options.on_disk(&path)) {
            Ok(mut file) => {
                let text = Text::read(&mut file.file, file.size);
                Ok(self.add(path, text, Storage::Disk(file.identity)))
            }
            Err(error) if is_absence(&error) => Err(path),
            Err(error) => Ok(self.add(path, Err(error), Storage::Disk(None))),
        }
    }
}

fn is_absence(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        NotFound | NotADirectory | IsADirectory | InvalidFilename | InvalidInput
    )
}
