//! What is written for a token.

use super::Engine;
use super::token::{Kind, Token};
use crate::buffer::Buffer;
use crate::dialect::Rules;
use crate::input::Input;

impl Engine<'_> {
    /// Writes the newlines of a comment that is removed.
    #[inline(always)]
    pub(super) fn remove_comment(&mut self, comment: Token) {
        if comment.newlines > 0 {
            self.output.text.copy_newlines(
                &self.input,
                comment.start,
                comment.end,
                comment.newlines,
            );
        }
    }

    /// Passes over a comment that is not wanted even with `-C`, where it takes its newlines along.
    #[inline(always)]
    pub(super) fn ignore_comment(&mut self, comment: Token) {
        if !self.options.keep_comments {
            self.remove_comment(comment);
        }
    }

    /// Writes a token of live text.
    #[inline(always)]
    pub(super) fn write_token(&mut self, token: Token) {
        if matches!(token.kind, Kind::Comment) && !self.options.keep_comments {
            self.remove_comment(token);
        } else {
            copy_token(&mut self.output.text, &self.input, token, self.rules);
        }
    }
}

#[inline(always)]
pub(super) fn copy_token(buffer: &mut Buffer, input: &Input, token: Token, rules: &Rules) {
    match token.kind {
        Kind::Quote if token.newlines > 0 && rules.deletes_tabs_in_quotes => {
            copy_without_tabs(buffer, input, token);
        }
        Kind::Comment if token.end - token.start > rules.comment_cut => {
            copy_with_cuts(buffer, input, token, rules.comment_cut);
        }
        _ => buffer.copy_input(input, token.start, token.end),
    }
}

/// Every newline in a quote is an escaped one.
fn copy_without_tabs(buffer: &mut Buffer, input: &Input, quote: Token) {
    let text = &input.window.bytes()[..quote.end];
    let mut start = quote.start;
    while let Some(distance) = memchr::memchr(b'\n', &text[start..]) {
        let end = start + distance + 1;
        buffer.copy_input(input, start, end);
        start = end
            + text[end..]
                .iter()
                .take_while(|&&byte| byte == b'\t')
                .count();
    }
    buffer.copy_input(input, start, quote.end);
}

/// The cuts are at offsets of the file, so text that is rescanned gets no more.
fn copy_with_cuts(buffer: &mut Buffer, input: &Input, comment: Token, interval: usize) {
    let window = &input.window;
    let earliest = (comment.start + interval).max(window.file_start());
    let offset = window.place(earliest).offset() as usize;
    let first = earliest + (offset.next_multiple_of(interval) - offset);
    let mut start = comment.start;
    for cut in (first..comment.end).step_by(interval) {
        buffer.copy_input(input, start, cut);
        buffer.generate(if window.bytes()[cut - 1] == b'*' {
            b"//**"
        } else {
            b"*//*"
        });
        start = cut;
    }
    buffer.copy_input(input, start, comment.end);
}
