//! What including a header did, and what that depended on.
//!
//! Scanning is a function of the header, the session's options and the macros that it looks up.
//! Where those macros are as they were, the recorded result is the result.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::SearchId;
use crate::macros::{Macro, MacroTable, Name, NameKey};

/// A header's first scan is not recorded: most are never included again.
const SCANS_BEFORE_RECORDING: usize = 1;
const DIGESTS_PER_HEADER: usize = 32;

/// One use of the macro table while a header is recorded.
pub(crate) enum Event<'s> {
    Absent(Name<'s>),
    Found(&'s Macro<'s>),
    Defined(&'s Macro<'s>),
    Undefined(&'s Macro<'s>),
    Replayed(&'s Digest),
}

/// A digest's dealings with the macro table.
#[derive(Default)]
pub(crate) struct Usage {
    /// The names that must not be macros: those that fit their key, and the others.
    absent: Vec<NameKey>,
    absent_long: Vec<Box<[u8]>>,
    required: Vec<Macro<'static>>,
    defined: Vec<Macro<'static>>,
    undefined: Vec<Macro<'static>>,
}

pub(crate) struct Digest {
    pub usage: Usage,
    pub output: Box<[u8]>,
    /// The header's own includes, and theirs, in order.
    pub includes: Box<[SearchId]>,
    pub included_size: usize,
    /// The stale operand before and after, where the header has an `#if` and the dialect has one.
    pub stale_operand: Option<(i32, i32)>,
}

#[derive(Default)]
pub(crate) struct Digests {
    slots: OnceLock<Box<[OnceLock<Box<Digest>>; DIGESTS_PER_HEADER]>>,
    scans: AtomicUsize,
}

impl Digests {
    pub fn iter(&self) -> impl Iterator<Item = &Digest> {
        let slots = self.slots.get().map_or(&[][..], |slots| &slots[..]);
        slots.iter().map_while(|slot| Some(&**slot.get()?))
    }

    /// Counts a scan, and tells whether to record it.
    pub fn want_another(&self) -> bool {
        let scans = self.scans.fetch_add(1, Relaxed);
        (SCANS_BEFORE_RECORDING..SCANS_BEFORE_RECORDING + DIGESTS_PER_HEADER).contains(&scans)
    }

    pub fn add(&self, digest: Digest) {
        let mut digest = Box::new(digest);
        for slot in self.slots.get_or_init(Box::default).iter() {
            match slot.set(digest) {
                Ok(()) => return,
                Err(refused) => digest = refused,
            }
        }
    }
}

/// For each name, whether it was changed, and to what.
type Changes<'e> = FxHashMap<Name<'e>, Option<(&'e Macro<'e>, bool)>>;

impl Usage {
    /// Only the first look at a name depends on the outside, and only the last change remains.
    pub fn of(events: &[Event]) -> Self {
        let mut usage = Self::default();
        let mut changes = Changes::with_capacity_and_hasher(events.len(), Default::default());
        for event in events {
            match event {
                Event::Absent(name) => usage.absent(&mut changes, *name),
                Event::Found(found) => usage.found(&mut changes, found),
                Event::Defined(new) => Self::changed(&mut changes, new, true),
                Event::Undefined(old) => Self::changed(&mut changes, old, false),
                Event::Replayed(Digest { usage: inner, .. }) => {
                    for &key in &inner.absent {
                        usage.absent(&mut changes, Name { key, long: None });
                    }
                    for bytes in &inner.absent_long {
                        usage.absent(&mut changes, Name::new(bytes));
                    }
                    for found in &inner.required {
                        usage.found(&mut changes, found);
                    }
                    for new in &inner.defined {
                        Self::changed(&mut changes, new, true);
                    }
                    for old in &inner.undefined {
                        Self::changed(&mut changes, old, false);
                    }
                }
            }
        }
        for (definition, is_defined) in changes.into_values().flatten() {
            let list = if is_defined {
                &mut usage.defined
            } else {
                &mut usage.undefined
            };
            list.push(definition.to_static());
        }
        usage
    }

    fn absent<'e>(&mut self, changes: &mut Changes<'e>, name: Name<'e>) {
        changes.entry(name).or_insert_with(|| {
            match name.long {
                Some(bytes) => self.absent_long.push(bytes.into()),
                None => self.absent.push(name.key),
            }
            None
        });
    }

    fn found<'e>(&mut self, changes: &mut Changes<'e>, found: &'e Macro<'e>) {
        changes.entry(found.name()).or_insert_with(|| {
            self.required.push(found.to_static());
            None
        });
    }

    fn changed<'e>(changes: &mut Changes<'e>, definition: &'e Macro<'e>, is_defined: bool) {
        changes.insert(definition.name(), Some((definition, is_defined)));
    }

    pub fn holds_in(&self, table: &MacroTable) -> bool {
        for required in &self.required {
            match table.find(required.name()) {
                Some(id) if table.get(id).expands_like(required) => {}
                _ => return false,
            }
        }
        for &key in &self.absent {
            if table.filter.may_have(key.head) && table.find(Name { key, long: None }).is_some() {
                return false;
            }
        }
        self.absent_long
            .iter()
            .all(|bytes| table.find(Name::new(bytes)).is_none())
    }

    pub fn apply_to<'s>(&'s self, table: &mut MacroTable<'s>) {
        for old in &self.undefined {
            if let Some(id) = table.find(old.name()) {
                table.undefine(id);
            }
        }
        for new in &self.defined {
            table.define(new);
        }
    }
}
