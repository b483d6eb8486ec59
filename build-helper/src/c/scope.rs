//! Records occurrences, and resolves each one twice: by its full spelling, as its author reads it,
//! and by its first eight bytes, as the compiler does.

use super::occurrence::{Entity, Occurrence, Role, compiled};
use super::token::Token;
use crate::Map;

/// Names of different spaces never meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Space {
    Ordinary,
    Member,
    Tag,
    /// The labels of the function with this number.
    Label(usize),
}

type Key<'t> = (Space, &'t [u8]);

#[derive(Clone, Copy)]
struct Binding {
    occurrence: usize,
    depth: usize,
}

/// The declarations in scope under one way of telling names apart.
#[derive(Default)]
struct Table<'t> {
    visible: Map<Key<'t>, Binding>,
    /// What each declaration in an open block hides, to be put back when the block ends.
    hidden: Vec<(usize, Key<'t>, Option<Binding>)>,
}

impl<'t> Table<'t> {
    fn bind(&mut self, key: Key<'t>, binding: Binding) -> Option<Binding> {
        let old = self.visible.insert(key, binding);
        if binding.depth > 0 {
            self.hidden.push((binding.depth, key, old));
        }
        old
    }

    fn leave(&mut self, depth: usize) {
        while let Some((_, key, old)) = self.hidden.pop_if(|(inner, ..)| *inner == depth) {
            match old {
                Some(binding) => self.visible.insert(key, binding),
                None => self.visible.remove(&key),
            };
        }
    }
}

#[derive(Default)]
pub(super) struct Scopes<'t> {
    occurrences: Vec<Occurrence<'t>>,
    as_written: Table<'t>,
    /// Only names of eight bytes or more, as no shorter one can be mistaken.
    as_compiled: Table<'t>,
    depth: usize,
    functions: usize,
}

impl<'t> Scopes<'t> {
    pub fn is_at_file_level(&self) -> bool {
        self.depth == 0
    }

    pub fn enter(&mut self) {
        self.functions += usize::from(self.depth == 0);
        self.depth += 1;
    }

    pub fn leave(&mut self) {
        self.as_written.leave(self.depth);
        self.as_compiled.leave(self.depth);
        self.depth = self.depth.saturating_sub(1);
    }

    pub fn finish(self) -> Vec<Occurrence<'t>> {
        self.occurrences
    }

    /// Whether the compiler reads the name as a type.
    pub fn is_typedef(&self, name: &[u8]) -> bool {
        let found = self.compiler_finds(Space::Ordinary, name);
        found
            .or_else(|| self.author_finds(Space::Ordinary, name))
            .is_some_and(|index| self.occurrences[index].entity == Entity::Typedef)
    }

    pub fn declare(&mut self, name: Token<'t>, mut entity: Entity, role: Role) {
        // `static f();` makes a later `f() {}` static too.
        if entity == Entity::External && self.meaning(name.text) == Some(Entity::FileStatic) {
            entity = Entity::FileStatic;
        }
        let space = self.space_of(entity);
        let is_global =
            role == Role::ImplicitUse || matches!(space, Space::Member | Space::Label(_));
        let binding = Binding {
            occurrence: self.occurrences.len(),
            depth: if is_global { 0 } else { self.depth },
        };
        self.as_written.bind((space, name.text), binding);
        let mut mistaken_for = None;
        if name.text.len() >= 8 {
            let old = self.as_compiled.bind((space, compiled(name.text)), binding);
            let same_scope = old.filter(|old| old.depth == binding.depth);
            mistaken_for = same_scope.map(|old| old.occurrence);
        }
        self.record(name, entity, role, mistaken_for);
    }

    /// Records a use of a member, a tag or a label, any of which may be declared later.
    pub fn mention(&mut self, name: Token<'t>, entity: Entity) {
        let space = self.space_of(entity);
        let found = self.compiler_finds(space, name.text);
        if found.or(self.author_finds(space, name.text)).is_none() {
            return self.declare(name, entity, Role::Use);
        }
        self.record(name, entity, Role::Use, found);
    }

    /// Records a use of an ordinary name. A call declares its function, as does any use outside a
    /// function.
    pub fn refer(&mut self, name: Token<'t>, is_call: bool) {
        let found = self.compiler_finds(Space::Ordinary, name.text);
        let has_symbol = found.map(|index| self.occurrences[index].entity.has_symbol());
        match (self.meaning(name.text), has_symbol) {
            (Some(entity), _) => self.record(name, entity, Role::Use, found),
            (None, Some(true)) => self.record(name, Entity::External, Role::ImplicitUse, found),
            (None, None) if is_call || self.is_at_file_level() => {
                self.declare(name, Entity::External, Role::ImplicitUse);
            }
            (None, _) => self.record(name, Entity::Undeclared, Role::Use, found),
        }
    }

    fn record(&mut self, name: Token<'t>, entity: Entity, role: Role, found: Option<usize>) {
        self.occurrences.push(Occurrence {
            name: name.text,
            offset: name.start,
            entity,
            role,
            mistaken_for: found.filter(|&index| self.occurrences[index].name != name.text),
        });
    }

    fn meaning(&self, name: &[u8]) -> Option<Entity> {
        Some(self.occurrences[self.author_finds(Space::Ordinary, name)?].entity)
    }

    fn author_finds(&self, space: Space, name: &[u8]) -> Option<usize> {
        Some(self.as_written.visible.get(&(space, name))?.occurrence)
    }

    fn compiler_finds(&self, space: Space, name: &[u8]) -> Option<usize> {
        Some(
            self.as_compiled
                .visible
                .get(&(space, name.get(..8)?))?
                .occurrence,
        )
    }

    fn space_of(&self, entity: Entity) -> Space {
        match entity {
            Entity::Member => Space::Member,
            Entity::Tag => Space::Tag,
            Entity::Label => Space::Label(self.functions),
            _ => Space::Ordinary,
        }
    }
}
