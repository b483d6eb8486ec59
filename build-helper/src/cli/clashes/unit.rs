//! What the compiler or the assembler makes of the names in one preprocessed source.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::c::{self, Entity, Occurrence, Role, compiled, linked};
use crate::pipeline::c_names_in_assembler;
use crate::{Map, Set};

pub type Name = Vec<u8>;

/// The ways in which a spelling is used, one bit each.
pub mod usage {
    pub const ORDINARY: u8 = 1;
    pub const MEMBER: u8 = 1 << 1;
    pub const TAG: u8 = 1 << 2;
    pub const LABEL: u8 = 1 << 3;
    pub const NAME_SPACES: u8 = ORDINARY | MEMBER | TAG | LABEL;
    pub const STATIC: u8 = 1 << 4;
    /// It is an external that is used or defined, and so is in the object.
    pub const LINKED: u8 = 1 << 5;
    pub const EXPORTED: u8 = 1 << 6;
    /// Something that is not an external is defined by this name.
    pub const DEFINED_HERE: u8 = 1 << 7;
}

/// One of several names that are taken for one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rival {
    pub name: Name,
    /// It is none for an external, which some other source may define.
    pub is_defined: Option<bool>,
    /// Whether the program can come out wrong with no word from the compiler.
    pub is_silent: bool,
}

#[derive(Default)]
pub struct Unit {
    pub path: PathBuf,
    /// The usage of the linked names, of those that are long enough to clash, and of those asked for.
    pub names: Map<Name, u8>,
    /// The long names that are linked, in the order of their first appearances.
    pub long_externals: Vec<Name>,
    pub clashes: Vec<Vec<Rival>>,
}

impl Unit {
    pub fn of_c(path: PathBuf, text: &[u8], asked_for: &[&[u8]]) -> Self {
        let occurrences = c::occurrences(text);
        let mut unit = Self {
            path,
            clashes: clashes_in(&occurrences),
            ..Self::default()
        };
        for found in &occurrences {
            let usage = usage_of(found);
            if found.name.len() >= 7
                || usage & usage::LINKED != 0
                || asked_for.contains(&found.name)
            {
                unit.add(found.name, usage);
            }
        }
        unit
    }

    pub fn of_assembler(path: PathBuf, text: &[u8]) -> Self {
        let mut unit = Self {
            path,
            ..Self::default()
        };
        for (name, is_defined) in c_names_in_assembler(text) {
            unit.add(
                name,
                usage::LINKED | if is_defined { usage::EXPORTED } else { 0 },
            );
        }
        // A name of exactly 7 bytes is how assembler usually spells a longer one.
        unit.long_externals.retain(|name| name.len() > 7);
        unit
    }

    fn add(&mut self, name: &[u8], usage: u8) {
        let known = match self.names.get_mut(name) {
            Some(known) => known,
            None => self.names.entry(name.to_vec()).or_default(),
        };
        if name.len() >= 7 && usage & !*known & usage::LINKED != 0 {
            self.long_externals.push(name.to_vec());
        }
        *known |= usage;
    }

    /// Whether the name is used in any of these ways.
    pub fn has(&self, name: &[u8], usage: u8) -> bool {
        self.names.get(name).is_some_and(|known| known & usage != 0)
    }

    pub fn names_with(&self, usage: u8) -> impl Iterator<Item = &[u8]> {
        let names = self
            .names
            .iter()
            .filter(move |(_, known)| *known & usage != 0);
        names.map(|(name, _)| &name[..])
    }
}

fn usage_of(found: &Occurrence) -> u8 {
    use usage::*;
    let space = match found.entity {
        Entity::Member => MEMBER,
        Entity::Tag => TAG,
        Entity::Label => LABEL,
        Entity::FileStatic => ORDINARY | STATIC,
        _ => ORDINARY,
    };
    space
        | match (found.entity, found.role) {
            (Entity::External, Role::Definition) => LINKED | EXPORTED,
            (Entity::External, Role::Use | Role::ImplicitUse) => LINKED,
            (_, Role::Definition) => DEFINED_HERE,
            _ => 0,
        }
}

/// The clashing names, grouped by the bytes that they agree in.
fn clashes_in(occurrences: &[Occurrence]) -> Vec<Vec<Rival>> {
    let clashes = c::clashes(occurrences);
    let definitions = occurrences
        .iter()
        .filter(|found| found.role == Role::Definition);
    let definitions = definitions.take_while(|_| !clashes.is_empty());
    let defined = Set::from_iter(definitions.map(|found| (found.name, found.entity)));
    let (mut groups, mut seen) = (BTreeMap::<_, Vec<Rival>>::new(), Set::default());
    for clash in &clashes {
        let cut = if clash.significant == 7 {
            linked
        } else {
            compiled
        };
        let group = groups.entry(cut(clash.first.name)).or_default();
        for found in [clash.first, clash.second] {
            let rival = Rival {
                name: found.name.to_vec(),
                is_defined: (found.entity != Entity::External)
                    .then(|| defined.contains(&(found.name, found.entity))),
                is_silent: clash.is_silent_fault(),
            };
            if seen.insert((cut(clash.first.name), found.name)) {
                group.push(rival);
            }
        }
    }
    groups.into_values().collect()
}
