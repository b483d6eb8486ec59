//! The searches a byte at a time, for any processor.
//!
//! They use only indexing and arithmetic, which is also what runs fastest in a build script, where
//! nothing is optimised.

use super::class::{CALL, CLASS, DOLLAR, NEWLINE, QUOTING, SLASH, WORD};
use super::{BLOCK, Filter, Scan, Stop, Word, first_eight};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

/// Every search looks more closely at the bytes of these classes.
const ANY_STOP: u8 = QUOTING | SLASH | NEWLINE;

#[inline(always)]
fn next_of(classes: u8, text: &[u8], mut at: usize) -> usize {
    while CLASS[text[at] as usize] & classes == 0 {
        at += 1;
    }
    at
}

#[inline(always)]
fn word_end(text: &[u8], mut at: usize) -> usize {
    while CLASS[text[at] as usize] & WORD != 0 {
        at += 1;
    }
    at
}

#[inline(always)]
fn is_lone_slash(text: &[u8], at: usize) -> bool {
    text[at] == b'/' && text[at + 1] != b'*'
}

#[inline(always)]
fn is_plain_newline(text: &[u8], at: usize) -> bool {
    text[at] == b'\n' && text[at + 1] != b'#'
}

impl Scan for Scalar {
    #[inline]
    fn live(self, text: &[u8], mut at: usize, filter: &Filter) -> (Stop, Option<Word>) {
        let mut newlines = 0;
        loop {
            at = next_of(ANY_STOP | DOLLAR | WORD, text, at);
            let length = word_end(text, at) - at;
            if length > 0 {
                if filter.initials.has(text[at]) {
                    let head = first_eight(text, at, length);
                    if filter.passes(head) {
                        return (Stop { at, newlines }, Some(Word { length, head }));
                    }
                }
                at += length;
            } else if is_plain_newline(text, at) {
                (at, newlines) = (at + 1, newlines + 1);
            } else if is_lone_slash(text, at) {
                at += 1;
            } else {
                return (Stop { at, newlines }, None);
            }
        }
    }

    #[inline]
    fn skipped(self, text: &[u8], mut at: usize) -> Stop {
        let mut newlines = 0;
        loop {
            at = next_of(ANY_STOP, text, at);
            if is_plain_newline(text, at) {
                newlines += 1;
            } else if !is_lone_slash(text, at) {
                return Stop { at, newlines };
            }
            at += 1;
        }
    }

    #[inline]
    fn in_line(self, text: &[u8], mut at: usize) -> usize {
        loop {
            at = next_of(ANY_STOP | DOLLAR, text, at);
            if !is_lone_slash(text, at) {
                return at;
            }
            at += 1;
        }
    }

    #[inline]
    fn in_call(
        self,
        text: &[u8],
        mut at: usize,
        mut goes_on: impl FnMut(u8, usize) -> bool,
    ) -> Result<usize, usize> {
        loop {
            at = next_of(ANY_STOP | DOLLAR | CALL, text, at);
            match text[at] {
                mark @ (b'(' | b',' | b')') => {
                    if !goes_on(mark, at) {
                        return Ok(at);
                    }
                }
                _ if is_lone_slash(text, at) => {}
                _ => return Err(at),
            }
            at += 1;
        }
    }

    #[inline]
    fn comment_end(self, text: &[u8], from: usize) -> Stop {
        let (mut at, mut newlines) = (from, 0);
        loop {
            at = next_of(SLASH | NEWLINE, text, at);
            if text[at] == b'\n' {
                newlines += 1;
            } else if at > from && text[at - 1] == b'*' {
                return Stop {
                    at: at - 1,
                    newlines,
                };
            }
            at += 1;
        }
    }

    fn newline_masks(self, blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>) {
        for block in blocks {
            let (mut mask, mut bit) = (0, 0);
            while bit < BLOCK {
                mask |= ((block[bit] == b'\n') as u64) << bit;
                bit += 1;
            }
            masks.push(mask);
        }
    }
}
