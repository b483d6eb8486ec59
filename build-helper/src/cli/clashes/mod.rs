//! Finds the names in many sources that the toolchain can't tell apart.

mod c_library;
mod programs;
mod unit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pdp11_cpp::internal::{parallel_map, printable_path};
use pdp11_cpp::rewrite::{Clash, Meanings, Renamer, Rewrite, Sources};
use pdp11_cpp::{Dialect, Options, Session};

use crate::c::linked;
use crate::{Map, Set};
pub use c_library::CLibrary;
use unit::{Name, Rival, Unit, usage};

/// The meanings of the names in the live text of the C and assembler sources.
pub struct Survey {
    units: Vec<Unit>,
    programs: Vec<Vec<usize>>,
    /// The usage of each name in all the units together.
    names: Map<Name, u8>,
    /// The sources that could not be preprocessed without an error.
    faulty: Vec<PathBuf>,
}

impl Survey {
    /// It knows the names that are long enough to clash, and those that are `asked_for`.
    pub fn new(sources: &Sources, options: &Options, asked_for: &[&[u8]]) -> Self {
        let mut options = options.clone();
        (
            options.line_markers,
            options.list_missed,
            options.max_diagnostics,
        ) = (false, false, 0);
        // A name that V7 would take for a macro has to be seen as its author meant it.
        if options.dialect == Dialect::V7 {
            options.dialect = Dialect::Bsd29;
        }
        // Later compilers have `void`, and a function of that type must be seen to be defined.
        options.defines.insert(0, "void=int".into());
        let session = Session::new(&options);
        let paths = sources
            .paths()
            .filter(|path| !is_a(path, "h") && !is_a(path, "y"));
        let read = parallel_map(paths.collect(), sources.threads(), |path| {
            let mut text = Vec::new();
            let report = session.preprocess_file(path, &mut text);
            let unit = match is_a(path, "s") {
                true => Unit::of_assembler(path.into(), &text),
                false => Unit::of_c(path.into(), &text, asked_for),
            };
            (unit, !report.is_ok_and(|report| report.is_success()))
        });
        let faulty = read.iter().filter(|(_, is_faulty)| *is_faulty);
        let faulty = faulty.map(|(unit, _)| unit.path.clone()).collect();
        let units = Vec::from_iter(read.into_iter().map(|(unit, _)| unit));
        let mut names = Map::<&Name, u8>::default();
        for (name, usage) in units.iter().flat_map(|unit| &unit.names) {
            *names.entry(name).or_default() |= usage;
        }
        Self {
            names: names
                .into_iter()
                .map(|(name, usage)| (name.clone(), usage))
                .collect(),
            programs: programs::programs(&units),
            units,
            faulty,
        }
    }

    /// A warning, if errors may have hidden some names.
    pub fn incompleteness(&self) -> Option<String> {
        Some(format!(
            "clashes may be missed, as there are errors in preprocessing {} of the sources; \
             the first is {}",
            self.faulty.len(),
            printable_path(self.faulty.first()?)
        ))
    }

    /// Gives distinct spellings to all the names that clash.
    pub fn separate(&self, renamer: &Renamer, library: &CLibrary) -> Rewrite {
        let is_known =
            |name: &[u8]| CLibrary::known_as(name).is_some_and(|known| known.as_bytes() == name);
        let (mut clashes, contested) = (Vec::new(), self.contested());
        let in_units = self.units.iter().flat_map(|unit| unit.clashes.clone());
        let in_programs = self
            .programs
            .iter()
            .flat_map(|program| self.clashes_in(program, &contested, library));
        let all = in_units
            .chain(in_programs)
            .chain(self.macro_clashes(renamer));
        // A name that the code also spells in another way has to stay as it is.
        let (mut seen, mut misspelled) = (Set::default(), Set::default());
        for rivals in all.filter(|rivals| seen.insert(rivals.clone())) {
            let is_real = |Rival {
                               name, is_defined, ..
                           }: &&Rival| {
                is_defined.unwrap_or_else(|| {
                    self.has(name, usage::EXPORTED)
                        || renamer.is_system_name(name)
                        || library.has_stem(name)
                })
            };
            let (real, doubtful): (Vec<&Rival>, Vec<&Rival>) = rivals.iter().partition(is_real);
            if !doubtful.is_empty() {
                misspelled.extend(real.iter().map(|rival| rival.name.clone()));
            }
            for rival in doubtful.into_iter().filter(|rival| rival.is_silent) {
                let mut others = real
                    .iter()
                    .copied()
                    .chain(&rivals)
                    .filter(|&other| other != rival);
                clashes.extend(others.next().map(|other| Clash::Doubtful {
                    undefined: rival.name.clone(),
                    other: other.name.clone(),
                }));
            }
            clashes.push(Clash::Distinct(
                real.iter().map(|rival| rival.name.clone()).collect(),
            ));
        }
        let is_imported =
            |name: &[u8]| self.has(name, usage::LINKED) && !self.has(name, usage::EXPORTED);
        renamer.separate(
            &clashes,
            |name| is_known(name) || is_imported(name) || misspelled.contains(name),
            |name| library.has_stem(name),
        )
    }

    /// Whether `name` is an external of a program to which the library brings `known`.
    pub fn is_linked_with(&self, name: &[u8], known: &str, library: &CLibrary) -> bool {
        let mut programs = self.programs.iter();
        programs.any(|program| {
            self.members(program)
                .any(|unit| unit.has(name, usage::EXPORTED))
                && library.brings(known, self.externals(program))
        })
    }

    fn has(&self, name: &[u8], usage: u8) -> bool {
        self.names.get(name).is_some_and(|known| known & usage != 0)
    }

    fn members(&self, program: &[usize]) -> impl Iterator<Item = &Unit> + Clone {
        program.iter().map(|&unit| &self.units[unit])
    }

    /// Each external of a program, and whether the unit that names it defines it.
    fn externals(&self, program: &[usize]) -> impl Iterator<Item = (&[u8], bool)> {
        self.members(program).flat_map(|unit| {
            let names = unit.names_with(usage::LINKED);
            names.map(|name| (name, unit.has(name, usage::EXPORTED)))
        })
    }

    /// For each unit, its externals whose first 7 bytes start some other spelling too.
    fn contested(&self) -> Vec<Vec<&[u8]>> {
        let (mut firsts, mut stems) = (Map::default(), Set::default());
        for name in self.units.iter().flat_map(|unit| &unit.long_externals) {
            let known = || CLibrary::known_as(name).map_or(&name[..], str::as_bytes);
            if firsts.entry(linked(name)).or_insert_with(known) != name {
                stems.insert(linked(name));
            }
        }
        let names = self
            .units
            .iter()
            .map(|unit| unit.long_externals.iter().map(Vec::as_slice));
        names
            .map(|names| names.filter(|name| stems.contains(linked(name))).collect())
            .collect()
    }

    /// The externals that agree in 7 bytes, among themselves or with one of the C library's.
    fn clashes_in(
        &self,
        program: &[usize],
        contested: &[Vec<&[u8]>],
        library: &CLibrary,
    ) -> Vec<Vec<Rival>> {
        let mut groups = BTreeMap::<_, Vec<&[u8]>>::new();
        let mut seen = Set::default();
        let names = program.iter().flat_map(|&unit| &contested[unit]);
        for &name in names.filter(|&&name| seen.insert(name)) {
            groups.entry(linked(name)).or_default().push(name);
        }
        for group in groups.values_mut() {
            if let Some(known) = CLibrary::known_as(group[0])
                && !group.contains(&known.as_bytes())
                && library.brings(known, self.externals(program))
            {
                group.push(known.as_bytes());
            }
        }
        let rival = |name: &[u8]| Rival {
            name: name.to_vec(),
            is_defined: None,
            is_silent: true,
        };
        let groups = groups.into_values().filter(|group| group.len() > 1);
        groups
            .map(|group| group.into_iter().map(rival).collect())
            .collect()
    }

    /// The groups of spellings that the dialect takes for one macro.
    fn macro_clashes(&self, renamer: &Renamer) -> Vec<Vec<Rival>> {
        let rival = |name: &[u8]| Rival {
            name: name.to_vec(),
            is_defined: (renamer.is_macro(name) || self.has(name, usage::DEFINED_HERE))
                .then_some(true),
            is_silent: true,
        };
        let groups = renamer.macro_clashes().into_iter();
        groups
            .map(|group| group.into_iter().map(rival).collect())
            .collect()
    }
}

/// A name that only skipped text has could be anything.
impl Meanings for Survey {
    fn is_compiled(&self, name: &[u8]) -> bool {
        self.names.contains_key(name)
    }

    fn share_a_name_space(&self, one: &[u8], other: &[u8]) -> bool {
        let [one, other] = [one, other].map(|name| self.names.get(name).unwrap_or(&u8::MAX));
        one & other & usage::NAME_SPACES != 0
    }

    fn are_linked_together(&self, one: &[u8], other: &[u8]) -> bool {
        const SYMBOL: u8 = usage::LINKED | usage::STATIC;
        let names = [one, other];
        if names.iter().any(|&name| !self.names.contains_key(name)) {
            return names
                .iter()
                .all(|&name| self.has(name, SYMBOL) || !self.names.contains_key(name));
        }
        let in_one_unit = |unit: &Unit| names.iter().all(|name| unit.has(name, SYMBOL));
        let in_one_program = |program: &Vec<usize>| {
            let is_linked = |name: &&[u8]| {
                self.members(program)
                    .any(|unit| unit.has(name, usage::LINKED))
            };
            names.iter().all(is_linked)
        };
        self.units.iter().any(in_one_unit) || self.programs.iter().any(in_one_program)
    }
}

fn is_a(path: &Path, wanted: &str) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case(wanted)
}
