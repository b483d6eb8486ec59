//! Keeps apart the tokens that would join once their macros are replaced.

use super::{Element, Scope, Unit};
use crate::rewrite::backport::edges::Edge;
use crate::rewrite::backport::summary::{Gap, Shape};
use crate::rewrite::backport::tokens::{AnsiKind, Spacing, Token};

impl<'a> Unit<'a> {
    /// Goes through tokens that are rescanned, and keeps apart those that would join.
    pub(super) fn row(&mut self, mut tokens: &[Token], scope: &mut Scope<'a, '_>) -> Shape {
        self.depth += 1;
        let mut row = Shape {
            may_be_empty: true,
            ..Shape::default()
        };
        // The macro before the next element, and whether anything but a plain token ends there.
        let (mut macro_before, mut follows_other_text) = (None, false);
        let (mut is_first, mut parentheses) = (true, 0);
        while let [token, ..] = *tokens {
            let Element {
                shape,
                length,
                name,
            } = self.element(tokens, scope);
            let is_other_text =
                name.is_some() || length > 1 || matches!(token.kind, AnsiKind::Formal(_));
            // In a string a comment has become a blank.
            let is_apart = token.spacing == Spacing::Blank
                || (scope.is_quoted && token.spacing == Spacing::Comment);
            if is_apart && !is_first {
                (row.last, row.may_be_empty) = (Edge::default(), false);
            } else if is_other_text || follows_other_text || token.spacing == Spacing::Comment {
                let gap = Gap {
                    file: scope.file,
                    offset: token.start,
                    is_quoted: scope.is_quoted,
                    macros: [macro_before, name],
                };
                self.keep_apart(row.last, shape.first, gap, scope);
            }
            if row.may_be_empty {
                row.first = row.first | shape.first;
            }
            row.last = if shape.may_be_empty {
                row.last | shape.last
            } else {
                shape.last
            };
            row.may_be_empty &= shape.may_be_empty;
            parentheses += i32::from(token.kind == AnsiKind::Mark(b'('))
                - i32::from(token.kind == AnsiKind::Mark(b')'));
            row.has_comma |=
                parentheses == 0 && (shape.has_comma || token.kind == AnsiKind::Mark(b','));
            row.is_unfit_for_condition |= shape.is_unfit_for_condition;
            (macro_before, follows_other_text, is_first, tokens) =
                (name, is_other_text, false, &tokens[length..]);
        }
        self.depth -= 1;
        row
    }

    /// Puts a blank in a gap if what ends on its left could join with what starts on its right.
    /// Where that depends on an actual, it is left for each call to decide.
    pub(super) fn keep_apart(
        &mut self,
        left: Edge,
        right: Edge,
        gap: Gap<'a>,
        scope: &mut Scope<'a, '_>,
    ) {
        for (side, formals, neighbour) in [(0, right, left), (1, left, right)] {
            for formal in formals.formals() {
                scope.demands[formal].neighbours[side]
                    .push((neighbour.with_actuals(|_| Edge::ANY), gap));
            }
        }
        if !left.joins(right) {
            return;
        }
        match gap.macros {
            _ if !gap.is_quoted => self.edit(gap.file, |editor| editor.insert(gap.offset, " ")),
            [_, Some(name)] => self.pad(name, 0),
            [Some(name), _] => self.pad(name, 1),
            _ => self.edit(gap.file, |editor| {
                editor.refuse(
                    gap.offset..gap.offset,
                    "two tokens would join here, and a blank between them would change a string",
                )
            }),
        }
    }

    /// Gives every body of a macro a blank at its start (side 0) or at its end (side 1).
    fn pad(&mut self, name: &[u8], side: usize) {
        for (file, definition) in self.macros[name]
            .definitions
            .clone()
            .into_iter()
            .filter(|(_, one)| !one.has_blanks[side])
        {
            match (&definition.body[..], side) {
                ([first, ..], 0) => self.edit(file, |editor| editor.insert(first.start, "/**/ ")),
                ([.., last], _) => self.edit(file, |editor| editor.insert(last.end, " /**/")),
                _ if definition.formals.is_none() => self.edit(file, |editor| {
                    editor.insert(definition.name.end, " /**/ /**/")
                }),
                _ => self.refuse(
                    file,
                    definition.name,
                    "is empty, and lets the tokens around a call of it join",
                ),
            }
        }
    }
}
