//! The names in one source.

use super::wording::{LINKER_CUTS, confusion, with_other_place};
use crate::Map;
use crate::c::{self, Clash, Entity, Role};
use crate::message::Failure;
use crate::pipeline::locator::Locator;
use crate::pipeline::module::{Presence, SYMBOL_LENGTH, Spelling};
use crate::pipeline::source::Language;

/// Checks C text, and gives its long external names.
pub fn in_c<'l, 's: 'l>(
    text: &[u8],
    allow_truncation: bool,
    locator: &dyn Fn() -> &'l Locator<'s>,
) -> Result<Vec<Spelling>, Failure> {
    let occurrences = c::occurrences(text);
    if !allow_truncation && c::clashes(&occurrences).iter().any(Clash::is_silent_fault) {
        return Err(clashes_in_c(locator()));
    }
    let (mut spellings, mut places) = (Vec::<Spelling>::new(), Map::default());
    for found in &occurrences {
        if found.entity != Entity::External || 1 + found.name.len() < SYMBOL_LENGTH {
            continue;
        }
        let index = *places.entry(found.name).or_insert_with(|| {
            let name = format!("_{}", String::from_utf8_lossy(found.name));
            let presence = match found.role {
                Role::ImplicitUse => Presence::UsedUndeclared,
                _ => Presence::OnlyDeclared,
            };
            spellings.push(Spelling { name, presence });
            spellings.len() - 1
        });
        let presence = &mut spellings[index].presence;
        match (found.role, *presence) {
            (Role::Definition, _) | (Role::Use, Presence::OnlyDeclared) => {
                *presence = Presence::Used
            }
            _ => {}
        }
    }
    Ok(spellings)
}

/// The locator's text has its markers, so the offsets are found again in that.
fn clashes_in_c(locator: &Locator) -> Failure {
    let clashes = c::clashes(&c::occurrences(&locator.text));
    let messages = clashes
        .into_iter()
        .filter(Clash::is_silent_fault)
        .map(|clash| {
            let [first, second] =
                [clash.first, clash.second].map(|one| String::from_utf8_lossy(one.name));
            let why = match clash.significant {
                7 => LINKER_CUTS,
                _ => "the compiler keeps only 8 bytes of each",
            };
            let message = locator.at_byte(confusion(&second, &first, why), clash.second.offset);
            with_other_place(message, &first, locator.place(clash.first.offset))
        });
    messages.collect()
}

/// Checks assembler text, and gives its long external names.
pub fn in_assembler<'l, 's: 'l>(
    text: &[u8],
    allow_truncation: bool,
    locator: &dyn Fn() -> &'l Locator<'s>,
) -> Result<Vec<Spelling>, Failure> {
    // One of exactly eight bytes is how assembler usually spells a longer C name.
    let long = globals(text).filter(|(name, _)| name.len() > SYMBOL_LENGTH);
    let (mut spellings, mut first_spellings) = (Vec::new(), Map::default());
    for (name, _) in long {
        let first = *first_spellings
            .entry(&name[..SYMBOL_LENGTH])
            .or_insert(name);
        let [first, name] = [first, name].map(String::from_utf8_lossy);
        if first != name && !allow_truncation {
            let locator = locator();
            let offset = |name: &str| find(locator, name.as_bytes()).map_or(0, |(_, at)| at);
            let message = confusion(&name, &first, "the assembler keeps only 8 bytes of each");
            let message = locator.at_byte(message, offset(&name));
            return Err(with_other_place(message, &first, locator.place(offset(&first))).into());
        }
        spellings.push(Spelling {
            name: name.into_owned(),
            presence: Presence::Used,
        });
    }
    Ok(spellings)
}

/// Each C name that assembler text has, without its `_`, and whether it is defined there.
#[cfg(feature = "cli")]
pub fn c_names_in_assembler(text: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    let mut previous: &[u8] = b"";
    words(text).filter_map(move |(word, at)| {
        let is_common = std::mem::replace(&mut previous, word) == b".comm";
        let is_set = matches!(
            text[at + word.len()..].trim_ascii_start(),
            [b':' | b'=', ..]
        );
        Some((word.strip_prefix(b"_")?, is_common || is_set))
    })
}

/// The names in each `.globl` and `.comm`.
fn globals(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut is_listing = false;
    words(text).filter(move |&(word, _)| {
        match word {
            b".globl" | b".comm" => is_listing = true,
            b"" => is_listing = false,
            _ => return is_listing,
        }
        false
    })
}

/// The words of assembler text outside comments, with an empty one at the end of each statement.
fn words(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let lines = text.split(|&byte| byte == b'\n');
    let code = lines.filter_map(|line| line.split(|&byte| byte == b'/').next());
    let statements = code.flat_map(|code| code.split(|&byte| byte == b';'));
    let words = statements.flat_map(|statement| {
        let words =
            statement.split(|&byte| !byte.is_ascii_alphanumeric() && !b"._~".contains(&byte));
        words
            .filter(|word| !word.is_empty())
            .chain([&statement[..0]])
    });
    words.map(|word| (word, word.as_ptr().addr() - text.as_ptr().addr()))
}

/// The best place to show for a symbol, and its full spelling there: its definition, or else its
/// first use. `symbol` is a full spelling, or else what is left of one in an object.
pub(super) fn find(locator: &Locator, symbol: &[u8]) -> Option<(String, usize)> {
    let text = &locator.text;
    // Each is a spelling, its offset, and a rank in which the lowest is best.
    let candidates: Vec<(Vec<u8>, usize, u8)> = match locator.source.language {
        Language::C => {
            let externals = c::occurrences(text).into_iter();
            let externals = externals.filter(|found| found.entity == Entity::External);
            let candidate = |found: c::Occurrence| {
                let rank = match found.role {
                    Role::Definition => 0,
                    Role::Use | Role::ImplicitUse => 1,
                    Role::Declaration => 2,
                };
                ([b"_", found.name].concat(), found.offset, rank)
            };
            externals.map(candidate).collect()
        }
        Language::Assembler => {
            let is_label = |word: &[u8], at: usize| text.get(at + word.len()) == Some(&b':');
            let candidate =
                |(word, at): (&[u8], _)| (word.to_vec(), at, u8::from(!is_label(word, at)));
            words(text).map(candidate).collect()
        }
    };
    let matching = candidates.into_iter().filter(|(name, ..)| {
        name == symbol || symbol.len() == SYMBOL_LENGTH && name.starts_with(symbol)
    });
    let (name, offset, _) =
        matching.min_by_key(|(name, _, rank)| (*rank == 2, name != symbol, *rank))?;
    Some((String::from_utf8_lossy(&name).into_owned(), offset))
}
