//! What is known of the given names at a point of a source.

use rustc_hash::FxHashMap;

use crate::directive::DefineOption;
use crate::macros::NameKey;
use crate::rewrite::outline::Outlines;
use crate::source::FileId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Knowledge {
    Unknown,
    Undefined,
    /// An entry of a file defines it or, with no entry, the file of a `-D` does.
    Defined(FileId, Option<u32>),
}

/// The names of `-D` and `-U`, which are the only ones that can be known.
pub(super) struct Given {
    indices: FxHashMap<NameKey, usize>,
    at_start: Vec<Knowledge>,
}

impl Given {
    pub fn new(outlines: &Outlines) -> Self {
        let (sources, options) = (outlines.sources, outlines.sources.options());
        let defined = sources
            .session
            .headers
            .define_options()
            .zip(&options.defines);
        let defined = defined.map(|(file, option)| {
            (
                DefineOption::new(option).name,
                Knowledge::Defined(file, None),
            )
        });
        let undefined = options
            .undefines
            .iter()
            .map(|name| (&name[..], Knowledge::Undefined));
        let mut given = Self {
            indices: FxHashMap::default(),
            at_start: Vec::new(),
        };
        for (name, knowledge) in defined.chain(undefined) {
            let index = *given
                .indices
                .entry(outlines.key_of(name))
                .or_insert(given.at_start.len());
            given.at_start.resize(given.indices.len(), knowledge);
            given.at_start[index] = knowledge;
        }
        given
    }

    #[inline]
    pub fn index(&self, name: NameKey) -> Option<usize> {
        self.indices.get(&name).copied()
    }
}

/// What a file can count on, wherever it is read.
#[derive(Clone, PartialEq)]
pub(super) struct Surroundings {
    pub known: Vec<Knowledge>,
    /// Whether an `#if` outside the file may use the stale operand that the file leaves.
    pub stale_operand_matters: bool,
}

impl Surroundings {
    /// Those of a file that nothing includes.
    pub fn alone(given: &Given) -> Self {
        Self {
            known: given.at_start.clone(),
            stale_operand_matters: false,
        }
    }

    /// Keeps only what holds in `other` too.
    pub fn merge(&mut self, other: &Self) {
        for (known, other) in self.known.iter_mut().zip(&other.known) {
            if known != other {
                *known = Knowledge::Unknown;
            }
        }
        self.stale_operand_matters |= other.stale_operand_matters;
    }
}

/// The knowledge at the present point of a walk, with the changes that led to it.
pub(super) struct State {
    known: Vec<Knowledge>,
    /// Each name that was changed, and what was known of it before.
    changes: Vec<(usize, Knowledge)>,
}

impl State {
    pub fn new(known: Vec<Knowledge>) -> Self {
        Self {
            known,
            changes: Vec::new(),
        }
    }

    pub fn known(&self) -> &[Knowledge] {
        &self.known
    }

    pub fn set(&mut self, name: usize, knowledge: Knowledge) {
        self.changes
            .push((name, std::mem::replace(&mut self.known[name], knowledge)));
    }

    pub fn forget(&mut self, names: impl IntoIterator<Item = usize>) {
        names
            .into_iter()
            .for_each(|name| self.set(name, Knowledge::Unknown));
    }

    /// A point to come back to.
    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    /// Undoes the changes since a mark, and gives each name that they touched, with its last state.
    pub fn roll_back(&mut self, mark: usize) -> Vec<(usize, Knowledge)> {
        let mut touched = Vec::from_iter(
            self.changes[mark..]
                .iter()
                .map(|&(name, _)| (name, self.known[name])),
        );
        touched.sort_unstable_by_key(|&(name, _)| name);
        touched.dedup();
        for (name, before) in self.changes.drain(mark..).rev() {
            self.known[name] = before;
        }
        touched
    }
}
