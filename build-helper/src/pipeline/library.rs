//! What a link takes from its libraries.

use super::format::aout::{self, Section};
use super::format::archive::{self, Member};
use super::module::Module;
use crate::Map;

/// The names in the C and mathematics libraries that are long enough to be confused with another.
/// An object holds only their first seven bytes, so the rest can't be read from the library.
const LONG_NAMES: &str = "\
    _cleanup _ctype_ _doprnt _doscan _endopen _filbuf _findiop _flsbuf _getccl _lastbuf _strout \
    asctime clearerr connect encrypt endfsent endgrent endpwent fprintf freopen getchar getegid \
    geteuid getfsent getfsfile getfsspec getgrent getgrgid getgrnam getlogin getpass getpgrp \
    getppid getpwent getpwnam getpwuid environ localtime longjmp monitor psignal putchar re_comp \
    re_exec realloc setfsent setgrent setpgrp setpwent sprintf strncat strncmp strncpy \
    sys_errlist sys_nerr sys_siglist timezone ttyname ttyslot vhangup";

/// The C library's name for a symbol of full length, if it is a well-known one.
pub(crate) fn name_in_c_library(symbol: &[u8]) -> Option<&'static str> {
    static NAMES: std::sync::LazyLock<Map<&[u8], &str>> = std::sync::LazyLock::new(|| {
        let entry = |name: &'static str| (crate::c::linked(name.as_bytes()), name);
        LONG_NAMES.split(' ').map(entry).collect()
    });
    NAMES.get(symbol.strip_prefix(b"_")?).copied()
}

/// For each module in order, the members that the link needs of it. An object has none.
pub(super) fn needed_members(modules: &[Module]) -> Vec<Vec<Member<'_>>> {
    members_needed_by(Symbols::default(), modules)
}

/// Every external symbol of the modules and of their members.
#[cfg(feature = "cli")]
pub(crate) fn all_symbols(modules: &[Module]) -> impl Iterator<Item = &[u8]> {
    let members = modules
        .iter()
        .flat_map(|module| archive::members(&module.bytes));
    symbols_in(modules, members.flatten())
}

/// The symbols in what a link takes from `modules`, for a program that has not been compiled. Each
/// of its own symbols comes with whether it is defined.
#[cfg(feature = "cli")]
pub(crate) fn symbols_taken<'m>(
    own: &'m [(Vec<u8>, bool)],
    modules: &'m [Module],
) -> crate::Set<&'m [u8]> {
    let mut symbols = Symbols::default();
    for (name, is_defined) in own {
        let state = symbols.0.entry(name).or_insert(Section::Undefined);
        if *is_defined {
            *state = Section::Common;
        }
    }
    symbols_in(
        modules,
        members_needed_by(symbols, modules).into_iter().flatten(),
    )
    .collect()
}

#[cfg(feature = "cli")]
fn symbols_in<'m>(
    modules: &'m [Module],
    members: impl Iterator<Item = Member<'m>>,
) -> impl Iterator<Item = &'m [u8]> {
    let objects = modules.iter().map(|module| &module.bytes[..]);
    let objects = objects.chain(members.map(|member| member.bytes));
    objects.flat_map(aout::externals).map(|symbol| symbol.name)
}

fn members_needed_by<'m>(mut symbols: Symbols<'m>, modules: &'m [Module]) -> Vec<Vec<Member<'m>>> {
    let needed = modules.iter().map(|module| {
        symbols.load(&module.bytes);
        let mut waiting = archive::members(&module.bytes).unwrap_or_default();
        let mut loaded = Vec::new();
        loop {
            let before = loaded.len();
            loaded.extend(waiting.extract_if(.., |member| symbols.load_if_wanted(member.bytes)));
            if loaded.len() == before {
                return loaded;
            }
        }
    });
    needed.collect()
}

/// The state of each symbol so far in a link.
#[derive(Default)]
struct Symbols<'m>(Map<&'m [u8], Section>);

impl<'m> Symbols<'m> {
    fn load(&mut self, object: &'m [u8]) {
        for symbol in aout::externals(object) {
            let state = self.0.entry(symbol.name).or_insert(symbol.section);
            if *state == Section::Undefined || symbol.is_defined() {
                *state = symbol.section;
            }
        }
    }

    fn load_if_wanted(&mut self, member: &'m [u8]) -> bool {
        let is_wanted = aout::externals(member).iter().any(|symbol| {
            symbol.is_defined()
                && match self.0.get(symbol.name) {
                    Some(Section::Undefined) => true,
                    // A variable may get its value from a library, but never becomes a function.
                    Some(Section::Common) => symbol.section != Section::Text,
                    _ => false,
                }
        });
        if is_wanted {
            self.load(member);
        }
        is_wanted
    }
}

/// Whether the objects define more symbols than an archive's index can hold.
pub(super) fn overflow_an_index<'o>(objects: impl Iterator<Item = &'o [u8]>) -> bool {
    let defined = objects.flat_map(aout::externals);
    defined.filter(aout::Symbol::is_defined).count() >= archive::INDEX_LIMIT
}
