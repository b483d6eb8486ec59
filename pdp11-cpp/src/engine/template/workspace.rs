//! Where templates are filled. Each step gives `None` if the call has to be rescanned after all.

use super::{STEP, Template};

#[derive(Default)]
pub(super) struct Workspace {
    /// The result so far. The actuals of open calls are at its end, already expanded.
    bytes: Vec<u8>,
    length: usize,
    open: Vec<OpenCall>,
    /// Where each actual of the open calls starts.
    starts: Vec<usize>,
    /// Open parentheses in the innermost call, its own among them.
    pub depth: usize,
}

struct OpenCall {
    template: usize,
    /// Its first entry in `starts`.
    first: usize,
    outer_depth: usize,
}

/// Copies a range of `text` to `at`, and gives its end there, if there is room.
#[inline(always)]
fn copy(bytes: &mut [u8], at: usize, text: &[u8], start: usize, end: usize) -> Option<usize> {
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

impl Workspace {
    pub fn reset(&mut self, room: usize) {
        if self.bytes.len() < room {
            self.bytes.resize(room, 0);
        }
        self.open.clear();
        self.starts.clear();
        (self.length, self.depth) = (0, 0);
    }

    #[inline(always)]
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn first(&self, length: usize) -> &[u8] {
        &self.bytes[..length]
    }

    #[inline(always)]
    pub fn is_in_call(&self) -> bool {
        !self.open.is_empty()
    }

    #[inline(always)]
    pub fn append(&mut self, text: &[u8], start: usize, end: usize) -> Option<()> {
        self.length = copy(&mut self.bytes, self.length, text, start, end)?;
        Some(())
    }

    #[inline(always)]
    pub fn open_call(&mut self, template: usize) {
        self.open.push(OpenCall {
            template,
            first: self.starts.len(),
            outer_depth: std::mem::take(&mut self.depth),
        });
        self.next_actual();
    }

    #[inline(always)]
    pub fn next_actual(&mut self) {
        self.starts.push(self.length);
    }

    /// Puts the innermost call's filled template in place of its actuals.
    #[inline(always)]
    pub fn close_call(&mut self, templates: &[Template]) -> Option<()> {
        self.next_actual();
        let call = self.open.pop()?;
        let (template, starts) = (&templates[call.template], &self.starts[call.first..]);
        if starts.len() != template.actuals + 1 {
            return None;
        }
        let spare = self.length + STEP;
        let (actuals, result) = self.bytes.split_at_mut_checked(spare)?;
        let (mut copied, mut length) = (0, 0);
        for &(hole, actual) in &template.holes {
            length = copy(result, length, &template.text, copied, hole)?;
            length = copy(result, length, actuals, starts[actual], starts[actual + 1])?;
            copied = hole;
        }
        length = copy(result, length, &template.text, copied, template.length)?;
        self.bytes.copy_within(spare..spare + length, starts[0]);
        self.length = starts[0] + length;
        self.depth = call.outer_depth;
        self.starts.truncate(call.first);
        Some(())
    }
}
