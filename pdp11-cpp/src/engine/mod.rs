//! One run of the preprocessor.
//!
//! A run alternates between lines that are directives and stretches of text. The engine only joins
//! up parts that each keep their own state:
//!
//! | Part | Keeps |
//! |---|---|
//! | [`Input`] | The open files, each with its lexer |
//! | [`Conditionals`] | Which text is live |
//! | [`MacroTable`] and [`Expander`] | The macros, and the call that is being read |
//! | [`Output`] | The text that has yet to be written |
//! | [`Messages`] and [`Budget`] | The diagnostics, and the work that counts toward the limit |
//! | [`Events`] | Whoever listens |
//!
//! This file starts and ends the run. `text` scans text, `calls` has macros replaced, `directives`
//! carries out directives, and `inclusion` goes into headers and out of them.

mod budget;
mod calls;
mod conditionals;
mod directives;
mod inclusion;
mod input;
mod messages;
mod text;

use std::io::{self, Read, Write};
use std::path::Path;

use bumpalo::Bump;

use crate::directive::Parser;
use crate::events::{Anybody, Audience, Events};
use crate::expander::Expander;
use crate::headers::Headers;
use crate::identity::FileIdentity;
use crate::lexer::Spot;
use crate::limits::{self, Halt};
use crate::macros::MacroTable;
use crate::output::Output;
use crate::scan::{Scanner, with_scan};
use crate::source::Stream;
use crate::source_map::{Annotator, Trace};
use crate::{Error, Format, MacroDefinition, Options, Problem, Report};
use budget::Budget;
use conditionals::Conditionals;
use input::Input;
use messages::{Level, Messages};

/// The main file of a run.
pub(crate) struct Source<'s> {
    pub path: &'s Path,
    pub reader: &'s mut dyn Read,
    pub size_hint: usize,
    /// Whether the run has opened it, and was not just handed its text.
    pub is_file: bool,
    pub identity: Option<FileIdentity>,
}

struct Engine<'s> {
    options: &'s Options,
    input: Input<'s>,
    conditionals: Conditionals,
    /// Holds the run's macros.
    arena: &'s Bump,
    macros: MacroTable<'s>,
    definition_count: u32,
    expander: Expander,
    output: Output<'s>,
    write_failure: Option<io::Error>,
    messages: Messages,
    budget: Budget,
    events: Events<'s>,
}

/// Preprocesses `source` into `writer`.
pub(crate) fn run(
    options: &Options,
    headers: &Headers,
    source: Source,
    writer: &mut dyn Write,
) -> Result<Report, Error> {
    let arena = &Bump::with_capacity(16 << 10);
    let mut report = Report::default();
    report
        .opened
        .extend(source.is_file.then(|| source.path.into()));
    let annotates = options.format == Format::Annotated;
    let mut engine = Engine {
        options,
        input: Input::new(
            options,
            headers,
            source.path,
            Stream::new(source.reader, source.size_hint, limits::MAIN_FILE_SIZE),
            source.identity,
        ),
        conditionals: Conditionals::new(options.dialect.rules()),
        arena,
        macros: MacroTable::new(),
        definition_count: 0,
        expander: Expander::new(options),
        output: Output::new(writer),
        write_failure: None,
        messages: Messages::new(options),
        budget: Budget::new(options),
        events: Events {
            recorder: Default::default(),
            trace: options.source_map.then(|| Box::new(Trace::new())),
            annotator: annotates.then(|| {
                let scanner = Scanner::new(options.vector_scan);
                Box::new(Annotator::new(move |file| headers.lines(file, scanner)))
            }),
            journal: options.list_events.then(Box::default),
        },
    };
    // Whatever halts a run has been reported, or is in `write_failure`.
    let (Ok(()) | Err(Halt)) = engine.process();
    engine.finish(report)
}

impl Engine<'_> {
    fn process(&mut self) -> Result<(), Halt> {
        let mut parser = Parser::default();
        self.predefine(&mut parser);
        self.write_marker();
        let mut forced_includes = self.options.forced_includes.iter();
        let mut at_line_start = true;
        loop {
            self.pass_on_output_before::<Anybody>(self.input.lexer.at())?;
            let has_text = self.input.lexer.refill();
            if forced_includes.len() > 0
                && self.input.depth() == 0
                && let Some(path) = forced_includes.next()
            {
                self.force_include(path)?;
            } else if !has_text {
                if !self.leave_header() {
                    self.report_open_conditionals();
                    return Ok(());
                }
                at_line_start = true;
            } else if at_line_start && self.input.lexer.next_byte() == b'#' {
                self.directive(&mut parser)?;
            } else if self.conditionals.is_live() {
                at_line_start = self.live_text(at_line_start)?;
            } else {
                at_line_start = with_scan!(self.input.lexer.scanner, |scan| self
                    .skipped_text(scan, at_line_start));
            }
        }
    }

    fn report_open_conditionals(&mut self) {
        let level = if self.input.lexer.rules.requires_endif {
            Level::Error
        } else {
            Level::Warning
        };
        for directive in self.conditionals.take_open() {
            self.report(level, Problem::MissingEndif, directive.into());
        }
    }

    #[cold]
    fn report(&mut self, level: Level, problem: Problem, spot: Spot) {
        self.messages.add(
            level,
            problem,
            spot,
            None,
            &mut self.input,
            &mut self.events,
        );
    }

    /// Reports a comment that the file ends in, if the lexer has just read one.
    #[inline(always)]
    fn report_open_comment(&mut self) {
        if let Some(spot) = self.input.lexer.take_open_comment() {
            self.report(Level::Error, Problem::UnterminatedComment, spot);
        }
    }

    /// Ends the run if it has done more work than the limit allows.
    #[inline(always)]
    fn check_budget(&mut self, spot: Spot) -> Result<(), Halt> {
        if self.budget.may_be_spent() && self.budget.is_spent(self.input.distinct_header_size()) {
            self.report(Level::Error, Problem::IncludeSize, spot);
            return Err(Halt);
        }
        Ok(())
    }

    fn write_marker(&mut self) {
        if self.options.line_markers {
            self.output
                .marker(self.input.lexer.line(), &self.input.shown, &mut self.events);
        }
    }

    /// Writes what has gathered from the text before this index of the window, if it is enough.
    #[inline(always)]
    fn pass_on_output_before<A: Audience>(&mut self, index: usize) -> Result<(), Halt> {
        let annotator = self.events.annotator.as_ref().filter(|_| A::ANNOTATOR);
        if self.output.is_worth_a_write() || annotator.is_some_and(|one| one.is_worth_a_write()) {
            self.try_to_pass_on_output(index)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn try_to_pass_on_output(&mut self, index: usize) -> Result<(), Halt> {
        self.events
            .reached(&self.input.lexer, index, self.output.held());
        let offset = self.output.offset();
        // A last newline stays, as the end of the run may drop it.
        let end = offset - usize::from(self.output.recent().ends_with(b"\n"));
        let annotator = self.events.annotator.as_ref();
        if self.events.recorder.needs_output(offset)
            || annotator.is_some_and(|one| !one.is_complete_at(end))
        {
            return Ok(());
        }
        self.write_failure = self.write_output(end, false).err();
        self.write_failure.as_ref().map_or(Ok(()), |_| Err(Halt))
    }

    fn write_output(&mut self, end: usize, is_last: bool) -> io::Result<()> {
        self.output
            .pass_on(end, |text, writer| match &mut self.events.annotator {
                Some(annotator) => {
                    if is_last {
                        annotator.finish(text);
                    }
                    annotator.pass_on(text, writer)
                }
                None => writer.write_all(text.bytes),
            })
    }

    fn finish(mut self, mut report: Report) -> Result<Report, Error> {
        if let Some(cause) = self.input.main_file().failure.take() {
            return Err(Error::Read {
                path: self.input.main_path().to_path_buf(),
                cause,
            });
        }
        if let Some(cause) = self.write_failure {
            return Err(Error::unnamed_write(cause));
        }
        if self.input.owns_no_last_newline(self.output.offset()) {
            self.output.drop_last_newline();
        }
        self.write_output(self.output.offset(), true)
            .map_err(Error::unnamed_write)?;

        self.messages.fill_in(&mut report);
        self.input.fill_in(&mut report);
        let lists_macros = self.options.list_macros || self.options.format == Format::Macros;
        let mut macros = Vec::from_iter(
            lists_macros
                .then(|| self.macros.defined())
                .into_iter()
                .flatten(),
        );
        macros.retain(|definition| !definition.is_computed());
        macros.sort_unstable_by_key(|definition| definition.spelled_name());
        if self.options.format == Format::Macros {
            for definition in &macros {
                report.definitions.extend(definition.directive());
                report.definitions.push(b'\n');
            }
        }
        if self.options.source_map || self.options.list_events || self.options.list_macros {
            let files = self.input.into_source_files();
            if self.options.list_macros {
                report.macros = macros
                    .iter()
                    .map(|definition| MacroDefinition::new(definition, &files))
                    .collect();
            }
            report.events = self
                .events
                .journal
                .map_or_else(Vec::new, |journal| journal.into_events(&files));
            let (length, working_dir) = (self.output.offset(), self.options.working_dir.clone());
            report.source_map = self
                .events
                .trace
                .map(|trace| trace.into_map(length, files, working_dir));
        }
        Ok(report)
    }
}
