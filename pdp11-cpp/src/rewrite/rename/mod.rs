//! Renames identifiers in every arm of the sources and of their headers.
//!
//! A name is renamed by its spelling, wherever that is an identifier. [`words`] reads one file and
//! [`index`] all of them. [`effects`] and [`pasted`] find what macros quote and paste. From those,
//! [`sites`] decides which words change, and [`conflicts`] whether the new name is free.

mod conflicts;
mod effects;
mod index;
mod invent;
mod pasted;
mod reserved;
mod separation;
mod sites;
mod words;

use std::fmt;

use super::changes::Rewrite;
use super::draft::Draft;
use super::sources::Sources;
use crate::bytes::printable;
pub use conflicts::Meanings;
use conflicts::{Conflicts, NewNames};
pub use separation::Clash;
use separation::Separation;
use sites::{Obstacle, Sites};

/// Renames identifiers in live and skipped text, and never in strings or comments.
///
/// ```
/// use pdp11_cpp::rewrite::{Renamer, Sources};
///
/// let dir = tempfile::tempdir()?;
/// let path = dir.path().join("a.c");
/// std::fs::write(&path, "#define NEXT n++ /* n */\nint n;\n")?;
/// let options = pdp11_cpp::Options::default();
/// let sources = Sources::gather(&options, [&path])?;
///
/// let rewrite = Renamer::new(&sources).rename(&[("n", "count")], &())?;
/// assert_eq!(rewrite.files[0].text(), b"#define NEXT count++ /* n */\nint count;\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renamer<'a> {
    sites: Sites<'a>,
}

/// A rename that is wrong for a reason that has no place in the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadRename(String);

impl fmt::Display for BadRename {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadRename {}

impl<'a> Renamer<'a> {
    /// Reads the names in the sources and in all the headers that they lead to.
    pub fn new(sources: &'a Sources<'a>) -> Self {
        let sites = Sites::new(sources);
        Self { sites }
    }

    /// Gives each old name its new one, all at once, so that two can be swapped.
    ///
    /// If anything is refused, no file changes. `meanings` may be `&()`.
    pub fn rename<N: AsRef<[u8]>>(
        &self,
        names: &[(N, N)],
        meanings: &dyn Meanings,
    ) -> Result<Rewrite, BadRename> {
        let mut new_names = NewNames::default();
        for (old, new) in names {
            let (old, new) = (old.as_ref(), new.as_ref());
            self.check(old, new, &new_names).map_err(|why| {
                let [old, new] = [old, new].map(printable);
                BadRename(format!("can't rename `{old}` to `{new}`: {why}"))
            })?;
            new_names.insert(old, new);
        }
        new_names.retain(|old, new| old != new);
        let conflicts = Conflicts::new(&self.sites, &new_names, meanings);
        let mut obstacles = self.other_spellings_of_macros(&new_names);
        for (old, new) in &new_names {
            obstacles.extend(self.sites.obstacles(old));
            obstacles.extend(
                conflicts
                    .find(old, new)
                    .or_else(|| conflicts.capture(old, new)),
            );
        }
        let allowed = new_names.iter().filter(|_| obstacles.is_empty());
        let allowed = Vec::from_iter(allowed.map(|(&old, &new)| (old, new)));
        Ok(self.finish(allowed, obstacles))
    }

    /// Picks new names so that no two names of a clash agree in their first 7 bytes.
    ///
    /// A name for which `is_fixed` holds is never renamed, and one for which `is_reserved` does is
    /// never picked. A clash that can't be cured is refused, and the others are cured all the same.
    pub fn separate(
        &self,
        clashes: &[Clash],
        is_fixed: impl Fn(&[u8]) -> bool,
        is_reserved: impl Fn(&[u8]) -> bool,
    ) -> Rewrite {
        let mut separation = Separation::new(&self.sites, &is_fixed, &is_reserved);
        clashes.iter().for_each(|clash| separation.add(clash));
        let new_names = separation.new_names.iter();
        let new_names = new_names.map(|(&old, new)| (old, &new[..])).collect();
        self.finish(new_names, separation.obstacles)
    }

    /// The groups of spellings that the dialect takes for one macro, which comes first.
    pub fn macro_clashes(&self) -> Vec<Vec<&'a [u8]>> {
        conflicts::macro_clashes(&self.sites)
    }

    /// Whether some `#define` has exactly this name.
    pub fn is_macro(&self, name: &[u8]) -> bool {
        self.sites.index.is_macro(name)
    }

    /// Whether a system header or a `-D` option has this name.
    pub fn is_system_name(&self, name: &[u8]) -> bool {
        self.sites.foreign(name).is_some()
    }

    fn check(&self, old: &[u8], new: &[u8], earlier: &NewNames) -> Result<(), String> {
        let rules = self.sites.index.sources.rules();
        for name in [old, new] {
            if let Some(what) = reserved::objection(name, rules) {
                return Err(format!("`{}` is {what}", printable(name)));
            }
        }
        let mut earlier = earlier.iter();
        if let Some((one, other)) = earlier.find(|&(&one, &other)| (one == old) != (other == new)) {
            let [one, other] = [one, other].map(|name| printable(name));
            return Err(format!("`{one}` is to become `{other}`"));
        }
        if self.sites.of(old).next().is_none() && !self.sites.pasted.wholes.contains_key(old) {
            return Err("the sources have no such identifier".into());
        }
        Ok(())
    }

    /// The spellings that call a macro only by its first bytes, and that a rename would part from it.
    fn other_spellings_of_macros(&self, new_names: &NewNames) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        for group in self.macro_clashes() {
            let (macros, others): (Vec<&[u8]>, Vec<&[u8]>) =
                group.iter().partition(|name| self.is_macro(name));
            let Some(name) = macros.iter().find(|name| new_names.contains_key(*name)) else {
                continue;
            };
            for other in others {
                let [name, shown] = [name, other].map(printable);
                let why =
                    format!("can't rename `{name}`: in this dialect `{shown}` is the same macro");
                obstacles.extend(self.sites.of(other).next().map(|site| (site.place, why)));
            }
        }
        obstacles
    }

    fn finish(&self, new_names: Vec<(&[u8], &[u8])>, obstacles: Vec<Obstacle>) -> Rewrite {
        let mut draft = Draft::default();
        for (old, new) in new_names {
            for site in self.sites.of(old) {
                draft.edit(site.place.file, site.place.start..site.place.end, new);
            }
        }
        for (place, why) in obstacles {
            draft.refuse(place, why);
        }
        let mut rewrite = Draft::finish([draft], self.sites.index.sources);
        // A file that can't be read or edited may hold a name, which would then be half renamed.
        if rewrite.refusals.iter().any(|one| one.span.is_none()) {
            rewrite.files.clear();
        }
        rewrite
    }
}
