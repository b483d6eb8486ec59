//! Follows a source and its headers through every arm that may be live.

use rustc_hash::FxHashMap;

use super::Decisions;
use super::condition::{self, Judgement, Verdict};
use super::hazards::{Hazard, Hazards};
use super::knowledge::{Given, Knowledge, State, Surroundings};
use crate::bytes::quoted;
use crate::limits;
use crate::rewrite::draft::Draft;
use crate::rewrite::outline::{Entry, EntryKind, Outline, Outlines, Word};
use crate::source::{Extent, FileId};

/// What a walk has found.
pub(super) struct Walked {
    pub decisions: Decisions,
    /// Each other source that it includes, and what holds there.
    pub inclusions: Vec<(FileId, Surroundings)>,
}

/// A conditional that the walk is inside.
enum Open {
    Decided,
    /// Each arm starts from the state at `mark`, and what any arm touches is unknown afterwards.
    Undecided {
        mark: usize,
        touched: Vec<usize>,
        arms: usize,
    },
}

/// What walking a header did.
#[derive(Clone)]
struct Effect {
    changes: Vec<(usize, Knowledge)>,
    reads_stale_operand: bool,
}

pub(super) struct Walk<'a> {
    outlines: &'a Outlines<'a>,
    given: &'a Given,
    hazards: Hazards<'a>,
    state: State,
    /// The files that are open, the source first.
    files: Vec<FileId>,
    effects: FxHashMap<(FileId, Vec<Knowledge>), Effect>,
    /// How many `#if`s so far may read the stale operand.
    stale_readers: usize,
    /// Each verdict on the source, and how many such readers came before its conditional.
    verdicts: Vec<(usize, Verdict, usize)>,
    /// For each of the source's callers, the one at or around it that may be a macro's name.
    calls: Vec<Option<Word>>,
    /// A header whose conditionals pair up with those of its includer.
    unbalanced_header: Option<FileId>,
    held_back: bool,
    draft: Draft,
    inclusions: Vec<(FileId, Vec<Knowledge>)>,
}

impl<'a> Walk<'a> {
    pub fn run(
        outlines: &'a Outlines<'a>,
        given: &'a Given,
        source: FileId,
        surroundings: &Surroundings,
    ) -> Walked {
        let mut walk = Self {
            outlines,
            given,
            hazards: Hazards::new(outlines, source),
            state: State::new(surroundings.known.clone()),
            files: vec![source],
            effects: FxHashMap::default(),
            stale_readers: 0,
            verdicts: Vec::new(),
            calls: Vec::new(),
            unbalanced_header: None,
            held_back: false,
            draft: Draft::default(),
            inclusions: Vec::new(),
        };
        outlines
            .sources
            .forced_includes()
            .for_each(|header| walk.include(header));
        walk.walk(source);
        walk.conclude(source, surroundings.stale_operand_matters)
    }

    fn conclude(mut self, source: FileId, stale_operand_matters: bool) -> Walked {
        let (outline, mut verdicts) = (self.outlines.get(source), Vec::new());
        for (index, verdict, readers_before) in self.verdicts {
            let entry = &outline.entries[index];
            let leaves_operand = matches!(entry.kind, EntryKind::Conditional { wanted: None, .. });
            if let Some(header) = self.unbalanced_header {
                let header = crate::bytes::printable_path(self.outlines.sources.path(header));
                self.draft.refuse_file(source, format!("its conditionals are left, as those of {header} don't pair up within that file"));
            } else if leaves_operand
                && (stale_operand_matters || self.stale_readers > readers_before)
            {
                let reason = "this #if is left, as a unary operator in it or in a later #if takes a stale operand in this dialect";
                self.draft.refuse(keyword_of(source, entry), reason);
                self.held_back = true;
            } else {
                verdicts.push((index, verdict));
            }
        }
        let stale_operand_matters = self.stale_readers > 0;
        let inclusions = self.inclusions.into_iter().map(|(file, known)| {
            (
                file,
                Surroundings {
                    known,
                    stale_operand_matters,
                },
            )
        });
        Walked {
            decisions: Decisions {
                verdicts,
                draft: self.draft,
                held_back: self.held_back,
            },
            inclusions: inclusions.collect(),
        }
    }

    fn walk(&mut self, file: FileId) {
        let outline = self.outlines.get(file);
        let (mut open, mut index) = (Vec::new(), 0);
        while let Some(entry) = outline.entries.get(index) {
            let mut skips_arm = false;
            match &entry.kind {
                EntryKind::Define(name) => {
                    self.change(name, Knowledge::Defined(file, Some(index as u32)))
                }
                EntryKind::Undefine(name) => self.change(name, Knowledge::Undefined),
                EntryKind::Include(Some(header)) => self.include(*header),
                EntryKind::ComputedInclude(name) => self.include_any(file, name),
                EntryKind::Conditional { .. } => match self.decide(file, &outline, index) {
                    Some(holds) => {
                        open.push(Open::Decided);
                        skips_arm = !holds;
                    }
                    None => open.push(Open::Undecided {
                        mark: self.state.mark(),
                        touched: Vec::new(),
                        arms: 1,
                    }),
                },
                EntryKind::Else(_) => match open.last_mut() {
                    Some(Open::Undecided {
                        mark,
                        touched,
                        arms,
                    }) => {
                        touched.extend(
                            self.state
                                .roll_back(*mark)
                                .into_iter()
                                .map(|(name, _)| name),
                        );
                        *arms += 1;
                        // A third arm is live together with the first.
                        if *arms > 2 {
                            self.state.forget(touched.iter().copied());
                        }
                    }
                    _ => skips_arm = true,
                },
                EntryKind::Endif => self.close(open.pop()),
                EntryKind::Unknown(name) if !self.hazards.has(name.key, Hazard::IsDefined) => {}
                EntryKind::Stray | EntryKind::Unknown(_) => {
                    self.state.forget(0..self.state.known().len());
                    self.held_back = true;
                }
                EntryKind::Include(None) | EntryKind::Other => {}
            }
            if skips_arm {
                // The directive that ends a dead arm starts a live one, or closes the conditional.
                index = outline
                    .directives_of(index)
                    .nth(1)
                    .expect("a decided conditional is closed");
                if let EntryKind::Endif = outline.entries[index].kind {
                    open.pop();
                }
            }
            index += 1;
        }
        while !open.is_empty() {
            self.close(open.pop());
        }
    }

    fn close(&mut self, conditional: Option<Open>) {
        if let Some(Open::Undecided { mark, touched, .. }) = conditional {
            let in_last_arm = self.state.roll_back(mark).into_iter().map(|(name, _)| name);
            self.state.forget(touched.into_iter().chain(in_last_arm));
        }
    }

    fn change(&mut self, name: &Word, knowledge: Knowledge) {
        if let Some(name) = self.given.index(name.key) {
            self.state.set(name, knowledge);
        }
    }

    fn knowledge_of(&self, name: &Word) -> Knowledge {
        self.given
            .index(name.key)
            .map_or(Knowledge::Unknown, |name| self.state.known()[name])
    }

    /// Judges a conditional, and tells whether it holds if that is sure.
    fn decide(&mut self, file: FileId, outline: &Outline, index: usize) -> Option<bool> {
        let entry = &outline.entries[index];
        let EntryKind::Conditional {
            names,
            wanted,
            arms,
        } = &entry.kind
        else {
            return None;
        };
        let (names, readers_before) = (outline.names_in(names), self.stale_readers);
        let (verdict, several_values) =
            match (wanted, names.first().map(|name| self.knowledge_of(name))) {
                (Some(_), None | Some(Knowledge::Unknown)) => return None,
                (Some(wanted), Some(knowledge)) => (
                    Verdict::Decided(*wanted == (knowledge != Knowledge::Undefined)),
                    false,
                ),
                (None, _) => self.judge(file, entry, names)?,
            };
        if !arms.is_regular || matches!(verdict, Verdict::Undecided) {
            return None;
        }
        let is_source = self.files.len() == 1;
        let obstacle = match several_values {
            true => Some("a macro in it is defined as more than one value".to_owned()),
            false => is_source
                .then(|| self.call_around(file, outline, index))
                .flatten(),
        };
        if let Some(obstacle) = obstacle {
            self.held_back = true;
            if is_source {
                self.draft.refuse(
                    keyword_of(file, entry),
                    format!("this conditional is left, as {obstacle}"),
                );
            }
            return None;
        }
        let holds = match verdict {
            Verdict::Decided(holds) => Some(holds),
            _ => None,
        };
        if is_source {
            self.verdicts.push((index, verdict, readers_before));
        }
        holds
    }

    /// The verdict on an `#if`, and whether a macro in it is seen to be several values.
    fn judge(&mut self, file: FileId, entry: &Entry, names: &[Word]) -> Option<(Verdict, bool)> {
        let has_stale_operand = self.outlines.sources.rules().stale_unary_operand;
        if !has_stale_operand
            && names
                .iter()
                .all(|name| self.knowledge_of(name) == Knowledge::Unknown)
        {
            return None;
        }
        let Judgement {
            verdict,
            unknown_values,
            reads_stale_operand,
        } = condition::judge(
            self.outlines,
            self.given,
            self.state.known(),
            file,
            entry.line.clone(),
        );
        let mut any_has = |hazard| {
            unknown_values
                .iter()
                .any(|&name| self.hazards.has(name, hazard))
        };
        if reads_stale_operand || (has_stale_operand && any_has(Hazard::StartsWithUnary)) {
            self.stale_readers += 1;
        }
        let several_values =
            !matches!(verdict, Verdict::Undecided) && any_has(Hazard::SeveralValues);
        Some((verdict, several_values))
    }

    /// Why a conditional of the source must stay, if any of its directives is inside a macro's call.
    /// There all its arms are read as actuals before any directive is carried out.
    fn call_around(
        &mut self,
        file: FileId,
        outline: &Outline,
        conditional: usize,
    ) -> Option<String> {
        let text = self.outlines.sources.text(file);
        let name = outline.directives_of(conditional).find_map(|index| {
            let caller = outline.entries[index].caller? as usize;
            while let Some(&(name, around)) = outline
                .callers
                .get(self.calls.len())
                .filter(|_| self.calls.len() <= caller)
            {
                let is_call = self.hazards.has(name.key, Hazard::TakesActuals);
                self.calls.push(if is_call {
                    Some(name)
                } else {
                    around.and_then(|around| self.calls[around as usize])
                });
            }
            let name = self.calls[caller]?;
            let between = &text[name.end as usize..outline.entries[index].line.start as usize];
            if between.trim_ascii().is_empty() && !outline.may_supply_parenthesis(conditional, text)
            {
                return self.calls[outline.callers[caller].1? as usize];
            }
            Some(name)
        })?;
        let name = &text[name.start as usize..name.end as usize];
        Some(format!("it stands among the actuals of {}", quoted(name)))
    }

    fn include(&mut self, header: FileId) {
        if !self.outlines.get(header).is_balanced {
            self.unbalanced_header = Some(header);
        }
        if self.files.contains(&header) || self.files.len() > limits::INCLUDE_DEPTH {
            return self.include_again(header);
        }
        let key = (header, self.state.known().to_vec());
        let effect = self.effects.get(&key).cloned().unwrap_or_else(|| {
            self.note_inclusion(header);
            let (mark, readers) = (self.state.mark(), self.stale_readers);
            self.files.push(header);
            self.walk(header);
            self.files.pop();
            let effect = Effect {
                changes: self.state.roll_back(mark),
                reads_stale_operand: self.stale_readers > readers,
            };
            self.effects.insert(key, effect.clone());
            effect
        });
        self.stale_readers += usize::from(effect.reads_stale_operand);
        for (name, knowledge) in effect.changes {
            self.state.set(name, knowledge);
        }
    }

    /// A header that includes itself may do, any number of times, whatever any arm of it does.
    fn include_again(&mut self, header: FileId) {
        let files = self.outlines.reach(header);
        self.held_back = true;
        for entry in files.iter().flat_map(|(_, outline)| &outline.entries) {
            match &entry.kind {
                EntryKind::Define(name) | EntryKind::Undefine(name) => {
                    self.change(name, Knowledge::Unknown)
                }
                EntryKind::Conditional { wanted: None, .. } => {
                    self.stale_readers +=
                        usize::from(self.outlines.sources.rules().stale_unary_operand)
                }
                _ => {}
            }
        }
        files
            .iter()
            .for_each(|(file, _)| self.note_inclusion(*file));
    }

    /// Follows `#include NAME` into each header that the macro could name.
    fn include_any(&mut self, includer: FileId, name: &Word) {
        let mut touched = Vec::new();
        for header in self
            .outlines
            .named_headers(self.hazards.files(), includer, name.key)
        {
            let mark = self.state.mark();
            self.include(header);
            touched.extend(self.state.roll_back(mark).into_iter().map(|(name, _)| name));
        }
        self.held_back |= !touched.is_empty();
        self.state.forget(touched);
    }

    fn note_inclusion(&mut self, header: FileId) {
        if self.outlines.sources.is_operand(header) {
            self.inclusions.push((header, self.state.known().to_vec()));
        }
    }
}

fn keyword_of(file: FileId, entry: &Entry) -> Extent {
    Extent {
        file,
        start: entry.keyword,
        end: entry.keyword,
    }
}
