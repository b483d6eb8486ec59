//! The names in one file, in every arm, each with what the text around it makes of it.

use std::ops::Range;

use bumpalo::Bump;

use crate::directive::Keyword;
use crate::lexer::{Lexer, Token, TokenKind};
use crate::macros::Macro;
use crate::rewrite::outline::{Entry, EntryKind, Outlines};
use crate::source::FileId;

/// The words that follow `%` in a grammar.
const YACC_KEYWORDS: &str = "binary left nonassoc prec right start term token type union";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    C,
    Assembler,
    Yacc,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WordKind {
    Plain,
    /// The formal with this number, in the list or in the body.
    Formal(u32),
    /// The same, inside quotes.
    QuotedFormal(u32),
    /// Any other word inside the quotes of a body that has formals.
    Quoted,
    /// A whole symbol of assembler text.
    Symbol,
    /// A word that means something only if it is a macro, as in an assembler's `<string>`.
    OnlyMacro,
    /// It is listed because pasting can make it part of a name.
    Number,
}

/// One actual of a call.
#[derive(Clone, Copy)]
pub(super) struct Actual {
    /// An index into `calls`.
    pub call: u32,
    pub number: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub start: u32,
    pub end: u32,
    pub kind: WordKind,
    /// The innermost actual that it is in.
    pub actual: Option<Actual>,
    /// Whether only comments part it from the word before it.
    pub is_joined: bool,
}

/// A name and a `(`, which may or may not call a macro.
pub(super) struct Call {
    /// An index into `words`.
    pub name: usize,
    /// The index of the first word after its `)`.
    pub end: usize,
}

pub(super) struct Definition {
    /// An index into `words`.
    pub name: usize,
    /// How many formals it has, if it is function-like.
    pub formals: Option<usize>,
    /// A range of `words`.
    pub body: Range<usize>,
}

/// Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Words {
    pub words: Vec<Word>,
    pub calls: Vec<Call>,
    pub definitions: Vec<Definition>,
    /// The calls whose `)` touches a word, with which the end of a replacement could join.
    pub touching: Vec<u32>,
}

impl Words {
    pub fn read(outlines: &Outlines, file: FileId, syntax: Syntax) -> Self {
        let (text, arena) = (outlines.sources.text(file), Bump::new());
        let mut reader = Reader {
            lexer: outlines.sources.lexer(file, 0..text.len() as u32),
            text,
            syntax,
            found: Self::default(),
            parentheses: Vec::new(),
        };
        for (index, entry) in (0..).zip(&outlines.get(file).entries) {
            reader.read_until(entry.line.start, reader.usual_kind(), &[]);
            let definition = || outlines.definition(file, Some(index), &arena);
            reader.read_directive(entry, definition);
        }
        reader.read_until(text.len() as u32, reader.usual_kind(), &[]);
        reader.found
    }

    /// The actuals that a word is in, the innermost first.
    pub fn actuals_around(&self, word: usize) -> impl Iterator<Item = Actual> {
        std::iter::successors(self.words[word].actual, |&inner| {
            self.words[self.callee(inner)].actual
        })
    }

    /// The word that names an actual's call.
    pub fn callee(&self, actual: Actual) -> usize {
        self.calls[actual.call as usize].name
    }

    /// The definition that a word is a formal of, or is in the body of.
    pub fn definition_around(&self, word: usize) -> Option<&Definition> {
        let after = self.definitions.partition_point(|one| one.name < word);
        self.definitions[..after]
            .last()
            .filter(|one| word < one.body.end)
    }
}

/// An open parenthesis.
struct Parenthesis {
    actual: Option<Actual>,
    /// Whether it opened that actual's call, and is not just part of the actual.
    is_call: bool,
}

/// The token before the one in hand, comments aside.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Word,
    EndOfCall(u32),
    Other,
}

struct Reader<'a> {
    lexer: Lexer<'a>,
    text: &'a [u8],
    syntax: Syntax,
    found: Words,
    parentheses: Vec<Parenthesis>,
}

impl Reader<'_> {
    fn usual_kind(&self) -> WordKind {
        match self.syntax {
            Syntax::Assembler => WordKind::Symbol,
            Syntax::C | Syntax::Yacc => WordKind::Plain,
        }
    }

    fn offset(&self, index: usize) -> u32 {
        self.lexer.place(index).offset()
    }

    fn position(&self) -> u32 {
        self.offset(self.lexer.at())
    }

    fn skip_until(&mut self, end: u32) {
        while self.position() < end && self.lexer.refill() {
            self.lexer.next_token();
        }
    }

    fn read_directive<'m>(&mut self, entry: &Entry, parse: impl Fn() -> Option<&'m Macro<'m>>) {
        let around = std::mem::take(&mut self.parentheses);
        let end = entry.line.end;
        self.skip_until(entry.keyword);
        let name = self.lexer.token_at(self.lexer.at());
        let keyword = Keyword::named(self.lexer.spelling(name), self.lexer.rules);
        if keyword.is_some() {
            self.lexer.consume(name);
        }
        match (&entry.kind, keyword) {
            (EntryKind::Define(name), _) => {
                self.read_until(name.end, WordKind::Plain, &[]);
                let may_have_formals = b"(/".contains(&self.text[name.end as usize]);
                let formals = may_have_formals.then(|| parse()?.formals()).flatten();
                self.read_definition(end, formals);
            }
            (EntryKind::Include(_), _) => self.read_header_name(end),
            (_, Some(Keyword::Error)) => self.skip_until(end),
            (_, None) => self.read_until(end, WordKind::OnlyMacro, &[]),
            _ => self.read_until(end, WordKind::Plain, &[]),
        }
        self.parentheses = around;
    }

    fn read_header_name(&mut self, end: u32) {
        match self.lexer.rules.expands_in_angle_brackets {
            true => self.read_until(end, WordKind::OnlyMacro, &[]),
            false => self.skip_until(end),
        }
    }

    /// Reads all that follows the name in a `#define`.
    fn read_definition(&mut self, end: u32, formals: Option<Vec<&[u8]>>) {
        let Some(name) = self.found.words.len().checked_sub(1) else {
            return self.skip_until(end);
        };
        let names = formals.as_deref().unwrap_or_default();
        match self.text[self.position() as usize..end as usize].trim_ascii() {
            [b'<', header @ ..] if header.split(|&byte| byte == b'>').any(is_header_name) => {
                self.read_header_name(end)
            }
            _ => self.read_until(end, self.usual_kind(), names),
        }
        let words = self.found.words.len();
        self.found.definitions.push(Definition {
            name,
            formals: formals.as_ref().map(Vec::len),
            body: words.min(name + 1 + names.len())..words,
        });
    }

    /// Lists the words before an offset. Each is of the `usual` kind unless there is a reason.
    fn read_until(&mut self, end: u32, usual: WordKind, formals: &[&[u8]]) {
        let (mut previous, mut callee) = (Previous::Other, None);
        let mut statement = Statement::default();
        while self.position() < end && self.lexer.refill() {
            let mut token = self.lexer.token_at(self.lexer.at());
            if usual == WordKind::Symbol && formals.is_empty() {
                token = statement.shorten(&self.lexer, token);
            }
            self.lexer.consume(token);
            let before = std::mem::replace(&mut previous, Previous::Other);
            match (token.kind, self.lexer.first_byte(token)) {
                (TokenKind::Comment, _) => previous = before,
                (TokenKind::Continuation, _) if !formals.is_empty() => previous = before,
                (TokenKind::Blank, _) => self.lexer.skip_blanks(),
                (TokenKind::Continuation, _) => {}
                (TokenKind::Newline, _) => statement.part = Part::Code,
                (TokenKind::Name | TokenKind::Number, _) => {
                    callee = None;
                    let Some(kind) = self.kind_of(token, usual, statement.part, formals) else {
                        continue;
                    };
                    if let Previous::EndOfCall(call) = before {
                        self.found.touching.push(call);
                    }
                    callee = (kind != WordKind::Number).then_some(self.found.words.len());
                    self.add(token.start..token.end, kind, before == Previous::Word);
                    previous = Previous::Word;
                }
                (TokenKind::Quote, _) => {
                    callee = None;
                    self.read_quote(token, formals);
                }
                _ if statement.part == Part::Comment && formals.is_empty() => callee = None,
                (_, mark) => {
                    previous = self.follow_mark(mark, callee.take());
                    if usual == WordKind::Symbol {
                        statement.follow(self.lexer.spelling(token));
                    }
                }
            }
        }
    }

    /// There is no kind for a word that is not an identifier at all.
    fn kind_of(
        &self,
        token: Token,
        usual: WordKind,
        part: Part,
        formals: &[&[u8]],
    ) -> Option<WordKind> {
        let name = self.lexer.spelling(token);
        if token.kind == TokenKind::Number {
            return Some(WordKind::Number);
        }
        if let Some(number) = formals.iter().rposition(|formal| *formal == name) {
            return Some(WordKind::Formal(number as u32));
        }
        let before = &self.text[..self.offset(token.start) as usize];
        let is_yacc_keyword = || YACC_KEYWORDS.split(' ').any(|one| one.as_bytes() == name);
        match (before.last(), part) {
            (_, Part::Comment) => None,
            (_, Part::String) => Some(WordKind::OnlyMacro),
            (Some(b'#'), _) if Keyword::named(name, self.lexer.rules).is_some() => None,
            (Some(b'%'), _) if self.syntax == Syntax::Yacc && is_yacc_keyword() => None,
            // To the assembler, `.` and `~` are letters.
            (Some(b'.' | b'~'), _) if usual == WordKind::Symbol => Some(WordKind::OnlyMacro),
            _ if usual == WordKind::Symbol && self.lexer.next_byte() == b'.' => {
                Some(WordKind::OnlyMacro)
            }
            _ => Some(usual),
        }
    }

    fn add(&mut self, word: Range<usize>, kind: WordKind, is_joined: bool) {
        self.found.words.push(Word {
            start: self.offset(word.start),
            end: self.offset(word.end),
            kind,
            actual: self.parentheses.last().and_then(|open| open.actual),
            is_joined,
        });
    }

    fn read_quote(&mut self, quote: Token, formals: &[&[u8]]) {
        let mut at = quote.start;
        while !formals.is_empty() && at < quote.end {
            let end = self.lexer.word_end(at);
            let word = &self.lexer.bytes()[at..end];
            match formals.iter().rposition(|formal| *formal == word) {
                Some(number) => self.add(at..end, WordKind::QuotedFormal(number as u32), false),
                None if end > at => self.add(at..end, WordKind::Quoted, false),
                None => {}
            }
            at = end + 1;
        }
    }

    /// Keeps track of calls. `callee` is the word just before the mark, if there is one.
    fn follow_mark(&mut self, mark: u8, callee: Option<usize>) -> Previous {
        let Words { words, calls, .. } = &mut self.found;
        match (mark, callee, self.parentheses.last_mut()) {
            (b'(', Some(name), _) => {
                let (call, number, is_call) = (calls.len() as u32, 0, true);
                let actual = Some(Actual { call, number });
                self.parentheses.push(Parenthesis { actual, is_call });
                calls.push(Call { name, end: name });
            }
            (b'(', None, around) => {
                let (actual, is_call) = (around.and_then(|open| open.actual), false);
                self.parentheses.push(Parenthesis { actual, is_call });
            }
            (b',', _, Some(open)) if open.is_call => {
                open.actual.iter_mut().for_each(|one| one.number += 1)
            }
            (b')', ..) => {
                let closed = self.parentheses.pop().filter(|open| open.is_call);
                if let Some(Actual { call, .. }) = closed.and_then(|open| open.actual) {
                    calls[call as usize].end = words.len();
                    return Previous::EndOfCall(call);
                }
            }
            _ => {}
        }
        Previous::Other
    }
}

fn is_header_name(text: &[u8]) -> bool {
    text.ends_with(b".h")
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Code,
    String,
    Comment,
}

/// How the assembler reads a line, where that differs from how the preprocessor does.
#[derive(Default)]
struct Statement {
    part: Part,
    /// The offset at which the preprocessor's quote ends, in which no `/*` starts a comment.
    quote_end: u32,
}

impl Statement {
    fn follow(&mut self, mark: &[u8]) {
        self.part = match (self.part, mark) {
            (Part::Code, b"/") => Part::Comment,
            (Part::Code, b"<") => Part::String,
            (Part::String, [b'>', ..]) => Part::Code,
            (part, _) => part,
        };
    }

    /// Cuts a quote down to the assembler's constant, `'c` or `"cc`, as symbols may follow it.
    fn shorten(&mut self, lexer: &Lexer, token: Token) -> Token {
        let is_in_quote = lexer.place(token.start).offset() < self.quote_end;
        let (kind, length) = match (token.kind, self.part, lexer.spelling(token)) {
            (TokenKind::Comment, ..) if is_in_quote => (TokenKind::Other, 1),
            (TokenKind::Quote, Part::String, _) => (TokenKind::Quote, 1),
            (TokenKind::Quote, Part::Code, [b'"', .., b'"']) => return token,
            (TokenKind::Quote, Part::Code, [b'"', ..] | [b'\'', b'\\', ..]) => {
                (TokenKind::Quote, 3)
            }
            (TokenKind::Quote, Part::Code, _) => (TokenKind::Quote, 2),
            _ => return token,
        };
        if !is_in_quote {
            self.quote_end = lexer.place(token.end).offset();
        }
        Token {
            kind,
            end: token.end.min(token.start + length),
            newlines: 0,
            ..token
        }
    }
}
