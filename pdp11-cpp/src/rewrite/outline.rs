//! The directives of a file, in every arm, as the parser reads them when it knows no macros.

use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::{Cache, Sources};
use crate::directive::{self, Command, Directive, Host, Parser};
use crate::expr::Item;
use crate::lexer::{Lexer, Token, TokenKind};
use crate::macros::{Macro, Name, NameKey};
use crate::scan::class::NameBytes;
use crate::scan::{Scan, with_scan};
use crate::source::FileId;
use crate::{Problem, directive::DefineOption};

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
}

impl<'a> Outlines<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        Self {
            sources,
            cache: Cache::new(),
        }
    }

    pub fn get(&self, file: FileId) -> Arc<Outline> {
        self.cache.get(file, || Reader::read(self.sources, file))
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

/// Makes the outline of one file.
struct Reader<'a> {
    sources: &'a Sources<'a>,
    lexer: Lexer<'a>,
    outline: Outline,
    /// For each open conditional, the indices of its first directive and of its latest.
    open: Vec<(usize, usize)>,
    /// The offset of each open parenthesis in the text.
    parentheses: Vec<u32>,
    /// The innermost caller at each of the first of those, as far as a directive has needed it.
    callers: Vec<Option<u32>>,
}

impl<'a> Host<'a> for Reader<'a> {
    fn lexer(&mut self) -> &mut Lexer<'a> {
        &mut self.lexer
    }

    fn value_of(&mut self, name: Token) -> Item {
        self.is_defined(name)
    }

    fn is_defined(&mut self, name: Token) -> Item {
        self.outline.tested.extend(self.word(name));
        Item::Unknown
    }
}

impl<'a> Reader<'a> {
    fn read(sources: &'a Sources<'a>, file: FileId) -> Outline {
        let lexer = sources.lexer(file, 0..sources.text(file).len() as u32);
        let outline = Outline {
            is_balanced: true,
            ..Outline::default()
        };
        let mut reader = Self {
            sources,
            lexer,
            outline,
            open: Vec::new(),
            parentheses: Vec::new(),
            callers: Vec::new(),
        };
        let (mut parser, mut at_line_start) = (Parser::default(), true);
        while reader.lexer.refill() {
            if at_line_start && reader.lexer.next_byte() == b'#' {
                reader.read_directive(&mut parser);
            } else {
                at_line_start = with_scan!(reader.lexer.scanner, |scan| reader.pass_text(scan));
            }
        }
        for &(first, _) in &reader.open {
            reader.outline.mark_irregular(first);
            reader.outline.is_balanced = false;
        }
        reader.outline
    }

    /// Consumes text up to a line that may be a directive, and tells whether it has come to one.
    #[inline(always)]
    fn pass_text(&mut self, scan: &mut impl Scan) -> bool {
        let zero = self.lexer.place(0).0;
        loop {
            let (parentheses, callers) = (&mut self.parentheses, &mut self.callers);
            self.lexer.pass_actuals(
                scan,
                #[inline(always)]
                |mark, at| {
                    if mark == b'(' {
                        parentheses.push((zero + at as isize) as u32);
                    } else if mark == b')' {
                        parentheses.pop();
                        callers.truncate(parentheses.len());
                    }
                    true
                },
            );
            let Some(token) = self.lexer.peek_in_window(scan) else {
                return false;
            };
            self.lexer.consume(token);
            if token.kind == TokenKind::Newline && self.lexer.next_byte() == b'#' {
                return true;
            }
        }
    }

    fn offset(&self, index: usize) -> u32 {
        self.lexer.place(index).offset()
    }

    fn word(&self, token: Token) -> Option<Word> {
        let (start, end) = (self.offset(token.start), self.offset(token.end));
        (token.kind == TokenKind::Name).then(|| Word {
            start,
            end,
            key: self.lexer.name(token).key,
        })
    }

    fn read_directive(&mut self, parser: &mut Parser) {
        let (start, first_tested) = (
            self.offset(self.lexer.at()),
            self.outline.tested.len() as u32,
        );
        let caller = self.caller_at(start);
        let (index, arms) = (
            self.outline.entries.len(),
            Arms {
                next: None,
                is_regular: true,
            },
        );
        let (kind, keyword, last) = match parser.parse(self) {
            Ok(Directive {
                command,
                keyword,
                last,
            }) => {
                let wanted = match command {
                    Command::IfDefined { name, wanted } => {
                        self.is_defined(name);
                        Some(wanted)
                    }
                    _ => None,
                };
                let names = first_tested..self.outline.tested.len() as u32;
                let kind = match command {
                    Command::If(_) | Command::IfDefined { .. } => Some(EntryKind::Conditional {
                        names,
                        wanted,
                        arms,
                    }),
                    command => self.kind_of(command, last),
                };
                (kind.unwrap_or(EntryKind::Other), keyword.extent.start, last)
            }
            // Only an `#if` that is far too long halts the parser.
            Err(_) => (
                EntryKind::Conditional {
                    names: 0..0,
                    wanted: None,
                    arms,
                },
                start,
                self.lexer.next_token(),
            ),
        };
        match kind {
            EntryKind::Conditional { .. } => self.open.push((index, index)),
            EntryKind::Define(name) => self
                .outline
                .definitions
                .entry(name.key)
                .or_default()
                .push(index as u32),
            _ => {}
        }
        directive::finish_line(self, last);
        let line = start..self.offset(self.lexer.at());
        self.outline.entries.push(Entry {
            line,
            keyword,
            kind,
            caller,
        });
    }

    fn kind_of(&mut self, command: Command, last: Token) -> Option<EntryKind> {
        Some(match command {
            Command::Define(definition) => EntryKind::Define(self.word(definition.name_token())?),
            Command::Undefine(name) => EntryKind::Undefine(self.word(name)?),
            Command::Include(header) => EntryKind::Include(self.sources.find_header(
                self.lexer.file(),
                &header.name,
                header.is_quoted,
            )),
            Command::Malformed(Problem::BadInclude, _) => {
                EntryKind::ComputedInclude(self.word(last)?)
            }
            Command::Malformed(Problem::UnknownDirective(_), _) => {
                EntryKind::Unknown(self.word(last)?)
            }
            Command::Else | Command::Elif | Command::Endif => self.end_arm(&command),
            _ => return None,
        })
    }

    fn end_arm(&mut self, command: &Command) -> EntryKind {
        let index = self.outline.entries.len();
        let Some((first, latest)) = self.open.pop() else {
            self.outline.is_balanced = false;
            return EntryKind::Stray;
        };
        if let EntryKind::Conditional {
            arms: Arms { next, .. },
            ..
        }
        | EntryKind::Else(next) = &mut self.outline.entries[latest].kind
        {
            *next = Some(index as u32);
        }
        match command {
            Command::Endif => return EntryKind::Endif,
            Command::Elif => self.outline.mark_irregular(first),
            _ => {}
        }
        self.open.push((first, index));
        EntryKind::Else(None)
    }

    /// The innermost name whose call a directive at this offset would stand in.
    fn caller_at(&mut self, offset: u32) -> Option<u32> {
        while let Some(&parenthesis) = self.parentheses.get(self.callers.len()) {
            let caller = self.name_before(parenthesis);
            self.callers.push(caller);
        }
        // A name just before the directive could find its `(` once the directive is gone.
        self.name_before(offset)
    }

    /// Lists the name in the text that only blanks and comments part from an offset, if there is one.
    /// It gives the innermost caller from there on.
    fn name_before(&mut self, offset: u32) -> Option<u32> {
        let around = self.callers.last().copied().flatten();
        let after_directive = self
            .outline
            .entries
            .last()
            .map_or(0, |entry| entry.line.end)
            .min(offset);
        let whole = self.sources.text(self.lexer.file());
        let mut text = whole[after_directive as usize..offset as usize].trim_ascii_end();
        while let Some(comment) = text
            .strip_suffix(b"*/")
            .and_then(|inside| memchr::memmem::rfind(inside, b"/*"))
        {
            text = text[..comment].trim_ascii_end();
        }
        let name_bytes = NameBytes::new(self.lexer.rules.dollar_in_names);
        let name = &text[text.len()
            - text
                .iter()
                .rev()
                .take_while(|&&byte| name_bytes.has(byte))
                .count()..];
        if name.is_empty() {
            return around;
        }
        let (end, key) = (
            after_directive + text.len() as u32,
            Name::new(name, self.lexer.rules.significant_bytes).key,
        );
        self.outline.callers.push((
            Word {
                start: end - name.len() as u32,
                end,
                key,
            },
            around,
        ));
        Some(self.outline.callers.len() as u32 - 1)
    }
}

impl Outline {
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
