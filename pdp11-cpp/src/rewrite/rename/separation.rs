//! Decides which names of each clash change, and to what.

use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::cut;
use super::sites::{LINKED, Obstacle, Sites};
use super::{invent, reserved};
use crate::bytes::printable;

/// Names that the toolchain takes for one, for [`Renamer::separate`](super::Renamer::separate).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clash {
    /// They are meant to differ. The first keeps its spelling, unless another has to.
    Distinct(Vec<Vec<u8>>),
    /// The code may mean them as one, so they are only reported.
    Doubtful {
        /// The name that nothing defines.
        undefined: Vec<u8>,
        /// The name that it is taken for.
        other: Vec<u8>,
    },
}

pub(super) struct Separation<'s> {
    sites: &'s Sites<'s>,
    is_fixed: &'s dyn Fn(&[u8]) -> bool,
    is_reserved: &'s dyn Fn(&[u8]) -> bool,
    /// The first 7 bytes of every name, old or new.
    stems: FxHashSet<Vec<u8>>,
    pub new_names: FxHashMap<&'s [u8], Vec<u8>>,
    pub obstacles: Vec<Obstacle>,
}

impl<'s> Separation<'s> {
    pub fn new(
        sites: &'s Sites,
        is_fixed: &'s dyn Fn(&[u8]) -> bool,
        is_reserved: &'s dyn Fn(&[u8]) -> bool,
    ) -> Self {
        let pasted = sites.pasted.wholes.keys().map(Vec::as_slice);
        let present = sites.index.spellings().chain(pasted);
        Self {
            sites,
            is_fixed,
            is_reserved,
            stems: present.map(|name| cut(name, LINKED).to_vec()).collect(),
            new_names: FxHashMap::default(),
            obstacles: Vec::new(),
        }
    }

    pub fn add(&mut self, clash: &'s Clash) {
        match clash {
            Clash::Distinct(names) => self.separate(names),
            Clash::Doubtful { undefined, other } => {
                let [shown, other] = [undefined, other].map(|name| printable(name));
                let why = format!(
                    "`{shown}` is taken for `{other}`, and the sources don't define it; \
                     spell them alike if they are one"
                );
                self.refuse(undefined, why);
            }
        }
    }

    fn separate(&mut self, names: &'s [Vec<u8>]) {
        let names = names.iter().map(Vec::as_slice);
        let names = Vec::from_iter(names.filter(|name| !self.new_names.contains_key(name)));
        if names.len() < 2 {
            return;
        }
        let (stuck, free): (Vec<&[u8]>, Vec<&[u8]>) = names.iter().partition(|name| {
            (self.is_fixed)(name)
                || self.is_built_in(name)
                || !self.sites.obstacles(name).is_empty()
        });
        if let [first, second, ..] = stuck[..] {
            for &name in &stuck {
                self.explain(name, if name == first { second } else { first });
            }
        }
        let keeper = stuck.first().unwrap_or(&names[0]);
        // Each name starts at its own number, so that a large group needs no long search.
        for (number, name) in (2..).zip(free.into_iter().filter(|name| name != keeper)) {
            let new = invent::spellings(name, keeper, number).find(|new| {
                !self.stems.contains(cut(new, LINKED))
                    && !(self.is_reserved)(new)
                    && !self.is_built_in(new)
                    && !reserved::is_assembler_word(new)
            });
            let new = new.expect("the spellings have no end");
            self.stems.insert(cut(&new, LINKED).to_vec());
            self.new_names.insert(name, new);
        }
    }

    fn is_built_in(&self, name: &[u8]) -> bool {
        reserved::objection(name, self.sites.index.sources.rules()).is_some()
    }

    /// Says why a name still clashes, unless it is the system's.
    fn explain(&mut self, name: &[u8], rival: &[u8]) {
        if self.sites.foreign(name).is_some() {
            return;
        }
        let (own, rival) = (self.sites.obstacles(name), printable(rival));
        if own.is_empty() {
            let shown = printable(name);
            self.refuse(
                name,
                format!("`{shown}` clashes with `{rival}`, and neither can be renamed safely"),
            );
        }
        let in_full = |(place, why)| (place, format!("{why}; it clashes with `{rival}`"));
        self.obstacles.extend(own.into_iter().map(in_full));
    }

    fn refuse(&mut self, name: &[u8], why: String) {
        let first = self.sites.of(name).next();
        self.obstacles.extend(first.map(|site| (site.place, why)));
    }
}
