//! What the definitions in sight say about macros that are not known.
//!
//! A conditional has to stay, even if it is decided, when it stands among the actuals of a call, or
//! when one of its macros is seen to be more than one value.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lexer::{Lexer, TokenKind};
use crate::macros::{Macro, MacroKind, NameKey};
use crate::rewrite::outline::{Outline, Outlines};
use crate::source::{Feed, FileId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Hazard {
    /// It may be function-like, or end in the name of a macro that is.
    TakesActuals,
    /// It may bring an operator that binds as loosely as `&&`, outside parentheses.
    SeveralValues,
    /// It may start with a unary operator, which in some dialects reads the stale operand.
    StartsWithUnary,
    /// It may be a macro at all.
    IsDefined,
}

pub(super) struct Hazards<'a> {
    outlines: &'a Outlines<'a>,
    source: FileId,
    /// The source and all its headers, once they are needed.
    files: Option<Vec<(FileId, Arc<Outline>)>>,
    answers: FxHashMap<(NameKey, Hazard), bool>,
}

impl<'a> Hazards<'a> {
    pub fn new(outlines: &'a Outlines<'a>, source: FileId) -> Self {
        Self {
            outlines,
            source,
            files: None,
            answers: FxHashMap::default(),
        }
    }

    pub fn files(&mut self) -> &[(FileId, Arc<Outline>)] {
        self.files
            .get_or_insert_with(|| self.outlines.reach(self.source))
    }

    /// Whether any definition of a name has the hazard, itself or through other macros.
    pub fn has(&mut self, name: NameKey, hazard: Hazard) -> bool {
        if let Some(&answer) = self.answers.get(&(name, hazard)) {
            return answer;
        }
        let (outlines, files) = (self.outlines, self.files());
        let (mut waiting, mut seen, mut answer) = (vec![name], FxHashSet::default(), false);
        while let Some(name) = waiting.pop().filter(|_| !answer) {
            if seen.insert(name) {
                outlines.each_definition(files, name, |definition| {
                    answer |= shows(outlines, definition, hazard, &mut waiting)
                });
            }
        }
        self.answers.insert((name, hazard), answer);
        answer
    }
}

/// Whether a definition has a hazard itself. The macros that could bring it are added to `names`.
fn shows(
    outlines: &Outlines,
    definition: &Macro,
    hazard: Hazard,
    names: &mut Vec<NameKey>,
) -> bool {
    let text = [&definition.spelled_body()[..], b"\n"].concat();
    let mut lexer = Lexer::new(
        FileId::MAIN,
        Feed::Held(&text),
        outlines.sources.rules(),
        crate::scan::Scanner::Scalar,
    );
    lexer.refill();
    let tokens = std::iter::from_fn(|| Some(lexer.next_token()).filter(|token| !token.ends_line()));
    let tokens = Vec::from_iter(
        tokens.filter(|token| !matches!(token.kind, TokenKind::Blank | TokenKind::Comment)),
    );
    let name_of = |token| Some(lexer.name(token).key).filter(|_| token.kind == TokenKind::Name);
    match hazard {
        Hazard::IsDefined => true,
        Hazard::TakesActuals => {
            names.extend(tokens.last().and_then(|&last| name_of(last)));
            definition.kind != MacroKind::Object
        }
        Hazard::StartsWithUnary => {
            let first = tokens.iter().find(|&&token| lexer.spelling(token) != b"(");
            names.extend(first.and_then(|&first| name_of(first)));
            first.is_none_or(|&first| matches!(lexer.spelling(first), b"-" | b"!" | b"~"))
        }
        Hazard::SeveralValues => {
            let mut depth = 0;
            for &token in &tokens {
                match (lexer.spelling(token), depth) {
                    (b")" | b"&&" | b"||" | b"?" | b":" | b",", 0) => return true,
                    (b"(", _) => depth += 1,
                    (b")", _) => depth -= 1,
                    (_, 0) => names.extend(name_of(token)),
                    _ => {}
                }
            }
            depth != 0
        }
    }
}
