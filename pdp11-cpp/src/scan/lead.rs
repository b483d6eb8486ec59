//! What a search of live text finds first in a macro's body, worked out once for all its calls.
//!
//! A search of bytes that have only just been pushed back is slow, since the processor has to finish
//! storing them first. A lead spares that search. The lexer still decides what joins with what.

use super::class::{NameBytes, is_name_start, is_plain};
use super::first_eight;

/// How a text starts, whatever the macros are.
#[derive(Clone, Copy)]
pub(crate) enum Lead {
    /// No search could stop in it. Most constants are like this.
    Inert,
    /// No search could stop before the word at this offset.
    Word { at: u8, length: u8, head: [u8; 8] },
    /// It has to be searched.
    Unknown,
}

impl Lead {
    /// `goes_on` says that other text follows, so that this is only the start of a replacement.
    pub fn of(text: &[u8], goes_on: bool) -> Self {
        let (mut at, words) = (0, NameBytes::new(false));
        loop {
            while at < text.len() && is_plain(text[at]) {
                at += 1;
            }
            let start = at;
            while at < text.len() && words.has(text[at]) {
                at += 1;
            }
            let is_last = at == text.len();
            if (is_last && goes_on) || (at == start && !is_last) || at > u8::MAX as usize {
                return Self::Unknown;
            } else if at > start && is_name_start(text[start]) {
                return Self::Word {
                    at: start as u8,
                    length: (at - start) as u8,
                    head: first_eight(text, start, at - start).to_le_bytes(),
                };
            } else if is_last {
                return Self::Inert;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(text: &str, goes_on: bool) -> String {
        match Lead::of(text.as_bytes(), goes_on) {
            Lead::Inert => "inert".into(),
            Lead::Word { at, length, .. } => text[at.into()..][..length.into()].into(),
            Lead::Unknown => "unknown".into(),
        }
    }

    #[test]
    fn a_lead_reaches_only_as_far_as_no_rule_can_apply() {
        for (text, whole, before_formal) in [
            ("", "inert", "unknown"),
            ("(-0x1fL)", "inert", "unknown"),
            ("(1<<BSHIFT)", "BSHIFT", "BSHIFT"),
            (" next", "next", "unknown"),
            ("1/N", "unknown", "unknown"),
            ("'a'", "unknown", "unknown"),
        ] {
            assert_eq!(
                [describe(text, false), describe(text, true)],
                [whole, before_formal]
            );
        }
    }
}
