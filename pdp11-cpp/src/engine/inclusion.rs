//! Going into a header and out of it, or replaying its digest instead.

use std::path::Path;

use super::Engine;
use super::messages::Level;
use crate::Problem;
use crate::bytes::{self, printable_path};
use crate::digest::{Digest, Progress};
use crate::directive::HeaderName;
use crate::lexer::Spot;
use crate::limits::{self, Halt};
use crate::search_path::directory_of;
use crate::source::{Extent, FileId};

impl<'s> Engine<'s> {
    pub(super) fn include(&mut self, header: &HeaderName) -> Result<(), Halt> {
        let own = header
            .is_quoted
            .then(|| directory_of(bytes::from_path(self.input.path())).to_vec());
        self.include_from(own.as_deref(), &header.name, header.spot)
    }

    /// Carries out `-include`, which looks in the working directory first.
    pub(super) fn force_include(&mut self, path: &Path) -> Result<(), Halt> {
        let start = Extent {
            file: FileId::MAIN,
            start: 0,
            end: 0,
        };
        self.include_from(Some(b"."), bytes::from_path(path), start.into())
    }

    fn include_from(&mut self, own: Option<&[u8]>, name: &[u8], spot: Spot) -> Result<(), Halt> {
        let headers = self.input.headers;
        let search = headers.search(own, name);
        self.input.note_search(search);
        self.budget.spend_in_header(limits::work::INCLUDE);
        let Some(file) = headers.result(search).found else {
            if !self.options.missing_headers_are_generated {
                let problem = headers.explain_miss(search, self.messages.describes_errors());
                self.report(Level::Error, problem, spot);
            }
            return Ok(());
        };
        let header = headers.get(file);
        let text = match &header.text {
            Ok(text) => &text.bytes,
            Err(error) => {
                let (path, reason) = (printable_path(&header.path), error.to_string());
                self.report(
                    Level::Error,
                    Problem::UnreadableHeader { path, reason },
                    spot,
                );
                return Ok(());
            }
        };
        if self.input.depth() == limits::INCLUDE_DEPTH {
            self.report(Level::Error, Problem::IncludeDepth, spot);
            return Err(Halt);
        }
        self.budget.spend(text.len() as u64);
        self.check_budget(spot)?;

        let output_offset = self.output.offset();
        let may_replay = self.options.replay && !self.events.wants_every_step();
        if let Some(digest) = header
            .digests
            .iter()
            .find(|digest| may_replay && self.can_replay(digest))
        {
            self.replay(digest);
            self.resume_after_header(output_offset);
            return Ok(());
        }
        self.events
            .entered(file, spot.extent, &self.input.lexer, self.output.held());
        self.input.enter(file, text, spot.extent, output_offset);
        self.budget.set_in_header(true);
        if may_replay {
            self.events.recorder.begin(&header.digests, self.progress());
        }
        self.write_marker();
        Ok(())
    }

    /// Goes back to the including file, if there is one.
    pub(super) fn leave_header(&mut self) -> bool {
        self.report_open_comment();
        let (progress, output) = (self.progress(), &self.output);
        self.events
            .recorder
            .end(progress, self.input.included(), |offset| {
                output.since(offset)
            });
        let Some(output_offset) = self.input.leave() else {
            return false;
        };
        self.events.returned_to(self.input.lexer.file());
        self.budget.set_in_header(self.input.depth() > 0);
        self.resume_after_header(output_offset);
        true
    }

    fn resume_after_header(&mut self, output_offset_before: usize) {
        self.write_marker();
        self.input
            .note_header_output(output_offset_before, self.output.offset());
    }

    fn progress(&self) -> Progress {
        Progress {
            include_depth: self.input.depth(),
            conditional_depth: self.conditionals.depth(),
            output_offset: self.output.offset(),
            includes: self.input.included().len(),
            conditions: self.conditionals.evaluations(),
            work: self.budget.spent(),
            unary_operand: self.conditionals.unary_operand(),
        }
    }

    /// Near a limit the header is scanned, so that any error comes where it would without digests.
    fn can_replay(&self, digest: &Digest) -> bool {
        digest
            .unary_operands
            .is_none_or(|(before, _)| before == self.conditionals.unary_operand())
            && self.input.depth() + digest.includes.len() < limits::INCLUDE_DEPTH
            && self.budget.has_room_for(digest.work)
            && digest.usage.holds_in(&self.macros)
    }

    fn replay(&mut self, digest: &'s Digest) {
        digest.usage.apply_to(&mut self.macros);
        self.output.generate(&digest.output, &mut self.events);
        self.input.note_inner_searches(&digest.includes);
        self.budget.spend(digest.work);
        if let Some((_, after)) = digest.unary_operands {
            self.conditionals.skip_evaluations(after);
        }
        self.events.recorder.replayed(digest);
        self.input.headers.count_replay();
    }
}
