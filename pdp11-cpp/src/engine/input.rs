//! The open files: the one being read, and those that wait for a header to end.

use std::borrow::Cow;
use std::mem::{replace, take};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::bytes::quoted;
use crate::expander::Nesting;
use crate::headers::{Header, Headers};
use crate::identity::FileIdentity;
use crate::lexer::{Lexer, Spot};
use crate::scan::Scanner;
use crate::source::{
    Extent, Feed, FileId, Included, MainFile, SearchId, SourceFile, SourceFiles, Stream,
};
use crate::{Location, Options, Report, Role, Span};

/// How many links of the macro chain, and of the include chain, a diagnostic has.
const LONGEST_CHAIN: usize = 8;

pub(super) struct Input<'s> {
    pub lexer: Lexer<'s>,
    pub nesting: Nesting<'s>,
    /// The file's path in markers and `__FILE__`.
    pub shown: Cow<'s, [u8]>,
    pub headers: &'s Headers<'s>,
    /// The main file is first.
    includers: Vec<Includer<'s>>,
    /// Every `#include` so far.
    included: Vec<Included>,
    main_path: Arc<Path>,
    main_identity: Option<FileIdentity>,
    /// The output offset at which the last header to write anything ended.
    header_output_end: Option<usize>,
}

/// A file that waits for a header to end.
struct Includer<'s> {
    lexer: Lexer<'s>,
    nesting: Nesting<'s>,
    shown: Cow<'s, [u8]>,
    header_name: Extent,
    output_offset: usize,
}

impl<'s> Input<'s> {
    pub fn new(
        options: &Options,
        headers: &'s Headers<'s>,
        path: &Path,
        stream: Stream<'s>,
        identity: Option<FileIdentity>,
    ) -> Self {
        let scanner = Scanner::new(options.vector_scan);
        let feed = Feed::Main(Box::new(MainFile::new(stream, scanner)));
        Self {
            lexer: Lexer::new(FileId::MAIN, feed, options.dialect.rules(), scanner),
            nesting: Nesting::default(),
            shown: options.shown(path).into(),
            headers,
            includers: Vec::new(),
            included: Vec::new(),
            main_path: path.into(),
            main_identity: identity,
            header_output_end: None,
        }
    }

    /// How many files wait for a header to end.
    pub fn depth(&self) -> usize {
        self.includers.len()
    }

    pub fn main_path(&self) -> &Arc<Path> {
        &self.main_path
    }

    /// The path of the file being read.
    pub fn path(&self) -> &Path {
        match self.lexer.file() {
            FileId::MAIN => &self.main_path,
            file => &self.headers.get(file).path,
        }
    }

    pub fn is_in_system_header(&self) -> bool {
        self.lexer.file() != FileId::MAIN && self.headers.get(self.lexer.file()).is_system
    }

    pub fn main_file(&mut self) -> &mut MainFile<'s> {
        let lexer = self
            .includers
            .first_mut()
            .map_or(&mut self.lexer, |main| &mut main.lexer);
        match lexer.feed() {
            Feed::Main(main) => main,
            Feed::Held(_) => unreachable!("the outermost input is the main file"),
        }
    }

    pub fn included(&self) -> &[Included] {
        &self.included
    }

    /// Notes that the file being read has looked for a header.
    pub fn note_search(&mut self, search: SearchId) {
        self.included.push(Included {
            search,
            depth: self.depth() as u32 + 1,
        });
    }

    /// Notes the includes of a header whose digest is replayed, and not entered.
    pub fn note_inner_searches(&mut self, inner: &[Included]) {
        let header_depth = self.depth() as u32 + 1;
        self.included.extend(inner.iter().map(|one| Included {
            depth: header_depth + one.depth,
            ..*one
        }));
    }

    /// Puts the present file aside, and starts on the text of a header.
    pub fn enter(
        &mut self,
        file: FileId,
        text: &'s [u8],
        header_name: Extent,
        output_offset: usize,
    ) {
        let lexer = Lexer::new(file, Feed::Held(text), self.lexer.rules, self.lexer.scanner);
        self.includers.push(Includer {
            lexer: replace(&mut self.lexer, lexer),
            nesting: take(&mut self.nesting),
            shown: replace(
                &mut self.shown,
                self.headers.get(file).shown.as_slice().into(),
            ),
            header_name,
            output_offset,
        });
    }

    /// Goes back to the includer, if there is one, and gives the output offset that it stopped at.
    pub fn leave(&mut self) -> Option<usize> {
        let includer = self.includers.pop()?;
        (self.lexer, self.nesting, self.shown) = (includer.lexer, includer.nesting, includer.shown);
        Some(includer.output_offset)
    }

    /// Notes the range of the output that a header wrote, with the marker after it.
    pub fn note_header_output(&mut self, start: usize, end: usize) {
        if end > start {
            self.header_output_end = Some(end);
        }
    }

    /// Whether a newline at the end of the output is one that the main file itself lacks.
    pub fn owns_no_last_newline(&mut self, output_length: usize) -> bool {
        self.header_output_end != Some(output_length) && self.main_file().stream.added_newline
    }

    fn distinct_headers(&self) -> impl Iterator<Item = (FileId, &'s Header)> + use<'s> {
        let headers = self.headers;
        let found = self
            .included
            .iter()
            .filter_map(|one| headers.result(one.search).found);
        FxHashSet::from_iter(found)
            .into_iter()
            .map(move |file| (file, headers.get(file)))
    }

    /// The size of the headers so far, each counted once however its path was spelled.
    #[cold]
    pub fn distinct_header_size(&self) -> usize {
        let mut seen = FxHashSet::default();
        let headers = self.distinct_headers().map(|(_, header)| header);
        let once = headers.filter(|header| {
            header
                .identity()
                .is_none_or(|identity| seen.insert(identity))
        });
        once.filter_map(|header| Some(header.text.as_ref().ok()?.bytes.len()))
            .sum()
    }

    /// The macros, and then the includes, that lead to a spot.
    pub fn chains(&self, spot: Spot) -> Vec<(Role, Extent)> {
        let mut links = Vec::new();
        // A later call on the same line may have taken over the nesting.
        if let Some(place) = spot
            .in_replacement_at
            .filter(|_| spot.extent == self.lexer.root_call())
        {
            let macros = self.nesting.around(place);
            let length = macros.len();
            let with_sites = macros
                .filter_map(|one| Some((Role::InMacro(quoted(one.spelled_name())), one.site?)));
            links = abridged(with_sites, length);
        }
        let includes = self
            .includers
            .iter()
            .rev()
            .map(|includer| (Role::IncludedFrom, includer.header_name));
        links.extend(abridged(includes, self.depth()));
        links
    }

    pub fn locate(&mut self, extent: Extent) -> Location {
        if extent.file == FileId::MAIN {
            let path = self.main_path.clone();
            let main = self.main_file();
            let span = Span::new(path, main.lines(), extent);
            return Location::new(span, extent.start, main.stream.piece(), main.piece_start);
        }
        let header = self.headers.get(extent.file);
        let span = Span::new(
            header.path.clone(),
            self.headers.lines(extent.file, self.lexer.scanner),
            extent,
        );
        Location::new(
            span,
            extent.start,
            header.text.as_ref().map_or(&[], |text| &text.bytes),
            0,
        )
    }

    pub fn fill_in(&self, report: &mut Report) {
        report.identity = self.main_identity.clone();
        self.headers.list(&self.included, report);
    }

    /// What it takes to name places in all that the run has read.
    pub fn into_source_files(mut self) -> SourceFiles {
        let (headers, scanner) = (self.headers, self.lexer.scanner);
        let options = headers
            .define_options()
            .map(|file| (file, headers.get(file)));
        let readable = self
            .distinct_headers()
            .chain(options)
            .filter(|(_, header)| header.text.is_ok());
        let mut files = SourceFiles::default();
        files.0.extend(readable.map(|(file, header)| {
            let (path, identity) = (header.path.clone(), header.identity().cloned());
            (
                file,
                SourceFile {
                    path,
                    identity,
                    lines: headers.lines(file, scanner).clone(),
                },
            )
        }));
        let lines = Arc::new(self.main_file().take_lines());
        files.0.insert(
            FileId::MAIN,
            SourceFile {
                path: self.main_path,
                identity: self.main_identity,
                lines,
            },
        );
        files
    }
}

fn abridged(chain: impl Iterator<Item = (Role, Extent)>, length: usize) -> Vec<(Role, Extent)> {
    let mut links: Vec<_> = chain.take(LONGEST_CHAIN + 1).collect();
    if let Some((role, _)) = links
        .get_mut(LONGEST_CHAIN)
        .filter(|_| length > LONGEST_CHAIN + 1)
    {
        *role = Role::Omitted(length - LONGEST_CHAIN);
    }
    links
}
