//! What macros do with their actuals, as far as their bodies tell: they can quote and paste them.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{Index, WordId};
use super::words::WordKind;

/// Calls are followed through this many bodies, and a macro keeps this many of its pastes.
const DEEPEST: usize = 64;
const MOST_PASTES: usize = 1024;

/// Where copies of a word end up.
#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    pub in_code: bool,
    pub in_quotes: bool,
}

impl Fate {
    fn add(&mut self, other: Self) {
        self.in_code |= other.in_code;
        self.in_quotes |= other.in_quotes;
    }
}

/// Words that become one.
#[derive(Clone)]
pub(super) struct Paste {
    pub pieces: Vec<WordId>,
    /// The first piece, or the name of the call that joins them.
    pub place: WordId,
}

/// What one definition does.
#[derive(Default)]
struct Effect {
    /// One for each formal.
    fates: Vec<Fate>,
    /// Those of its pastes that have a formal among their pieces.
    pastes: Vec<Paste>,
}

pub(super) struct Effects<'a> {
    /// The macros that quote or paste, by themselves or through others.
    unusual: FxHashSet<&'a [u8]>,
    known: RefCell<FxHashMap<(usize, usize), Rc<Effect>>>,
}

impl<'a> Effects<'a> {
    pub fn new(index: &Index<'a>) -> Self {
        let (mut waiting, mut users) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for file in &index.files {
            for definition in &file.found.definitions {
                let name = file.spelling(definition.name);
                for at in definition.body.clone() {
                    let word = &file.found.words[at];
                    if word.is_joined || matches!(word.kind, WordKind::QuotedFormal(_)) {
                        waiting.push(name);
                    } else if matches!(word.kind, WordKind::Plain | WordKind::Symbol) {
                        users.entry(file.spelling(at)).or_default().push(name);
                    }
                }
            }
        }
        let mut unusual = FxHashSet::default();
        while let Some(name) = waiting.pop() {
            unusual.insert(name);
            waiting.extend(users.remove(name).into_iter().flatten());
        }
        let known = RefCell::default();
        Self { unusual, known }
    }

    pub fn fate(&self, index: &Index, id: WordId) -> Fate {
        self.fate_at(index, id, 0)
    }

    /// Every paste in a file. Those in bodies may have formals among their pieces.
    pub fn pastes(&self, index: &Index, file: usize) -> Vec<Paste> {
        self.pastes_in(index, file, 0..index.files[file].found.words.len(), 0)
    }

    fn fate_at(&self, index: &Index, id: WordId, depth: usize) -> Fate {
        let found = &index.files[id.file].found;
        let (mut in_code, mut in_quotes) = (true, false);
        // Actuals are not expanded, so an outer call's quotes hide the calls within.
        for actual in found.actuals_around(id.word).take(DEEPEST) {
            let mut fate = Fate::default();
            for effect in self.of_name(index, id.file, found.callee(actual), depth) {
                let own = effect.fates.get(actual.number as usize);
                fate.add(own.copied().unwrap_or_default());
            }
            in_quotes |= fate.in_quotes;
            in_code &= fate.in_code || !fate.in_quotes;
        }
        Fate { in_code, in_quotes }
    }

    fn pastes_in(
        &self,
        index: &Index,
        file: usize,
        words: Range<usize>,
        depth: usize,
    ) -> Vec<Paste> {
        let (found, id) = (&index.files[file].found, |word| WordId { file, word });
        let mut pastes: Vec<Paste> = Vec::new();
        for at in words.clone().filter(|&at| found.words[at].is_joined) {
            let place = id(at - 1);
            match pastes.last_mut() {
                Some(paste) if found.words[at - 1].is_joined => paste.pieces.push(id(at)),
                _ => pastes.push(Paste {
                    pieces: vec![place, id(at)],
                    place,
                }),
            }
        }
        let first = found.calls.partition_point(|call| call.name < words.start);
        let calls = (first..found.calls.len()).take_while(|&at| found.calls[at].name < words.end);
        for call in calls {
            let name = found.calls[call].name;
            for effect in self.of_name(index, file, name, depth) {
                pastes.extend(effect.pastes.iter().map(|paste| Paste {
                    pieces: with_actuals(index, &paste.pieces, file, call),
                    place: id(name),
                }));
            }
        }
        pastes
    }

    /// The effect of each unusual definition that a word may call.
    fn of_name(&self, index: &Index, file: usize, word: usize, depth: usize) -> Vec<Rc<Effect>> {
        let name = index.files[file].spelling(word);
        if !self.unusual.contains(name) || depth == DEEPEST {
            return Vec::new();
        }
        let definitions = index.definitions_for(name, file).into_iter();
        definitions
            .map(|definition| self.of_definition(index, definition, depth + 1))
            .collect()
    }

    fn of_definition(&self, index: &Index, key: (usize, usize), depth: usize) -> Rc<Effect> {
        if let Some(effect) = self.known.borrow().get(&key) {
            return effect.clone();
        }
        // A macro that leads back to itself finds this empty effect.
        self.known.borrow_mut().insert(key, Rc::default());
        let (file, definition) = (key.0, index.definition(key));
        let (words, body) = (&index.files[file].found.words, definition.body.clone());
        let effect = match definition.formals {
            // It may be another name for a macro that has formals.
            None if body.len() == 1 => self.of_name(index, file, body.start, depth).pop(),
            None => None,
            Some(count) => {
                let mut fates = vec![Fate::default(); count];
                for word in body.clone() {
                    match words[word].kind {
                        WordKind::QuotedFormal(number) => fates[number as usize].in_quotes = true,
                        WordKind::Formal(number) => fates[number as usize].add(self.fate_at(
                            index,
                            WordId { file, word },
                            depth,
                        )),
                        _ => {}
                    }
                }
                let mut pastes = self.pastes_in(index, file, body, depth);
                pastes.retain(|paste| paste.pieces.iter().any(|&id| formal(index, id).is_some()));
                pastes.truncate(MOST_PASTES);
                Some(Rc::new(Effect { fates, pastes }))
            }
        };
        let effect = effect.unwrap_or_default();
        self.known.borrow_mut().insert(key, effect.clone());
        effect
    }
}

/// The number of the formal that a word is.
pub(super) fn formal(index: &Index, id: WordId) -> Option<u32> {
    match index.files[id.file].found.words[id.word].kind {
        WordKind::Formal(number) => Some(number),
        _ => None,
    }
}

/// The pieces of a paste, with each formal replaced by the end of a call's actual that touches it.
fn with_actuals(index: &Index, pieces: &[WordId], file: usize, call: usize) -> Vec<WordId> {
    let (text, found) = (index.files[file].text, &index.files[file].found);
    let inside = found.calls[call].name + 1..found.calls[call].end;
    let mut replaced = Vec::new();
    for (position, &piece) in pieces.iter().enumerate() {
        let Some(number) = formal(index, piece) else {
            replaced.push(piece);
            continue;
        };
        let words = Vec::from_iter(inside.clone().filter(|&at| {
            let actual = found.words[at].actual;
            actual.is_some_and(|one| (one.call as usize, one.number) == (call, number))
        }));
        let mut runs = words.chunk_by(|_, &next| found.words[next].is_joined);
        let run = match position {
            0 => runs.next_back().filter(|run| {
                let last = &found.words[run[run.len() - 1]];
                b",)".contains(&text[last.end as usize])
            }),
            _ => runs.next().filter(|run| {
                let first = &found.words[run[0]];
                b"(,".contains(&text[first.start as usize - 1])
            }),
        };
        replaced.extend(run.into_iter().flatten().map(|&word| WordId { file, word }));
    }
    replaced.truncate(DEEPEST);
    replaced
}
