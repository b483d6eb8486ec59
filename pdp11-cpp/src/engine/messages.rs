//! Decides which problems are reported and how severely, and keeps the diagnostics.

use super::input::Input;
use crate::events::Events;
use crate::lexer::Spot;
use crate::source::Extent;
use crate::{Diagnostic, Note, Options, Problem, Report, Role, Severity};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Error,
    Warning,
    /// A warning of text that is valid, but is probably not what was meant. System headers get
    /// none, as they are not the user's to mend.
    Trap,
}

pub(super) struct Messages {
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    /// How many of each severity are described. The rest are only counted.
    most: usize,
    /// What a warning counts as, if it is reported at all.
    warnings_are: Option<Severity>,
    /// While a directive is read, whether it has had an error. Any more would only follow from that.
    directive_has_failed: Option<bool>,
}

impl Messages {
    pub fn new(options: &Options) -> Self {
        let severity = if options.warnings_into_errors {
            Severity::Error
        } else {
            Severity::Warning
        };
        Self {
            diagnostics: Vec::new(),
            errors: 0,
            warnings: 0,
            most: options.max_diagnostics,
            warnings_are: options.warnings.then_some(severity),
            directive_has_failed: None,
        }
    }

    pub fn begin_directive(&mut self) {
        self.directive_has_failed = Some(false);
    }

    pub fn end_directive(&mut self) {
        self.directive_has_failed = None;
    }

    /// Whether the next error would be described, and not just counted.
    pub fn describes_errors(&self) -> bool {
        self.errors < self.most
    }

    /// Reports a problem. `earlier` is a definition that it conflicts with.
    #[cold]
    pub fn add(
        &mut self,
        level: Level,
        problem: Problem,
        spot: Spot,
        earlier: Option<Extent>,
        input: &mut Input,
        events: &mut Events,
    ) {
        let severity = match (level, self.warnings_are) {
            (Level::Error, _) if self.directive_has_failed == Some(true) => return,
            (Level::Error, _) => {
                self.directive_has_failed = self.directive_has_failed.and(Some(true));
                Severity::Error
            }
            (Level::Trap, _) if input.is_in_system_header() => return,
            (_, Some(severity)) => severity,
            (_, None) => return,
        };
        events.was_unusual();
        let count = match severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count <= self.most {
            let earlier = earlier.map(|site| (Role::EarlierDefinition, site));
            let links = earlier.into_iter().chain(input.chains(spot));
            let notes = links
                .map(|(role, extent)| Note {
                    role,
                    location: input.locate(extent),
                })
                .collect();
            let location = input.locate(spot.extent);
            self.diagnostics.push(Diagnostic {
                severity,
                problem,
                location,
                notes,
            });
        }
    }

    pub fn fill_in(&mut self, report: &mut Report) {
        report.diagnostics = std::mem::take(&mut self.diagnostics);
        (report.error_count, report.warning_count) = (self.errors, self.warnings);
    }
}
