//! One macro: its name, formals and body.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;

use super::{Name, NameKey, Use};
use crate::buffer::Buffer;
use crate::scan::Lead;
use crate::source::Extent;

/// The parts of a replacement that are up to this long are copied at this fixed length, together with
/// the bytes before them. So a body, or a call's actuals, has this much padding in front.
pub(crate) const SHORT: usize = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum MacroKind {
    #[default]
    Object,
    Function {
        formals: u32,
    },
    /// `__LINE__`.
    Line,
    /// `__FILE__`.
    File,
}

/// A definition while it is put together. One draft serves for many, to spare allocations.
#[derive(Default)]
pub(crate) struct Draft {
    pub kind: MacroKind,
    /// The name as it is spelled, and then each formal with a comma after it.
    pub head: Buffer,
    pub name_length: usize,
    /// The body, without the names of the formals.
    pub body: Buffer,
    pub uses: Vec<Use>,
    /// The offsets in the body at which a comment or a continuation kept two tokens apart.
    pub joints: Vec<Use>,
    /// The name in the `#define`. Predefined macros have none.
    pub site: Option<Extent>,
}

/// A run's own macros borrow from its arena. Those that outlast it, in a digest, own their parts.
pub(crate) struct Macro<'a> {
    /// Padding, and then a draft's body and its head.
    text: Cow<'a, [u8]>,
    /// A draft's uses, and then its joints.
    marks: Cow<'a, [Use]>,
    use_count: u32,
    name_length: u32,
    body_length: u32,
    significant_length: u8,
    /// How each of its replacements starts.
    pub lead: Lead,
    pub key: NameKey,
    pub kind: MacroKind,
    pub site: Option<Extent>,
    /// How many definitions its run had made before it.
    pub number: u32,
}

impl Draft {
    /// Starts the definition of an object-like macro with no body, whose name is a range of `text`.
    #[inline(always)]
    pub fn begin(&mut self, text: &[u8], name: Range<usize>, site: Option<Extent>) {
        self.head.set(text, name.start, name.end);
        self.body.shorten_to(0);
        self.uses.clear();
        self.joints.clear();
        (self.kind, self.name_length, self.site) = (MacroKind::Object, name.len(), site);
    }

    /// Notes that the body goes on with a formal.
    pub fn add_use(&mut self, formal: u32) {
        self.uses.push(Use {
            at: self.body.len() as u32,
            formal,
        });
    }

    /// Notes that what comes next in the body was not part of the same token as what came last.
    pub fn add_joint(&mut self) {
        // A joint has no formal. The field says how many uses come before it, which keeps the order.
        let (at, formal) = (self.body.len() as u32, self.uses.len() as u32);
        self.joints.push(Use { at, formal });
    }

    /// The macro, if it is spelled just as an earlier one is, with which it then shares its parts.
    #[inline]
    pub fn keep_as_repeat_of<'a>(
        &self,
        earlier: &'a Macro,
        arena: &'a Bump,
        number: u32,
    ) -> Option<&'a Macro<'a>> {
        let is_repeat = self.kind == earlier.kind
            && self.body.text() == earlier.body()
            && self.head.text() == earlier.head()
            && earlier.marks.split_at(earlier.use_count as usize) == (&self.uses, &self.joints);
        is_repeat.then(|| {
            &*arena.alloc_with(|| Macro {
                text: Cow::Borrowed(&earlier.text),
                marks: Cow::Borrowed(&earlier.marks),
                site: self.site,
                number,
                ..*earlier
            })
        })
    }

    /// Without `finds_lead`, all of each replacement is searched, which changes no result.
    pub fn keep<'a>(
        &self,
        arena: &'a Bump,
        significant_bytes: usize,
        finds_lead: bool,
        number: u32,
    ) -> &'a Macro<'a> {
        let (head, body) = (self.head.text(), self.body.text());
        let head_start = SHORT + body.len();
        let text = arena.alloc_slice_fill_copy(head_start + head.len(), 0);
        text[SHORT..head_start].copy_from_slice(body);
        text[head_start..].copy_from_slice(head);
        let marks: &[Use] = match (&self.uses[..], &self.joints[..]) {
            ([], []) => &[],
            (uses, []) => arena.alloc_slice_copy(uses),
            (uses, joints) => arena.alloc_slice_copy(&[uses, joints].concat()),
        };
        let significant_length = self.name_length.min(significant_bytes);
        let key = Name::within(self.head.padded(), 0, significant_length).key;
        let lead = match (self.kind, &self.uses[..]) {
            _ if !finds_lead => Lead::Unknown,
            (MacroKind::Line | MacroKind::File, _) => Lead::Unknown,
            (_, []) => Lead::of(body, false),
            (_, [first, ..]) => Lead::of(&body[..first.at as usize], true),
        };
        arena.alloc_with(|| Macro {
            key,
            text: Cow::Borrowed(text),
            marks: Cow::Borrowed(marks),
            use_count: self.uses.len() as u32,
            name_length: self.name_length as u32,
            body_length: self.body.len() as u32,
            significant_length: significant_length as u8,
            lead,
            kind: self.kind,
            site: self.site,
            number,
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

    fn head(&self) -> &[u8] {
        &self.text[SHORT + self.body_length as usize..]
    }

    #[inline(always)]
    pub fn significant_length(&self) -> usize {
        self.significant_length.into()
    }

    pub fn significant_name(&self) -> &[u8] {
        &self.head()[..self.significant_length as usize]
    }

    pub fn spelled_name(&self) -> &[u8] {
        &self.head()[..self.name_length as usize]
    }

    /// The names of the formals, if it is function-like.
    pub fn formals(&self) -> Option<Vec<&[u8]>> {
        let MacroKind::Function { formals } = self.kind else {
            return None;
        };
        let names = self.head()[self.name_length as usize..].split(|&byte| byte == b',');
        Some(names.take(formals as usize).collect())
    }

    /// The body, with padding in front and other bytes after it.
    #[inline(always)]
    pub fn padded_body(&self) -> &[u8] {
        &self.text
    }

    #[inline(always)]
    pub fn body_length(&self) -> u32 {
        self.body_length
    }

    /// The body, without the names of the formals.
    #[inline(always)]
    pub fn body(&self) -> &[u8] {
        &self.text[SHORT..SHORT + self.body_length as usize]
    }

    #[inline(always)]
    pub fn uses(&self) -> &[Use] {
        &self.marks[..self.use_count as usize]
    }

    /// Whether the body is worked out at each use, and no `#define` can change it.
    pub fn is_computed(&self) -> bool {
        matches!(self.kind, MacroKind::Line | MacroKind::File)
    }

    /// Whether every call gives the same replacement with either definition.
    pub fn expands_like(&self, other: &Macro) -> bool {
        self.kind == other.kind && self.body() == other.body() && self.uses() == other.uses()
    }

    /// The body as a `#define` would spell it, with the formals by name and `/**/` at each joint.
    pub fn spelled_body(&self) -> Vec<u8> {
        let formals = self.formals().unwrap_or_default();
        let (uses, joints) = self.marks.split_at(self.use_count as usize);
        let uses = (0..)
            .zip(uses)
            .map(|(index, one)| ((one.at, index, 1), formals[one.formal as usize]));
        let joints = joints
            .iter()
            .map(|one| ((one.at, one.formal, 0), &b"/**/"[..]));
        let mut insertions = Vec::from_iter(uses.chain(joints));
        insertions.sort_unstable_by_key(|&(order, _)| order);

        let (body, mut text, mut written) = (self.body(), Vec::new(), 0);
        for ((at, ..), insertion) in insertions {
            text.extend(&body[written..at as usize]);
            text.extend(insertion);
            written = at as usize;
        }
        text.extend(&body[written..]);
        text
    }

    /// A `#define` line, without its newline, that reads back as this macro.
    pub fn directive(&self) -> Vec<u8> {
        let mut line = [b"#define ", self.spelled_name()].concat();
        match self.formals() {
            Some(formals) => line.extend([b"(", &formals.join(&b',')[..], b")"].concat()),
            None if self.body().is_empty() => {}
            None => line.push(b' '),
        }
        line.extend(self.spelled_body());
        // One carriage return at the end would be read as part of a CRLF.
        if line.ends_with(b"\r") {
            line.push(b'\r');
        }
        line
    }
}
