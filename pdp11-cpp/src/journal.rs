//! Macros and events as data, for tools.

use std::path::Path;
use std::sync::Arc;

use crate::Span;
use crate::bytes::printable;
use crate::lexer::{Lexer, Spot, Token};
use crate::macros::Macro;
use crate::source::{FileId, SourceFiles};

/// A macro's definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MacroDefinition {
    /// Its name, as it is spelled.
    pub name: String,
    /// The names of its formals, if it is function-like.
    pub formals: Option<Vec<String>>,
    /// Its body, with `/**/` wherever a comment kept two tokens apart.
    pub body: Vec<u8>,
    /// The name in its `#define`. Predefined macros have none.
    pub span: Option<Span>,
}

/// One thing that happened in the live text of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Where it happened. If a macro supplied the text, this is the call in the file that it came from.
    pub span: Span,
    /// Whether a macro supplied the text.
    pub is_in_replacement: bool,
}

/// What an [`Event`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// `#define` or `-D` made this macro. The span is its name.
    Define(Box<MacroDefinition>),
    /// `#undef` was given this name. The span is the name.
    Undefine(String),
    /// `#ifdef`, `#ifndef` or `#if` asked about a name. The span is the name.
    Test {
        /// The name.
        name: String,
        /// Whether it was a macro.
        is_defined: bool,
    },
    /// The macro with this name was replaced. The span is its call.
    Expand(String),
    /// An arm of a conditional began. The span is the name of its `#if`, or of its `#else`.
    Branch {
        /// Whether the arm is live.
        is_taken: bool,
    },
    /// This header was entered. The span is its name in the `#include`.
    Include(Arc<Path>),
}

/// An [`EventKind`] before its names and places are worked out.
pub(crate) enum Happening<'s> {
    Define(&'s Macro<'s>),
    Undefine(Vec<u8>),
    Test(Vec<u8>, bool),
    Expand(&'s Macro<'s>),
    Branch(bool),
    Include(FileId),
}

/// Keeps what happens in a run until its end, when the lines of every file are known.
#[derive(Default)]
pub(crate) struct Journal<'s>(Vec<(Happening<'s>, Spot)>);

impl<'s> Journal<'s> {
    #[inline(never)]
    pub fn note_test(&mut self, lexer: &Lexer, name: Token, is_defined: bool) {
        let happening = Happening::Test(lexer.spelling(name).to_vec(), is_defined);
        self.note(happening, lexer.spot_of(name));
    }

    #[inline(never)]
    pub fn note(&mut self, happening: Happening<'s>, spot: Spot) {
        self.0.push((happening, spot));
    }

    pub fn into_events(self, files: &SourceFiles) -> Vec<Event> {
        let event = |(happening, spot): (Happening, Spot)| Event {
            kind: match happening {
                Happening::Define(definition) => {
                    EventKind::Define(Box::new(MacroDefinition::new(definition, files)))
                }
                Happening::Undefine(name) => EventKind::Undefine(printable(&name)),
                Happening::Test(name, is_defined) => EventKind::Test {
                    name: printable(&name),
                    is_defined,
                },
                Happening::Expand(definition) => {
                    EventKind::Expand(printable(definition.spelled_name()))
                }
                Happening::Branch(is_taken) => EventKind::Branch { is_taken },
                Happening::Include(file) => EventKind::Include(files.get(file).path.clone()),
            },
            span: files.span(spot.extent),
            is_in_replacement: spot.in_replacement_at.is_some(),
        };
        self.0.into_iter().map(event).collect()
    }
}

impl MacroDefinition {
    pub(crate) fn new(definition: &Macro, files: &SourceFiles) -> Self {
        Self {
            name: printable(definition.spelled_name()),
            formals: definition
                .formals()
                .map(|names| names.into_iter().map(printable).collect()),
            body: definition.spelled_body(),
            span: definition.site.map(|site| files.span(site)),
        }
    }
}
