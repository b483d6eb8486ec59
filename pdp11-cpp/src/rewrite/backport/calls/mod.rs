//! Follows the macros of a source and its headers to their calls, in every arm at once.
//!
//! ANSI C trims an actual before it pastes or quotes it, and keeps all other tokens apart. Reiser's
//! preprocessor copies bytes. So here the blanks that would now be pasted or quoted are taken out of
//! the calls, and a blank is put in wherever two tokens would now join.

mod actuals;
mod rows;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Definition;
use super::conditions::fits_condition;
use super::edges::Edge;
use super::editor::Editor;
use super::file::File;
use super::summary::{Demand, Shape, Summary};
use super::tokens::{AnsiKind, Spacing, Token};
use crate::bytes::quoted;
use crate::rewrite::draft::Draft;
use actuals::split_actuals;

/// Calls inside calls and bodies, past which they are not followed.
const MOST_DEPTH: usize = 200;
/// How many times in one source a macro is looked at again for the names that a call gives it.
const MOST_VARIANTS: usize = 100_000;

const BUILT_INTO_ANSI: [&[u8]; 7] = [
    b"_Pragma",
    b"__COUNTER__",
    b"__DATE__",
    b"__TIME__",
    b"__TIMESTAMP__",
    b"__has_include",
    b"__INCLUDE_LEVEL__",
];

/// For each formal, the one name or number that its actual is, where that matters and is known.
type Bindings<'a> = Vec<Option<&'a [u8]>>;

/// The definitions of one name, each with the index of its file.
#[derive(Default)]
struct Macro<'a> {
    definitions: Vec<(usize, &'a Definition)>,
    takes_actuals: bool,
    /// Whether it may be object-like or undefined somewhere.
    may_stand_alone: bool,
}

struct Unit<'a> {
    files: &'a [&'a File<'a>],
    macros: FxHashMap<&'a [u8], Macro<'a>>,
    /// A macro has `None` while its own bodies are being looked at.
    summaries: FxHashMap<(&'a [u8], Bindings<'a>), Option<Rc<Summary<'a>>>>,
    depth: usize,
    draft: Draft,
}

/// The body, or the text of a file, that tokens are part of.
struct Scope<'a, 'b> {
    file: usize,
    is_body: bool,
    bindings: &'b [Option<&'a [u8]>],
    demands: &'b mut [Demand<'a>],
    /// Whether the tokens are among the actuals of a call, and whether those go into a string too.
    is_in_call: bool,
    is_quoted: bool,
}

/// One token, tokens that are pasted together, or a call.
struct Element<'a> {
    shape: Shape,
    /// How many tokens it has.
    length: usize,
    /// The macro that it calls.
    name: Option<&'a [u8]>,
}

/// The edits and refusals that come of how the files' macros are used.
pub(super) fn check(files: &[&File]) -> Draft {
    let mut unit = Unit {
        files,
        macros: macros_of(files),
        summaries: FxHashMap::default(),
        depth: 0,
        draft: Draft::default(),
    };
    for (index, &file) in files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.is_editable)
    {
        let is_plain = |token: &Token| {
            matches!(token.kind, AnsiKind::Number | AnsiKind::Mark(_))
                && token.spacing != Spacing::Comment
        };
        for definition in file
            .contents
            .definitions
            .iter()
            .filter(|one| !one.body.iter().all(is_plain))
        {
            unit.summary(
                file.spelling(definition.name),
                Vec::new(),
                index,
                definition.name,
            );
        }
        let mut scope = Scope {
            file: index,
            is_body: false,
            bindings: &[],
            demands: &mut [],
            is_in_call: false,
            is_quoted: false,
        };
        unit.row(&file.contents.text, &mut scope);
        for &operand in &file.contents.operands {
            if unit
                .element(&[operand], &mut scope)
                .shape
                .is_unfit_for_condition
            {
                unit.refuse(index, operand, "brings a macro's call, or a number that is unsigned or wider than 32 bits, into an #if");
            }
        }
    }
    unit.draft
}

fn macros_of<'a>(files: &[&'a File]) -> FxHashMap<&'a [u8], Macro<'a>> {
    let count = files
        .iter()
        .map(|file| file.contents.definitions.len())
        .sum();
    let mut macros: FxHashMap<_, Macro> =
        FxHashMap::with_capacity_and_hasher(count, Default::default());
    let undefined = FxHashSet::from_iter(files.iter().flat_map(|file| {
        file.contents
            .undefined
            .iter()
            .map(|&name| file.spelling(name))
    }));
    for (index, file) in files.iter().enumerate() {
        for definition in &file.contents.definitions {
            let name = file.spelling(definition.name);
            let one = macros.entry(name).or_default();
            one.definitions.push((index, definition));
            one.takes_actuals |= definition.formals.is_some();
            one.may_stand_alone |= definition.formals.is_none() || undefined.contains(name);
        }
    }
    macros
}

impl<'a> Unit<'a> {
    /// Edits a file, unless it is a system header.
    fn edit(&mut self, file: usize, edit: impl FnOnce(&mut Editor)) {
        let file = self.files[file];
        if file.is_editable {
            edit(&mut Editor {
                file: file.id,
                spliced: &file.spliced,
                draft: &mut self.draft,
            });
        }
    }

    /// Refuses a token, with a reason that goes on from its spelling.
    fn refuse(&mut self, file: usize, token: Token, reason: &str) {
        let spelling = quoted(self.files[file].spelling(token));
        self.edit(file, |editor| {
            editor.refuse(token.range(), format!("{spelling} {reason}"))
        });
    }

    /// What the macro `name` does, where `token` of a file has called it.
    fn summary(
        &mut self,
        name: &'a [u8],
        bindings: Bindings<'a>,
        file: usize,
        token: Token,
    ) -> Rc<Summary<'a>> {
        let key = (name, bindings);
        let reason = match self.summaries.get(&key) {
            Some(Some(summary)) => return summary.clone(),
            Some(None) => {
                "is used inside its own expansion, where only an ANSI preprocessor leaves it alone; rename one of them"
            }
            None if self.depth > MOST_DEPTH => "is nested too deeply to be followed",
            None => {
                self.summaries.insert(key.clone(), None);
                let summary = Rc::new(self.summarise(name, &key.1));
                self.summaries.insert(key, Some(summary.clone()));
                return summary;
            }
        };
        self.refuse(file, token, reason);
        Rc::default()
    }

    fn summarise(&mut self, name: &'a [u8], bindings: &[Option<&'a [u8]>]) -> Summary<'a> {
        let mut summary = Summary::default();
        for (file, definition) in self.macros[name].definitions.clone() {
            let formals = definition.formals.unwrap_or(0).max(summary.demands.len());
            summary.demands.resize_with(formals, Demand::default);
            let mut scope = Scope {
                file,
                is_body: true,
                bindings,
                demands: &mut summary.demands,
                is_in_call: false,
                is_quoted: false,
            };
            let shape = self.row(&definition.body, &mut scope);
            summary
                .shape
                .merge(with_blanks(shape, definition.has_blanks));
            let last = definition
                .body
                .last()
                .filter(|last| last.kind == AnsiKind::Name && last.spacing != Spacing::Paste);
            let last = last.map(|&last| self.files[file].spelling(last));
            summary.alias_of =
                summary.alias_of.or(
                    last.filter(|&last| self.macros.get(last).is_some_and(|one| one.takes_actuals))
                );
        }
        for neighbours in summary
            .demands
            .iter_mut()
            .flat_map(|demand| &mut demand.neighbours)
        {
            neighbours.sort_unstable();
            neighbours.dedup();
        }
        summary
    }

    /// The element that `tokens` start with.
    #[inline]
    fn element(&mut self, tokens: &[Token], scope: &mut Scope<'a, '_>) -> Element<'a> {
        let (file, token) = (self.files[scope.file], tokens[0]);
        let length = 1 + tokens[1..]
            .iter()
            .take_while(|token| token.spacing == Spacing::Paste)
            .count();
        let mut shape = Shape {
            first: Edge::of(token, file.text()),
            last: Edge::of(tokens[length - 1], file.text()),
            ..Shape::default()
        };
        let name = match token.kind {
            AnsiKind::Name if length == 1 => {
                self.macro_named(file.spelling(token), scope.file, token)
            }
            AnsiKind::Formal(_) | AnsiKind::Stringified(_) => {
                self.use_formals(tokens, length, scope)
            }
            _ if length > 1 => self.use_formals(tokens, length, scope),
            AnsiKind::Number if scope.is_body => {
                shape.is_unfit_for_condition = !fits_condition(file.spelling(token));
                None
            }
            _ => None,
        };
        let mut element = Element {
            shape,
            length,
            name,
        };
        if let Some(name) = name {
            self.call(name, tokens, &mut element, scope);
        }
        element
    }

    fn macro_named(&mut self, name: &[u8], file: usize, token: Token) -> Option<&'a [u8]> {
        let found = self.macros.get_key_value(name).map(|(&name, _)| name);
        if found.is_none() && name[0] == b'_' && BUILT_INTO_ANSI.contains(&name) {
            self.refuse(
                file,
                token,
                "has no equivalent; define it with -D, or take it out",
            );
        }
        found
    }

    /// Notes what the first `length` tokens, which are one formal or are pasted together, ask of the
    /// actuals. It gives the macro that they name, if the bindings show one.
    fn use_formals(
        &mut self,
        tokens: &[Token],
        length: usize,
        scope: &mut Scope<'a, '_>,
    ) -> Option<&'a [u8]> {
        let is_called = tokens
            .get(length)
            .is_some_and(|next| next.kind == AnsiKind::Mark(b'('));
        let mut name = (length > 1 || is_called).then(Vec::new);
        for (index, &token) in tokens[..length].iter().enumerate() {
            let mut spelling = Some(self.files[scope.file].spelling(token));
            match token.kind {
                AnsiKind::Stringified(formal) => scope.demands[formal as usize].is_quoted = true,
                AnsiKind::Formal(formal) => {
                    let demand = &mut scope.demands[formal as usize];
                    demand.is_rescanned |= length == 1;
                    demand.is_passed_on |= length == 1 && scope.is_in_call;
                    demand.is_pasted[0] |= index > 0;
                    demand.is_pasted[1] |= index + 1 < length;
                    demand.forms_name |= length > 1 || is_called;
                    spelling = scope.bindings.get(formal as usize).copied().flatten();
                }
                _ => {}
            }
            name = name
                .zip(spelling)
                .map(|(start, part)| [&start[..], part].concat());
        }
        self.macros.get_key_value(&name?[..]).map(|(&name, _)| name)
    }

    /// Takes the expansion of a macro, and any actuals, into the element that holds its name.
    fn call(
        &mut self,
        mut name: &'a [u8],
        tokens: &[Token],
        element: &mut Element<'a>,
        scope: &mut Scope<'a, '_>,
    ) {
        let (token, rest) = (tokens[0], &tokens[element.length..]);
        let &Macro {
            takes_actuals,
            may_stand_alone,
            ..
        } = &self.macros[name];
        let has_parenthesis = rest
            .first()
            .is_some_and(|next| next.kind == AnsiKind::Mark(b'('));
        if !has_parenthesis
            && self.macros[name]
                .definitions
                .iter()
                .all(|(_, one)| one.formals.is_some())
        {
            // At the end of a body or an actual, or before a formal, it may yet find its `(`.
            if !may_stand_alone
                && rest
                    .first()
                    .is_some_and(|next| !matches!(next.kind, AnsiKind::Formal(_)))
            {
                self.refuse(scope.file, token, "is function-like, and the original preprocessor fails where no `(` follows it; #undef it first");
            }
            return;
        }
        let mut summary = self.summary(name, Vec::new(), scope.file, token);
        if !takes_actuals || !has_parenthesis {
            // An edge that is a formal belongs to a function-like definition, which is not meant here.
            let [first, last] = [summary.shape.first, summary.shape.last]
                .map(|edge| edge.with_actuals(|_| Edge::default()));
            element.shape.merge(Shape {
                first,
                last,
                ..summary.shape
            });
            let Some(function) = summary.alias_of.filter(|_| has_parenthesis) else {
                return;
            };
            (name, summary) = (
                function,
                self.summary(function, Vec::new(), scope.file, token),
            );
        }
        let Some(actuals) = split_actuals(rest) else {
            return;
        };
        if self.depth > MOST_DEPTH {
            element.length += actuals
                .iter()
                .map(|(actual, _)| actual.len() + 1)
                .sum::<usize>()
                + 1;
            return self.refuse(scope.file, token, "is nested too deeply to be followed");
        }
        let bindings = self.bind(&summary, &actuals, scope);
        if bindings.iter().any(Option::is_some)
            && self.summaries.len() < self.macros.len() + MOST_VARIANTS
        {
            summary = self.summary(name, bindings, scope.file, token);
        }
        let unused = Demand::default();
        let demands = summary.demands.iter().chain(std::iter::repeat(&unused));
        let shapes = Vec::from_iter(
            actuals
                .iter()
                .zip(demands)
                .map(|(&(actual, closer), demand)| {
                    self.actual(actual, closer, demand, token, scope)
                }),
        );
        let edge_of = |side: fn(&Shape) -> Edge| {
            let shapes = &shapes;
            move |formal: usize| {
                shapes
                    .get(formal)
                    .filter(|shape| !shape.may_be_empty)
                    .map_or(Edge::ANY, side)
            }
        };
        element.length += actuals
            .iter()
            .map(|(actual, _)| actual.len() + 1)
            .sum::<usize>()
            + 1;
        element.shape.last = Edge::default();
        element.shape.merge(Shape {
            first: summary
                .shape
                .first
                .with_actuals(edge_of(|shape| shape.first)),
            last: summary.shape.last.with_actuals(edge_of(|shape| shape.last)),
            is_unfit_for_condition: true,
            ..summary.shape
        });
    }
}

/// The shape of a text with a blank before it, after it, or both.
fn with_blanks(shape: Shape, [before, after]: [bool; 2]) -> Shape {
    let edge = |edge, is_blank| if is_blank { Edge::default() } else { edge };
    Shape {
        first: edge(shape.first, before),
        last: edge(shape.last, after),
        may_be_empty: shape.may_be_empty && !before && !after,
        ..shape
    }
}
