//! What stands for a token when it is copied to the output, to a body or to an actual.
//!
//! Nearly always that is its own bytes. A continued quote loses tabs, and a long comment is cut.

use super::{Lexer, Part, Token, TokenKind};

impl Lexer<'_> {
    /// Whether a copy of the token is just its bytes.
    #[inline(always)]
    pub fn is_copied_whole(&self, token: Token) -> bool {
        match token.kind {
            TokenKind::Quote => token.newlines == 0 || !self.rules.deletes_tabs_in_quotes,
            TokenKind::Comment => token.end - token.start <= self.rules.comment_cut,
            _ => true,
        }
    }

    /// Shows each part of the token's copy to `visit`, in order.
    #[inline]
    pub fn copy_token(&self, token: Token, mut visit: impl FnMut(Part)) {
        match token.kind {
            _ if self.is_copied_whole(token) => visit(Part::Copied(token.start, token.end)),
            TokenKind::Quote => self.copy_without_tabs(token, &mut visit),
            _ => self.copy_with_cuts(token, &mut visit),
        }
    }

    /// Every newline in a quote is an escaped one, and the tabs after it are deleted.
    fn copy_without_tabs(&self, quote: Token, visit: &mut dyn FnMut(Part)) {
        let text = &self.bytes()[..quote.end];
        let mut start = quote.start;
        while let Some(distance) = memchr::memchr(b'\n', &text[start..]) {
            let end = start + distance + 1;
            visit(Part::Copied(start, end));
            start = end
                + text[end..]
                    .iter()
                    .take_while(|&&byte| byte == b'\t')
                    .count();
        }
        visit(Part::Copied(start, quote.end));
    }

    /// The cuts are at offsets of the file, so text that is rescanned gets no more of them.
    fn copy_with_cuts(&self, comment: Token, visit: &mut dyn FnMut(Part)) {
        let interval = self.rules.comment_cut;
        let earliest = (comment.start + interval).max(self.window.file_start());
        let offset = self.place(earliest).offset() as usize;
        let first = earliest + (offset.next_multiple_of(interval) - offset);
        let mut start = comment.start;
        for cut in (first..comment.end).step_by(interval) {
            visit(Part::Copied(start, cut));
            visit(Part::Made(if self.bytes()[cut - 1] == b'*' {
                b"//**"
            } else {
                b"*//*"
            }));
            start = cut;
        }
        visit(Part::Copied(start, comment.end));
    }
}
