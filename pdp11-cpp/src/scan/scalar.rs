//! The searches a byte at a time, for any processor.
//!
//! They use only indexing and arithmetic, which is also what runs fastest unoptimised.

use super::class::{CALL, CLASS, DOLLAR, NEWLINE, QUOTING, SLASH, WORD};
use super::{BLOCK, MARKED_BITS, Marks, Stop};
use crate::macros::Filter;

/// Where a byte of one of these classes is, some search stops.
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
    while CLASS[text[at] as usize] == WORD {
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

pub fn live(text: &[u8], mut at: usize, filter: &Filter) -> Stop {
    let mut newlines = 0;
    loop {
        at = next_of(ANY_STOP | DOLLAR | WORD, text, at);
        let end = word_end(text, at);
        if end > at {
            if filter.initials.has(text[at]) && filter.may_have_word(text, at, end - at) {
                return Stop { at, newlines };
            }
            at = end;
        } else if is_plain_newline(text, at) {
            (at, newlines) = (at + 1, newlines + 1);
        } else if is_lone_slash(text, at) {
            at += 1;
        } else {
            return Stop { at, newlines };
        }
    }
}

pub fn marks(text: &[u8], at: usize, word_goes_on: bool, filter: &Filter) -> Marks {
    let (mut words, mut others, mut bit) = (0, 0, 0);
    while bit < BLOCK {
        let class = CLASS[text[at + bit] as usize];
        let is_other = class & (ANY_STOP | DOLLAR | CALL) != 0;
        words |= ((class == WORD) as u64) << bit;
        others |= ((is_other & !is_lone_slash(text, at + bit)) as u64) << bit;
        bit += 1;
    }
    let starts = super::word_starts(words, word_goes_on);
    Marks {
        names: super::names_among(starts, words, text, at, filter),
        others: others & MARKED_BITS,
        words,
    }
}

pub fn skipped(text: &[u8], mut at: usize) -> Stop {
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

pub fn in_line(text: &[u8], mut at: usize) -> Stop {
    loop {
        at = next_of(ANY_STOP, text, at);
        if !is_lone_slash(text, at) {
            return Stop { at, newlines: 0 };
        }
        at += 1;
    }
}

pub fn actual(text: &[u8], mut at: usize, depth: &mut usize) -> Stop {
    loop {
        at = next_of(ANY_STOP | CALL, text, at);
        let goes_on = match text[at] {
            mark @ (b'(' | b',' | b')') => super::passes_mark(mark, depth),
            _ => is_lone_slash(text, at),
        };
        if !goes_on {
            return Stop { at, newlines: 0 };
        }
        at += 1;
    }
}

pub fn comment_end(text: &[u8], from: usize) -> Stop {
    let (mut at, mut newlines) = (from, 0);
    loop {
        at = next_of(SLASH | NEWLINE, text, at);
        if text[at] == b'\n' {
            newlines += 1;
        } else if at > from && text[at - 1] == b'*' {
            at -= 1;
            return Stop { at, newlines };
        }
        at += 1;
    }
}

pub fn newline_masks(blocks: &[[u8; BLOCK]], masks: &mut Vec<u64>) {
    for block in blocks {
        let (mut mask, mut bit) = (0, 0);
        while bit < BLOCK {
            mask |= ((block[bit] == b'\n') as u64) << bit;
            bit += 1;
        }
        masks.push(mask);
    }
}
