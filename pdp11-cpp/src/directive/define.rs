//! The name, the formals and the body of a `#define`.

use std::cmp::Ordering;
use std::mem::replace;
use std::ops::Range;

use super::Host;
use crate::Problem;
use crate::bytes::quoted;
use crate::lexer::{Lexer, Part, Token, TokenKind};
use crate::macros::{Draft, MacroKind};
use crate::scan::class::is_blank;
use crate::scan::first_eight;

/// A definition as it was read. Its ranges are of the lexer's window, and so valid as tokens are.
#[derive(Default)]
pub(crate) struct Definition {
    pub draft: Draft,
    pub name: Range<usize>,
    /// The token after the name, if it was dropped and was more than a blank.
    pub dropped: Option<Token>,
    /// All that follows the name and the formals on the line.
    pub rest: Range<usize>,
    /// The formals that are replaced inside quotes.
    pub quoted_formals: Vec<Range<usize>>,
    /// Where the body was read from: an offset in it, and the index in the window of the bytes from
    /// there on. The bytes of a cut in a comment have no index.
    pub stretches: Vec<(usize, Option<usize>)>,
    /// They are in the order of their heads, then of their names, and then of their numbers.
    formals: Vec<Formal>,
}

struct Formal {
    /// The first eight bytes of its name, which nearly always tell it from any other word.
    head: u64,
    name: Range<usize>,
    number: u32,
}

impl Formal {
    #[inline(always)]
    fn compare(&self, head: u64, name: Range<usize>, text: &[u8]) -> Ordering {
        match self.head.cmp(&head) {
            Ordering::Equal if name.len() >= 8 => text[self.name.clone()].cmp(&text[name]),
            order => order,
        }
    }
}

impl Definition {
    /// Reads a definition from its name on, and also gives the last token that it read.
    #[inline(never)]
    pub(super) fn parse<'s>(&mut self, host: &mut impl Host<'s>) -> (Result<(), Problem>, Token) {
        host.lexer().skip_blanks();
        let mut last = name_or_other(host);
        while matches!(last.kind, TokenKind::Blank | TokenKind::Comment) {
            last = next_token(host);
        }
        match last.kind {
            TokenKind::Name => (self.read_from_name(host, &mut last), last),
            _ => (Err(Problem::IllegalMacroName), last),
        }
    }

    pub fn name_token(&self) -> Token {
        Token::on_one_line(TokenKind::Name, self.name.start, self.name.end)
    }

    /// `last` starts as the name, and ends as the last token that was read.
    fn read_from_name<'s>(
        &mut self,
        host: &mut impl Host<'s>,
        last: &mut Token,
    ) -> Result<(), Problem> {
        let lexer = host.lexer();
        let site = lexer.spot(last.start, last.end).extent;
        self.draft
            .begin(lexer.bytes(), last.start..last.end, Some(site));
        (self.name, self.rest.start, self.dropped) = (last.start..last.end, last.end, None);
        self.quoted_formals.clear();
        self.stretches.clear();
        self.formals.clear();

        *last = next_token(host);
        match last.kind {
            TokenKind::Other if host.lexer().first_byte(*last) == b'(' => {
                self.read_formals(host, last)?;
                self.rest.start = last.end;
            }
            TokenKind::Other | TokenKind::Quote | TokenKind::Name | TokenKind::Number => {
                self.dropped = Some(*last)
            }
            _ => {}
        }
        if !last.ends_line() {
            *last = self.read_body(host);
        }
        self.rest.end = last.start;
        Ok(())
    }

    fn read_formals<'s>(
        &mut self,
        host: &mut impl Host<'s>,
        last: &mut Token,
    ) -> Result<(), Problem> {
        loop {
            *last = name_or_other(host);
            let text = host.lexer().bytes();
            match (last.kind, &text[last.start..last.end]) {
                (TokenKind::Name, name) => {
                    self.draft.head.append(text, last.start, last.end);
                    self.draft.head.push(b",");
                    self.formals.push(Formal {
                        head: first_eight(text, last.start, name.len()),
                        name: last.start..last.end,
                        number: self.formals.len() as u32,
                    });
                }
                (TokenKind::Blank | TokenKind::Comment, _) | (_, b",") => {}
                (_, b")") => {
                    self.draft.kind = MacroKind::Function {
                        formals: self.formals.len() as u32,
                    };
                    self.formals
                        .sort_by(|one, other| one.compare(other.head, other.name.clone(), text));
                    return Ok(());
                }
                _ if last.ends_line() => {
                    return Err(Problem::UnclosedFormals(quoted(&text[self.name.clone()])));
                }
                (_, other) => return Err(Problem::BadFormal(quoted(other))),
            }
        }
    }

    /// The number of the formal that a range of the window names. Of two alike, the last counts.
    #[inline(always)]
    fn formal(&self, text: &[u8], word: Range<usize>) -> Option<u32> {
        let head = first_eight(text, word.start, word.len());
        let order = |formal: &Formal| formal.compare(head, word.clone(), text);
        let after = self.formals.partition_point(|formal| order(formal).is_le());
        let formal = self.formals[..after].last()?;
        order(formal).is_eq().then_some(formal.number)
    }

    /// Reads the rest of the line, and gives the token that ends it.
    fn read_body<'s>(&mut self, host: &mut impl Host<'s>) -> Token {
        // Nothing can join with a blank, or with the start of the body.
        let mut is_joinable = false;
        // Tokens that stand side by side and need no change are copied together.
        let mut uncopied = 0..0;
        loop {
            let lexer = host.lexer();
            let start = lexer.at();
            // The tokens that no rule concerns are taken as one.
            if self.formals.is_empty() {
                lexer.skip_plain_tokens();
            } else {
                lexer.skip_punctuation();
            }
            let token = match lexer.at() {
                end if end > start => Token::on_one_line(TokenKind::Other, start, end),
                _ => match lexer.next_newline() {
                    Some(newline) => newline,
                    None => name_or_other(host),
                },
            };
            match token.kind {
                TokenKind::Newline | TokenKind::EndOfFile => {
                    self.copy_range(host.lexer(), uncopied);
                    return token;
                }
                TokenKind::Continuation => {
                    if host.lexer().rules.body_continuation_writes_newline {
                        host.write_newlines(token);
                    }
                    continue;
                }
                _ => {}
            }
            let lexer = host.lexer();
            let text = lexer.bytes();
            if token.start != uncopied.end {
                self.copy_range(lexer, replace(&mut uncopied, token.start..token.start));
                if is_joinable && !is_blank(text[token.start]) {
                    self.draft.add_joint();
                }
            }
            is_joinable = !is_blank(text[token.end - 1]);
            let formal = match token.kind {
                TokenKind::Name => self.formal(text, token.start..token.end),
                _ => None,
            };
            if formal.is_none() && !matches!(token.kind, TokenKind::Quote | TokenKind::Comment) {
                uncopied.end = token.end;
                continue;
            }
            self.copy_range(lexer, replace(&mut uncopied, token.end..token.end));
            match (formal, token.kind) {
                (Some(formal), _) => self.draft.add_use(formal),
                (_, TokenKind::Quote) if !self.formals.is_empty() => {
                    self.copy_quote_with_formals(lexer, token)
                }
                _ => self.copy(lexer, token),
            }
        }
    }

    fn copy_quote_with_formals(&mut self, lexer: &Lexer, quote: Token) {
        let (mut rest, mut at) = (quote, quote.start);
        while at < quote.end {
            let end = lexer.word_end(at);
            if let Some(formal) = self.formal(lexer.bytes(), at..end) {
                self.copy(lexer, Token { end: at, ..rest });
                self.draft.add_use(formal);
                self.quoted_formals.push(at..end);
                rest.start = end;
            }
            at = end + 1;
        }
        self.copy(lexer, rest);
    }

    fn copy(&mut self, lexer: &Lexer, token: Token) {
        lexer.copy_token(token, |part| match part {
            Part::Copied(start, end) => self.copy_range(lexer, start..end),
            Part::Made(bytes) => {
                self.stretches.push((self.draft.body.len(), None));
                self.draft.body.extend(bytes);
            }
        });
    }

    #[inline(always)]
    fn copy_range(&mut self, lexer: &Lexer, range: Range<usize>) {
        if range.start == range.end {
            return;
        }
        let at = self.draft.body.len();
        if !matches!(self.stretches.last(), Some(&(from, Some(first))) if first + at - from == range.start)
        {
            self.stretches.push((at, Some(range.start)));
        }
        self.draft
            .body
            .append(lexer.bytes(), range.start, range.end);
    }
}

/// The next token. Comments are removed even with `-C`, in most dialects.
#[inline]
fn next_token<'s>(host: &mut impl Host<'s>) -> Token {
    loop {
        let token = host.lexer().next_token();
        if !matches!(token.kind, TokenKind::Comment)
            || (host.keeps_comments() && host.lexer().rules.keeps_comments_in_bodies)
        {
            return token;
        }
        host.write_newlines(token);
    }
}

/// The same, where the token is most likely a name.
#[inline(always)]
fn name_or_other<'s>(host: &mut impl Host<'s>) -> Token {
    match host.lexer().next_name() {
        Some(name) => name,
        None => next_token(host),
    }
}
