//! Parses a directive into a value, which someone else then carries out.
//!
//! The language expands macros in the middle of some directives, and writes the newlines of a
//! comment the moment that it reads them. For both the parser asks its [`Host`]. That is the engine
//! in a real run, and something much simpler in a tool that only reads the source.

mod condition;
mod define;
mod include;
mod option;

pub(crate) use condition::Condition;
pub(crate) use define::Definition;
pub(crate) use include::HeaderName;
pub(crate) use option::DefineOption;

use crate::Problem;
use crate::bytes::quoted;
use crate::dialect::Rules;
use crate::expr::Item;
use crate::lexer::{Lexer, Spot, Token, TokenKind};
use crate::limits::Halt;
use crate::scan::first_eight;

/// What the parser needs from its caller. The defaults suit a caller that knows no macros.
pub(crate) trait Host<'s> {
    fn lexer(&mut self) -> &mut Lexer<'s>;

    /// Whether comments are kept, as with `-C`.
    fn keeps_comments(&self) -> bool {
        false
    }

    /// Takes the newlines of a comment or a continuation that is removed.
    fn write_newlines(&mut self, _token: Token) {}

    /// If the name just consumed starts a call, consumes the call and pushes its replacement back.
    /// Earlier tokens stay valid only where it gives `false`.
    fn expand(&mut self, _name: Token) -> Result<bool, Halt> {
        Ok(false)
    }

    /// The value in an `#if` of a name that was not expanded.
    fn value_of(&mut self, _name: Token) -> Item {
        Item::Unknown
    }

    /// The value of `defined(name)`.
    fn is_defined(&mut self, _name: Token) -> Item {
        Item::Unknown
    }

    /// Hears that an `#if` has more items than the limit, which ends the parse.
    fn refuse_condition(&mut self, _last_item: Spot) {}
}

/// A lexer alone is a host that knows no macros.
impl<'s> Host<'s> for Lexer<'s> {
    fn lexer(&mut self) -> &mut Self {
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Define,
    Undef,
    Include,
    If,
    Ifdef,
    Ifndef,
    Else,
    Endif,
    Line,
    Elif,
    Error,
}

impl Keyword {
    pub fn named(name: &[u8], rules: &Rules) -> Option<Self> {
        Self::with_head(first_eight(name, 0, name.len()), rules)
    }

    #[inline(always)]
    fn of(token: Token, lexer: &Lexer) -> Option<Self> {
        match token.kind {
            TokenKind::Name => Self::with_head(lexer.head(token), lexer.rules),
            _ => None,
        }
    }

    /// The keyword that a name with these first eight bytes is.
    #[inline(always)]
    fn with_head(head: u64, rules: &Rules) -> Option<Self> {
        const fn head_of(padded: &[u8; 8]) -> u64 {
            u64::from_le_bytes(*padded)
        }
        const DEFINE: u64 = head_of(b"define\0\0");
        const UNDEF: u64 = head_of(b"undef\0\0\0");
        const INCLUDE: u64 = head_of(b"include\0");
        const IF: u64 = head_of(b"if\0\0\0\0\0\0");
        const IFDEF: u64 = head_of(b"ifdef\0\0\0");
        const IFNDEF: u64 = head_of(b"ifndef\0\0");
        const ELSE: u64 = head_of(b"else\0\0\0\0");
        const ENDIF: u64 = head_of(b"endif\0\0\0");
        const LINE: u64 = head_of(b"line\0\0\0\0");
        const ELIF: u64 = head_of(b"elif\0\0\0\0");
        const ERROR: u64 = head_of(b"error\0\0\0");
        // The `#` counts as one of the significant bytes.
        let significant = if rules.significant_bytes > 8 {
            u64::MAX
        } else {
            u64::MAX >> 8
        };
        Some(match head & significant {
            DEFINE => Self::Define,
            UNDEF => Self::Undef,
            INCLUDE => Self::Include,
            IF => Self::If,
            IFDEF => Self::Ifdef,
            IFNDEF => Self::Ifndef,
            ELSE => Self::Else,
            ENDIF => Self::Endif,
            LINE => Self::Line,
            ELIF => Self::Elif,
            ERROR => Self::Error,
            _ => return None,
        })
    }
}

/// A directive, read up to the end of its operands. [`finish_line`] reads the rest.
pub(crate) struct Directive<'p> {
    pub command: Command<'p>,
    /// Where its name is.
    pub keyword: Spot,
    /// The last token that was read.
    pub last: Token,
}

/// What a directive asks for.
#[derive(Clone, Copy)]
pub(crate) enum Command<'p> {
    Define(&'p Definition),
    /// The token is the operand, which need not be a name.
    Undefine(Token),
    Include(&'p HeaderName),
    If(&'p Condition),
    /// `#ifdef` or `#ifndef`. The token is the operand, which need not be a name.
    IfDefined {
        name: Token,
        wanted: bool,
    },
    /// Any kind of `#if` in skipped text, where its operands are not read.
    SkippedIf,
    Else,
    Endif,
    Elif,
    /// `#line` or `# 12`. What follows is text to be copied, and has not been read.
    Line,
    /// A lone `#`, or a directive that has no effect in skipped text.
    Nothing,
    Malformed(&'p (Problem, Spot)),
}

impl Command<'_> {
    /// How many items or uses of formals it has, each of which took work to read.
    pub fn part_count(&self) -> usize {
        match self {
            Self::Define(definition) => definition.draft.uses.len(),
            Self::If(condition) => condition.items.len(),
            _ => 0,
        }
    }
}

/// Holds the larger values, so that a [`Command`] is small and parsing one seldom allocates.
#[derive(Default)]
pub(crate) struct Parser {
    definition: Definition,
    condition: Condition,
    header: Option<HeaderName>,
    fault: Option<(Problem, Spot)>,
}

impl Parser {
    /// Parses the directive in live text whose `#` is next.
    #[inline(always)]
    pub fn parse<'s>(&mut self, host: &mut impl Host<'s>) -> Result<Directive<'_>, Halt> {
        let hash = host.lexer().at();
        host.lexer().eat(b'#');
        let mut name = operand(host);
        let is_marker = matches!(name.kind, TokenKind::Number);
        if expands(host, name)? {
            name = expanded_operand(host)?;
        }
        let lexer = host.lexer();
        let (keyword, mut last) = (lexer.spot_of(name), name);
        let command = match Keyword::of(name, lexer) {
            Some(Keyword::Define) => {
                let command;
                (command, last) = self.parse_definition(host);
                command
            }
            Some(Keyword::Include) => {
                let header;
                (header, last) = include::parse(host)?;
                match header {
                    Ok(header) => Command::Include(self.header.insert(header)),
                    Err(spot) => self.malformed(Problem::BadInclude, spot),
                }
            }
            Some(Keyword::If) => {
                last = self.condition.parse(host)?;
                Command::If(&self.condition)
            }
            Some(Keyword::Undef) => {
                last = operand(host);
                Command::Undefine(last)
            }
            Some(which @ (Keyword::Ifdef | Keyword::Ifndef)) => {
                last = operand(host);
                Command::IfDefined {
                    name: last,
                    wanted: which == Keyword::Ifdef,
                }
            }
            Some(Keyword::Else) => Command::Else,
            Some(Keyword::Endif) => Command::Endif,
            Some(Keyword::Elif) => Command::Elif,
            Some(Keyword::Line) => Command::Line,
            Some(Keyword::Error) => {
                while !last.ends_line() {
                    last = lexer.next_token();
                }
                let text = quoted(lexer.bytes()[name.end..last.start].trim_ascii());
                self.malformed(Problem::ErrorDirective(text), keyword)
            }
            None if is_marker => {
                lexer.unread_with_blanks(name, hash);
                Command::Line
            }
            None if name.ends_line() => Command::Nothing,
            None => self.malformed(
                Problem::UnknownDirective(quoted(lexer.spelling(name))),
                keyword,
            ),
        };
        Ok(Directive {
            command,
            keyword,
            last,
        })
    }

    #[cold]
    fn malformed(&mut self, problem: Problem, spot: Spot) -> Command<'_> {
        Command::Malformed(self.fault.insert((problem, spot)))
    }

    /// Parses what follows `#define`, and also gives the last token that it read.
    #[inline(always)]
    pub fn parse_definition<'s>(&mut self, host: &mut impl Host<'s>) -> (Command<'_>, Token) {
        match self.definition.parse(host) {
            (Ok(()), last) => (Command::Define(&self.definition), last),
            (Err(problem), last) => (self.malformed(problem, host.lexer().spot_of(last)), last),
        }
    }
}

/// Parses the directive in skipped text whose `#` is next. Only its name is read.
#[inline(always)]
pub(crate) fn parse_skipped<'s>(host: &mut impl Host<'s>) -> Directive<'static> {
    host.lexer().eat(b'#');
    let name = operand(host);
    let lexer = host.lexer();
    let command = match Keyword::of(name, lexer) {
        Some(Keyword::If | Keyword::Ifdef | Keyword::Ifndef) => Command::SkippedIf,
        Some(Keyword::Else) => Command::Else,
        Some(Keyword::Endif) => Command::Endif,
        Some(Keyword::Elif) => Command::Elif,
        _ => Command::Nothing,
    };
    Directive {
        command,
        keyword: lexer.spot_of(name),
        last: name,
    }
}

/// Ignores what follows `last` on its line, and gives the token that ends the line.
#[inline(always)]
pub(crate) fn finish_line<'s>(host: &mut impl Host<'s>, last: Token) -> Token {
    if last.ends_line() {
        return last;
    }
    match host.lexer().next_newline() {
        Some(newline) => newline,
        None => ignore_tail(host),
    }
}

fn ignore_tail<'s>(host: &mut impl Host<'s>) -> Token {
    loop {
        host.lexer().skip_plain_tokens();
        let token = host.lexer().next_token();
        match token.kind {
            TokenKind::Comment => ignore_comment(host, token),
            _ if token.ends_line() => return token,
            _ => {}
        }
    }
}

/// The next token that is not a blank or a comment. Nearly always it is a name.
#[inline(always)]
fn operand<'s>(host: &mut impl Host<'s>) -> Token {
    host.lexer().skip_blanks();
    match host.lexer().next_name() {
        Some(name) => name,
        None => other_operand(host),
    }
}

fn other_operand<'s>(host: &mut impl Host<'s>) -> Token {
    loop {
        let token = host.lexer().next_token();
        match token.kind {
            TokenKind::Blank => {}
            TokenKind::Comment => ignore_comment(host, token),
            _ => return token,
        }
    }
}

/// The next operand that is not a call.
#[inline(never)]
fn expanded_operand<'s>(host: &mut impl Host<'s>) -> Result<Token, Halt> {
    loop {
        let token = other_operand(host);
        if !expands(host, token)? {
            return Ok(token);
        }
    }
}

/// Passes over a comment that is not wanted even with `-C`, where its newlines go with it.
fn ignore_comment<'s>(host: &mut impl Host<'s>, comment: Token) {
    if !host.keeps_comments() {
        host.write_newlines(comment);
    }
}

#[inline(always)]
fn expands<'s>(host: &mut impl Host<'s>, token: Token) -> Result<bool, Halt> {
    match token.kind {
        TokenKind::Name => host.expand(token),
        _ => Ok(false),
    }
}
