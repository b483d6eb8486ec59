//! Reads a file line by line, and rewrites the directives that Reiser's preprocessor lacks.

use std::ops::Range;

use super::body::{self, Definition};
use super::conditions::{self, ANSI_MARK, Truth};
use super::tokens::{AnsiKind, Mode, Reader, Spacing, Token};
use crate::source::{Extent, FileId};

/// How much of an `#error`'s text is kept, which is far less than the original's room for a path.
const LONGEST_MESSAGE: usize = 200;

/// What a file holds, apart from what is under `#if 0`.
#[derive(Default)]
pub(super) struct Contents {
    /// The tokens outside directives, with one for each directive.
    pub text: Vec<Token>,
    pub definitions: Vec<Definition>,
    /// The name in each `#undef`.
    pub undefined: Vec<Token>,
    /// The names whose values an `#if` uses.
    pub operands: Vec<Token>,
    /// The headers that were found.
    pub headers: Vec<FileId>,
    /// The name in each `#include NAME`.
    pub header_macros: Vec<Token>,
}

/// What kind of arm the reader is in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arm {
    Ansi,
    /// It is live only without `__STDC__`, so it was written for a preprocessor like Reiser's.
    Old,
    Dead,
}

struct Conditional {
    /// The kind of arm that it stands in, and the kind that each of its later arms is at least.
    around: Arm,
    later: Arm,
    /// How many `#elif`s have become conditionals of their own.
    elifs: usize,
}

pub(super) struct Directives<'e> {
    reader: Reader<'e>,
    is_assembler: bool,
    find_header: &'e dyn Fn(&[u8], bool) -> Option<FileId>,
    guard_name: &'e dyn Fn() -> String,
    contents: Contents,
    conditionals: Vec<Conditional>,
    arm: Arm,
    has_guard: bool,
    first_ansi_feature: Option<Range<u32>>,
}

impl<'e> Directives<'e> {
    /// Gives the file's contents, and the first thing in it that needs an ANSI preprocessor.
    pub fn read(
        reader: Reader<'e>,
        is_assembler: bool,
        find_header: &'e dyn Fn(&[u8], bool) -> Option<FileId>,
        guard_name: &'e dyn Fn() -> String,
    ) -> (Contents, Option<Extent>) {
        let mut this = Self {
            reader,
            is_assembler,
            find_header,
            guard_name,
            contents: Contents::default(),
            conditionals: Vec::new(),
            arm: Arm::Ansi,
            has_guard: false,
            first_ansi_feature: None,
        };
        loop {
            match this.reader.next_in_text() {
                (
                    Token {
                        kind: AnsiKind::End,
                        ..
                    },
                    _,
                ) => break,
                (
                    hash @ Token {
                        kind: AnsiKind::Mark(b'#'),
                        ..
                    },
                    Some(line_start),
                ) => this.directive(hash, line_start),
                (token, _) if this.arm != Arm::Dead => this.contents.text.push(token),
                _ => {}
            }
        }
        if this.has_guard {
            let end = this
                .reader
                .editor
                .spliced
                .after(this.reader.text.len() as u32);
            this.reader
                .editor
                .draft
                .edit(this.reader.editor.file, end..end, "#endif\n");
        }
        let first = this
            .first_ansi_feature
            .or(this.reader.first_line_comment.clone());
        (
            this.contents,
            first.map(|range| this.reader.editor.extent(range)),
        )
    }

    fn note_ansi_feature(&mut self, token: Token) {
        self.first_ansi_feature.get_or_insert(token.range());
    }

    fn refuse(&mut self, token: Token, reason: impl Into<String>) {
        if self.arm != Arm::Dead {
            self.reader.editor.refuse(token.range(), reason);
        }
    }

    fn directive(&mut self, hash: Token, line_start: u32) {
        let keyword = self.reader.next(Mode::Head);
        let name = self.reader.spelling(keyword);
        let depth_change = match name {
            b"if" | b"ifdef" | b"ifndef" => Some(1),
            b"else" | b"elif" | b"elifdef" | b"elifndef" => Some(0),
            b"endif" => Some(-1),
            _ => None,
        };
        let is_first = self.contents.text.is_empty();
        self.contents.text.push(Token {
            kind: AnsiKind::Directive(depth_change),
            spacing: Spacing::Blank,
            ..hash
        });
        let mut stays_directive = true;
        match name {
            b"if" | b"ifdef" | b"ifndef" => {
                self.conditionals.push(Conditional {
                    around: self.arm,
                    later: self.arm,
                    elifs: 0,
                });
                self.begin_arm(keyword, name);
            }
            b"elif" | b"elifdef" | b"elifndef" => self.elif(keyword),
            b"else" => self.arm = self.conditionals.last().map_or(self.arm, |open| open.later),
            b"endif" => self.endif(line_start),
            b"define" => self.define(),
            b"undef" => self.contents.undefined.push(self.reader.next(Mode::Head)),
            b"include" => self.include(),
            b"line" | b"" => {}
            _ if keyword.kind == AnsiKind::Number => {
                self.reader.editor.insert(keyword.start, "line ")
            }
            b"pragma" | b"warning" | b"ident" | b"sccs" => {
                stays_directive = self.pragma(hash, keyword, is_first)
            }
            b"include_next" | b"import" | b"assert" | b"unassert" => self.refuse(
                keyword,
                format!("#{} has no equivalent", String::from_utf8_lossy(name)),
            ),
            b"error" => self.error(keyword, ""),
            _ if self.is_assembler => self.refuse(
                keyword,
                "a line that starts with `#` must be a directive; start a comment with `/`",
            ),
            _ => self.error(keyword, "unknown directive "),
        }
        self.reader.rest_of_line();
        if stays_directive && hash.start > line_start {
            self.note_ansi_feature(hash);
            self.reader.editor.insert(line_start, "#");
            self.reader.editor.replace(hash.range(), "");
        }
    }

    /// Reads the condition of an `#if`, `#ifdef` or `#ifndef`, which is its `kind`.
    fn begin_arm(&mut self, keyword: Token, kind: &[u8]) {
        let truth = if kind == b"if" {
            let (operands, _) = self.reader.rest_of_line();
            self.note_operands(&operands);
            conditions::judge(self.reader.text, &operands).unwrap_or_else(|reason| {
                self.refuse(
                    keyword,
                    format!("Reiser's preprocessor would misread this #if: {reason}"),
                );
                Truth::Open
            })
        } else {
            let name = self.reader.next(Mode::Head);
            if self.reader.spelling(name) == ANSI_MARK {
                Truth::ByAnsiMark(kind == b"ifdef")
            } else {
                Truth::Open
            }
        };
        let Some(open) = self.conditionals.last_mut() else {
            return;
        };
        let (this, later) = match truth {
            Truth::Constant(false) => (Arm::Dead, Arm::Ansi),
            Truth::Constant(true) => (Arm::Ansi, Arm::Dead),
            Truth::ByAnsiMark(false) => (Arm::Old, Arm::Ansi),
            Truth::ByAnsiMark(true) => (Arm::Ansi, Arm::Old),
            Truth::Open => (Arm::Ansi, Arm::Ansi),
        };
        (self.arm, open.later) = (open.later.max(this), open.later.max(later));
    }

    fn note_operands(&mut self, tokens: &[Token]) {
        let mut is_tested = false;
        for &token in tokens.iter().filter(|token| token.kind == AnsiKind::Name) {
            let is_defined = self.reader.spelling(token) == b"defined";
            if !std::mem::replace(&mut is_tested, is_defined)
                && !is_defined
                && self.arm != Arm::Dead
            {
                self.contents.operands.push(token);
            }
        }
    }

    /// `#elif` becomes `#else` and a conditional of its own, which the `#endif` then closes too.
    fn elif(&mut self, keyword: Token) {
        let Some(open) = self.conditionals.last_mut() else {
            return;
        };
        open.elifs += 1;
        self.arm = open.later;
        self.note_ansi_feature(keyword);
        let gap = &self.reader.text[keyword.gap_start as usize..keyword.start as usize];
        let indentation = if gap.trim_ascii().is_empty() {
            gap
        } else {
            b""
        };
        self.reader
            .editor
            .insert(keyword.start + 2, [b"se\n#", indentation].concat());
        self.begin_arm(keyword, &self.reader.spelling(keyword)[2..]);
    }

    fn endif(&mut self, line_start: u32) {
        if let Some(Conditional { around, elifs, .. }) = self.conditionals.pop() {
            self.arm = around;
            if elifs > 0 {
                self.reader
                    .editor
                    .insert(line_start, "#endif\n".repeat(elifs));
            }
        }
    }

    fn define(&mut self) {
        if self.arm == Arm::Dead {
            return;
        }
        if let Some(definition) = body::read(&mut self.reader, self.arm == Arm::Old) {
            // A system header may well keep these for compilers that define `__STDC__`.
            if let Some(operator) = definition
                .first_operator
                .filter(|_| self.conditionals.iter().all(|open| open.later != Arm::Old))
            {
                self.note_ansi_feature(operator);
            }
            self.contents.definitions.push(definition);
        }
    }

    fn include(&mut self) {
        let first = self.reader.next(Mode::Head);
        let header = match (first.kind, self.reader.spelling(first)) {
            (AnsiKind::Mark(b'<'), _) => (self.find_header)(self.reader.angled_name(), false),
            (AnsiKind::Quote, [b'"', name @ .., b'"']) => (self.find_header)(name, true),
            (AnsiKind::Name, _) if self.reader.next(Mode::Tail).kind == AnsiKind::Mark(b'(') => {
                return self.refuse(first, "a macro with actuals can't name a header");
            }
            (AnsiKind::Name, _) => return self.contents.header_macros.push(first),
            _ => None,
        };
        self.contents
            .headers
            .extend(header.filter(|_| self.arm != Arm::Dead));
    }

    /// Consumes the rest of the line, and gives its tokens and where the last of them ends.
    fn operands_after(&mut self, keyword: Token) -> (Vec<Token>, u32) {
        let (operands, _) = self.reader.rest_of_line();
        let end = operands.last().unwrap_or(&keyword).end;
        self.note_ansi_feature(keyword);
        (operands, end)
    }

    /// `#error` becomes the `#include` of a header that can't exist, which fails only where it is live.
    /// So does an unknown directive, of which the original would complain in skipped text too.
    fn error(&mut self, keyword: Token, prefix: &str) {
        let (_, end) = self.operands_after(keyword);
        let start = if prefix.is_empty() {
            keyword.end
        } else {
            keyword.start
        };
        let text = self.reader.text[start as usize..end as usize].trim_ascii();
        let length = text.get(..LONGEST_MESSAGE).map_or(text.len(), |start| {
            start.iter().rposition(u8::is_ascii).unwrap_or(0)
        });
        let message = Vec::from_iter(text[..length].iter().map(|&byte| match byte {
            b'"' => b'\'',
            b'\\' | b'\n' => b' ',
            other => other,
        }));
        self.reader.editor.replace(
            keyword.start..end,
            [b"include \"#error: ", prefix.as_bytes(), &message, b"\""].concat(),
        );
    }

    /// `#pragma once` becomes a guard, and the others comments. It tells whether a directive is left.
    fn pragma(&mut self, hash: Token, keyword: Token, is_first: bool) -> bool {
        let (operands, end) = self.operands_after(keyword);
        let name = operands
            .first()
            .filter(|_| self.reader.spelling(keyword) == b"pragma");
        match name.map(|&name| self.reader.spelling(name)) {
            Some(b"once") => {
                let guard = (self.guard_name)();
                let opening = if is_first {
                    format!("ifndef {guard}\n#")
                } else {
                    String::new()
                };
                if !std::mem::replace(&mut self.has_guard, true) && !is_first {
                    self.reader
                        .editor
                        .draft
                        .edit_first(self.reader.editor.file, format!("#ifndef {guard}\n"));
                }
                self.reader
                    .editor
                    .replace(keyword.start..end, format!("{opening}define {guard}"));
                true
            }
            Some(b"push_macro" | b"pop_macro") if self.arm != Arm::Dead => {
                self.refuse(
                    keyword,
                    "a macro can't be saved and restored; #undef it and define it again",
                );
                true
            }
            _ => {
                let mut comment = b"/* ".to_vec();
                for &byte in &self.reader.text[hash.start as usize..end as usize] {
                    comment.extend((byte == b'/' && comment.ends_with(b"*")).then_some(b' '));
                    comment.push(byte);
                }
                self.reader
                    .editor
                    .replace(hash.start..end, [&comment[..], b" */"].concat());
                false
            }
        }
    }
}
