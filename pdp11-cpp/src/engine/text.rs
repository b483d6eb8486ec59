//! The text between directives. Each loop ends at a newline that a directive may follow, or at the
//! end of the window, and tells whether a line starts there.

use super::directive::Directive;
use super::expand::Context;
use super::token::Kind;
use super::{Engine, Flow};
use crate::Problem;
use crate::scan::Stop;
use crate::scan::class::is_blank;

impl Engine<'_> {
    pub(super) fn live_text(&mut self, mut at_line_start: bool) -> Flow<bool> {
        loop {
            let from = self.input.window.at;
            let filter = self.recorder.filter().unwrap_or(&self.macros.filter);
            let mut stop = self.scanner.live(self.input.window.bytes(), from, filter);
            stop.at = self.start_of_token(from, stop.at);
            let more = self.pass_over(stop, at_line_start);
            self.output
                .text
                .copy_input(&self.input, from, self.input.window.at);
            if !more {
                return Ok(false);
            }
            at_line_start = false;
            let token = self.token_at(self.input.window.at);
            let Some(id) = self.look_up_token(token) else {
                let token = self.take(token);
                self.write_token(token);
                if matches!(token.kind, Kind::Newline) {
                    return Ok(true);
                }
                continue;
            };
            if !self.replay_calls() {
                self.take(token);
                if !self.call(id, token, Context::Text)? {
                    self.write_token(token);
                }
            }
            self.pass_on_output()?;
        }
    }

    pub(super) fn skipped_text(&mut self, mut at_line_start: bool) -> bool {
        loop {
            let window = &self.input.window;
            let stop = self.scanner.skipped(window.bytes(), window.at);
            if !self.pass_over(stop, at_line_start) {
                return false;
            }
            at_line_start = false;
            let token = self.next_token();
            match token.kind {
                Kind::Newline => return true,
                Kind::Comment => self.ignore_comment(token),
                _ => {}
            }
        }
    }

    /// Consumes the text before a stop, and tells whether the window goes on.
    #[inline(always)]
    pub(super) fn advance_to(&mut self, stop: Stop) -> bool {
        let window = &mut self.input.window;
        let more = stop.at < window.end;
        window.at = if more { stop.at } else { window.end };
        self.input.line += stop.newlines;
        more
    }

    #[inline(always)]
    fn pass_over(&mut self, stop: Stop, at_line_start: bool) -> bool {
        let from = self.input.window.at;
        let more = self.advance_to(stop);
        if self.options.extra_warnings {
            self.warn_of_indented_directives(from, at_line_start);
        }
        more
    }

    /// The scanner takes `.` and `$` to end a word, so it may stop inside a number or a name.
    #[inline(always)]
    fn start_of_token(&mut self, from: usize, stop: usize) -> usize {
        let text = self.input.window.bytes();
        if stop == from || (text[stop - 1] != b'.' && text[stop] != b'$') {
            return stop;
        }
        let mut start = stop;
        while start > from && (text[start - 1] == b'.' || self.name_bytes.has(text[start - 1])) {
            start -= 1;
        }
        loop {
            let end = self.token_at(start).end;
            if end > stop {
                return start;
            }
            start = end;
        }
    }

    /// Looks through the plain text from `from` to where the input stands.
    #[inline(never)]
    fn warn_of_indented_directives(&mut self, from: usize, at_line_start: bool) {
        let mut next = from;
        while let text = self.input.window.bytes()
            && let Some(distance) = memchr::memchr(b'#', &text[next..self.input.window.at])
        {
            let hash = next + distance;
            next = hash + 1;
            let before = text[from..hash].iter().rfind(|&&byte| !is_blank(byte));
            if before.map_or(at_line_start, |&byte| byte == b'\n') {
                let name = next
                    + text[next..]
                        .iter()
                        .take_while(|&&byte| is_blank(byte))
                        .count();
                let end = self.name_bytes.name_end(text, name);
                if Directive::named(&text[name..end], self.rules).is_some() {
                    let end = end.min(self.input.window.end);
                    self.lint(Problem::IndentedDirective, self.blame(hash, end));
                }
            }
        }
    }
}
