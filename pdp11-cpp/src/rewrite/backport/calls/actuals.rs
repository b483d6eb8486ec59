//! Makes the actuals of a call fit what its macro does with them.

use super::{Bindings, Scope, Unit, with_blanks};
use crate::rewrite::backport::edges::Edge;
use crate::rewrite::backport::summary::{Demand, Shape, Summary};
use crate::rewrite::backport::tokens::{AnsiKind, Spacing, Token};

/// Cuts the tokens that start with a call's `(` into its actuals, each with the `,` or `)` after it.
pub(super) fn split_actuals(tokens: &[Token]) -> Option<Vec<(&[Token], Token)>> {
    let (mut actuals, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, &token) in tokens.iter().enumerate() {
        match (token.kind, depth) {
            (AnsiKind::Mark(b'('), _) => depth += 1,
            (_, 0) => return None,
            (AnsiKind::Mark(mark @ (b',' | b')')), 1) => {
                actuals.push((&tokens[start..index], token));
                start = index + 1;
                if mark == b')' {
                    return Some(actuals);
                }
            }
            (AnsiKind::Mark(b')'), _) => depth -= 1,
            _ => {}
        }
    }
    None
}

impl<'a> Unit<'a> {
    /// The actuals that are one name or number, where the macro makes a name of them.
    pub(super) fn bind(
        &self,
        summary: &Summary,
        actuals: &[(&[Token], Token)],
        scope: &mut Scope<'a, '_>,
    ) -> Bindings<'a> {
        let bind_one = |(demand, (actual, _)): (&Demand, &(&[Token], Token))| match **actual {
            _ if !demand.forms_name => None,
            [] => Some(&b""[..]),
            [
                only @ Token {
                    kind: AnsiKind::Name | AnsiKind::Number,
                    ..
                },
            ] => Some(self.files[scope.file].spelling(only)),
            [
                Token {
                    kind: AnsiKind::Formal(formal),
                    ..
                },
            ] => {
                scope.demands[formal as usize].forms_name = true;
                scope.bindings.get(formal as usize).copied().flatten()
            }
            _ => None,
        };
        summary.demands.iter().zip(actuals).map(bind_one).collect()
    }

    /// Makes an actual fit what the macro `callee` does with it, and gives its shape.
    pub(super) fn actual(
        &mut self,
        tokens: &[Token],
        closer: Token,
        demand: &Demand<'a>,
        callee: Token,
        scope: &mut Scope<'a, '_>,
    ) -> Shape {
        let is_trimmed = demand
            .is_pasted
            .map(|is_pasted| is_pasted || demand.is_quoted);
        if !directives_are_harmless(tokens, is_trimmed != [false; 2]) {
            self.refuse(scope.file, callee, "has a directive among its actuals, which Reiser's preprocessor carries out too late; move it out of the call");
            return Shape::default();
        }
        let mut has_blanks = [false; 2];
        for (side, beside_gap) in [tokens.first().copied().unwrap_or(closer), closer]
            .into_iter()
            .enumerate()
        {
            let is_trimmed = is_trimmed[side] || (tokens.is_empty() && is_trimmed[1 - side]);
            has_blanks[side] = beside_gap.spacing == Spacing::Blank && !is_trimmed;
            if is_trimmed
                && scope.is_quoted
                && matches!(beside_gap.spacing, Spacing::Blank | Spacing::Comment)
            {
                self.refuse(scope.file, callee, "needs a blank taken out of its call, which would change the string that the call goes into");
            } else if is_trimmed {
                self.edit(scope.file, |editor| editor.set_blanks(beside_gap.gap(), ""));
            }
        }
        if demand.is_quoted_with_others && tokens.is_empty() {
            self.refuse(
                scope.file,
                callee,
                "puts an empty actual into a string, where only ANSI C drops the blanks beside it",
            );
        } else if demand.is_quoted {
            self.quote(tokens, demand, scope);
        }
        let rescanned = self.paste(tokens, demand, scope);

        let outer = (scope.is_in_call, scope.is_quoted);
        (scope.is_in_call, scope.is_quoted) = (true, scope.is_quoted || demand.is_quoted);
        let mut shape = self.row(rescanned, scope);
        (scope.is_in_call, scope.is_quoted) = outer;
        if rescanned.len() < tokens.len() {
            let [first, last] = [tokens[0], tokens[tokens.len() - 1]]
                .map(|token| Edge::of(token, self.files[scope.file].text()));
            (shape.first, shape.last, shape.may_be_empty) =
                (shape.first | first, shape.last | last, false);
        }
        if demand.is_passed_on && shape.has_comma {
            self.refuse(
                scope.file,
                callee,
                "passes on an actual whose macro brings a comma, which only ANSI C expands in time",
            );
        }

        let shape = with_blanks(shape, has_blanks);
        for &(before, gap) in &demand.neighbours[0] {
            let after = demand.neighbours[1]
                .iter()
                .filter(|_| shape.may_be_empty)
                .map(|&(after, _)| after);
            self.keep_apart(
                before,
                after.fold(shape.first, |all, after| all | after),
                gap,
                scope,
            );
        }
        for &(after, gap) in &demand.neighbours[1] {
            self.keep_apart(shape.last, after, gap, scope);
        }
        shape
    }

    fn is_macro(&self, token: Token, scope: &Scope) -> bool {
        let name = self.files[scope.file].spelling(token);
        token.kind == AnsiKind::Name
            && (self.macros.contains_key(name) || matches!(name, b"__LINE__" | b"__FILE__"))
    }

    /// Leaves one space for each gap of an actual that goes into a string, as ANSI C does.
    fn quote(&mut self, tokens: &[Token], demand: &Demand, scope: &mut Scope<'a, '_>) {
        for (index, &token) in tokens.iter().enumerate() {
            if index > 0 && token.spacing != Spacing::Paste {
                self.edit(scope.file, |editor| {
                    editor.set_blanks(
                        token.gap(),
                        if token.spacing == Spacing::None {
                            ""
                        } else {
                            " "
                        },
                    )
                });
            }
            match token.kind {
                AnsiKind::Formal(formal) => {
                    let outer = &mut scope.demands[formal as usize];
                    (outer.is_quoted, outer.is_expanded_before_quoting) = (true, true);
                    outer.is_quoted_with_others |= tokens.len() > 1 || demand.is_quoted_with_others;
                }
                AnsiKind::Quote
                    if !self.files[scope.file]
                        .spelling(token)
                        .iter()
                        .any(|byte| b"\"\\".contains(byte)) => {}
                AnsiKind::Quote | AnsiKind::Stringified(_) => self.refuse(
                    scope.file,
                    token,
                    "is made into a string, and only ANSI C escapes its quotes and backslashes",
                ),
                _ if demand.is_expanded_before_quoting && self.is_macro(token, scope) => {
                    self.refuse(scope.file, token, "is expanded and then made into a string, which has no equivalent; define the string by itself");
                }
                _ => {}
            }
        }
    }

    /// Notes what pasting asks of the ends of an actual, and gives the tokens that are rescanned.
    fn paste<'t>(
        &mut self,
        tokens: &'t [Token],
        demand: &Demand,
        scope: &mut Scope<'a, '_>,
    ) -> &'t [Token] {
        let mut unpasted = if demand.is_pasted == [false; 2] {
            &[][..]
        } else {
            tokens
        };
        for side in (0..2).filter(|&side| demand.is_pasted[side]) {
            let end = if side == 0 {
                tokens.first()
            } else {
                tokens.last()
            };
            _ = if side == 0 {
                unpasted.split_off_first()
            } else {
                unpasted.split_off_last()
            };
            match end.copied() {
                Some(Token {
                    kind: AnsiKind::Formal(formal),
                    ..
                }) => {
                    let outer = &mut scope.demands[formal as usize];
                    (outer.is_pasted[side], outer.is_expanded_before_pasting) = (true, true);
                }
                Some(token) if demand.is_expanded_before_pasting && self.is_macro(token, scope) => {
                    self.refuse(scope.file, token, "is expanded and then pasted, which has no equivalent; write its value in the call");
                }
                _ => {}
            }
        }
        if demand.is_rescanned {
            tokens
        } else {
            unpasted
        }
    }
}

/// Whether an actual has no directives, or only whole conditionals that are simply rescanned.
fn directives_are_harmless(tokens: &[Token], is_trimmed: bool) -> bool {
    let mut changes = tokens.iter().filter_map(|token| match token.kind {
        AnsiKind::Directive(change) => Some(change),
        _ => None,
    });
    let depth = changes.try_fold(0, |depth, change| {
        let change = i32::from(change.filter(|_| !is_trimmed)?);
        (depth > 0 || change > 0).then_some(depth + change)
    });
    depth == Some(0)
}
