//! `-K`: each expansion between `/*<NAME LINE:COL-LINE:COL*/` and `/*>*/`, as mcpp writes them.
//!
//! The annotated text is a copy of the plain output, which is made only as far as the last comment.
//! So a closing comment can wait until it is sure that no more will come of its call. It can't go
//! back before another comment, so a call whose replacement has an `#include` also wraps the calls
//! in that header.

use std::io::{self, Write};
use std::mem::{replace, take};

use super::excerpt::{Slice, Text};
use super::opening::{Opening, Positions};
use super::spellings::Spellings;
use super::step::{PlainCall, Step};
use crate::buffer::Buffer;
use crate::lexer::Place;
use crate::macros::Macro;
use crate::source::{Feed, FileId, LineIndex};

const WORTH_A_WRITE: usize = 64 << 10;

/// Up to six closing comments are written by one copy of this.
const CLOSINGS: [u8; 32] = *b"/*>*//*>*//*>*//*>*//*>*//*>*/  ";
const CLOSING_LENGTH: usize = "/*>*/".len();
const AT_ONCE: usize = CLOSINGS.len() / CLOSING_LENGTH;

/// The plain output from the offset `start` on. Spare bytes may follow it.
#[derive(Clone, Copy)]
pub(crate) struct PlainOutput<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
}

/// A replacement whose closing comments are still to come.
#[derive(Clone, Copy)]
struct Open {
    /// The place after it.
    end: isize,
    /// The offset in the plain output after the last that has come of it.
    output_end: usize,
    /// One for its own call, and one for each outer call whose replacement that call used up.
    closings: usize,
}

pub(crate) struct Annotator<'s> {
    spellings: Spellings,
    positions: Positions<'s>,
    /// The innermost is last, and each ends before the one under it.
    open: Vec<Open>,
    /// Those of the includers.
    waiting: Vec<Vec<Open>>,
    /// Where the name is spelled of a call whose steps come one by one.
    pending: Option<Slice>,
    /// How much of the plain output there is, and how much has been copied.
    offset: usize,
    copied: usize,
    annotated: Buffer,
}

impl<'s> Annotator<'s> {
    pub fn new(header_lines: impl Fn(FileId) -> &'s LineIndex + 's) -> Self {
        Self {
            spellings: Spellings::new(FileId::MAIN, false),
            positions: Positions::new(Box::new(header_lines)),
            open: Vec::new(),
            waiting: Vec::new(),
            pending: None,
            offset: 0,
            copied: 0,
            annotated: Buffer::default(),
        }
    }

    /// Takes bytes of the window that went to the output.
    #[inline(always)]
    pub fn write(&mut self, Place(place): Place, length: usize) {
        let (end, offset) = (place + length as isize, self.offset);
        self.offset += length;
        let mut open = self.open.as_mut_slice();
        match open {
            [.., innermost] if innermost.end > place => {}
            [outermost, ..] if outermost.end > place => {
                let count = open.partition_point(|one| one.end > place);
                open = &mut open[..count];
            }
            _ => return,
        }
        while let [outer @ .., innermost] = open {
            if innermost.end >= end {
                innermost.output_end = offset + length;
                return;
            }
            innermost.output_end = offset + (innermost.end - place) as usize;
            open = outer;
        }
    }

    /// Takes a step that has no method of its own.
    pub fn take(&mut self, step: Step) {
        self.spellings.take(step);
        match step {
            Step::Generate(length) => self.offset += length as usize,
            Step::Enter(_) => self.waiting.push(take(&mut self.open)),
            Step::Return(_) => {
                // What a header leaves open may have begun a call that goes on in its includer.
                let left = replace(&mut self.open, self.waiting.pop().unwrap_or_default());
                self.open.extend(left.iter().map(|&one| Open {
                    end: isize::MIN,
                    ..one
                }));
            }
            _ => {}
        }
    }

    /// Starts on a call whose steps come one by one.
    pub fn begin_call(&mut self, name: Place, length: u32, plain: PlainOutput) {
        self.close_before(name, plain);
        self.pending = self.spellings.begin_call(name, length);
    }

    /// Takes bytes of the window that went to such a call's actuals.
    #[inline(never)]
    pub fn gather(&mut self, place: Place, length: u32) {
        self.spellings.gather(place, length);
    }

    /// Takes a call that has been replaced. `text` is all of it, unless `begin_call` began it.
    #[inline(always)]
    pub fn call(
        &mut self,
        definition: &Macro,
        text: Option<PlainCall>,
        splits: &[u32],
        is_written: bool,
        plain: PlainOutput,
        feed: &mut Feed,
    ) {
        let name = match text {
            Some(text) => {
                self.close_before(text.name, plain);
                let name = self.spellings.begin_call(text.name, text.name_length);
                if let Some((place, length)) = text.actuals {
                    self.spellings.gather(place, length);
                }
                name
            }
            None => self.pending,
        };
        if is_written {
            self.copy_up_to(self.offset, plain);
            self.write_opening(definition, name, feed);
        }
        self.spellings
            .replace(definition.body_length(), definition.uses(), splits);
        let (end, mut closings) = (self.spellings.call_end(), usize::from(is_written));
        while let Some(used_up) = self.open.pop_if(|outer| outer.end <= end) {
            closings += used_up.closings;
        }
        self.open.push(Open {
            end,
            output_end: self.offset,
            closings,
        });
    }

    #[inline(always)]
    fn write_opening(&mut self, definition: &Macro, name: Option<Slice>, feed: &mut Feed) {
        self.annotated.fill(
            #[inline(always)]
            |room| {
                let mut opening = Opening::new(room);
                opening.put(b"/*< ", 3);
                opening.put_name(definition);
                // A call that a macro's body makes has no span.
                if let Some(name) = name
                    && let Text::File(file) = name.text
                {
                    let span = name.start..name.start + self.spellings.whole_call(name).length;
                    opening.put(b" ", 1);
                    self.positions.write_span(file, span, &mut opening, feed);
                }
                opening.put(b"*/", 2);
                opening.len()
            },
        );
    }

    /// Writes the closing comments of the replacements that end before a place.
    #[inline(always)]
    pub fn close_before(&mut self, Place(place): Place, plain: PlainOutput) {
        while let Some(Open {
            output_end,
            mut closings,
            ..
        }) = self.open.pop_if(|one| one.end <= place)
        {
            if let Some(outer) = self.open.last_mut() {
                outer.output_end = outer.output_end.max(output_end);
            }
            self.copy_up_to(output_end, plain);
            while closings > AT_ONCE {
                self.write_closings(AT_ONCE);
                closings -= AT_ONCE;
            }
            self.write_closings(closings);
        }
    }

    #[inline(always)]
    fn write_closings(&mut self, count: usize) {
        self.annotated.fill(|room| {
            *room = CLOSINGS;
            count * CLOSING_LENGTH
        });
    }

    #[inline(always)]
    fn copy_up_to(&mut self, offset: usize, plain: PlainOutput) {
        if offset > self.copied {
            self.annotated
                .append(plain.bytes, self.copied - plain.start, offset - plain.start);
            self.copied = offset;
        }
    }

    #[inline(always)]
    pub fn is_worth_a_write(&self) -> bool {
        self.annotated.len() >= WORTH_A_WRITE
    }

    /// Whether every comment that belongs before this offset of the plain output has been written,
    /// and none that belongs after it.
    pub fn is_complete_at(&self, offset: usize) -> bool {
        self.copied <= offset
            && self
                .open
                .last()
                .is_none_or(|innermost| innermost.output_end >= offset)
            && self.waiting.iter().all(Vec::is_empty)
    }

    /// Writes the annotated text as far as the end of `plain`.
    pub fn pass_on(&mut self, plain: PlainOutput, out: &mut dyn Write) -> io::Result<()> {
        self.copy_up_to(plain.start + plain.bytes.len(), plain);
        out.write_all(self.annotated.text())?;
        self.annotated.shorten_to(0);
        Ok(())
    }

    /// Writes the last closing comments. `plain` ends where the output does.
    pub fn finish(&mut self, plain: PlainOutput) {
        let end = plain.start + plain.bytes.len();
        // The run may have dropped its last newline.
        if self.copied > end {
            self.annotated.remove_last(b'\n');
            self.copied = end;
        }
        let mut open = Vec::from_iter(self.waiting.drain(..).flatten());
        open.append(&mut self.open);
        open.iter_mut()
            .for_each(|one| one.output_end = one.output_end.min(end));
        self.open = open;
        self.close_before(Place(isize::MAX), plain);
    }
}
