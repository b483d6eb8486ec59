//! Where each byte of the window is spelled.
//!
//! It moves no text, but does with slices what the expander does with bytes. Take
//! `#define twice(x)x+x` and a file that has `twice(N)` at offset 40. The call gathers the slice
//! 46..48 of the file. Its replacement is then the slice 46..47 of the file, the slice 0..1 of the
//! body, and 46..47 of the file again.

use std::mem::take;

use super::excerpt::{Bundles, Excerpt, Origin, Slice, Text};
use super::step::Step;
use crate::lexer::Place;
use crate::macros::{Segment, Use, substitute};
use crate::source::FileId;

/// Actuals with more excerpts than this are bundled.
const MOST_LOOSE: usize = 8;

/// What has been pushed back in front of one file.
#[derive(Debug)]
struct PushedBack {
    /// The nearest is last. The bytes between them are spelled nowhere.
    excerpts: Vec<Excerpt>,
    /// The place from which the window is the file's own text.
    end: isize,
}

impl Default for PushedBack {
    fn default() -> Self {
        Self {
            excerpts: Vec::new(),
            end: isize::MIN,
        }
    }
}

#[derive(Debug)]
pub(super) struct Spellings {
    /// Without this, the bytes of bodies count as spelled nowhere.
    follows_bodies: bool,
    file: FileId,
    pushed: PushedBack,
    includers: Vec<PushedBack>,
    bundles: Bundles,
    /// How many calls have been replaced.
    calls: u32,
    /// The present call's actuals, in order, at places that count from their start.
    gathered: Vec<Excerpt>,
    gathered_length: isize,
    /// The place after the last of the call that has been read.
    call_end: isize,
    /// How much has been prepended to a replacement that is not plain substitution.
    prepended: Option<isize>,
}

impl Spellings {
    pub fn new(file: FileId, follows_bodies: bool) -> Self {
        Self {
            follows_bodies,
            file,
            pushed: PushedBack::default(),
            includers: Vec::new(),
            bundles: Bundles::default(),
            calls: 0,
            gathered: Vec::new(),
            gathered_length: 0,
            call_end: 0,
            prepended: None,
        }
    }

    #[inline(always)]
    pub fn call_end(&self) -> isize {
        self.call_end
    }

    /// The file's own text between two places.
    #[inline(always)]
    fn in_file(&self, start: isize, end: isize) -> Excerpt {
        let origin = Origin::Spelled(Text::File(self.file));
        Excerpt::new(origin, start as u32, (end - start) as u32, end)
    }

    /// Where the window is spelled from `place` on, and for how many of `length` bytes that holds.
    pub fn find(&self, Place(place): Place, length: u32) -> (Option<Slice>, u32) {
        let end = place + length as isize;
        if place >= self.pushed.end {
            return self.bundles.resolve(self.in_file(place, end).slice);
        }
        let excerpts = &self.pushed.excerpts;
        match excerpts[..excerpts.partition_point(|one| one.end > place)].last() {
            Some(next) if next.start() <= place => {
                self.bundles.resolve(next.within(place, end).slice)
            }
            next => {
                let gap_end = next.map_or(self.pushed.end, |next| next.start());
                (None, (gap_end.min(end) - place) as u32)
            }
        }
    }

    /// Starts on a call, and gives where its name is spelled, unless that was joined from pieces.
    #[inline(always)]
    pub fn begin_call(&mut self, Place(place): Place, length: u32) -> Option<Slice> {
        let end = place + length as isize;
        self.gathered.clear();
        (self.gathered_length, self.call_end) = (0, end);
        let excerpts = &mut self.pushed.excerpts;
        if place >= self.pushed.end {
            excerpts.clear();
            if self.includers.is_empty() {
                self.bundles.clear();
            }
            return self.bundles.resolve(self.in_file(place, end).slice).0;
        }
        while excerpts.pop_if(|one| one.end <= place).is_some() {}
        let first = excerpts.last().filter(|one| one.start() <= place)?;
        let (name, spelled_together) = self.bundles.resolve(first.within(place, end).slice);
        name.filter(|_| spelled_together == length)
    }

    /// Adds a range of the window to the call's actuals.
    #[inline(always)]
    pub fn gather(&mut self, Place(place): Place, length: u32) {
        let (end, distance) = (place + length as isize, self.gathered_length - place);
        if place < self.pushed.end && length > 0 {
            while let Some(&next) = self.pushed.excerpts.last()
                && next.start() < end
            {
                if next.end > place {
                    self.add_to_gathered(next.within(place, end).moved(distance));
                }
                if next.end > end {
                    break;
                }
                self.pushed.excerpts.pop();
            }
        }
        let own = place.max(self.pushed.end);
        if own < end {
            self.add_to_gathered(self.in_file(own, end).moved(distance));
        }
        self.gathered_length += length as isize;
        self.call_end = end;
    }

    #[inline(always)]
    fn add_to_gathered(&mut self, next: Excerpt) {
        // Reading may have paused in the middle of a name, which must stay one excerpt.
        match self.gathered.last_mut() {
            Some(last)
                if last.end == next.start()
                    && last.end == self.gathered_length
                    && last.slice.text == next.slice.text
                    && last.slice.start + last.slice.length == next.slice.start =>
            {
                last.end = next.end;
                last.slice.length += next.slice.length;
            }
            _ => self.gathered.push(next),
        }
    }

    /// The present call as it is spelled, given what [`begin_call`](Self::begin_call) gave.
    ///
    /// It takes in its `)` only if that belongs to the same text as the name.
    #[inline(always)]
    pub fn whole_call(&self, name: Slice) -> Slice {
        let (mut length, end) = (name.length, self.gathered_length);
        if let Some(last) = self.gathered.last().filter(|last| last.end == end)
            && let (Some(close), _) = self.bundles.resolve(last.within(end - 1, end).slice)
            && close.text == name.text
            && close.start > name.start
        {
            length = close.start + 1 - name.start;
        }
        Slice { length, ..name }
    }

    /// Puts the replacement of the present call in its place.
    ///
    /// The body has this length and these uses. Each actual but the first starts at one of `splits`.
    #[inline(always)]
    pub fn replace(&mut self, body_length: u32, uses: &[Use], splits: &[u32]) {
        if self.prepended.is_some() {
            self.prepended = None;
        } else {
            self.drop_call();
            if self.follows_bodies || !self.gathered.is_empty() {
                self.bundle_many();
                self.substitute(body_length, uses, splits);
            }
        }
        self.calls = self.calls.wrapping_add(1);
    }

    #[inline(always)]
    fn bundle_many(&mut self) {
        if self.gathered.len() > MOST_LOOSE {
            let all = self.bundles.add(&self.gathered, self.gathered_length);
            self.gathered.clear();
            self.gathered.push(all);
        }
    }

    /// Frees the places up to the end of the call for its replacement.
    #[inline(always)]
    fn drop_call(&mut self) {
        let (excerpts, end) = (&mut self.pushed.excerpts, self.call_end);
        while excerpts.pop_if(|one| one.end <= end).is_some() {}
        if let Some(next) = excerpts.last_mut() {
            *next = next.within(end, next.end);
        }
        self.pushed.end = self.pushed.end.max(end);
    }

    #[inline(always)]
    fn substitute(&mut self, body_length: u32, uses: &[Use], splits: &[u32]) {
        let mut front = self.call_end;
        substitute(
            body_length,
            uses,
            #[inline(always)]
            |segment| match segment {
                Segment::Body(start, end) => front = self.put_body(front, start, end - start),
                Segment::Actual(formal) if formal <= splits.len() => {
                    let start = formal.checked_sub(1).map_or(0, |before| splits[before]);
                    let next = splits
                        .get(formal)
                        .map_or(self.gathered_length, |&next| next as isize);
                    front = self.put_gathered(front, start as isize, next - 1);
                }
                Segment::Actual(_) => {}
            },
        );
    }

    /// Puts a range of the body before the place `front`, and gives where it starts.
    #[inline(always)]
    fn put_body(&mut self, front: isize, start: u32, length: u32) -> isize {
        if self.follows_bodies && length > 0 {
            let body = Origin::Spelled(Text::Body(self.calls));
            self.pushed
                .excerpts
                .push(Excerpt::new(body, start, length, front));
        }
        front - length as isize
    }

    /// The same for a range of the actuals.
    #[inline(always)]
    fn put_gathered(&mut self, front: isize, start: isize, end: isize) -> isize {
        let mut rest = self.gathered.as_slice();
        while let [earlier @ .., last] = rest
            && last.end > start
            && start < end
        {
            if last.start() < end {
                self.pushed
                    .excerpts
                    .push(last.within(start, end).moved(front - end));
            }
            rest = earlier;
        }
        front - (end - start)
    }

    /// Takes any step. It ignores a `Name` or a `Replace`, which have methods of their own.
    pub fn take(&mut self, step: Step) {
        match step {
            Step::Gather(place, length) => self.gather(place, length),
            Step::GatherMade(length) => self.gathered_length += length as isize,
            Step::PrependBody(start, length) => {
                let front = self.prepend(length);
                self.put_body(front, start, length);
            }
            Step::PrependGathered(start, length) => {
                let front = self.prepend(length);
                self.put_gathered(front, start as isize, (start + length) as isize);
            }
            Step::PrependMade(length) => _ = self.prepend(length),
            Step::Enter(header) => {
                self.includers.push(take(&mut self.pushed));
                self.file = header;
            }
            Step::Return(includer) => {
                self.pushed = self.includers.pop().unwrap_or_default();
                self.file = includer;
            }
            _ => {}
        }
    }

    /// Gives the place before which so many more bytes of the replacement go.
    fn prepend(&mut self, length: u32) -> isize {
        if self.prepended.is_none() {
            self.drop_call();
            self.bundle_many();
        }
        let before = self.prepended.unwrap_or(0);
        self.prepended = Some(before + length as isize);
        self.call_end - before
    }
}
