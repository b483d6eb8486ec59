//! Works out which sources are linked together, since no makefile is read.

use std::collections::BTreeMap;
use std::path::Path;

use super::unit::{Unit, usage};
use crate::{Map, Set};

/// The indices of the units of each program, in order.
///
/// With at most one `main`, all are one program. Otherwise each `main` takes the sources without one
/// in its folder. For each name that it still lacks it takes the nearest source that defines it, if
/// that is in a folder above, or in a library. A library is a folder with no `main`, and also counts
/// as a program, since its members could meet in any link.
pub fn programs(units: &[Unit]) -> Vec<Vec<usize>> {
    let (mains, others): (Vec<usize>, Vec<usize>) =
        (0..units.len()).partition(|&unit| units[unit].has(b"main", usage::EXPORTED));
    if mains.len() < 2 {
        return vec![Vec::from_iter(0..units.len())];
    }
    let mut by_folder = BTreeMap::<_, Vec<usize>>::new();
    for &unit in &others {
        by_folder
            .entry(units[unit].path.parent())
            .or_default()
            .push(unit);
    }
    let with_main = Set::from_iter(mains.iter().map(|&main| units[main].path.parent()));
    let links = Links::new(units, &others, &with_main);
    let program = |&main: &usize| {
        let neighbours = by_folder.get(&units[main].path.parent());
        links.complete(
            [main]
                .iter()
                .chain(neighbours.into_iter().flatten())
                .copied()
                .collect(),
        )
    };
    let mut programs = Vec::from_iter(mains.iter().map(program));
    by_folder.retain(|folder, _| !with_main.contains(folder));
    programs.extend(by_folder.into_values());
    programs
}

/// What each unit defines and needs, of the names that some unit can supply. Those are numbered.
struct Links {
    name_count: usize,
    exports: Vec<Vec<usize>>,
    /// Each is a name, and the unit that would supply it.
    needs: Vec<Vec<(usize, usize)>>,
}

impl Links {
    fn new(units: &[Unit], suppliers: &[usize], with_main: &Set<Option<&Path>>) -> Self {
        let mut names = Map::<_, (usize, Vec<usize>)>::default();
        for &unit in suppliers {
            for name in units[unit].names_with(usage::EXPORTED) {
                let number = names.len();
                names
                    .entry(name)
                    .or_insert((number, Vec::new()))
                    .1
                    .push(unit);
            }
        }
        let folders = units.iter().map(|unit| unit.path.parent());
        let is_library = Vec::from_iter(folders.map(|folder| !with_main.contains(&folder)));
        let exports = |unit: &Unit| {
            let own = unit.names_with(usage::EXPORTED);
            own.filter_map(|name| Some(names.get(name)?.0)).collect()
        };
        let needs = |unit: &Unit| {
            let lacking = unit
                .names_with(usage::LINKED)
                .filter(|name| !unit.has(name, usage::EXPORTED));
            let supplied = lacking.filter_map(|name| names.get(name));
            let need = |(number, candidates): &(usize, Vec<usize>)| {
                let supplier = nearest(units, &unit.path, candidates)?;
                let is_above = || {
                    units[supplier]
                        .path
                        .parent()
                        .is_some_and(|folder| unit.path.starts_with(folder))
                };
                (is_library[supplier] || is_above()).then_some((*number, supplier))
            };
            supplied.filter_map(need).collect()
        };
        Self {
            name_count: names.len(),
            exports: units.iter().map(exports).collect(),
            needs: units.iter().map(needs).collect(),
        }
    }

    /// The members, and all that they need.
    fn complete(&self, mut members: Vec<usize>) -> Vec<usize> {
        let mut is_defined = vec![false; self.name_count];
        let define = |unit: usize, is_defined: &mut [bool]| {
            self.exports[unit]
                .iter()
                .for_each(|&name| is_defined[name] = true)
        };
        members
            .iter()
            .for_each(|&unit| define(unit, &mut is_defined));
        let mut next = 0;
        while let Some(&user) = members.get(next) {
            for &(name, supplier) in &self.needs[user] {
                if !is_defined[name] {
                    define(supplier, &mut is_defined);
                    members.push(supplier);
                }
            }
            next += 1;
        }
        members.sort_unstable();
        members
    }
}

/// The unit that shares the most folders with a path. There is none if two are as near.
fn nearest(units: &[Unit], path: &Path, candidates: &[usize]) -> Option<usize> {
    let nearness = |unit: usize| {
        let [one, other] =
            [path, &units[unit].path].map(|path| path.as_os_str().as_encoded_bytes());
        let shared = one
            .iter()
            .zip(other)
            .take_while(|(one, other)| one == other);
        shared
            .filter(|&(&byte, _)| std::path::is_separator(byte.into()))
            .count()
    };
    let best = candidates.iter().map(|&unit| nearness(unit)).max()?;
    let mut nearest = candidates.iter().filter(|&&unit| nearness(unit) == best);
    nearest.next().copied().filter(|_| nearest.next().is_none())
}
