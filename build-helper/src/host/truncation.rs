//! Names that the PDP-11's toolchain cuts to one, and that the host would keep apart.

use super::draft::Draft;
use super::unit::Unit;
use crate::Map;
use crate::c::{self, Entity, Role};

/// A message for each two names that the host keeps apart, and the PDP-11's toolchain doesn't.
pub(super) fn clashes(units: &[Unit]) -> Vec<String> {
    let mut messages = Vec::new();
    let mut refuse = |[(first_unit, first), (unit, second)]: [(&Unit, usize); 2]| {
        let [one, other] = [
            first_unit.words(first..first + 1),
            unit.words(second..second + 1),
        ];
        let cause = format!(
            "`{other}` and `{one}` are one name on the PDP-11, but two on the host; rename one"
        );
        messages.push(unit.message(second, "error", &cause));
        messages.push(first_unit.message(first, "note", &format!("`{one}` is here")));
    };
    let mut externals = Map::default();
    for unit in units {
        let mut own = Map::default();
        for clash in c::clashes(&unit.occurrences)
            .iter()
            .filter(|clash| clash.is_silent_fault())
        {
            refuse([clash.first, clash.second].map(|name| (unit, unit.token_at(name.offset))));
        }
        for (index, name) in unit.names() {
            let linked = c::linked(name.name);
            if name.entity == Entity::External
                && name.role != Role::Declaration
                && own.insert(linked, ()).is_none()
            {
                let (first_unit, first) = *externals.entry(linked).or_insert((unit, index));
                if first_unit.word(first) != name.name {
                    refuse([(first_unit, first), (unit, index)]);
                }
            }
        }
    }
    messages
}

/// The spelling that stands for each external, by the part of its name that the linker keeps. It is
/// that of the first definition, if there is one.
pub(super) fn spellings<'s>(units: &[Unit<'s>]) -> Map<&'s [u8], &'s [u8]> {
    let names = units.iter().flat_map(|unit| &unit.occurrences);
    let definitions =
        names.filter(|name| (name.entity, name.role) == (Entity::External, Role::Definition));
    definitions
        .rev()
        .map(|name| (c::linked(name.name), name.name))
        .collect()
}

/// Makes one name of the externals that agree in seven bytes, for code that relies on that.
pub(super) fn merge(unit: &Unit, draft: &mut Draft, spellings: &Map<&[u8], &[u8]>) {
    for (index, name) in unit
        .names()
        .filter(|(_, name)| name.entity == Entity::External)
    {
        if let Some(&spelling) = spellings.get(c::linked(name.name))
            && spelling != name.name
        {
            draft.replace(index, spelling);
        }
    }
}
