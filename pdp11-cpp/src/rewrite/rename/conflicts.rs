//! Whether a new name would be mistaken for one that is there already.

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::WordId;
use super::reserved::is_assembler_word;
use super::sites::{COMPILED, LINKED, Obstacle, Role, Site, Sites};
use super::words::WordKind;
use crate::bytes::printable;
use crate::directive::Keyword;

/// What the compiler makes of names, which lets [`Renamer`](super::Renamer) refuse less.
///
/// By default a name that is ever a macro is nothing else, and any other name could be anything.
pub trait Meanings {
    /// Whether a name that is a macro in some place gets to the compiler in another.
    fn is_compiled(&self, _name: &[u8]) -> bool {
        false
    }

    /// Whether the compiler would confuse the two if they agreed in their first 8 bytes.
    fn share_a_name_space(&self, _one: &[u8], _other: &[u8]) -> bool {
        true
    }

    /// Whether the linker would confuse the two if they agreed in their first 7 bytes.
    fn are_linked_together(&self, _one: &[u8], _other: &[u8]) -> bool {
        true
    }
}

/// Knows nothing about any name.
impl Meanings for () {}

pub(super) fn cut(name: &[u8], length: usize) -> &[u8] {
    &name[..name.len().min(length)]
}

/// The new spelling of each name that changes.
pub(super) type NewNames<'n> = FxHashMap<&'n [u8], &'n [u8]>;

pub(super) struct Conflicts<'c> {
    sites: &'c Sites<'c>,
    new_names: &'c NewNames<'c>,
    meanings: &'c dyn Meanings,
    /// The present names by the first 7 bytes that each will have, where a new name has those.
    neighbours: FxHashMap<&'c [u8], Vec<&'c [u8]>>,
}

impl<'c> Conflicts<'c> {
    pub fn new(sites: &'c Sites, new_names: &'c NewNames, meanings: &'c dyn Meanings) -> Self {
        let stems = new_names.values().map(|new| (cut(new, LINKED), Vec::new()));
        let mut neighbours = FxHashMap::from_iter(stems);
        for name in sites.index.spellings() {
            let stem = cut(new_names.get(name).unwrap_or(&name), LINKED);
            neighbours.entry(stem).and_modify(|names| names.push(name));
        }
        neighbours.values_mut().for_each(|names| names.sort());
        Self {
            sites,
            new_names,
            meanings,
            neighbours,
        }
    }

    /// The first thing that forbids giving `old` this new name.
    pub fn find(&self, old: &[u8], new: &[u8]) -> Option<Obstacle> {
        let own = Vec::from_iter(self.sites.of(old));
        let others = self.neighbours[cut(new, LINKED)].iter();
        let mut others = others.filter(|&&other| other != old);
        let pasted = self.sites.pasted.wholes.get(new);
        let (place, why) = others
            .find_map(|other| self.with_name(old, new, other))
            .or_else(|| Some((pasted?[0], "that name is made by pasting here".into())))
            .or_else(|| own.iter().find_map(|site| self.at_site(site, old, new)))?;
        let [old, new] = [old, new].map(printable);
        Some((place, format!("can't rename `{old}` to `{new}`: {why}")))
    }

    fn with_name(&self, old: &[u8], new: &[u8], other: &[u8]) -> Option<Obstacle> {
        let index = &self.sites.index;
        let future = self.new_names.get(other).copied().unwrap_or(other);
        if future == new {
            let site = self.sites.of(other).next()?;
            return Some((site.place, "that name is taken here".into()));
        }
        let agree = |length| cut(new, length) == cut(future, length);
        let is_macro = |name: &[u8]| index.is_macro(name);
        let is_real = |site: &Site| site.role != Role::Formal;
        self.sites.of(old).find(is_real)?;
        let anywhere = || self.sites.of(other).find(is_real);
        let nearby = || {
            let holders = index.holders(other).iter().copied();
            let meets_old =
                |&file: &usize| index.holders(old).iter().any(|&one| index.meet(one, file));
            let sites = holders.filter(meets_old);
            sites
                .flat_map(|file| self.sites.in_file(other, file))
                .find(is_real)
        };
        let significant = index.sources.rules().significant_bytes;
        let is_only_macro = |name: &[u8]| is_macro(name) && !self.meanings.is_compiled(name);
        let (site, judge, length) = if agree(significant)
            && (is_macro(old) || is_macro(other))
            && let Some(site) = nearby()
        {
            (site, "preprocessor", significant)
        } else if is_only_macro(old) || is_only_macro(other) {
            return None;
        } else if agree(COMPILED)
            && let Some(site) = nearby()
            && self.meanings.share_a_name_space(old, other)
        {
            (site, "compiler", COMPILED)
        } else {
            let site = anywhere().filter(|_| self.meanings.are_linked_together(old, other))?;
            (site, "linker", LINKED)
        };
        let future = printable(future);
        let why =
            format!("it would clash with `{future}`, as the {judge} keeps only {length} bytes");
        Some((site.place, why))
    }

    fn at_site(&self, site: &Site, old: &[u8], new: &[u8]) -> Option<Obstacle> {
        let index = &self.sites.index;
        let file = &index.files[site.id.file];
        let definition = file.found.definition_around(site.id.word);
        let why = match site.role {
            Role::Formal => {
                let is_captured = |word: usize| {
                    file.found.words[word].kind == WordKind::Quoted && file.spelling(word) == new
                };
                (definition?.body.clone().any(is_captured))
                    .then_some("the body's quotes hold that word, which the formal would replace")?
            }
            Role::Symbol if is_assembler_word(new) => "that word is the assembler's own",
            Role::Symbol if new.starts_with(b"_") => "in assembler that spelling is a C name's",
            _ if index.is_macro(old) && Keyword::named(new, index.sources.rules()).is_some() => {
                "a macro of that name would replace the directive"
            }
            _ => return None,
        };
        Some((site.place, why.into()))
    }

    /// A word that is no identifier now, but that a macro of the new name would replace.
    pub fn capture(&self, old: &[u8], new: &[u8]) -> Option<Obstacle> {
        let index = &self.sites.index;
        let holders = index.holders(new).iter().copied();
        let mut in_sight = holders.filter(|&file| !index.definitions_for(old, file).is_empty());
        let id = in_sight.find_map(|number| {
            let file = &index.files[number];
            let renamed =
                FxHashSet::from_iter(self.sites.in_file(new, number).map(|site| site.id.word));
            let mut words = file.found.words.iter().enumerate();
            let (word, _) = words.find(|&(at, word)| {
                matches!(word.kind, WordKind::OnlyMacro | WordKind::Symbol)
                    && file.spelling(at) == new
                    && !renamed.contains(&at)
            })?;
            Some(WordId { file: number, word })
        })?;
        let [old, new] = [old, new].map(printable);
        let why = format!("can't rename `{old}` to `{new}`: the macro would replace this word");
        Some((index.extent(id), why))
    }
}

/// The groups of spellings that the dialect's table takes for one macro, which comes first.
pub(super) fn macro_clashes<'a>(sites: &Sites<'a>) -> Vec<Vec<&'a [u8]>> {
    let index = &sites.index;
    let significant = index.sources.rules().significant_bytes;
    let mut long = Vec::from_iter(index.spellings().filter(|name| name.len() >= significant));
    long.sort_unstable();
    let mut groups = Vec::new();
    let alike = long.chunk_by(|one, other| one[..significant] == other[..significant]);
    for names in alike.filter(|names| names.len() > 1) {
        let mut definers = FxHashSet::default();
        for &name in names {
            for &(definer, _) in index.definitions(name) {
                if !definers.insert(definer) {
                    continue;
                }
                let is_replaced = |other: &[u8]| {
                    let files = index.holders(other).iter().copied();
                    let in_sight = files.filter(|&file| index.meet(definer, file));
                    let mut words = in_sight.flat_map(|file| sites.in_file(other, file));
                    words.any(|site| !matches!(site.role, Role::Formal | Role::CName))
                };
                let others = names
                    .iter()
                    .filter(|&&other| other != name && is_replaced(other));
                groups.push(Vec::from_iter([&name].into_iter().chain(others).copied()));
            }
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}
