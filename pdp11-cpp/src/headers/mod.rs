//! The headers of one session, shared by its runs and threads. Each is found and read once.

mod listing;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bytes::{self, printable, quoted};
use crate::digest::Digests;
use crate::directive::DefineOption;
use crate::identity::FileIdentity;
use crate::scan::Scanner;
use crate::search_path::{self, SearchPath};
use crate::source::{FileId, Included, LineIndex, SearchId, Text};
use crate::{HeaderOrigin, Inclusion, Options, Problem, Report};
use listing::Listing;

/// A header, or the text of a `-D`.
pub(crate) struct Header {
    pub path: Arc<Path>,
    /// The path in markers and `__FILE__`.
    pub shown: Vec<u8>,
    pub text: io::Result<Text>,
    storage: Storage,
    /// Whether it lies in a directory of system headers.
    pub is_system: bool,
    pub digests: Digests,
}

enum Storage {
    Memory,
    /// A device has no identity.
    Disk(Option<FileIdentity>),
}

impl Header {
    pub fn identity(&self) -> Option<&FileIdentity> {
        match &self.storage {
            Storage::Disk(identity) => identity.as_ref(),
            Storage::Memory => None,
        }
    }
}

/// One search for a name, and its result.
pub(crate) struct Search {
    pub found: Option<FileId>,
    name: Vec<u8>,
    /// The including file's directory, for `"name"` only.
    own: Option<Vec<u8>>,
    /// How many directories were tried in vain.
    misses: usize,
    /// The paths on disk that those stand for, once a report has asked for them.
    missed: OnceLock<Vec<Arc<Path>>>,
}

pub(crate) struct Headers<'o> {
    options: &'o Options,
    search_path: SearchPath,
    /// The text of each `-D` comes first.
    files: boxcar::Vec<Header>,
    searches: boxcar::Vec<Search>,
    known: Mutex<Known>,
    replays: AtomicUsize,
}

#[derive(Default)]
struct Known {
    searches: FxHashMap<Vec<u8>, SearchId>,
    paths: FxHashMap<Vec<u8>, Option<FileId>>,
    /// One for each directory of the search path.
    listings: Vec<Listing>,
}

impl<'o> Headers<'o> {
    pub fn new(options: &'o Options) -> Self {
        let search_path = SearchPath::new(options);
        let listings = search_path
            .directories
            .iter()
            .map(|_| Listing::default())
            .collect();
        let headers = Self {
            options,
            search_path,
            files: boxcar::Vec::new(),
            searches: boxcar::Vec::new(),
            known: Mutex::new(Known {
                listings,
                ..Known::default()
            }),
            replays: AtomicUsize::new(0),
        };
        let path: Arc<Path> = Path::new("<command line>").into();
        for option in &options.defines {
            headers.add(
                path.clone(),
                Ok(Text::new(DefineOption::new(option).line())),
                Storage::Memory,
            );
        }
        headers
    }

    /// The texts of the `-D` options, in order.
    pub fn define_options(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.options.defines.len()).map(FileId::new)
    }

    pub fn get(&self, file: FileId) -> &Header {
        &self.files[file.index()]
    }

    /// The lines of a header that could be read.
    pub fn lines(&self, file: FileId, scanner: Scanner) -> &Arc<LineIndex> {
        let text = self.get(file).text.as_ref();
        text.expect("only a header that was read has places")
            .lines(scanner)
    }

    /// Every header on disk that any run has read.
    pub fn identities(&self) -> impl Iterator<Item = FileIdentity> {
        self.files
            .iter()
            .filter_map(|(_, header)| header.identity().cloned())
    }

    pub fn count_replay(&self) {
        self.replays.fetch_add(1, Relaxed);
    }

    /// How many times a digest has been replayed.
    pub fn replays(&self) -> usize {
        self.replays.load(Relaxed)
    }

    pub fn result(&self, search: SearchId) -> &Search {
        &self.searches[search.0 as usize]
    }

    fn add(&self, path: Arc<Path>, text: io::Result<Text>, storage: Storage) -> FileId {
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

    /// Where to look for `name`, each with its index if it is a step of the search path.
    fn directories<'a>(
        &'a self,
        own: Option<&'a [u8]>,
        name: &[u8],
    ) -> impl Iterator<Item = (&'a [u8], Option<usize>)> {
        let (first, rest) = match bytes::to_path(name).has_root() {
            true => (Some(&b""[..]), &[][..]),
            false => (own, &self.search_path.directories[..]),
        };
        let rest = rest
            .iter()
            .enumerate()
            .map(|(index, directory)| (bytes::from_path(directory), Some(index)));
        first
            .map(|directory| (directory, None))
            .into_iter()
            .chain(rest)
    }

    /// Looks for `name`. `own` is the including file's directory, for `"name"` only.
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
        let Known {
            searches,
            paths,
            listings,
        } = &mut *known;
        let entry = Listing::key(name).filter(|_| self.options.virtual_headers.is_empty());
        let mut misses = 0;
        let found = self.directories(own, name).find_map(|(directory, step)| {
            let listing = step
                .filter(|_| self.builtin_name(directory).is_none())
                .map(|step| &mut listings[step]);
            let is_lacking = listing
                .as_ref()
                .zip(entry.as_ref())
                .is_some_and(|(listing, entry)| listing.lacks(entry));
            let found = (!is_lacking).then(|| {
                *paths
                    .entry(search_path::join(directory, name))
                    .or_insert_with_key(|path| {
                        let found = self.load(path);
                        if let (None, Some(listing)) = (found, listing) {
                            listing.note_miss(&self.options.on_disk(&bytes::to_path(directory)));
                        }
                        found
                    })
            });
            misses += usize::from(found.flatten().is_none());
            found?
        });
        let (name, own, missed) = (name.to_vec(), own.map(Vec::from), OnceLock::new());
        let search = SearchId(self.searches.push(Search {
            found,
            name,
            own,
            misses,
            missed,
        }) as u32);
        searches.insert(key, search);
        search
    }

    /// What follows the built-in set's directory, if `path` starts with that.
    fn builtin_name<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        path.strip_prefix(self.search_path.builtin?.directory().as_bytes())
    }

    fn load(&self, spelling: &[u8]) -> Option<FileId> {
        let path: Arc<Path> = bytes::to_path(spelling).into();
        let in_memory = match self
            .builtin_name(spelling)
            .and_then(|name| name.strip_prefix(b"/"))
        {
            Some(name) => {
                let (name, mut files) = (
                    bytes::to_path(name),
                    self.options.universe.builtin_headers(),
                );
                let name = name.strip_prefix(".").unwrap_or(&name);
                Some(files.find(|(other, _)| Path::new(other) == name)?.1)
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
            return Some(self.add(path, Text::read(&mut text, length), Storage::Memory));
        }
        match self.read_source(&path) {
            Ok(file) => Some(file),
            Err(error) if is_absence(&error) => None,
            Err(error) => Some(self.add(path, Err(error), Storage::Disk(None))),
        }
    }

    /// Adds the file at a path, if it can be opened.
    pub fn read_source(&self, path: &Path) -> io::Result<FileId> {
        let mut file = crate::source::open(&self.options.on_disk(path))?;
        let text = Text::read(&mut file.file, file.size);
        Ok(self.add(path.into(), text, Storage::Disk(file.identity)))
    }

    #[cfg(feature = "rewrite")]
    pub fn system_dirs(&self) -> &[std::path::PathBuf] {
        &self.search_path.system
    }

    /// The problem of a search that found nothing. It names the directories only `in_full`.
    pub fn explain_miss(&self, search: SearchId, in_full: bool) -> Problem {
        let Search { name, own, .. } = self.result(search);
        let directories = self
            .directories(own.as_deref(), name)
            .take_while(|_| in_full);
        Problem::MissingHeader {
            name: quoted(name),
            searched: directories
                .filter(|(path, _)| !path.is_empty())
                .map(|(path, _)| printable(path))
                .collect(),
            builtin: self
                .search_path
                .ends_with_builtin
                .then_some(self.options.universe),
        }
    }

    /// Fills in a report's lists of headers from the `#include`s of its run.
    pub fn list(&self, included: &[Included], report: &mut Report) {
        let (mut searches, mut missed) = (FxHashSet::default(), FxHashSet::default());
        for &Included { search: id, depth } in included {
            let search = self.result(id);
            let header = search.found.map(|file| self.get(file));
            let origin = match header {
                Some(Header {
                    storage: Storage::Disk(_),
                    path,
                    ..
                }) => {
                    report.opened.push(path.clone());
                    HeaderOrigin::Disk
                }
                Some(_) => HeaderOrigin::Memory,
                None => HeaderOrigin::Missing,
            };
            if self.options.list_includes || self.options.selects_dependencies() {
                let path = header.map_or_else(
                    || bytes::to_path(&search.name).into(),
                    |header| header.path.clone(),
                );
                let is_system = header.is_some_and(|header| header.is_system);
                report.includes.push(Inclusion {
                    path,
                    depth: depth as usize,
                    origin,
                    is_system,
                });
            }
            if self.options.list_missed && search.misses > 0 && searches.insert(id) {
                let new = self
                    .missed(search)
                    .iter()
                    .filter(|path| missed.insert(path.as_os_str()));
                report.missed.extend(new.cloned());
            }
        }
    }

    fn missed<'a>(&self, search: &'a Search) -> &'a [Arc<Path>] {
        search.missed.get_or_init(|| {
            let tried = self
                .directories(search.own.as_deref(), &search.name)
                .take(search.misses);
            let on_disk = tried.filter(|(directory, _)| self.builtin_name(directory).is_none());
            on_disk
                .map(|(directory, _)| {
                    bytes::to_path(&search_path::join(directory, &search.name)).into()
                })
                .collect()
        })
    }
}

fn is_absence(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        NotFound | NotADirectory | IsADirectory | InvalidFilename | InvalidInput
    )
}
