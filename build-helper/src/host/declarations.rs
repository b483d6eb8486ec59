//! Rewrites the declarations that the host would reject, or read another way.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::unit::{Unit, is_reserved};
use crate::c::{Context, Declarator, Entity, Kind, Role, is_keyword};
use crate::{Map, Set};

pub(super) fn translate(unit: &Unit, draft: &mut Draft, keeps_long_names: bool) {
    rename(unit, draft, keeps_long_names);
    hide_late_statics(unit, draft);
    for index in 0..unit.tokens.len() {
        match (unit.word(index), unit.word(index + 1)) {
            (b"long", b"float") => {
                draft.replace(index, "");
                draft.replace(index + 1, "double");
            }
            // After a `longjmp`, a variable in memory has its last value, as all do on the PDP-11.
            (b"register", next) => {
                let has_type = is_keyword(next)
                    || is_keyword(unit.word_before(index, 1))
                    || unit.is_typedef(index + 1)
                    || matches!(next, b"void" | b"signed");
                draft.replace(index, if has_type { "" } else { "int" });
            }
            _ => {}
        }
    }
    for declaration in unit
        .declarators
        .chunk_by(|one, next| one.specifiers == next.specifiers)
    {
        retype(unit, draft, declaration);
    }
    for declarator in &unit.declarators {
        let Declarator { tokens, rest, .. } = declarator;
        let takes_value =
            matches!(declarator.context, Context::File | Context::Block) && !tokens.is_empty();
        if takes_value
            && !rest.is_empty()
            && !matches!(unit.word(rest.start), b"=" | b"__attribute__")
        {
            draft.append(tokens.end - 1, "=");
        }
    }
}

/// Respells the names that the host reserves, and those that agree with another in eight bytes.
fn rename(unit: &Unit, draft: &mut Draft, keeps_long_names: bool) {
    let (mut exported, mut undefined) = (Set::default(), Set::default());
    for (index, name) in unit.names() {
        // Clang expands its predefined macros even in text that is preprocessed already.
        if may_be_predefined(name.name) && undefined.insert(name.name) {
            _ = writeln!(draft.prelude, "#undef {}", unit.words(index..index + 1));
        }
        if is_reserved(name.name) {
            let name_text = unit.words(index..index + 1);
            if name.entity == Entity::External && exported.insert(name.name) {
                _ = writeln!(
                    draft.prelude,
                    "#pragma redefine_extname pdp11_name_{name_text} {name_text}"
                );
            }
            draft.replace(index, format!("pdp11_name_{name_text}"));
        } else if let Some(declaration) = name.mistaken_for
            && !keeps_long_names
            && name.role != Role::Definition
            && name.role != Role::Declaration
        {
            draft.replace(index, unit.occurrences[declaration].name);
        }
    }
}

fn may_be_predefined(name: &[u8]) -> bool {
    const SYSTEMS: &str = "i386 linux mips sparc sun unix WIN32 WIN64 WINNT";
    name.starts_with(b"_") || SYSTEMS.split(' ').any(|system| system.as_bytes() == name)
}

/// The host rejects a static function that was used as an external before. It becomes an external
/// with a name that no other file has.
fn hide_late_statics(unit: &Unit, draft: &mut Draft) {
    let mut first_meanings = Map::default();
    for (_, name) in unit.names().filter(|(_, name)| name.entity.has_symbol()) {
        first_meanings.entry(name.name).or_insert(name.entity);
    }
    let mut hidden = Set::default();
    for function in &unit.functions {
        let name = unit
            .declared(&function.declarator)
            .map(|name| unit.word(name));
        let keyword = function
            .specifiers
            .clone()
            .find(|&index| unit.word(index) == b"static");
        if let Some((name, keyword)) = name.zip(keyword)
            && first_meanings.get(name) == Some(&Entity::External)
        {
            draft.replace(keyword, "");
            hidden.insert(name);
        }
    }
    let file = FxBuildHasher.hash_one(unit.text);
    for (index, name) in unit.names() {
        if name.entity.has_symbol() && hidden.contains(name.name) {
            draft.replace(
                index,
                format!("pdp11_{file:x}_{}", unit.words(index..index + 1)),
            );
        }
    }
}

/// Makes each field unsigned and each `float` parameter a `double`, as the PDP-11's compiler does.
/// The declaration is split, so that its other declarators keep their type.
fn retype(unit: &Unit, draft: &mut Draft, declaration: &[Declarator]) {
    let specifiers = declaration[0].specifiers.clone();
    let has = |word: &str| {
        specifiers
            .clone()
            .any(|index| unit.word(index) == word.as_bytes())
    };
    let is_field =
        |one: &Declarator| one.context == Context::Structure && unit.word(one.rest.start) == b":";
    let is_float = |one: &Declarator| {
        one.context == Context::Parameters
            && one.tokens.len() == 1
            && unit.is(one.tokens.start, Kind::Name)
            && has("float")
    };
    let is_changed = |one: &Declarator| is_field(one) || is_float(one);
    if specifiers.is_empty()
        || !declaration.iter().any(is_changed)
        || ["unsigned", "signed", "enum"].into_iter().any(has)
    {
        return;
    }
    let usual = Vec::from_iter(
        specifiers
            .clone()
            .map(|index| String::from_utf8_lossy(&draft.words[index]).into_owned()),
    )
    .join(" ");
    let changed = match () {
        () if has("float") => "double".to_owned(),
        () if unit.is_typedef(specifiers.start) => "unsigned".to_owned(),
        () => format!("unsigned {usual}"),
    };
    specifiers
        .clone()
        .for_each(|index| draft.replace(index, ""));
    for (count, declarator) in declaration.iter().enumerate() {
        let own = if is_changed(declarator) {
            &changed
        } else {
            &usual
        };
        let separator = if count == 0 { "" } else { "; " };
        draft.replace(declarator.tokens.start - 1, format!("{separator}{own}"));
    }
}
