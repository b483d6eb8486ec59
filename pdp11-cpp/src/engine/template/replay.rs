//! Fills templates in one pass over the text, innermost calls first.

use super::{STEP, Template};
use crate::engine::Engine;
use crate::scan::MARKED;

/// A run ends when its result no longer fits.
const ROOM: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Workspace {
    /// The result so far. The actuals of open calls are at its end, already expanded.
    bytes: Vec<u8>,
    open: Vec<OpenCall>,
    /// Where each actual of the open calls starts.
    starts: Vec<usize>,
}

struct OpenCall {
    template: usize,
    /// Its first entry in `starts`.
    first: usize,
    /// How many parentheses were open around it, in the actual that it is part of.
    outer_depth: usize,
}

/// How far a run has come.
#[derive(Clone, Copy)]
struct Progress {
    /// In the window.
    read: usize,
    /// In the workspace.
    written: usize,
    newlines: usize,
}

/// Copies a range of `text` to `at`, and gives its end there, if there is room.
#[inline(always)]
fn append(bytes: &mut [u8], at: usize, text: &[u8], start: usize, end: usize) -> Option<usize> {
    let length = end - start;
    if length <= STEP {
        bytes
            .get_mut(at..at + STEP)?
            .copy_from_slice(text.get(start..start + STEP)?);
    } else {
        bytes
            .get_mut(at..at + length)?
            .copy_from_slice(&text[start..end]);
    }
    Some(at + length)
}

impl Template {
    /// Puts the filled template in place of its actuals, which start at `starts` and end at the last.
    #[inline(always)]
    fn fill(&self, bytes: &mut [u8], starts: &[usize]) -> Option<usize> {
        let (first, end) = (*starts.first()?, *starts.last()?);
        let (actuals, result) = bytes.split_at_mut_checked(end + STEP)?;
        let (mut copied, mut length) = (0, 0);
        for &(hole, actual) in &self.holes {
            length = append(result, length, &self.text, copied, hole)?;
            let start = starts[actual];
            length = append(result, length, actuals, start, starts[actual + 1])?;
            copied = hole;
        }
        length = append(result, length, &self.text, copied, self.length)?;
        bytes.copy_within(end + STEP..end + STEP + length, first);
        Some(first + length)
    }
}

impl Engine<'_> {
    /// Replays calls, and copies the plain text between them, up to the first thing that is neither.
    #[inline(never)]
    pub(super) fn replay_run(&mut self) -> bool {
        let mut workspace = std::mem::take(&mut self.templates.workspace);
        // Touching all of it would cost a short run more than replay saves.
        let is_deep = self.input.window.is_pushed_back(self.input.window.at);
        let room = if is_deep {
            ROOM
        } else {
            ROOM.min(self.templates.calls * 16)
        };
        if workspace.bytes.len() < room {
            workspace.bytes.resize(room, 0);
        }
        workspace.open.clear();
        workspace.starts.clear();
        let start = self.input.window.at;
        let mut done = Progress {
            read: start,
            written: 0,
            newlines: 0,
        };
        self.fill_templates(&mut workspace, &mut done);
        self.output.text.generate(&workspace.bytes[..done.written]);
        self.input.window.at = done.read;
        self.input.line += done.newlines;
        self.templates.workspace = workspace;
        done.read > start
    }

    /// It can only give up. `done` is then the end of the last call that was inside no other.
    #[inline(always)]
    fn fill_templates(
        &mut self,
        workspace: &mut Workspace,
        done: &mut Progress,
    ) -> Option<std::convert::Infallible> {
        let Workspace {
            bytes,
            open,
            starts,
        } = workspace;
        let bytes = bytes.as_mut_slice();
        let mut now = *done;
        let (mut block, mut depth, mut word_goes_on) = (now.read, 0, false);
        'blocks: loop {
            let window = self.input.window.bytes();
            let marks = self
                .scanner
                .marks(window, block, word_goes_on, &self.macros.filter);
            if open.is_empty() && marks.names == 0 {
                return None;
            }
            let mut places = marks.names | marks.others;
            while places != 0 {
                let bit = places.trailing_zeros() as usize;
                places &= places - 1;
                let (at, text) = (block + bit, self.input.window.bytes());
                let byte = text[at];
                let mut end = at + 1;
                if marks.names >> bit & 1 != 0 {
                    let length = (!(marks.words >> bit)).trailing_zeros() as usize;
                    end = self.name_bytes.name_end(text, at + length);
                    let Some(id) = self.macros.find(self.name_between(at, end)) else {
                        continue;
                    };
                    // It may be inside a number.
                    if at > now.read && text[at - 1] == b'.' {
                        return None;
                    }
                    now.written = append(bytes, now.written, text, now.read, at)?;
                    let index = self.template_of(id)?;
                    let (template, text) = (&self.templates.all[index], self.input.window.bytes());
                    if template.actuals > 0 {
                        now.read = end + 1 + (text[end] == b' ') as usize;
                        (text[now.read - 1] == b'(').then_some(())?;
                        open.push(OpenCall {
                            template: index,
                            first: starts.len(),
                            outer_depth: std::mem::take(&mut depth),
                        });
                        starts.push(now.written);
                        continue;
                    }
                    now.written = append(bytes, now.written, &template.text, 0, template.length)?;
                } else {
                    match (byte, open.last()) {
                        (b'(', Some(_)) => {
                            depth += 1;
                            continue;
                        }
                        (b',' | b')', Some(call)) if depth == 1 => {
                            // It could open a comment with what follows the hole.
                            (text[at - 1] != b'/').then_some(())?;
                            now.written = append(bytes, now.written, text, now.read, at)?;
                            now.read = end;
                            starts.push(now.written);
                            if byte == b',' {
                                continue;
                            }
                            let template = &self.templates.all[call.template];
                            (starts.len() - call.first == template.actuals + 1).then_some(())?;
                            now.written = template.fill(bytes, &starts[call.first..])?;
                            starts.truncate(call.first);
                            depth = call.outer_depth;
                            open.pop();
                        }
                        (b')', Some(_)) => {
                            depth -= 1;
                            continue;
                        }
                        (b'(' | b',' | b')', _) => continue,
                        (b'\n', None) if text[end] != b'#' && !self.options.extra_warnings => {
                            now.newlines += 1;
                            continue;
                        }
                        (b'"' | b'\'', Some(_)) => {
                            let quote = self.token_at(at);
                            (quote.newlines == 0).then_some(())?;
                            (block, word_goes_on) = (quote.end, false);
                            continue 'blocks;
                        }
                        _ => return None,
                    }
                }
                // A call ends here, and its result must not join with what follows.
                let next = self.input.window.bytes()[end];
                (next != b'.' && !self.name_bytes.has(next)).then_some(())?;
                now.read = end;
                if open.is_empty() {
                    *done = now;
                }
            }
            (block, word_goes_on) = (block + MARKED, marks.words >> (MARKED - 1) & 1 != 0);
        }
    }
}
