//! Ranges of the texts in which bytes are spelled, and where such ranges stand.

use crate::source::FileId;

/// A text in which bytes are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
    File(FileId),
    /// The body of a macro, as the call with this index brought it in.
    Body(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slice<T = Text> {
    pub text: T,
    pub start: u32,
    pub length: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Spelled(Text),
    /// The excerpts that have this index in [`Bundles`].
    Bundle(u32),
}

/// A slice, and where it stands in the window or among a call's actuals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Excerpt {
    /// The place after it.
    pub end: isize,
    pub slice: Slice<Origin>,
}

impl Excerpt {
    #[inline(always)]
    pub fn new(origin: Origin, start: u32, length: u32, end: isize) -> Self {
        let slice = Slice {
            text: origin,
            start,
            length,
        };
        Self { end, slice }
    }

    #[inline(always)]
    pub fn start(self) -> isize {
        self.end - self.slice.length as isize
    }

    /// What it has of a range of places, which it must overlap.
    #[inline(always)]
    pub fn within(self, start: isize, end: isize) -> Self {
        let (start, end) = (start.max(self.start()), end.min(self.end));
        let first = self.slice.start + (start - self.start()) as u32;
        Self::new(self.slice.text, first, (end - start) as u32, end)
    }

    #[inline(always)]
    pub fn moved(self, distance: isize) -> Self {
        Self {
            end: self.end + distance,
            slice: self.slice,
        }
    }
}

/// Actuals that have many excerpts, each kept once and stood for by a single excerpt.
///
/// Without this, a macro that doubles its actual at each turn would double the excerpts too.
#[derive(Debug, Default)]
pub(super) struct Bundles(Vec<Vec<Excerpt>>);

impl Bundles {
    #[inline(always)]
    pub fn clear(&mut self) {
        if !self.0.is_empty() {
            self.0 = Vec::new();
        }
    }

    /// Keeps excerpts that stand in order between the places 0 and `length`, and gives one for them all.
    pub fn add(&mut self, excerpts: &[Excerpt], length: isize) -> Excerpt {
        let origin = Origin::Bundle(self.0.len() as u32);
        self.0.push(excerpts.to_vec());
        Excerpt::new(origin, 0, length as u32, length)
    }

    /// Where the start of a slice is spelled, and for how many bytes that holds.
    #[inline(always)]
    pub fn resolve(&self, mut slice: Slice<Origin>) -> (Option<Slice>, u32) {
        loop {
            let Slice {
                text,
                start,
                length,
            } = slice;
            match text {
                Origin::Spelled(text) => {
                    return (
                        Some(Slice {
                            text,
                            start,
                            length,
                        }),
                        length,
                    );
                }
                Origin::Bundle(bundle) => match self.first_in(bundle, start, length) {
                    Ok(inner) => slice = inner,
                    Err(gap) => return (None, gap),
                },
            }
        }
    }

    /// The slice that a range of a bundle starts with, or else the length of the gap that it does.
    #[inline(never)]
    fn first_in(&self, bundle: u32, start: u32, length: u32) -> Result<Slice<Origin>, u32> {
        let (excerpts, start) = (&self.0[bundle as usize], start as isize);
        let end = start + length as isize;
        match excerpts.get(excerpts.partition_point(|one| one.end <= start)) {
            Some(next) if next.start() <= start => Ok(next.within(start, end).slice),
            next => Err((next.map_or(end, |next| next.start().min(end)) - start) as u32),
        }
    }
}
