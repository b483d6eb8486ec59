//! What one `#if` comes to, when only some of its names are known.

use std::ops::Range;

use bumpalo::Bump;

use super::knowledge::{Given, Knowledge};
use crate::directive::{Command, Condition, Host, Parser};
use crate::events::Events;
use crate::expander::{Call, Expander, Nesting, Pause, Recipe};
use crate::expr::{self, Algebra, Arithmetic, Binary, Evaluator, Item, UnaryOperand, Value};
use crate::lexer::{Lexer, Token};
use crate::limits::Halt;
use crate::macros::{MacroKind, NameKey};
use crate::rewrite::outline::Outlines;
use crate::source::FileId;

pub(super) enum Verdict {
    Decided(bool),
    /// It is undecided, but these ranges of the text make no difference to it.
    Simplified(Vec<Range<u32>>),
    Undecided,
}

pub(super) struct Judgement {
    pub verdict: Verdict,
    /// The unknown macros whose values it uses.
    pub unknown_values: Vec<NameKey>,
    /// Whether it may use the stale operand that an earlier `#if` left.
    pub reads_stale_operand: bool,
}

/// The parser's host, which expands the macros that are known and no others.
struct PartialHost<'a, 's> {
    outlines: &'a Outlines<'a>,
    given: &'a Given,
    known: &'a [Knowledge],
    arena: &'s Bump,
    lexer: Lexer<'s>,
    expander: Expander,
    nesting: Nesting<'s>,
    /// The offsets at which known names stand.
    known_at: Vec<u32>,
    unknown_values: Vec<NameKey>,
}

/// Judges the `#if` on a line of a file.
pub(super) fn judge(
    outlines: &Outlines,
    given: &Given,
    known: &[Knowledge],
    file: FileId,
    line: Range<u32>,
) -> Judgement {
    let (sources, arena, mut parser) = (outlines.sources, Bump::new(), Parser::default());
    let mut host = PartialHost {
        outlines,
        given,
        known,
        arena: &arena,
        lexer: sources.lexer(file, line),
        expander: Expander::new(sources.options()),
        nesting: Nesting::default(),
        known_at: Vec::new(),
        unknown_values: Vec::new(),
    };
    let mut arithmetic = Arithmetic::of(sources.rules());
    let has_stale_operand = arithmetic.unary_operand != UnaryOperand::Right;
    let (verdict, reads_stale_operand) =
        match parser.parse(&mut host).map(|directive| directive.command) {
            Ok(Command::If(condition)) if condition.malformed.is_none() => {
                if has_stale_operand {
                    arithmetic.unary_operand = UnaryOperand::Stale(None);
                }
                let first = condition.items.iter().find(|&&item| item != Item::Open);
                let starts_with_unary = !matches!(first, Some(Item::Number(_) | Item::Unknown));
                (
                    verdict(condition, arithmetic, &host.known_at),
                    has_stale_operand && starts_with_unary,
                )
            }
            _ => (Verdict::Undecided, has_stale_operand),
        };
    Judgement {
        verdict,
        unknown_values: host.unknown_values,
        reads_stale_operand,
    }
}

impl PartialHost<'_, '_> {
    fn knowledge_of(&mut self, name: Token) -> Knowledge {
        let knowledge = self
            .given
            .index(self.lexer.name(name).key)
            .map_or(Knowledge::Unknown, |index| self.known[index]);
        if knowledge != Knowledge::Unknown {
            self.known_at.push(self.lexer.spot_of(name).extent.start);
        }
        knowledge
    }

    /// Consumes the actuals that follow a name, if there are any. They must end on the line.
    fn read_actuals(&mut self) -> Result<bool, Halt> {
        let Some(parenthesis) = self.lexer.parenthesis_ahead(false) else {
            return Ok(false);
        };
        while self.lexer.at() < parenthesis.end {
            self.lexer.next_token();
        }
        let (actuals, scanner) = (&mut self.expander.actuals, self.lexer.scanner);
        let line = self.lexer.line();
        match actuals.begin(false, scanner, &mut self.lexer) {
            Pause::Closed { newlines_owed: 0 } if self.lexer.line() == line => Ok(true),
            _ => Err(Halt),
        }
    }
}

impl<'s> Host<'s> for PartialHost<'_, 's> {
    fn lexer(&mut self) -> &mut Lexer<'s> {
        &mut self.lexer
    }

    fn expand(&mut self, name: Token) -> Result<bool, Halt> {
        let Knowledge::Defined(file, entry) = self.knowledge_of(name) else {
            return Ok(false);
        };
        let definition = self
            .outlines
            .definition(file, entry, self.arena)
            .ok_or(Halt)?;
        let recipe = match definition.kind {
            MacroKind::Object => Recipe::Body,
            _ if self.read_actuals()? => Recipe::Substitution,
            _ => return Ok(false),
        };
        let in_replacement_at = self.lexer.begin_call(name.start, self.lexer.at());
        let call = Call {
            definition,
            in_replacement_at,
        };
        let replaced = self.expander.replace(
            call,
            recipe,
            &mut self.lexer,
            &mut self.nesting,
            &mut Events::default(),
        );
        replaced.map(|_| true).map_err(|_| Halt)
    }

    fn value_of(&mut self, name: Token) -> Item {
        if self.knowledge_of(name) != Knowledge::Unknown {
            return Item::Number(0);
        }
        self.unknown_values.push(self.lexer.name(name).key);
        // Parentheses after it can only be its call, which is one value as a whole.
        self.read_actuals().map_or(Item::Close, |_| Item::Unknown)
    }

    fn is_defined(&mut self, name: Token) -> Item {
        match self.knowledge_of(name) {
            Knowledge::Unknown => Item::Unknown,
            Knowledge::Undefined => Item::Number(0),
            Knowledge::Defined(..) => Item::Number(1),
        }
    }
}

fn verdict(condition: &Condition, arithmetic: Arithmetic, known_at: &[u32]) -> Verdict {
    let evaluator = Evaluator::new(arithmetic, &condition.items);
    let mut simplifier = Simplifier {
        condition,
        evaluator,
        known_at,
        has_unary: false,
    };
    let whole = match expr::parse(&condition.items, arithmetic.precedence, &mut simplifier) {
        Ok(whole) if whole.has_known_name => whole,
        _ => return Verdict::Undecided,
    };
    match whole.value {
        Ok(Some(value)) => Verdict::Decided(value != 0),
        // A cut could change which value a unary operator takes for its stale operand.
        Ok(None) if simplifier.has_unary && arithmetic.unary_operand != UnaryOperand::Right => {
            Verdict::Undecided
        }
        Ok(None) => {
            text_of_cuts(condition, whole.cuts).map_or(Verdict::Undecided, Verdict::Simplified)
        }
        Err(_) => Verdict::Undecided,
    }
}

/// Items that can go, and which of the blanks around them go too.
enum Cut {
    WithBlanksAfter(Range<usize>),
    WithBlanksBefore(Range<usize>),
}

/// A part of an expression.
struct Node {
    value: Value,
    items: Range<usize>,
    has_known_name: bool,
    /// What can go from it wherever only its truth matters, and not its value.
    cuts: Vec<Cut>,
    /// Whether what is left after those is just a `defined`, with any unary operators.
    leaves_one_test: bool,
}

/// Evaluates an expression, and finds the operands of `&&`, `||` and `?:` that no longer matter.
struct Simplifier<'a> {
    condition: &'a Condition,
    evaluator: Evaluator<'a>,
    known_at: &'a [u32],
    has_unary: bool,
}

impl Node {
    fn is_settled(&self) -> bool {
        self.has_known_name && matches!(self.value, Ok(Some(_)))
    }

    fn with_cut(mut self, cut: Cut) -> Self {
        self.cuts.push(cut);
        self
    }
}

impl Algebra for Simplifier<'_> {
    type Value = Node;

    fn operand(&mut self, index: usize) -> Node {
        let extent = self.condition.spots[index].extent;
        let first_known = self
            .known_at
            .partition_point(|&offset| offset < extent.start);
        Node {
            value: self.evaluator.operand(index),
            items: index..index + 1,
            has_known_name: self
                .known_at
                .get(first_known)
                .is_some_and(|&offset| offset < extent.end),
            cuts: Vec::new(),
            leaves_one_test: self.condition.spelling(index) == Some(b"defined"),
        }
    }

    fn unary(&mut self, index: usize, mut operand: Node) -> Node {
        self.has_unary = true;
        if self.condition.items[index] != Item::Not {
            (operand.cuts, operand.leaves_one_test) = (Vec::new(), false);
        }
        Node {
            value: self.evaluator.unary(index, operand.value),
            items: index..operand.items.end,
            ..operand
        }
    }

    fn binary(&mut self, mut left: Node, operator: Binary, index: usize, right: Node) -> Node {
        let value = self
            .evaluator
            .binary(left.value, operator, index, right.value);
        let (items, has_known_name) = (
            left.items.start..right.items.end,
            left.has_known_name || right.has_known_name,
        );
        let rest = match operator {
            // If a settled operand has not decided the whole, it makes no difference.
            Binary::And | Binary::Or if left.is_settled() => {
                right.with_cut(Cut::WithBlanksAfter(items.start..index + 1))
            }
            Binary::And | Binary::Or if right.is_settled() => {
                left.with_cut(Cut::WithBlanksBefore(index..items.end))
            }
            Binary::And | Binary::Or => {
                left.cuts.extend(right.cuts);
                Node {
                    leaves_one_test: false,
                    ..left
                }
            }
            _ => Node {
                cuts: Vec::new(),
                leaves_one_test: false,
                ..left
            },
        };
        Node {
            value,
            items,
            has_known_name,
            ..rest
        }
    }

    fn choice(&mut self, test: Node, then: Node, otherwise: Node) -> Node {
        let value = self
            .evaluator
            .choice(test.value, then.value, otherwise.value);
        let items = test.items.start..otherwise.items.end;
        let has_known_name = test.has_known_name || then.has_known_name || otherwise.has_known_name;
        let (colon, after_question) = (then.items.end, then.items.start);
        let rest = match test.value {
            _ if !test.is_settled() => Node {
                leaves_one_test: false,
                ..test
            },
            Ok(Some(0)) => otherwise.with_cut(Cut::WithBlanksAfter(items.start..colon + 1)),
            _ => then
                .with_cut(Cut::WithBlanksAfter(items.start..after_question))
                .with_cut(Cut::WithBlanksBefore(colon..items.end)),
        };
        Node {
            value,
            items,
            has_known_name,
            ..rest
        }
    }

    fn group(&mut self, mut inner: Node) -> Node {
        let (open, close) = (inner.items.start - 1, inner.items.end);
        inner.items = open..close + 1;
        if inner.leaves_one_test && !inner.cuts.is_empty() {
            return inner
                .with_cut(Cut::WithBlanksAfter(open..open + 1))
                .with_cut(Cut::WithBlanksBefore(close..close + 1));
        }
        inner
    }
}

/// The ranges of text for the cuts, unless there is none or one would go through a macro's call.
fn text_of_cuts(condition: &Condition, cuts: Vec<Cut>) -> Option<Vec<Range<u32>>> {
    let extent = |index: usize| condition.spots[index].extent;
    let mut ranges = Vec::new();
    for cut in cuts {
        let (Cut::WithBlanksAfter(items) | Cut::WithBlanksBefore(items)) = &cut;
        if [items.start, items.end]
            .into_iter()
            .any(|edge| edge > 0 && extent(edge - 1).end > extent(edge).start)
        {
            return None;
        }
        ranges.push(match cut {
            Cut::WithBlanksAfter(items) => extent(items.start).start..extent(items.end).start,
            Cut::WithBlanksBefore(items) => extent(items.start - 1).end..extent(items.end - 1).end,
        });
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, merged| {
        let touches = next.start <= merged.end;
        if touches {
            merged.end = merged.end.max(next.end);
        }
        touches
    });
    (!ranges.is_empty()).then_some(ranges)
}
