//! The names in all the modules of a link or an archive.

use std::cell::{LazyCell, OnceCell};

use pdp11_cpp::Options;

use super::source::find;
use super::wording::{CURE, LINKER_CUTS, c_name, confusion, with_other_place};
use crate::message::{Failure, Message, Point};
use crate::pipeline::format::aout::{self, Section};
use crate::pipeline::library::{name_in_c_library, needed_members};
use crate::pipeline::locator::Locator;
use crate::pipeline::module::{Module, Origin, Presence, Spelling};
use crate::{Map, Set};

pub struct Names<'m> {
    options: &'m Options,
    modules: &'m [Module],
    allow_truncation: bool,
    locators: Vec<OnceCell<Locator<'m>>>,
}

/// A spelling, and the index of its module.
type Sighting<'m> = (usize, &'m Spelling);

impl<'m> Names<'m> {
    pub fn new(options: &'m Options, modules: &'m [Module], allow_truncation: bool) -> Self {
        Self {
            options,
            modules,
            allow_truncation,
            locators: modules.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// Fails on all that the linker would get wrong without a word.
    pub fn check(&self) -> Result<(), Failure> {
        let mut errors = Vec::new();
        let defined = self.check_definitions(&mut errors);
        if !self.allow_truncation {
            self.check_spellings(&defined, &mut errors);
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors)
        }
    }

    /// The error for a symbol that the linker could not find, at its first use.
    pub fn undefined(&self, symbol: &str) -> Message {
        let user = self.modules.iter().position(|module| {
            let symbols = aout::externals(&module.bytes);
            symbols.iter().any(|one| one.name == symbol.as_bytes())
        });
        let describe = |name: &str| Message::error(format!("`{}` is not defined", c_name(name)));
        match user {
            Some(module) => self.about(module, symbol.as_bytes(), describe),
            None => describe(symbol),
        }
    }

    /// Finds the symbols that two objects define, and gives all that any object supplies.
    fn check_definitions(&self, errors: &mut Vec<Message>) -> Set<&'m [u8]> {
        let (mut supplied, mut definers) = (Set::default(), Map::default());
        for (index, module) in self.modules.iter().enumerate() {
            for symbol in aout::externals(&module.bytes) {
                if symbol.section != Section::Undefined {
                    supplied.insert(symbol.name);
                }
                if !matches!(symbol.section, Section::Text | Section::Data) {
                    continue;
                }
                let first = *definers.entry(symbol.name).or_insert(index);
                if first != index && !self.spell_differently(first, index, symbol.name) {
                    let mut message = self.about(index, symbol.name, |name| {
                        Message::error(format!("`{}` is defined twice", c_name(name)))
                    });
                    let place = self.place(first, symbol.name);
                    let note = "the first definition is here".to_owned();
                    message.notes.push((Some(place), note));
                    errors.push(message);
                }
            }
        }
        supplied
    }

    fn spell_differently(&self, first: usize, second: usize, symbol: &[u8]) -> bool {
        let spelling = |index: usize| {
            let mut spellings = self.modules[index].spellings.iter();
            spellings.find(|one| one.symbol() == symbol && one.presence == Presence::Used)
        };
        matches!((spelling(first), spelling(second)), (Some(one), Some(other)) if one != other)
    }

    fn check_spellings(&self, supplied: &Set<&[u8]>, errors: &mut Vec<Message>) {
        let sightings = self
            .modules
            .iter()
            .enumerate()
            .flat_map(|(index, module)| module.spellings.iter().map(move |one| (index, one)));
        let (declared, used): (Vec<Sighting>, Vec<Sighting>) =
            sightings.partition(|(_, one)| one.presence == Presence::OnlyDeclared);
        let declared = Map::from_iter(declared.into_iter().map(|one| (one.1.symbol(), one)));
        let in_libraries = LazyCell::new(|| self.symbols_of_system_libraries());
        let (mut firsts, mut seen) = (Map::default(), Set::default());
        for sighting in used.into_iter().filter(|(_, one)| seen.insert(&one.name)) {
            let (module, spelling) = sighting;
            let (symbol, name) = (spelling.symbol(), c_name(&spelling.name));
            let first = *firsts.entry(symbol).or_insert(sighting);
            let known = name_in_c_library(symbol);
            // With nothing else to supply it, a call that nothing declares gets the declared one.
            let declaration = declared.get(symbol).filter(|(_, other)| {
                spelling.presence == Presence::UsedUndeclared
                    && other.name != spelling.name
                    && known != Some(name)
                    && !supplied.contains(symbol)
            });
            if first.1.name != spelling.name {
                errors.push(self.clash(sighting, first));
            } else if let Some(&declaration) = declaration {
                errors.push(self.clash(sighting, declaration));
            } else if let Some(known) = known.filter(|&known| known != name)
                && in_libraries.contains(symbol)
            {
                let text = format!(
                    "`{name}` and the C library's `{known}` become one name, as {LINKER_CUTS}"
                );
                let message =
                    self.about(module, spelling.name.as_bytes(), |_| Message::error(&text));
                errors.push(message.advising(CURE));
            }
        }
    }

    /// All that is defined or used by the parts of the system that the link takes.
    fn symbols_of_system_libraries(&self) -> Set<&'m [u8]> {
        let modules = self.modules.iter().zip(needed_members(self.modules));
        let system = modules.filter(|(module, _)| matches!(module.origin, Origin::System));
        let objects = system.flat_map(|(module, members)| {
            members
                .into_iter()
                .map(|one| one.bytes)
                .chain([&module.bytes[..]])
        });
        objects
            .flat_map(aout::externals)
            .map(|one| one.name)
            .collect()
    }

    fn clash(&self, (module, second): Sighting, (other, first): Sighting) -> Message {
        let first_name = c_name(&first.name);
        let message = self.about(module, second.name.as_bytes(), |_| {
            confusion(c_name(&second.name), first_name, LINKER_CUTS)
        });
        with_other_place(
            message,
            first_name,
            self.place(other, first.name.as_bytes()),
        )
    }

    /// A message at a symbol's place in a module. `describe` is given the symbol's full spelling.
    fn about(&self, module: usize, symbol: &[u8], describe: impl Fn(&str) -> Message) -> Message {
        let found = self.locator(module).and_then(|locator| {
            let (name, offset) = find(locator, symbol)?;
            Some(locator.at_byte(describe(&name), offset))
        });
        found.unwrap_or_else(|| {
            let name = pdp11_cpp::internal::printable(symbol);
            describe(&name).at(self.file(module))
        })
    }

    fn place(&self, module: usize, symbol: &[u8]) -> Point {
        let found = self
            .locator(module)
            .and_then(|locator| Some(locator.place(find(locator, symbol)?.1)));
        found.unwrap_or_else(|| self.file(module))
    }

    fn file(&self, module: usize) -> Point {
        Point::file(match &self.modules[module].origin {
            Origin::Source(source) => &source.path,
            _ => &self.modules[module].path,
        })
    }

    fn locator(&self, module: usize) -> Option<&Locator<'m>> {
        let Origin::Source(source) = &self.modules[module].origin else {
            return None;
        };
        Some(self.locators[module].get_or_init(|| Locator::new(self.options, source)))
    }
}
