//! How far each token reaches, and how to pass quickly over the tokens that don't matter.

use super::{Lexer, Next, Token, TokenKind};
use crate::scan::class::{NameBytes, is_blank};
use crate::scan::{Filter, Scan, Stop, Word};

impl Lexer<'_> {
    /// The token at `start`, which is not consumed.
    #[inline(always)]
    fn token_with(&mut self, scan: &mut impl Scan, start: usize) -> Token {
        if start == self.window.end() && !self.extend() {
            return Token {
                kind: TokenKind::EndOfFile,
                start,
                end: start,
                newlines: 0,
            };
        }
        match self.short_token_at(start) {
            Some(token) => token,
            None if self.window.bytes()[start] == b'/' => self.comment_at(scan, start),
            None => self.quote_at(scan, start),
        }
    }

    /// The token at `start` in the window, unless it is a quote or a comment, which need a search.
    #[inline(always)]
    fn short_token_at(&self, start: usize) -> Option<Token> {
        use TokenKind::*;
        let text = self.window.bytes();
        let (kind, end, newlines) = match (text[start], text[start + 1]) {
            (b'"' | b'\'', _) | (b'/', b'*') => return None,
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => {
                (Name, self.name_bytes.name_end(text, start + 1), 0)
            }
            (b'0'..=b'9', _) => (Number, self.name_bytes.number_end(text, start + 1), 0),
            (b'\n', _) => (Newline, start + 1, 1),
            (b'\\', b'\n') => (Continuation, start + 2, 1),
            (b'\\', _)
            | (b'|', b'|')
            | (b'&', b'&')
            | (b'=' | b'!' | b'<' | b'>', b'=')
            | (b'<', b'<')
            | (b'>', b'>') => (Other, start + 2, 0),
            (byte, _) if is_blank(byte) => (Blank, start + 1, 0),
            _ => (Other, start + 1, 0),
        };
        Some(Token {
            kind,
            start,
            end,
            newlines,
        })
    }

    #[inline(always)]
    fn quote_at(&mut self, scan: &mut impl Scan, start: usize) -> Token {
        let mate = self.window.bytes()[start];
        let (mut end, mut newlines) = (start + 1, 0);
        loop {
            end = scan.in_line(self.window.bytes(), end);
            if end >= self.window.end() {
                end = self.window.end();
                scan.forget();
                if self.extend() {
                    continue;
                }
                break;
            }
            let text = self.window.bytes();
            match text[end] {
                byte if byte == mate => {
                    end += 1;
                    break;
                }
                b'\n' => break,
                b'\\' => {
                    newlines += (text[end + 1] == b'\n') as usize;
                    end += 2;
                }
                _ => end += 1,
            }
        }
        Token {
            kind: TokenKind::Quote,
            start,
            end,
            newlines,
        }
    }

    #[inline(always)]
    fn comment_at(&mut self, scan: &mut impl Scan, start: usize) -> Token {
        let (mut end, mut newlines) = (start + 2, 0);
        loop {
            let stop = scan.comment_end(self.window.bytes(), end);
            newlines += stop.newlines;
            if stop.at < self.window.end() {
                end = stop.at + 2;
                break;
            }
            end = self.window.end();
            scan.forget();
            if !self.extend() {
                self.open_comment = Some(self.spot(start, start + 2));
                break;
            }
        }
        Token {
            kind: TokenKind::Comment,
            start,
            end,
            newlines,
        }
    }

    /// The token at `start`, which is not consumed.
    #[inline(never)]
    pub fn token_at(&mut self, start: usize) -> Token {
        self.token_with(&mut { self.scanner }, start)
    }

    /// Consumes a token that starts where the lexer stands.
    #[inline(always)]
    pub fn consume(&mut self, token: Token) {
        debug_assert!(token.start == self.window.at && token.end <= self.window.end());
        self.window.at = token.end;
        self.line += token.newlines;
    }

    /// Consumes the next token, even a comment.
    #[inline(always)]
    pub fn next_token(&mut self) -> Token {
        let start = self.window.at;
        let token = if start < self.window.end()
            && let Some(short) = self.short_token_at(start)
        {
            short
        } else {
            self.token_at(start)
        };
        self.consume(token);
        token
    }

    /// Consumes the next byte if it is `byte`, which must be a token by itself.
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.next_byte() == byte;
        self.window.at += is_next as usize;
        is_next
    }

    /// Consumes the parenthesis or comma that [`pass_actuals`](Self::pass_actuals) stopped before.
    #[inline(always)]
    pub fn step_over_mark(&mut self) {
        debug_assert!(b"(,)".contains(&self.next_byte()));
        self.window.at += 1;
    }

    /// The `(` that comes next, if only blanks and comments come before it. Nothing is consumed.
    ///
    /// In text, newlines may come before it too. In a directive, continuations may.
    pub fn parenthesis_ahead(&mut self, is_in_text: bool) -> Option<Token> {
        let mut start = self.window.at;
        while is_blank(self.window.bytes()[start]) {
            start += 1;
        }
        let mut ahead = self.token_at(start);
        while match ahead.kind {
            TokenKind::Blank | TokenKind::Comment => true,
            TokenKind::Newline => is_in_text,
            TokenKind::Continuation => !is_in_text,
            _ => false,
        } {
            ahead = self.token_at(ahead.end);
        }
        (self.spelling(ahead) == b"(").then_some(ahead)
    }

    /// Consumes a replacement of this length that [is inert](crate::scan::class::is_inert).
    ///
    /// It does nothing if the replacement could join with what follows it, or if that is no longer
    /// at the index `end`, where the call ended.
    #[inline(always)]
    pub fn pass_inert_text(&mut self, length: usize, end: usize) -> bool {
        let stands_alone = self.window.at + length == end && {
            let next = self.window.bytes()[end];
            next != b'.' && !NameBytes::new(true).has(next)
        };
        if stands_alone {
            self.window.at = end;
        }
        stands_alone
    }

    /// Consumes the blanks that come next in the window.
    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        while is_blank(self.next_byte()) {
            self.window.at += 1;
        }
    }

    /// Goes back to the blanks before a token that was just consumed, but not past `limit`.
    pub fn unread_with_blanks(&mut self, token: Token, limit: usize) {
        let before = self.window.bytes()[limit..token.start].iter().rev();
        self.window.at = token.start - before.take_while(|&&byte| is_blank(byte)).count();
    }

    /// Consumes all up to the next quote, backslash, `$`, comment or newline in the window.
    #[inline]
    pub fn skip_plain_tokens(&mut self) {
        if self.next_byte() != b'\n' {
            let stop = self.scanner.in_line(self.window.bytes(), self.window.at);
            self.window.at = stop.min(self.window.end());
        }
    }

    /// Consumes the text before a stop, and gives the token there unless the window has ended.
    #[inline(always)]
    fn advance_to(&mut self, scan: &mut impl Scan, stop: Stop) -> Option<Token> {
        self.line += stop.newlines;
        if stop.at >= self.window.end() {
            self.window.at = self.window.end();
            return None;
        }
        self.window.at = stop.at;
        Some(self.token_with(scan, stop.at))
    }

    /// Consumes live text up to a token that a rule may touch, and gives it without consuming it.
    ///
    /// That is a name that passes the filter, a quote, a backslash, a comment, or a newline that
    /// may precede a directive. It may give other tokens too.
    #[inline(always)]
    pub fn pass_live_text(&mut self, scan: &mut impl Scan, filter: &Filter) -> Next {
        let (text, from) = (self.window.bytes(), self.window.at);
        let (mut stop, word) = scan.live(text, from, filter);
        if let Some(Word { length, head }) = word {
            let start = stop.at;
            let is_whole = !self.name_bytes.has(text[start + length]);
            // Nearly always the search has found just a name.
            if is_whole
                && head as u8 > b'9'
                && (text[start - 1] != b'.' || self.start_of_token(from, start) == start)
            {
                self.line += stop.newlines;
                self.window.at = start;
                let name = Token {
                    kind: TokenKind::Name,
                    start,
                    end: start + length,
                    newlines: 0,
                };
                return Next::Name(name, head);
            }
        }
        let text = self.window.bytes();
        if stop.at > from && (text[stop.at - 1] == b'.' || text[stop.at] == b'$') {
            stop.at = self.start_of_token(from, stop.at);
            scan.forget();
        }
        match self.advance_to(scan, stop) {
            Some(name) if matches!(name.kind, TokenKind::Name) => Next::Name(name, self.head(name)),
            Some(token) => Next::Other(token),
            None => Next::EndOfWindow,
        }
    }

    /// The searches take `.` and `$` to end a word, so they may stop inside a number or a name.
    #[cold]
    fn start_of_token(&mut self, from: usize, stop: usize) -> usize {
        let text = self.window.bytes();
        if stop >= self.window.end() {
            return stop;
        }
        let (mut start, mut may_be_inside) = (stop, text[stop] == b'$');
        while start > from && (text[start - 1] == b'.' || self.name_bytes.has(text[start - 1])) {
            start -= 1;
            may_be_inside |= text[start].is_ascii_digit();
        }
        if !may_be_inside {
            return stop;
        }
        loop {
            let end = self.token_at(start).end;
            if end > stop {
                return start;
            }
            start = end;
        }
    }

    /// As [`pass_live_text`](Self::pass_live_text), but no name matters.
    #[inline(always)]
    pub fn pass_skipped_text(&mut self, scan: &mut impl Scan) -> Option<Token> {
        let stop = scan.skipped(self.window.bytes(), self.window.at);
        self.advance_to(scan, stop)
    }

    /// Consumes text among a call's actuals, and shows each parenthesis and comma to `goes_on`.
    ///
    /// It stops before the one for which that gives `false`, before a quote, a backslash, `$`, a
    /// comment or a newline, or at the window's end.
    #[inline(always)]
    pub fn pass_actuals(&mut self, scan: &mut impl Scan, goes_on: impl FnMut(u8, usize) -> bool) {
        let stop = scan.in_call(self.window.bytes(), self.window.at, goes_on);
        self.window.at = if stop < self.window.end() {
            stop
        } else {
            self.window.end()
        };
    }

    /// The next token in the window, which is not consumed.
    #[inline(always)]
    pub fn peek_in_window(&mut self, scan: &mut impl Scan) -> Option<Token> {
        let (at, newlines) = (self.window.at, 0);
        self.advance_to(scan, Stop { at, newlines })
    }
}
