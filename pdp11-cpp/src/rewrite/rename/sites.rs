//! The places at which a spelling is an identifier, and what stands in the way of changing it.

use super::effects::Effects;
use super::index::{Index, WordId};
use super::pasted::Pasted;
use super::reserved::is_assembler_word;
use super::words::WordKind;
use crate::bytes::printable;
use crate::rewrite::sources::Sources;
use crate::source::Extent;

/// How many bytes of a name the compiler keeps, and how many of those the linker does.
pub(super) const COMPILED: usize = 8;
pub(super) const LINKED: usize = 7;

/// A place, and why it forbids a rename.
pub(super) type Obstacle = (Extent, String);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Name,
    Formal,
    /// It is the `x` of the assembler's `_x`.
    CName,
    /// It is a symbol that the assembler sees as it is spelled.
    Symbol,
    /// It is an actual that ends up both in code and in quotes.
    AlsoQuoted,
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub id: WordId,
    pub place: Extent,
    pub role: Role,
}

pub(super) struct Sites<'a> {
    pub index: Index<'a>,
    pub pasted: Pasted,
    effects: Effects<'a>,
}

impl<'a> Sites<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        let index = Index::new(sources);
        let effects = Effects::new(&index);
        Self {
            pasted: Pasted::new(&index, &effects),
            effects,
            index,
        }
    }

    pub fn of(&self, name: &[u8]) -> impl Iterator<Item = Site> {
        let holders = self.index.holders(name).iter();
        holders.flat_map(move |&file| self.in_file(name, file))
    }

    pub fn in_file(&self, name: &[u8], file: usize) -> impl Iterator<Item = Site> {
        let words = self.index.files[file].words_like(name);
        let sites = words.filter_map(move |word| self.site(WordId { file, word }));
        sites.filter(move |site| (site.place.end - site.place.start) as usize == name.len())
    }

    /// The identifier that a word is or, as `_x` does, holds.
    fn site(&self, id: WordId) -> Option<Site> {
        let (file, spelling) = (&self.index.files[id.file], self.index.spelling(id));
        let (kind, mut place) = (file.found.words[id.word].kind, self.index.extent(id));
        let is_macro = || !self.index.definitions_for(spelling, id.file).is_empty();
        let role = match kind {
            // The formals of the system's macros are nobody else's concern.
            WordKind::Formal(_) | WordKind::QuotedFormal(_) => {
                let role = Role::Formal;
                return file.is_editable.then_some(Site { id, place, role });
            }
            WordKind::Quoted | WordKind::Number => return None,
            WordKind::OnlyMacro => is_macro().then_some(Role::Name)?,
            _ if !file.serves_assembler || is_macro() => Role::Name,
            _ if self.pasted.c_names.contains(&id) => Role::CName,
            _ if spelling.starts_with(b"_") && self.may_be_symbol(id) => {
                place.start += 1;
                Role::CName
            }
            _ if is_assembler_word(spelling) && self.may_be_symbol(id) => return None,
            WordKind::Symbol => Role::Symbol,
            WordKind::Plain => Role::Name,
        };
        let fate = self.effects.fate(&self.index, id);
        let role = if fate.in_quotes {
            Role::AlsoQuoted
        } else {
            role
        };
        (fate.in_code || self.is_in_a_pasted_call(id)).then_some(Site { id, place, role })
    }

    /// A macro's name that is pasted into another calls nothing there, so its actuals stay code.
    fn is_in_a_pasted_call(&self, id: WordId) -> bool {
        let found = &self.index.files[id.file].found;
        found.actuals_around(id.word).any(|actual| {
            let callee = WordId {
                word: found.callee(actual),
                ..id
            };
            let (places, own) = (
                self.pasted.parts.get(self.index.spelling(callee)),
                self.index.extent(callee),
            );
            places
                .into_iter()
                .flatten()
                .any(|place| (place.file, place.start) == (own.file, own.start))
        })
    }

    /// Whether a word of a file that serves assembler is in its text or in a macro's body.
    fn may_be_symbol(&self, id: WordId) -> bool {
        let found = &self.index.files[id.file].found;
        found.words[id.word].kind == WordKind::Symbol || found.definition_around(id.word).is_some()
    }

    /// Where a system header or an option has the name.
    pub fn foreign(&self, name: &[u8]) -> Option<Extent> {
        let holders = self.index.holders(name).iter();
        let foreign = holders.filter(|&&file| !self.index.files[file].is_editable);
        Some(
            foreign
                .flat_map(|&file| self.in_file(name, file))
                .next()?
                .place,
        )
    }

    /// All that forbids giving a name any other spelling.
    pub fn obstacles(&self, name: &[u8]) -> Vec<Obstacle> {
        let shown = printable(name);
        let because = |place, why: &str| (place, format!("can't rename `{shown}`: {why}"));
        if let Some(place) = self.foreign(name) {
            let mut options = self.index.sources.session.headers.define_options();
            return vec![match options.any(|file| file == place.file) {
                true => because(place, "this -D option has it"),
                false => because(place, "it belongs to this system header"),
            }];
        }
        let pastes = [
            (&self.pasted.wholes, "it is made by pasting here"),
            (&self.pasted.parts, "it is pasted into another name here"),
        ];
        let mut obstacles = Vec::new();
        for (table, why) in pastes {
            let places = table.get(name).into_iter().flatten();
            obstacles.extend(places.map(|&place| because(place, why)));
        }
        let quoted = self.of(name).filter(|site| site.role == Role::AlsoQuoted);
        let why = "the macro puts this actual inside quotes too, so a string would change";
        obstacles.extend(quoted.map(|site| because(site.place, why)));
        if name.len() > LINKED && !self.index.is_macro(name) {
            let cut = Vec::from_iter(self.of(&name[..LINKED]));
            if cut.iter().all(|site| site.role == Role::CName) {
                let why = "the assembler's symbol here is that name cut short; spell it in full";
                obstacles.extend(cut.iter().map(|site| because(site.place, why)));
            }
        }
        obstacles
    }
}
