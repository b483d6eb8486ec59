//! Fills templates in one pass over the text, innermost calls first.
//!
//! The pass goes on until it meets something that only rescanning can do, and gives `None`. What it
//! has done is kept up to the end of the last call that was inside no other.

use std::convert::Infallible;

use super::workspace::Workspace;
use crate::engine::Engine;
use crate::scan::MARKED;

/// A pass ends when its result no longer fits in this much.
const MOST_ROOM: usize = 64 << 10;

/// Touching all the room at once would cost a short run more than replay saves.
const ROOM_PER_CALL: usize = 16;

struct Pass {
    workspace: Workspace,
    /// In the window: all before it is in the workspace, or is part of a call.
    read: usize,
    newlines: usize,
    kept: Progress,
}

#[derive(Clone, Copy)]
struct Progress {
    read: usize,
    written: usize,
    newlines: usize,
}

impl Engine<'_> {
    /// Replays calls and the plain text between them, and tells whether the input has moved.
    #[inline(never)]
    pub(super) fn replay_pass(&mut self) -> bool {
        let read = self.input.window.at;
        let mut pass = Pass {
            workspace: std::mem::take(&mut self.templates.workspace),
            read,
            newlines: 0,
            kept: Progress {
                read,
                written: 0,
                newlines: 0,
            },
        };
        let room = MOST_ROOM.min(self.templates.calls * ROOM_PER_CALL);
        let is_deep = self.input.window.is_pushed_back(read);
        pass.workspace.reset(if is_deep { MOST_ROOM } else { room });
        self.pass_over_blocks(&mut pass);

        self.output
            .text
            .generate(pass.workspace.first(pass.kept.written));
        self.input.window.at = pass.kept.read;
        self.input.line += pass.kept.newlines;
        self.templates.workspace = pass.workspace;
        pass.kept.read > read
    }

    #[inline(always)]
    fn pass_over_blocks(&mut self, pass: &mut Pass) -> Option<Infallible> {
        let (mut block, mut word_goes_on) = (pass.read, false);
        'blocks: loop {
            let (text, filter) = (self.input.window.bytes(), &self.macros.filter);
            let marks = self.scanner.marks(text, block, word_goes_on, filter);
            if marks.names == 0 && !pass.workspace.is_in_call() {
                return None;
            }
            let mut places = marks.names | marks.others;
            while places != 0 {
                let bit = places.trailing_zeros() as usize;
                places &= places - 1;
                let at = block + bit;
                if marks.names >> bit & 1 != 0 {
                    let length_in_block = (!marks.words >> bit).trailing_zeros() as usize;
                    self.pass_name(pass, at, at + length_in_block.min(MARKED - bit))?;
                } else if let b'"' | b'\'' = self.input.window.bytes()[at] {
                    let quote = pass.workspace.is_in_call().then(|| self.token_at(at));
                    (block, word_goes_on) = (quote.filter(|quote| quote.newlines == 0)?.end, false);
                    continue 'blocks;
                } else {
                    self.pass_mark(pass, at)?;
                }
            }
            (block, word_goes_on) = (block + MARKED, marks.words >> (MARKED - 1) & 1 != 0);
        }
    }

    #[inline(always)]
    fn pass_name(&mut self, pass: &mut Pass, start: usize, least_end: usize) -> Option<()> {
        let text = self.input.window.bytes();
        let end = self.name_bytes.name_end(text, least_end);
        let Some(id) = self.macros.find(self.name_between(start, end)) else {
            return Some(());
        };
        let may_be_in_number = start > pass.read && text[start - 1] == b'.';
        (!may_be_in_number).then_some(())?;
        pass.workspace.append(text, pass.read, start)?;

        let index = self.template_of(id)?;
        let (template, text) = (&self.templates.all[index], self.input.window.bytes());
        if template.actuals == 0 {
            pass.workspace.append(&template.text, 0, template.length)?;
            return self.end_call(pass, end);
        }
        let parenthesis = end + (text[end] == b' ') as usize;
        pass.read = parenthesis + 1;
        pass.workspace.open_call(index);
        (text[parenthesis] == b'(').then_some(())
    }

    #[inline(always)]
    fn pass_mark(&self, pass: &mut Pass, at: usize) -> Option<()> {
        let (text, workspace) = (self.input.window.bytes(), &mut pass.workspace);
        match (text[at], workspace.is_in_call()) {
            (b',' | b')', true) if workspace.depth == 1 => {
                let may_open_comment = text[at - 1] == b'/';
                (!may_open_comment).then_some(())?;
                workspace.append(text, pass.read, at)?;
                pass.read = at + 1;
                if text[at] == b')' {
                    workspace.close_call(&self.templates.all)?;
                    return self.end_call(pass, at + 1);
                }
                workspace.next_actual();
            }
            (b'(', true) => workspace.depth += 1,
            (b')', true) => workspace.depth -= 1,
            (b'(' | b',' | b')', _) => {}
            (b'\n', false) if text[at + 1] != b'#' && !self.options.extra_warnings => {
                pass.newlines += 1
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    fn end_call(&self, pass: &mut Pass, end: usize) -> Option<()> {
        let next = self.input.window.bytes()[end];
        let may_join = next == b'.' || self.name_bytes.has(next);
        (!may_join).then_some(())?;
        pass.read = end;
        if !pass.workspace.is_in_call() {
            pass.kept = Progress {
                read: end,
                written: pass.workspace.length(),
                newlines: pass.newlines,
            };
        }
        Some(())
    }
}
