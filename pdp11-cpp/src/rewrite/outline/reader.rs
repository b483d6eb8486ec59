//! Makes the outline of one file.

use std::ops::Range;

use super::{Arms, Entry, EntryKind, Outline, Word};
use crate::Problem;
use crate::directive::{self, Command, Directive, Host, Parser};
use crate::expr::Item;
use crate::lexer::{Lexer, Token, TokenKind};
use crate::macros::Name;
use crate::rewrite::sources::Sources;
use crate::scan::class::NameBytes;
use crate::scan::{Scan, with_scan};
use crate::source::FileId;

pub(super) struct Reader<'a> {
    sources: &'a Sources<'a>,
    lexer: Lexer<'a>,
    /// Where the text after the latest deleted lines starts.
    stretch_start: u32,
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
    pub fn read(sources: &'a Sources<'a>, file: FileId, deleted: &[Range<u32>]) -> Outline {
        let lexer = sources.lexer(file, 0..0);
        let outline = Outline {
            is_balanced: true,
            ..Outline::default()
        };
        let mut reader = Self {
            sources,
            lexer,
            stretch_start: 0,
            outline,
            open: Vec::new(),
            parentheses: Vec::new(),
            callers: Vec::new(),
        };
        let (mut parser, end) = (Parser::default(), sources.text(file).len() as u32);
        for gap in deleted.iter().chain([&(end..end)]) {
            reader.lexer = sources.lexer(file, reader.stretch_start..gap.start);
            let mut at_line_start = true;
            while reader.lexer.refill() {
                if at_line_start && reader.lexer.next_byte() == b'#' {
                    reader.read_directive(&mut parser);
                } else {
                    at_line_start = with_scan!(reader.lexer.scanner, |scan| reader.pass_text(scan));
                }
            }
            reader.stretch_start = gap.end;
        }
        for &(first, _) in &reader.open {
            reader.outline.mark_irregular(first);
            reader.outline.is_balanced = false;
        }
        reader.outline
    }

    /// Consumes text up to a line that may be a directive, and tells whether it has come to one.
    #[inline(always)]
    fn pass_text(&mut self, scan: impl Scan) -> bool {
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
            Command::Malformed((Problem::BadInclude, _)) => {
                EntryKind::ComputedInclude(self.word(last)?)
            }
            Command::Malformed((Problem::UnknownDirective(_), _)) => {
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
            .max(self.stretch_start)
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
