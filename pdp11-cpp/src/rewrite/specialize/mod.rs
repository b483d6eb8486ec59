//! Resolves the conditionals that known macros decide, and leaves the rest of the source alone.
//!
//! `walk` follows a source and its headers through every arm that may be live, and keeps track of
//! what is known of the given names. `condition` says what one `#if` comes to with that knowledge.
//! `hazards` finds the conditionals that must stay although they are decided. This file turns the
//! verdicts into edits.

mod condition;
mod hazards;
mod knowledge;
mod real_run;
mod walk;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::changes::Rewrite;
use super::draft::Draft;
use super::outline::{Outline, Outlines};
use super::sources::{Key, Sources};
use crate::source::FileId;
use condition::Verdict;
use knowledge::{Given, Surroundings};
use walk::{Walk, Walked};

/// Specialises sources for the macros that [`defines`](crate::Options::defines) and
/// [`undefines`](crate::Options::undefines) name.
///
/// For any values of the other macros, the result preprocesses to the same tokens as the original,
/// apart from `__LINE__`. This assumes only that an unknown macro in an `#if` stands for one value.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Specialize {
    /// Resolve every conditional as a real run does, and not just those that the names decide.
    pub all: bool,
    /// Leave removed lines empty, so that the others keep their numbers.
    pub blank: bool,
}

/// A conditional, by the index of its first directive, and what becomes of it.
type Verdicts = Vec<(usize, Verdict)>;

impl Specialize {
    /// Works out the edits. Only the sources themselves are edited, and not their headers.
    pub fn run(&self, sources: &Sources) -> Rewrite {
        let outlines = Outlines::new(sources);
        let results = if self.all {
            real_run::decide(&outlines)
        } else {
            decide(&outlines)
        };
        let drafts = sources.in_parallel(
            sources.operands.iter().zip(results),
            |(&file, (verdicts, mut draft))| {
                let editor = Editor {
                    file,
                    text: sources.text(file),
                    outline: &outlines.get(file),
                    keeps_lines: self.blank,
                };
                for (conditional, verdict) in verdicts {
                    editor.edit(conditional, verdict, &mut draft);
                }
                draft
            },
        );
        Draft::finish(drafts, sources)
    }
}

/// The verdicts for each source, and a draft with its refusals.
///
/// A source that another one includes must suit that too, so it is walked again with only what is
/// known wherever it is included.
fn decide(outlines: &Outlines) -> Vec<(Verdicts, Draft)> {
    let (sources, given) = (outlines.sources, Given::new(outlines));
    let alone = Surroundings::alone(&given);
    let walk = |file, surroundings| Walk::run(outlines, &given, file, surroundings);
    let mut walks = sources.in_parallel(sources.operands.iter(), |&file| walk(file, &alone));

    let mut included: FxHashMap<Key, Surroundings> = FxHashMap::default();
    for (header, surroundings) in walks
        .iter_mut()
        .flat_map(|walked| std::mem::take(&mut walked.inclusions))
    {
        included
            .entry(sources.key(header))
            .or_insert_with(|| alone.clone())
            .merge(&surroundings);
    }
    sources.in_parallel(sources.operands.iter().zip(walks), |(&file, walked)| {
        let Walked {
            verdicts, draft, ..
        } = match included.get(&sources.key(file)) {
            Some(surroundings) if *surroundings != alone => {
                Walk::run(outlines, &given, file, surroundings)
            }
            _ => walked,
        };
        (verdicts, draft)
    })
}

struct Editor<'a> {
    file: FileId,
    text: &'a [u8],
    outline: &'a Outline,
    keeps_lines: bool,
}

impl Editor<'_> {
    fn edit(&self, conditional: usize, verdict: Verdict, draft: &mut Draft) {
        match verdict {
            Verdict::Decided(holds) => self.resolve(conditional, holds, draft),
            Verdict::Simplified(cuts) => self.simplify(conditional, cuts, draft),
            Verdict::Undecided => {}
        }
    }

    /// The newlines that stand for a range, if lines are to keep their numbers.
    fn blanks_for(&self, range: &Range<u32>) -> Vec<u8> {
        let text = &self.text[range.start as usize..range.end as usize];
        vec![
            b'\n';
            if self.keeps_lines {
                memchr::memchr_iter(b'\n', text).count()
            } else {
                0
            }
        ]
    }

    /// Removes a conditional's directives and its dead arms.
    fn resolve(&self, conditional: usize, holds: bool, draft: &mut Draft) {
        let (mut is_live, mut dead_since) = (true, None);
        let mut directives = self.outline.directives_of(conditional).peekable();
        while let Some(index) = directives.next() {
            let line = &self.outline.entries[index].line;
            let start = *dead_since.get_or_insert(line.start);
            is_live = if index == conditional {
                holds
            } else {
                !is_live
            };
            if is_live || directives.peek().is_none() {
                draft.edit(
                    self.file,
                    start..line.end,
                    self.blanks_for(&(start..line.end)),
                );
                dead_since = None;
            }
        }
    }

    fn simplify(&self, conditional: usize, cuts: Vec<Range<u32>>, draft: &mut Draft) {
        let mut lost_newlines = Vec::new();
        for cut in cuts {
            // What comes together must not become one token, as `#if` and a name would.
            let is_word = |offset: u32| matches!(self.text[offset as usize], byte if byte.is_ascii_alphanumeric() || b"_$".contains(&byte));
            let filler = if is_word(cut.start - 1) && is_word(cut.end) {
                " "
            } else {
                ""
            };
            lost_newlines.extend(self.blanks_for(&cut));
            draft.edit(self.file, cut, filler);
        }
        let end = self.outline.entries[conditional].line.end - 1;
        draft.edit(self.file, end..end, lost_newlines);
    }
}
