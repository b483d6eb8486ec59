//! Finds the strings that fill an array of `char`, by following initialisers along their types.

use std::ops::Range;
use std::rc::Rc;

use super::unit::Unit;
use crate::c::{Context, Declarator, Entity, Kind};
use crate::{Map, Set};

/// Types that nest deeper than this are taken for scalars, so that no input can exhaust the stack.
const DEEPEST: usize = 100;

/// As much of a type as decides how an initialiser is read.
#[derive(Clone)]
enum Shape {
    Char,
    Scalar,
    /// The length is known if it is a plain number.
    Array(Rc<Shape>, Option<usize>),
    /// A structure or a union, by the token that opens its body.
    Aggregate(usize),
}

#[derive(Default)]
struct Types<'s> {
    typedefs: Map<&'s [u8], Shape>,
    tags: Map<&'s [u8], usize>,
    /// The members that an initialiser fills, by the token that opens the body.
    members: Map<usize, Vec<Shape>>,
}

/// The tokens of the strings that fill arrays.
pub(super) fn strings_in_arrays(unit: &Unit) -> Set<usize> {
    let (mut types, mut found) = (Types::default(), Set::default());
    let mut members: Vec<(usize, Shape)> = Vec::new();
    for declarator in &unit.declarators {
        let shape = types.shape(unit, declarator, &mut members);
        let Some(name) = unit.declared(&declarator.tokens) else {
            continue;
        };
        if declarator.context == Context::Structure {
            members.push((name, shape));
        } else if unit
            .meaning(name)
            .is_some_and(|name| name.entity == Entity::Typedef)
        {
            types.typedefs.insert(unit.word(name), shape);
        } else {
            let mut rest = declarator.rest.clone();
            rest.start += usize::from(unit.word(rest.start) == b"=");
            let mut walk = Walk {
                unit,
                types: &types,
                found: &mut found,
            };
            walk.value(&shape, &mut rest, 0);
        }
    }
    found
}

impl<'s> Types<'s> {
    /// `members` are those that no body has claimed yet, each with its name's token.
    fn shape(
        &mut self,
        unit: &Unit<'s>,
        declarator: &Declarator,
        members: &mut Vec<(usize, Shape)>,
    ) -> Shape {
        let mut shape = Shape::Scalar;
        let mut index = declarator.specifiers.start;
        while index < declarator.specifiers.end {
            match unit.word(index) {
                b"char" => shape = Shape::Char,
                b"struct" | b"union" => shape = self.aggregate(unit, index, members),
                name if unit.is_typedef(index) => {
                    shape = self.typedefs.get(name).cloned().unwrap_or(shape)
                }
                _ => {}
            }
            index = unit.after(index);
        }
        let Some(name) = unit.declared(&declarator.tokens) else {
            return shape;
        };
        // Only the brackets right after the name make it an array.
        let (mut lengths, mut index) = (Vec::new(), name + 1);
        while unit.word(index) == b"[" && lengths.len() < DEEPEST {
            let length = unit.words(index + 1..unit.partner(index));
            let length = length.trim_matches(['(', ')', ' ']);
            let radix = if length.starts_with('0') { 8 } else { 10 };
            lengths.push(usize::from_str_radix(length, radix).ok());
            index = unit.after(index);
        }
        if (declarator.tokens.start..name).any(|before| unit.word(before) == b"*") {
            shape = Shape::Scalar;
        }
        let lengths = lengths.into_iter().rev();
        lengths.fold(shape, |element, length| {
            Shape::Array(element.into(), length)
        })
    }

    fn aggregate(
        &mut self,
        unit: &Unit<'s>,
        keyword: usize,
        members: &mut Vec<(usize, Shape)>,
    ) -> Shape {
        let tag = unit
            .is(keyword + 1, Kind::Name)
            .then(|| unit.word(keyword + 1));
        let open = keyword + 1 + usize::from(tag.is_some());
        if unit.word(open) != b"{" {
            let body = tag.and_then(|tag| self.tags.get(tag));
            return body.map_or(Shape::Scalar, |&open| Shape::Aggregate(open));
        }
        self.tags.extend(tag.map(|tag| (tag, open)));
        self.members.entry(open).or_insert_with(|| {
            let own = members.split_off(members.partition_point(|(name, _)| *name < open));
            let filled = if unit.word(keyword) == b"union" {
                1
            } else {
                own.len()
            };
            own.into_iter()
                .take(filled)
                .map(|(_, shape)| shape)
                .collect()
        });
        Shape::Aggregate(open)
    }
}

struct Walk<'w, 's> {
    unit: &'w Unit<'s>,
    types: &'w Types<'s>,
    found: &'w mut Set<usize>,
}

impl Walk<'_, '_> {
    /// Takes from `rest` the initialiser of one object, and the comma after it.
    fn value(&mut self, shape: &Shape, rest: &mut Range<usize>, depth: usize) {
        let (unit, start) = (self.unit, rest.start);
        let is_text = matches!(shape, Shape::Array(element, _) if matches!(**element, Shape::Char));
        let first = start + usize::from(unit.word(start) == b"{");
        if is_text && unit.is(first, Kind::String) {
            self.found.insert(first);
        } else if first > start {
            self.parts(shape, &mut (first..unit.partner(start)), depth);
        } else {
            // The braces are left out, so the parts come from the enclosing list.
            self.parts(shape, rest, depth);
            if rest.start > start {
                return;
            }
        }
        while rest.start < rest.end && unit.word(rest.start) != b"," {
            rest.start = unit.after(rest.start);
        }
        rest.start += 1;
    }

    fn parts(&mut self, shape: &Shape, rest: &mut Range<usize>, depth: usize) {
        let parts: Box<dyn Iterator<Item = &Shape>> = match shape {
            _ if depth == DEEPEST => return,
            Shape::Array(element, length) => Box::new(std::iter::repeat_n(
                &**element,
                length.unwrap_or(usize::MAX),
            )),
            Shape::Aggregate(open) => Box::new(self.types.members[open].iter()),
            Shape::Char | Shape::Scalar => return,
        };
        for part in parts {
            if rest.start >= rest.end {
                break;
            }
            self.value(part, rest, depth + 1);
        }
    }
}
