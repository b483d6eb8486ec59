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
use walk::Walk;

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

/// How many times the sources are walked at most. Real code needs one or two rounds.
const MOST_ROUNDS: usize = 16;

/// What is to become of one source.
#[derive(Default)]
struct Decisions {
    /// The conditionals that change, by the index of their first directive.
    verdicts: Vec<(usize, Verdict)>,
    /// Why others stay.
    draft: Draft,
    /// Whether one stays because of something that may itself stand in a dead arm.
    held_back: bool,
}

impl Specialize {
    /// Works out the edits. Only the sources themselves are edited, and not their headers.
    pub fn run(&self, sources: &Sources) -> Rewrite {
        let mut outlines = Outlines::new(sources);
        let mut deletions = Draft::default();
        let mut rounds_left = MOST_ROUNDS;
        loop {
            let results = if self.all {
                real_run::decide(&outlines)
            } else {
                decide(&outlines)
            };
            let held_back = results.iter().any(|decisions| decisions.held_back);
            let editors = sources.in_parallel(
                sources.operands.iter().zip(results),
                |(&file, decisions)| {
                    let mut editor = Editor {
                        file,
                        text: sources.text(file),
                        keeps_lines: self.blank,
                        dead_lines: Vec::new(),
                        draft: decisions.draft,
                    };
                    let outline = outlines.get(file);
                    for (conditional, verdict) in decisions.verdicts {
                        editor.edit(&outline, conditional, verdict);
                    }
                    editor
                },
            );
            for editor in &editors {
                for range in &editor.dead_lines {
                    deletions.edit(editor.file, range.clone(), editor.blanks_for(range));
                }
            }
            rounds_left -= 1;
            if !held_back
                || rounds_left == 0
                || editors.iter().all(|editor| editor.dead_lines.is_empty())
            {
                let drafts = editors.into_iter().map(|editor| editor.draft);
                return Draft::finish(drafts.chain([deletions]), sources);
            }
            // What held a conditional back may have gone with the dead lines.
            outlines.delete(editors.into_iter().flat_map(|editor| {
                editor
                    .dead_lines
                    .into_iter()
                    .map(move |range| (editor.file, range))
            }));
        }
    }
}

/// Walks each source.
///
/// A source that another one includes must suit that too, so it is walked again with only what is
/// known wherever it is included.
fn decide(outlines: &Outlines) -> Vec<Decisions> {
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
    sources.in_parallel(
        sources.operands.iter().zip(walks),
        |(&file, walked)| match included.get(&sources.key(file)) {
            Some(surroundings) if *surroundings != alone => {
                Walk::run(outlines, &given, file, surroundings).decisions
            }
            _ => walked.decisions,
        },
    )
}

struct Editor<'a> {
    file: FileId,
    text: &'a [u8],
    keeps_lines: bool,
    dead_lines: Vec<Range<u32>>,
    draft: Draft,
}

impl Editor<'_> {
    fn edit(&mut self, outline: &Outline, conditional: usize, verdict: Verdict) {
        match verdict {
            Verdict::Decided(holds) => self.resolve(outline, conditional, holds),
            Verdict::Simplified(cuts) => self.simplify(outline, conditional, cuts),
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
    fn resolve(&mut self, outline: &Outline, conditional: usize, holds: bool) {
        let (mut is_live, mut dead_since) = (true, None);
        let mut directives = outline.directives_of(conditional).peekable();
        while let Some(index) = directives.next() {
            let line = &outline.entries[index].line;
            let start = *dead_since.get_or_insert(line.start);
            is_live = if index == conditional {
                holds
            } else {
                !is_live
            };
            if is_live || directives.peek().is_none() {
                self.dead_lines.push(start..line.end);
                dead_since = None;
            }
        }
    }

    fn simplify(&mut self, outline: &Outline, conditional: usize, cuts: Vec<Range<u32>>) {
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
            self.draft.edit(self.file, cut, filler);
        }
        let end = outline.entries[conditional].line.end - 1;
        self.draft.edit(self.file, end..end, lost_newlines);
    }
}
