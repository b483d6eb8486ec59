//! The dialects: each is one row of rules.

use std::fmt;
use std::str::FromStr;

use crate::error::UnknownName;

/// Whose preprocessor to reproduce, faults included. It is never implied by the universe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// 2.9BSD, which the C port reproduces.
    #[default]
    Bsd29,
    /// 2.8BSD, whose unary operators in `#if` ignore their operand.
    Bsd28,
    /// The Seventh Edition.
    V7,
    /// 2.11BSD at patch level 431.
    Bsd211,
}

/// How many bits `#if` computes with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Width {
    Bits16,
    Bits32,
}

impl Width {
    /// What is left of a number at this width.
    pub fn wrap(self, number: i32) -> i32 {
        match self {
            Self::Bits16 => (number as i16).into(),
            Self::Bits32 => number,
        }
    }
}

/// All that differs between the dialects. `docs/language.md` has the same table in words.
pub(crate) struct Rules {
    name: &'static str,
    /// How many of a name's first bytes tell macros apart.
    pub significant_bytes: usize,
    /// Whether `defined` works on a name with more than the significant bytes.
    pub defined_finds_long_names: bool,
    pub dollar_in_names: bool,
    pub if_width: Width,
    /// Whether `-`, `!` and `~` apply to the last value read, and not to their operand.
    pub stale_unary_operand: bool,
    pub value_of_hex_a: u8,
    pub signed_octal_characters: bool,
    /// Whether macros are expanded in `#include <...>`.
    pub expands_in_angle_brackets: bool,
    pub body_continuation_writes_newline: bool,
    /// Whether the tabs after a continuation in a quote are deleted.
    pub deletes_tabs_in_quotes: bool,
    /// Whether `-C` keeps the comments in a macro's body too.
    pub keeps_comments_in_bodies: bool,
    /// Whether a comment in an `#if` leaves its newlines even with `-C`.
    pub if_comments_write_newlines: bool,
    /// With `-C`, a long comment is cut at the offsets that are multiples of this.
    pub comment_cut: usize,
    pub line_renames_file: bool,
    /// Whether a replacement has just as many newlines as its call, so that the counter stays true.
    pub balances_newlines: bool,
    /// Whether a conditional that is open at the end of the input is an error, and not a warning.
    pub requires_endif: bool,
    pub predefined: &'static [&'static str],
}

const BSD29: Rules = Rules {
    name: "bsd29",
    significant_bytes: 128,
    defined_finds_long_names: true,
    dollar_in_names: true,
    if_width: Width::Bits32,
    stale_unary_operand: false,
    value_of_hex_a: 10,
    signed_octal_characters: true,
    expands_in_angle_brackets: false,
    body_continuation_writes_newline: true,
    deletes_tabs_in_quotes: true,
    keeps_comments_in_bodies: false,
    if_comments_write_newlines: false,
    comment_cut: 512,
    line_renames_file: false,
    balances_newlines: false,
    requires_endif: false,
    predefined: &["unix", "pdp11"],
};

const BSD28: Rules = Rules {
    name: "bsd28",
    stale_unary_operand: true,
    ..BSD29
};

const V7: Rules = Rules {
    name: "v7",
    significant_bytes: 8,
    defined_finds_long_names: false,
    dollar_in_names: false,
    if_width: Width::Bits16,
    stale_unary_operand: true,
    value_of_hex_a: 0,
    signed_octal_characters: false,
    expands_in_angle_brackets: true,
    body_continuation_writes_newline: false,
    deletes_tabs_in_quotes: false,
    keeps_comments_in_bodies: true,
    ..BSD29
};

const BSD211: Rules = Rules {
    name: "bsd211",
    if_width: Width::Bits16,
    deletes_tabs_in_quotes: false,
    if_comments_write_newlines: true,
    comment_cut: 1024,
    line_renames_file: true,
    balances_newlines: true,
    requires_endif: true,
    predefined: &["unix", "pdp11", "BSD2_11"],
    ..BSD29
};

impl Dialect {
    /// Every dialect, the default first.
    pub const ALL: &[Self] = &[Self::Bsd29, Self::Bsd28, Self::V7, Self::Bsd211];

    /// The name that `--dialect` takes.
    pub fn name(self) -> &'static str {
        self.rules().name
    }

    pub(crate) fn rules(self) -> &'static Rules {
        match self {
            Self::Bsd29 => &BSD29,
            Self::Bsd28 => &BSD28,
            Self::V7 => &V7,
            Self::Bsd211 => &BSD211,
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Dialect {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let mut all = Self::ALL.iter().copied();
        all.find(|dialect| dialect.name() == name)
            .ok_or_else(|| UnknownName::new("dialect", name, Self::ALL))
    }
}
