//! `#include`.

use super::expand::Context;
use super::report::Blame;
use super::token::{Kind, Token};
use super::{Engine, Flow, Halt};
use crate::bytes::{self, printable, printable_path, quoted};
use crate::input::{Feed, Input};
use crate::search_path::directory_of;
use crate::source::{Extent, FileId};
use crate::{Problem, limits};

/// A file that waits for a header to end.
pub(super) struct Includer<'s> {
    pub input: Input<'s>,
    pub header_name: Extent,
    output_offset: usize,
}

struct Request {
    name: Vec<u8>,
    is_quoted: bool,
    blame: Blame,
}

impl<'s> Engine<'s> {
    pub(super) fn include(&mut self) -> Flow {
        let mut last = self.operand();
        while self.expand(last, Context::Operands)? {
            last = self.operand();
        }
        let mut request = Request {
            name: Vec::new(),
            is_quoted: false,
            blame: self.blame_token(last),
        };
        if let Some(name) = self.double_quoted(last) {
            (request.name, request.is_quoted) = (name.to_vec(), true);
        } else if self.spelling(last).starts_with(b"<") {
            last = self.angled_name(&mut request)?;
        } else {
            self.reject(Problem::BadInclude, last);
            self.end_directive(last);
            return Ok(());
        }
        self.end_directive(last);
        match self.find_header(&request) {
            Some(file) => self.enter_header(file, request.blame),
            None => Ok(()),
        }
    }

    /// Reads up to `>`, and gives the last token that it read.
    fn angled_name(&mut self, request: &mut Request) -> Flow<Token> {
        loop {
            let token = self.next_token();
            match token.kind {
                Kind::Newline | Kind::EndOfFile => {
                    // The original scans the newline of an unclosed name twice.
                    self.input.line += token.newlines;
                    return Ok(token);
                }
                Kind::Comment => self.ignore_comment(token),
                Kind::Name
                    if self.rules.expands_in_angle_brackets
                        && self.expand(token, Context::Operands)? => {}
                _ if self.first_byte(token) == b'>' => {
                    if request.blame.in_replacement_at.is_none() {
                        request.blame.extent.end = self.input.extent(token.start, token.end).end;
                    }
                    return Ok(token);
                }
                _ => request.name.extend_from_slice(self.spelling(token)),
            }
        }
    }

    fn find_header(&mut self, request: &Request) -> Option<FileId> {
        let headers = &self.session.headers;
        let includer = match self.input.file {
            FileId::MAIN => &self.main_path,
            file => &headers.get(file).path,
        };
        let own = request
            .is_quoted
            .then(|| directory_of(bytes::from_path(includer)));
        let search = headers.search(own, &request.name);
        self.includes.push(search);
        let found = headers.result(search).found;
        if found.is_none() {
            let directories = headers.directories(own, &request.name);
            let directories = directories
                .into_iter()
                .filter(|directory| !directory.is_empty());
            let problem = Problem::MissingHeader {
                name: quoted(&request.name),
                searched: directories.map(printable).collect(),
                builtin: headers
                    .search_path
                    .ends_with_builtin
                    .then_some(self.options.universe),
            };
            self.error(problem, request.blame);
        }
        found
    }

    fn enter_header(&mut self, file: FileId, blame: Blame) -> Flow {
        let header = self.session.headers.get(file);
        let text = match &header.text {
            Ok(text) => &text.bytes,
            Err(error) => {
                let (path, reason) = (printable_path(&header.path), error.to_string());
                self.error(Problem::UnreadableHeader { path, reason }, blame);
                return Ok(());
            }
        };
        self.included_size += text.len() + limits::INCLUDE_OVERHEAD;
        let is_too_deep = self.includers.len() == limits::INCLUDE_DEPTH;
        if is_too_deep || self.included_size > limits::INCLUDED_SIZE {
            let problem = if is_too_deep {
                Problem::IncludeDepth
            } else {
                Problem::IncludeSize
            };
            self.error(problem, blame);
            return Err(Halt::Limit);
        }
        let output_offset = self.output.offset();
        if self.replay(header) {
            self.resume_after_header(output_offset);
            return Ok(());
        }
        let input = Input::new(file, header.shown.as_slice().into(), Feed::Held(text));
        self.includers.push(Includer {
            input: std::mem::replace(&mut self.input, input),
            header_name: blame.extent,
            output_offset,
        });
        self.begin_recording(header);
        self.marker();
        Ok(())
    }

    /// Goes back to the including file, if there is one.
    pub(super) fn leave_header(&mut self) -> bool {
        self.end_recording();
        let Some(includer) = self.includers.pop() else {
            return false;
        };
        self.input = includer.input;
        self.resume_after_header(includer.output_offset);
        true
    }

    fn resume_after_header(&mut self, output_offset_before: usize) {
        self.marker();
        if self.output.offset() > output_offset_before {
            self.header_output_end = Some(self.output.offset());
        }
    }
}
