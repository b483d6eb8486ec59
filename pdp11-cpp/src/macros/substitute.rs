//! What a replacement is made of.

/// A formal where it stands in a body. The body's text leaves the formal's name out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    /// The offset in the body.
    pub at: u32,
    /// Which formal it is, counted from 0.
    pub formal: u32,
}

/// A part of a replacement.
#[derive(Clone, Copy)]
pub(crate) enum Segment {
    /// A range of the body.
    Body(u32, u32),
    /// The actual for this formal.
    Actual(usize),
}

/// Shows `visit` the segments of a replacement from last to first, as they are pushed back.
///
/// For `#define min(a,b) (a<b?a:b)` the body is ` (<?:)`, and the segments are `)`, the actual for
/// `b`, `:`, the actual for `a`, and so on. A segment may be empty.
#[inline(always)]
pub(crate) fn substitute(body_length: u32, mut uses: &[Use], mut visit: impl FnMut(Segment)) {
    let mut end = body_length;
    while let [earlier @ .., last] = uses {
        visit(Segment::Body(last.at, end));
        visit(Segment::Actual(last.formal as usize));
        (end, uses) = (last.at, earlier);
    }
    visit(Segment::Body(0, end));
}
