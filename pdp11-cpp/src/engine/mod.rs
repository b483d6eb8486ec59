//! One run of the preprocessor.
//!
//! The run alternates between lines that are directives and stretches of text. In text a scanner
//! finds the next token that a rule may touch, and all before it is copied in one piece. A macro's
//! replacement is pushed back in front of the input as bytes, and scanning goes on at its start.
//!
//! Each module adds one concern's methods to [`Engine`].

mod actuals;
mod body;
mod condition;
mod conditional;
mod copy;
mod define;
mod directive;
mod expand;
mod finish;
mod include;
mod predefine;
mod replay;
mod report;
mod runaway;
mod substitute;
mod template;
mod text;
mod token;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;

pub(crate) use predefine::DefineOption;

use crate::buffer::Buffer;
use crate::dialect::Rules;
use crate::headers::SearchId;
use crate::input::{Feed, Input, MainFile};
use crate::macros::{MacroTable, Marked};
use crate::output::Output;
use crate::scan::Scanner;
use crate::scan::class::NameBytes;
use crate::session::Session;
use crate::source::{FileId, Stream};
use crate::source_map::Trace;
use crate::{Error, Options, Report};

/// Why a run ends before its input does.
enum Halt {
    /// An error has been reported.
    Limit,
    Write(io::Error),
}

type Flow<T = ()> = Result<T, Halt>;

pub(crate) struct Engine<'s> {
    session: &'s Session<'s>,
    options: &'s Options,
    rules: &'static Rules,
    scanner: Scanner,
    name_bytes: NameBytes,
    main_path: Arc<Path>,

    input: Input<'s>,
    /// The files that wait for a header to end, the main one first.
    includers: Vec<include::Includer<'s>>,
    includes: Vec<SearchId>,
    included_size: usize,
    output: Output<'s>,
    /// The output offset at which the last header to write anything ended.
    header_output_end: Option<usize>,

    /// Holds the run's macros.
    arena: &'s Bump,
    macros: MacroTable<'s>,
    /// The size of the expansions that ended in `macro recursion`.
    spent_on_recursion: usize,
    conditionals: conditional::Conditionals,
    condition: condition::Condition,
    actuals: substitute::Actuals,
    /// A definition or a replacement, while it is put together.
    scratch: Buffer,
    marks: Vec<Marked>,

    recorder: replay::Recorder<'s>,
    templates: template::Templates,
    trace: Option<Trace>,
    findings: report::Findings,
}

impl<'s> Engine<'s> {
    pub fn run(
        session: &'s Session<'s>,
        arena: &'s Bump,
        path: &Path,
        stream: Stream<'s>,
        writer: &'s mut dyn Write,
    ) -> Result<Report, Error> {
        let options = session.options;
        let (rules, traced) = (options.dialect.rules(), options.traces());
        let scanner = Scanner::new(options.vector_scan);
        let feed = Feed::Main(Box::new(MainFile::new(stream, scanner)));
        let mut engine = Self {
            session,
            options,
            rules,
            scanner,
            name_bytes: NameBytes::new(rules.dollar_in_names),
            main_path: path.into(),
            input: Input::new(FileId::MAIN, Cow::Owned(options.shown(path)), feed),
            includers: Vec::new(),
            includes: Vec::new(),
            included_size: 0,
            output: Output::new(writer, traced),
            header_output_end: None,
            arena,
            macros: MacroTable::new(),
            spent_on_recursion: 0,
            conditionals: conditional::Conditionals::default(),
            condition: condition::Condition::new(rules),
            actuals: substitute::Actuals::new(traced),
            scratch: Buffer::new(traced),
            marks: Vec::new(),
            recorder: replay::Recorder::default(),
            templates: template::Templates::default(),
            trace: traced.then(Trace::default),
            findings: report::Findings::new(options.max_diagnostics),
        };
        let outcome = engine.process();
        engine.finish(outcome)
    }

    fn process(&mut self) -> Flow {
        self.predefine();
        self.marker();
        let mut at_line_start = true;
        loop {
            self.pass_on_output()?;
            if !self.input.refill() {
                if !self.leave_header() {
                    self.check_conditionals_are_closed();
                    return Ok(());
                }
                at_line_start = true;
            } else if at_line_start && self.input.window.bytes()[self.input.window.at] == b'#' {
                self.directive()?;
            } else if self.conditionals.is_live() {
                at_line_start = self.live_text(at_line_start)?;
            } else {
                at_line_start = self.skipped_text(at_line_start);
            }
        }
    }

    #[inline(always)]
    fn pass_on_output(&mut self) -> Flow {
        if self.output.is_worth_a_write() && !self.recording_needs_output() {
            self.output.pass_on().map_err(Halt::Write)?;
        }
        Ok(())
    }

    fn marker(&mut self) {
        if self.options.line_markers {
            self.output.marker(self.input.line, &self.input.shown);
        }
    }
}
