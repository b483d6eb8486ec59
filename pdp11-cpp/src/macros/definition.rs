//! One macro: its name, formals and body.

use super::{Name, NameKey};
use crate::source::Extent;
use crate::source_map::Runs;

#[derive(Clone)]
pub(crate) enum Kind {
    Object,
    Function { formals: Box<[Box<[u8]>]> },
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

#[derive(Clone)]
pub(crate) struct Macro {
    /// The name as it was spelled, then the body without its formals.
    text: Box<[u8]>,
    name_length: u32,
    significant_length: u32,
    key: NameKey,
    pub kind: Kind,
    pub marks: Box<[Marked]>,
    /// The name in the `#define`. Predefined macros have none.
    pub site: Option<Extent>,
    /// Where the body's bytes are in the source, if a source map is wanted.
    pub spelling: Option<Box<Runs>>,
}

impl Macro {
    pub fn new(spelled_name: &[u8], significant_bytes: usize, kind: Kind, body: &[u8]) -> Self {
        let significant_length = spelled_name.len().min(significant_bytes);
        let mut text = Vec::with_capacity(spelled_name.len() + body.len());
        text.extend_from_slice(spelled_name);
        text.extend_from_slice(body);
        Self {
            key: Name::at_start(&text, significant_length).key,
            text: text.into(),
            name_length: spelled_name.len() as u32,
            significant_length: significant_length as u32,
            kind,
            marks: Box::default(),
            site: None,
            spelling: None,
        }
    }

    #[inline(always)]
    pub fn name(&self) -> Name<'_> {
        Name {
            bytes: self.text.split_at(self.significant_length as usize).0,
            key: self.key,
        }
    }

    pub fn spelled_name(&self) -> &[u8] {
        &self.text[..self.name_length as usize]
    }

    #[inline(always)]
    pub fn body(&self) -> &[u8] {
        self.text.split_at(self.name_length as usize).1
    }

    /// Whether the body is worked out at each use, and no `#define` can change it.
    pub fn is_computed(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::File)
    }

    /// Each formal in the body: its offset, and its place among the formals.
    pub fn uses(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.marks.iter().filter_map(|marked| match marked.mark {
            Mark::Formal(formal) => Some((marked.at as usize, formal as usize)),
            Mark::Joint => None,
        })
    }

    /// Whether every call gives the same replacement with either definition.
    pub fn expands_like(&self, other: &Self) -> bool {
        let same_kind = match (&self.kind, &other.kind) {
            (Kind::Function { formals }, Kind::Function { formals: others }) => {
                formals.len() == others.len() && self.uses().eq(other.uses())
            }
            (Kind::Object, Kind::Object) | (Kind::Line, Kind::Line) | (Kind::File, Kind::File) => {
                true
            }
            _ => false,
        };
        same_kind && self.body() == other.body()
    }

    /// Appends a `#define` line that reads back as this macro.
    pub fn write_directive(&self, line: &mut Vec<u8>) {
        let body = self.body();
        line.extend(b"#define ");
        line.extend(self.spelled_name());
        let mut formals: &[_] = &[];
        if let Kind::Function { formals: names } = &self.kind {
            formals = names;
            line.extend([b"(", &*formals.join(&b','), b")"].concat());
        } else if !body.is_empty() {
            line.push(b' ');
        }
        let mut written = 0;
        for &Marked { at, mark } in &self.marks {
            line.extend(&body[written..at as usize]);
            written = at as usize;
            match mark {
                Mark::Formal(formal) => line.extend(&formals[formal as usize]),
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
