//! One macro: its name, formals and body.

use std::borrow::Cow;

use bumpalo::Bump;

use super::{Name, NameKey};
use crate::source::Extent;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Object,
    Function { formals: u32 },
    Line,
    File,
}

/// What stands at an offset of a body, besides its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// A formal, by its place among the formals.
    Formal(u32),
    /// Nothing is left here, but the two sides were separate tokens.
    Joint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Marked {
    pub at: u32,
    pub mark: Mark,
}

/// A run's own macros borrow from its arena. Those that outlast it, in a digest, own their parts.
pub(crate) struct Macro<'a> {
    /// The name as it was spelled, the formals with a comma after each, and the body without them.
    text: Cow<'a, [u8]>,
    pub marks: Cow<'a, [Marked]>,
    name_length: u32,
    significant_length: u32,
    body_start: u32,
    pub key: NameKey,
    pub kind: Kind,
    /// The name in the `#define`. Predefined macros have none.
    pub site: Option<Extent>,
}

/// A definition as it was read.
pub(crate) struct Draft<'a> {
    /// As in a [`Macro`].
    pub text: &'a [u8],
    pub marks: &'a [Marked],
    pub name_length: usize,
    pub body_start: usize,
    pub kind: Kind,
    pub site: Option<Extent>,
}

impl Draft<'_> {
    #[inline]
    pub fn keep<'a>(self, arena: &'a Bump, significant_bytes: usize) -> &'a Macro<'a> {
        let significant_length = self.name_length.min(significant_bytes);
        let marks: &[_] = if self.marks.is_empty() {
            &[]
        } else {
            arena.alloc_slice_copy(self.marks)
        };
        arena.alloc(Macro {
            text: Cow::Borrowed(arena.alloc_slice_copy(self.text)),
            marks: Cow::Borrowed(marks),
            name_length: self.name_length as u32,
            significant_length: significant_length as u32,
            body_start: self.body_start as u32,
            key: Name::within(self.text, 0, significant_length).key,
            kind: self.kind,
            site: self.site,
        })
    }
}

impl Macro<'_> {
    pub fn to_static(&self) -> Macro<'static> {
        Macro {
            text: self.text.to_vec().into(),
            marks: self.marks.to_vec().into(),
            ..*self
        }
    }

    #[inline(always)]
    pub fn name(&self) -> Name<'_> {
        let long = if self.key.is_hashed() {
            Some(self.significant_name())
        } else {
            None
        };
        Name {
            key: self.key,
            long,
        }
    }

    pub fn significant_name(&self) -> &[u8] {
        &self.text[..self.significant_length as usize]
    }

    pub fn spelled_name(&self) -> &[u8] {
        &self.text[..self.name_length as usize]
    }

    #[inline(always)]
    pub fn body(&self) -> &[u8] {
        &self.text[self.body_start as usize..]
    }

    /// Whether the body is worked out at each use, and no `#define` can change it.
    pub fn is_computed(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::File)
    }

    /// Each formal in the body: its offset, and its place among the formals.
    pub fn uses(&self) -> impl Iterator<Item = (usize, usize)> {
        self.marks.iter().filter_map(|marked| match marked.mark {
            Mark::Formal(formal) => Some((marked.at as usize, formal as usize)),
            Mark::Joint => None,
        })
    }

    /// Whether every call gives the same replacement with either definition.
    pub fn expands_like(&self, other: &Macro) -> bool {
        self.kind == other.kind
            && self.body() == other.body()
            && (matches!(self.kind, Kind::Object) || self.uses().eq(other.uses()))
    }

    /// Appends a `#define` line that reads back as this macro.
    pub fn write_directive(&self, line: &mut Vec<u8>) {
        let body = self.body();
        line.extend(b"#define ");
        line.extend(self.spelled_name());
        let list = &self.text[self.name_length as usize..self.body_start as usize];
        let formals: Vec<_> = list.split(|&byte| byte == b',').collect();
        if matches!(self.kind, Kind::Function { .. }) {
            line.extend([b"(", list.strip_suffix(b",").unwrap_or(list), b")"].concat());
        } else if !body.is_empty() {
            line.push(b' ');
        }
        let mut written = 0;
        for &Marked { at, mark } in &*self.marks {
            line.extend(&body[written..at as usize]);
            written = at as usize;
            match mark {
                Mark::Formal(formal) => line.extend(formals[formal as usize]),
                Mark::Joint => line.extend(b"/**/"),
            }
        }
        line.extend(&body[written..]);
        // Otherwise it would be read as part of a CRLF.
        if line.ends_with(b"\r") {
            line.push(b'\r');
        }
        line.push(b'\n');
    }
}
