//! How far each token reaches, and how to pass quickly over the tokens that don't matter.

use super::{Lexer, Next, Token, TokenKind};
use crate::scan::class::{is_blank, is_name_start, is_plain};
use crate::scan::{Filter, Lead, Scan, Stop, Word};

impl Lexer<'_> {
    /// The token at `start`, which is not consumed.
    #[inline(always)]
    fn token_with(&mut self, scan: impl Scan, start: usize) -> Token {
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
        let (kind, end, newlines) = match text[start] {
            byte if is_name_start(byte) => (Name, self.name_bytes.name_end(text, start + 1), 0),
            b'0'..=b'9' => (Number, self.name_bytes.number_end(text, start + 1), 0),
            b'\n' => (Newline, start + 1, 1),
            b'"' | b'\'' => return None,
            b'/' if text[start + 1] == b'*' => return None,
            b'\\' if text[start + 1] == b'\n' => (Continuation, start + 2, 1),
            b'\\' => (Other, start + 2, 0),
            byte @ (b'|' | b'&' | b'<' | b'>') if text[start + 1] == byte => (Other, start + 2, 0),
            b'=' | b'!' | b'<' | b'>' if text[start + 1] == b'=' => (Other, start + 2, 0),
            byte if is_blank(byte) => (Blank, start + 1, 0),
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
    fn quote_at(&mut self, scan: impl Scan, start: usize) -> Token {
        let mate = self.window.bytes()[start];
        let (mut end, mut newlines) = (start + 1, 0);
        loop {
            end = scan.in_line(self.window.bytes(), end);
            if end >= self.window.end() {
                end = self.window.end();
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
    fn comment_at(&mut self, scan: impl Scan, start: usize) -> Token {
        let (mut end, mut newlines) = (start + 2, 0);
        loop {
            let stop = scan.comment_end(self.window.bytes(), end);
            newlines += stop.newlines;
            if stop.at < self.window.end() {
                end = stop.at + 2;
                break;
            }
            end = self.window.end();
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
        self.token_with(self.scanner, start)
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

    /// Consumes the next token if it is a name.
    #[inline(always)]
    pub fn next_name(&mut self) -> Option<Token> {
        let (text, start) = (self.window.bytes(), self.window.at);
        if !is_name_start(text[start]) {
            return None;
        }
        self.window.at = self.name_bytes.name_end(text, start + 1);
        Some(Token::on_one_line(TokenKind::Name, start, self.window.at))
    }

    /// Consumes the next token if it is a newline.
    #[inline(always)]
    pub fn next_newline(&mut self) -> Option<Token> {
        let start = self.window.at;
        if !self.eat(b'\n') {
            return None;
        }
        self.line += 1;
        Some(Token {
            newlines: 1,
            ..Token::on_one_line(TokenKind::Newline, start, start + 1)
        })
    }

    /// Consumes the next byte if it is `byte`, which must be a token by itself.
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        self.next_byte() == byte && {
            self.window.at += 1;
            true
        }
    }

    /// The same, where blanks may come first. They are consumed only together with the byte.
    #[inline(always)]
    pub fn eat_after_blanks(&mut self, byte: u8) -> bool {
        let (text, mut at) = (self.window.bytes(), self.window.at);
        while text[at] != byte {
            if !is_blank(text[at]) {
                return false;
            }
            at += 1;
        }
        self.window.at = at + 1;
        true
    }

    /// The `(` that comes next, if only blanks and comments come before it. Nothing is consumed.
    ///
    /// In text, newlines may come before it too. In a directive, continuations may.
    pub fn parenthesis_ahead(&mut self, is_in_text: bool) -> Option<Token> {
        let mut ahead = self.token_at(self.window.at);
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

    /// Consumes as much of a replacement as its lead vouches for, and gives the name that is next,
    /// if one is known to be. The replacement is `length` bytes long, and has just been pushed back.
    #[inline(always)]
    pub fn pass_lead(&mut self, lead: &Lead, length: usize) -> Option<(Token, u64)> {
        let from = self.window.at;
        match *lead {
            Lead::Word { at, length, head } => {
                let (length, start) = (length as usize, from + at as usize);
                let head = u64::from_le_bytes(head);
                let name = self.pass_to_word(start, Word { length, head })?;
                return Some((name, head));
            }
            Lead::Inert => {
                // A number at its end could join with what follows.
                let next = self.window.bytes()[from + length];
                if next != b'.' && !self.name_bytes.has(next) {
                    self.window.at = from + length;
                }
            }
            Lead::Unknown => {}
        }
        None
    }

    /// Consumes the text before a word that a search has found, if that word is just one name.
    #[inline(always)]
    fn pass_to_word(&mut self, start: usize, word: Word) -> Option<Token> {
        let (text, end) = (self.window.bytes(), start + word.length);
        if self.name_bytes.has(text[end])
            || (text[start - 1] == b'.' && self.start_of_token(self.window.at, start) != start)
        {
            return None;
        }
        self.window.at = start;
        Some(Token::on_one_line(TokenKind::Name, start, end))
    }

    /// Consumes the blanks that come next in the window.
    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        let (text, mut at) = (self.window.bytes(), self.window.at);
        while is_blank(text[at]) {
            at += 1;
        }
        self.window.at = at;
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

    /// Consumes the blanks and the operators that come next in the window, up to any `/`.
    #[inline(always)]
    pub fn skip_punctuation(&mut self) {
        let (text, mut at) = (self.window.bytes(), self.window.at);
        while is_plain(text[at]) {
            at += 1;
        }
        self.window.at = at.min(self.window.end());
    }

    /// Consumes the text before a stop, and gives the token there unless the window has ended.
    #[inline(always)]
    fn advance_to(&mut self, scan: impl Scan, stop: Stop) -> Option<Token> {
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
    pub fn pass_live_text(&mut self, scan: impl Scan, filter: &Filter) -> Next {
        let (text, from) = (self.window.bytes(), self.window.at);
        let (mut stop, word) = scan.live(text, from, filter);
        if let Some(word) = word
            && let Some(name) = self.pass_to_word(stop.at, word)
        {
            self.line += stop.newlines;
            return Next::Name(name, word.head);
        }
        let text = self.window.bytes();
        if stop.at > from && (text[stop.at - 1] == b'.' || text[stop.at] == b'$') {
            stop.at = self.start_of_token(from, stop.at);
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
    pub fn pass_skipped_text(&mut self, scan: impl Scan) -> Option<Token> {
        let stop = scan.skipped(self.window.bytes(), self.window.at);
        self.advance_to(scan, stop)
    }

    /// Consumes text among a call's actuals, and shows each parenthesis and comma to `goes_on`.
    ///
    /// It stops after the one for which that gives `false`, and tells whether it did. Otherwise it
    /// stops before a quote, a backslash, `$`, a comment or a newline, or at the window's end.
    #[inline(always)]
    pub fn pass_actuals(
        &mut self,
        scan: impl Scan,
        goes_on: impl FnMut(u8, usize) -> bool,
    ) -> bool {
        match scan.in_call(self.window.bytes(), self.window.at, goes_on) {
            Ok(mark) => {
                self.window.at = mark + 1;
                true
            }
            Err(stop) => {
                self.window.at = stop.min(self.window.end());
                false
            }
        }
    }

    /// The next token in the window, which is not consumed.
    #[inline(always)]
    pub fn peek_in_window(&mut self, scan: impl Scan) -> Option<Token> {
        let (at, newlines) = (self.window.at, 0);
        self.advance_to(scan, Stop { at, newlines })
    }
}
