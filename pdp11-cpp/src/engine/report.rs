//! Turns a problem and its place into a diagnostic.

use super::Engine;
use super::token::Token;
use crate::bytes::quoted;
use crate::input::{Feed, MainFile, Place};
use crate::source::{Extent, FileId};
use crate::{Diagnostic, Location, Note, Problem, Role, Severity, Span};

/// How many links of the macro chain, and of the include chain, a diagnostic has.
const LONGEST_CHAIN: usize = 8;

/// Where a problem is. It stays valid as the window moves.
#[derive(Clone, Copy)]
pub(super) struct Blame {
    pub extent: Extent,
    pub in_replacement_at: Option<Place>,
    pub earlier_definition: Option<Extent>,
}

impl From<Extent> for Blame {
    fn from(extent: Extent) -> Self {
        Self {
            extent,
            in_replacement_at: None,
            earlier_definition: None,
        }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    /// How many of each severity are described. The rest are only counted.
    most: usize,
    pub diagnostics: Vec<Diagnostic>,
    pub errors: usize,
    pub warnings: usize,
    /// In a directive, how many errors there were before it. Its second would follow from its first.
    errors_before_directive: Option<usize>,
}

impl Findings {
    pub fn new(most: usize) -> Self {
        Self {
            most,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.errors + self.warnings == 0
    }

    pub fn begin_directive(&mut self) {
        self.errors_before_directive = Some(self.errors);
    }

    pub fn end_directive(&mut self) {
        self.errors_before_directive = None;
    }
}

impl<'s> Engine<'s> {
    #[inline(always)]
    pub(super) fn blame(&self, start: usize, end: usize) -> Blame {
        let window = &self.input.window;
        Blame {
            extent: self.input.extent(start, end),
            in_replacement_at: if window.is_pushed_back(start) {
                Some(window.place(start))
            } else {
                None
            },
            earlier_definition: None,
        }
    }

    #[inline(always)]
    pub(super) fn blame_token(&self, token: Token) -> Blame {
        let end = if token.ends_line() {
            token.start
        } else {
            token.end
        };
        self.blame(token.start, end)
    }

    #[cold]
    pub(super) fn error(&mut self, problem: Problem, blame: Blame) {
        let findings = &self.findings;
        if findings
            .errors_before_directive
            .is_none_or(|before| before == findings.errors)
        {
            self.report(Severity::Error, problem, blame);
        }
    }

    #[cold]
    pub(super) fn warning(&mut self, problem: Problem, blame: Blame) {
        if self.options.warnings_into_errors {
            self.findings
                .errors_before_directive
                .iter_mut()
                .for_each(|before| *before += 1);
            self.report(Severity::Error, problem, blame);
        } else {
            self.report(Severity::Warning, problem, blame);
        }
    }

    /// A warning of `-Wall`. The universe's headers get none: they are not the user's to mend.
    #[cold]
    pub(super) fn lint(&mut self, problem: Problem, blame: Blame) {
        let file = self.input.file;
        if self.options.extra_warnings
            && (file == FileId::MAIN || !self.session.headers.get(file).is_system)
        {
            self.warning(problem, blame);
        }
    }

    fn report(&mut self, severity: Severity, problem: Problem, blame: Blame) {
        self.recorder.abandon();
        let count = match severity {
            Severity::Error => &mut self.findings.errors,
            Severity::Warning => &mut self.findings.warnings,
        };
        *count += 1;
        if *count > self.findings.most {
            return;
        }
        let mut notes = Vec::new();
        let earlier = blame
            .earlier_definition
            .map(|site| (Role::EarlierDefinition, site));
        for (role, extent) in earlier.into_iter().chain(self.chains(blame)) {
            let location = self.locate(extent);
            notes.push(Note { role, location });
        }
        let location = self.locate(blame.extent);
        self.findings.diagnostics.push(Diagnostic {
            severity,
            problem,
            location,
            notes,
        });
    }

    /// The macros, then the includes, that lead to a problem.
    fn chains(&self, blame: Blame) -> Vec<(Role, Extent)> {
        // A later call on the same line may have taken over the frames.
        let place = blame
            .in_replacement_at
            .filter(|_| blame.extent == self.input.root_call);
        let frames = place.map_or(&[][..], |place| self.input.frames_around(place));
        let definitions = frames.iter().rev().map(|frame| self.macros.get(frame.id));
        let macros = definitions.filter_map(|definition| {
            Some((
                Role::InMacro(quoted(definition.spelled_name())),
                definition.site?,
            ))
        });
        let includers = self.includers.iter().rev();
        let includes = includers.map(|includer| (Role::IncludedFrom, includer.header_name));
        [
            abridged(macros, frames.len()),
            abridged(includes, self.includers.len()),
        ]
        .concat()
    }

    fn locate(&mut self, extent: Extent) -> Location {
        if extent.file == FileId::MAIN {
            let path = self.main_path.clone();
            let main = self.main_file();
            let span = Span::new(path, main.lines(), extent);
            return Location::new(span, extent.start, main.stream.piece(), main.piece_start);
        }
        let header = self.session.headers.get(extent.file);
        let text = header.text.as_ref().expect("only text has extents");
        let span = Span::new(header.path.clone(), text.lines(self.scanner), extent);
        Location::new(span, extent.start, &text.bytes, 0)
    }

    pub(super) fn main_file(&mut self) -> &mut MainFile<'s> {
        let first = self.includers.first_mut();
        match &mut first
            .map_or(&mut self.input, |includer| &mut includer.input)
            .feed
        {
            Feed::Main(main) => main,
            Feed::Held(_) => unreachable!("the outermost input is the main file"),
        }
    }
}

fn abridged(chain: impl Iterator<Item = (Role, Extent)>, length: usize) -> Vec<(Role, Extent)> {
    let mut links: Vec<_> = chain.take(LONGEST_CHAIN + 1).collect();
    if let Some((role, _)) = links
        .get_mut(LONGEST_CHAIN)
        .filter(|_| length > LONGEST_CHAIN + 1)
    {
        *role = Role::Omitted(length - LONGEST_CHAIN);
    }
    links
}
