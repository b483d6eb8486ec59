//! A header's dealings with the macro table.

use rustc_hash::FxHashMap;

use crate::macros::{Macro, MacroKind, MacroTable, Name, OwnedName};

/// One use of the macro table while a header is recorded.
pub(super) enum Access<'s> {
    Absent(OwnedName),
    /// The macro was found, but its body has not mattered so far.
    Found(&'s Macro<'s>),
    /// The macro's body mattered.
    Used(&'s Macro<'s>),
    Defined(&'s Macro<'s>),
    Undefined(&'s Macro<'s>),
    /// An inner header's digest was replayed.
    Replayed(&'s Usage),
}

/// What a header needs of the table, and what it leaves there.
#[derive(Default)]
pub(crate) struct Usage {
    absent: Vec<OwnedName>,
    /// The names that must be macros of a certain kind, with any body.
    present: Vec<(OwnedName, MacroKind)>,
    /// The macros that must be as they were, the shortest first.
    used: Vec<Macro<'static>>,
    defined: Vec<Macro<'static>>,
    undefined: Vec<OwnedName>,
}

/// What a header needs one name to be when it starts.
#[derive(Clone, Copy)]
enum Need<'e> {
    Absent,
    Present(MacroKind),
    Same(&'e Macro<'e>),
}

#[derive(Default)]
struct History<'e> {
    need: Option<Need<'e>>,
    /// What the name was last changed to, if it was changed.
    change: Option<Option<&'e Macro<'e>>>,
}

struct Histories<'e>(FxHashMap<Name<'e>, History<'e>>);

impl<'e> Histories<'e> {
    /// Once a header has changed a name, its later looks at it depend on nothing outside.
    fn need(&mut self, name: Name<'e>, need: Need<'e>) {
        let history = self.0.entry(name).or_default();
        if history.change.is_none() && !matches!(history.need, Some(Need::Same(_))) {
            history.need = Some(need);
        }
    }

    fn change(&mut self, name: Name<'e>, definition: Option<&'e Macro<'e>>) {
        self.0.entry(name).or_default().change = Some(definition);
    }

    fn take_in(&mut self, inner: &'e Usage) {
        for name in &inner.absent {
            self.need(name.borrow(), Need::Absent);
        }
        for (name, kind) in &inner.present {
            self.need(name.borrow(), Need::Present(*kind));
        }
        for used in &inner.used {
            self.need(used.name(), Need::Same(used));
        }
        for new in &inner.defined {
            self.change(new.name(), Some(new));
        }
        for name in &inner.undefined {
            self.change(name.borrow(), None);
        }
    }
}

impl Usage {
    pub(super) fn of(accesses: &[Access]) -> Self {
        let mut histories = Histories(FxHashMap::with_capacity_and_hasher(
            accesses.len(),
            Default::default(),
        ));
        for access in accesses {
            match access {
                Access::Absent(name) => histories.need(name.borrow(), Need::Absent),
                Access::Found(found) => histories.need(found.name(), Need::Present(found.kind)),
                Access::Used(used) => histories.need(used.name(), Need::Same(used)),
                Access::Defined(new) => histories.change(new.name(), Some(new)),
                Access::Undefined(old) => histories.change(old.name(), None),
                Access::Replayed(inner) => histories.take_in(inner),
            }
        }
        let mut usage = Self::default();
        for (name, History { need, change }) in histories.0 {
            match need {
                Some(Need::Absent) => usage.absent.push(name.into_owned()),
                Some(Need::Present(kind)) => usage.present.push((name.into_owned(), kind)),
                Some(Need::Same(used)) => usage.used.push(used.to_static()),
                None => {}
            }
            match change {
                Some(Some(new)) => usage.defined.push(new.to_static()),
                Some(None) => usage.undefined.push(name.into_owned()),
                None => {}
            }
        }
        usage.used.sort_by_key(|used| used.body().len());
        usage
    }

    /// Bodies are compared last, so that a digest that doesn't apply is rejected cheaply.
    pub fn holds_in(&self, table: &MacroTable) -> bool {
        let (filter, mut absent) = (table.filter(), self.absent.as_slice());
        while let [name, rest @ ..] = absent {
            if filter.passes(name.key.head) && table.find(name.borrow()).is_some() {
                return false;
            }
            absent = rest;
        }
        let is_present = |(name, kind): &(OwnedName, _)| {
            table
                .find(name.borrow())
                .is_some_and(|found| found.kind == *kind)
        };
        let is_same = |used: &Macro| {
            let found = table.find(used.name());
            found.is_some_and(|found| {
                found.spelled_name() == used.spelled_name() && found.expands_like(used)
            })
        };
        self.present.iter().all(is_present) && self.used.iter().all(is_same)
    }

    pub fn apply_to<'s>(&'s self, table: &mut MacroTable<'s>) {
        for name in &self.undefined {
            table.undefine(name.borrow());
        }
        for new in &self.defined {
            table.define(new);
        }
    }
}
