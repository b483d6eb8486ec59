//! Tokens, and how far each reaches.

use super::Engine;
use crate::Problem;
use crate::macros::Name;
use crate::scan::class::is_blank;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Quote,
    /// A backslash and a newline.
    Continuation,
    Comment,
    /// A comment that the file ends in.
    OpenComment,
    Blank,
    Newline,
    /// An operator, or a backslash and the byte after it.
    Other,
    EndOfFile,
}

/// A range of the input's window.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub newlines: usize,
}

impl Token {
    #[inline(always)]
    pub fn ends_line(self) -> bool {
        matches!(self.kind, Kind::Newline | Kind::EndOfFile)
    }
}

impl Engine<'_> {
    /// The token at `start`, which is not consumed.
    #[inline(always)]
    pub(super) fn token_at(&mut self, start: usize) -> Token {
        let token = |kind, end, newlines| Token {
            kind,
            start,
            end,
            newlines,
        };
        if start == self.input.window.end && !self.input.extend() {
            return token(Kind::EndOfFile, start, 0);
        }
        let text = self.input.window.bytes();
        match (text[start], text[start + 1]) {
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => {
                token(Kind::Name, self.name_bytes.name_end(text, start + 1), 0)
            }
            (b'0'..=b'9', _) => token(Kind::Number, self.name_bytes.number_end(text, start + 1), 0),
            (b'\n', _) => token(Kind::Newline, start + 1, 1),
            (b'"' | b'\'', _) => self.quote_at(start),
            (b'/', b'*') => self.comment_at(start),
            (b'\\', b'\n') => token(Kind::Continuation, start + 2, 1),
            (b'\\', _)
            | (b'|', b'|')
            | (b'&', b'&')
            | (b'=' | b'!' | b'<' | b'>', b'=')
            | (b'<', b'<')
            | (b'>', b'>') => token(Kind::Other, start + 2, 0),
            (byte, _) if is_blank(byte) => token(Kind::Blank, start + 1, 0),
            _ => token(Kind::Other, start + 1, 0),
        }
    }

    fn quote_at(&mut self, start: usize) -> Token {
        let mate = self.input.window.bytes()[start];
        let (mut end, mut newlines) = (start + 1, 0);
        loop {
            end = self.scanner.in_line(self.input.window.bytes(), end).at;
            if end >= self.input.window.end {
                end = self.input.window.end;
                if self.input.extend() {
                    continue;
                }
                break;
            }
            let text = self.input.window.bytes();
            match text[end] {
                b'\n' => break,
                b'\\' => {
                    newlines += (text[end + 1] == b'\n') as usize;
                    end += 2;
                }
                byte => {
                    end += 1;
                    if byte == mate {
                        break;
                    }
                }
            }
        }
        Token {
            kind: Kind::Quote,
            start,
            end,
            newlines,
        }
    }

    fn comment_at(&mut self, start: usize) -> Token {
        let (mut end, mut newlines) = (start + 2, 0);
        let kind = loop {
            let stop = self.scanner.comment_end(self.input.window.bytes(), end);
            newlines += stop.newlines;
            if stop.at < self.input.window.end {
                end = stop.at + 2;
                break Kind::Comment;
            }
            end = self.input.window.end;
            if !self.input.extend() {
                break Kind::OpenComment;
            }
        };
        Token {
            kind,
            start,
            end,
            newlines,
        }
    }

    /// Consumes a token that starts where the input stands.
    #[inline(always)]
    pub(super) fn take(&mut self, mut token: Token) -> Token {
        if matches!(token.kind, Kind::OpenComment) {
            self.error(
                Problem::UnterminatedComment,
                self.blame(token.start, token.start + 2),
            );
            token.kind = Kind::Comment;
        }
        self.input.window.at = token.end;
        self.input.line += token.newlines;
        token
    }

    /// Consumes the next token, even a comment.
    #[inline(never)]
    pub(super) fn next_token(&mut self) -> Token {
        let token = self.token_at(self.input.window.at);
        self.take(token)
    }

    /// Consumes the blanks that come next in the window.
    #[inline(always)]
    pub(super) fn skip_blanks(&mut self) {
        let window = &mut self.input.window;
        while is_blank(window.bytes()[window.at]) {
            window.at += 1;
        }
    }

    /// Consumes all up to the next quote, backslash, comment or newline in the window.
    #[inline]
    pub(super) fn skip_plain_tokens(&mut self) {
        let window = &self.input.window;
        if window.bytes()[window.at] != b'\n' {
            self.advance_to(self.scanner.in_line(window.bytes(), window.at));
        }
    }

    #[inline(always)]
    pub(super) fn spelling(&self, token: Token) -> &[u8] {
        &self.input.window.bytes()[token.start..token.end]
    }

    #[inline(always)]
    pub(super) fn first_byte(&self, token: Token) -> u8 {
        self.input.window.bytes()[token.start]
    }

    #[inline(always)]
    pub(super) fn name(&self, token: Token) -> Name<'_> {
        self.name_between(token.start, token.end)
    }

    #[inline(always)]
    pub(super) fn name_between(&self, start: usize, end: usize) -> Name<'_> {
        let (length, most) = (end - start, self.rules.significant_bytes);
        Name::within(
            self.input.window.bytes(),
            start,
            if length < most { length } else { most },
        )
    }
}
