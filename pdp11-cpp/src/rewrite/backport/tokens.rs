//! The tokens of ANSI C, and the rewriting of the comments and splices between them.

use std::ops::Range;

use super::editor::{Editor, comment_end};
use super::spliced::Splice;
use crate::scan::class::{NameBytes, is_blank};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AnsiKind {
    Name,
    Number,
    Quote,
    /// Any other byte. Longer operators are several of these.
    Mark(u8),
    /// In a body, the formal with this number.
    Formal(u32),
    /// In a body, `#` and that formal.
    Stringified(u32),
    /// In text, a whole directive, and by how much it changes the depth of conditionals.
    /// It has no number if it is not part of a conditional.
    Directive(Option<i8>),
    /// The end of a directive, or of the file.
    End,
}

/// What parts a token from the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    None,
    /// Only comments, which are a space in ANSI C and nothing to Reiser's preprocessor.
    Comment,
    /// In a body, `##`, or the `/**/` that stands for it.
    Paste,
    Blank,
}

/// A token, at the offsets of the spliced text.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: AnsiKind,
    pub spacing: Spacing,
    /// Where the token before it ended.
    pub gap_start: u32,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub fn range(self) -> Range<u32> {
        self.start..self.end
    }

    pub fn gap(self) -> Range<u32> {
        self.gap_start..self.start
    }
}

/// What is being read, which decides where a line ends and what becomes of a splice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Text,
    /// A directive up to its operand, where Reiser's preprocessor takes no splice.
    Head,
    /// The rest of a directive, where it does.
    Tail,
}

pub(super) struct Reader<'e> {
    pub editor: Editor<'e>,
    pub text: &'e [u8],
    at: usize,
    /// Where the line starts, if it has had no token yet.
    fresh_line: Option<u32>,
    splices: &'e [Splice],
    is_assembler: bool,
    /// The first `//` comment that was rewritten.
    pub first_line_comment: Option<Range<u32>>,
}

/// The size of the original's input buffer, which must hold a whole token.
const LONGEST_TOKEN: usize = 512;

impl<'e> Reader<'e> {
    pub fn new(editor: Editor<'e>, is_assembler: bool) -> Self {
        let (text, splices) = (&*editor.spliced.text, &editor.spliced.splices[..]);
        Self {
            editor,
            text,
            at: 0,
            fresh_line: Some(0),
            splices,
            is_assembler,
            first_line_comment: None,
        }
    }

    pub fn spelling(&self, token: Token) -> &'e [u8] {
        &self.text[token.start as usize..token.end as usize]
    }

    pub fn next_byte(&self) -> u8 {
        self.text[self.at]
    }

    /// The next token of text and, if it is the first on its line, where that starts.
    #[inline]
    pub fn next_in_text(&mut self) -> (Token, Option<u32>) {
        (self.next(Mode::Text), self.fresh_line.take())
    }

    /// The rest of a directive's tokens, and the token that ends it.
    pub fn rest_of_line(&mut self) -> (Vec<Token>, Token) {
        let mut tokens = Vec::new();
        loop {
            match self.next(Mode::Tail) {
                end @ Token {
                    kind: AnsiKind::End,
                    ..
                } => return (tokens, end),
                token => tokens.push(token),
            }
        }
    }

    /// Consumes the name of a header after its `<`, in which `//` is no comment, and gives it.
    pub fn angled_name(&mut self) -> &'e [u8] {
        let rest = &self.text[self.at..];
        let name = &rest[..memchr::memchr2(b'>', b'\n', rest).unwrap_or(0)];
        self.at += name.len();
        self.remove_splices_before(self.at + 1);
        name
    }

    /// The next token. In a directive the newline is not consumed, and gives [`AnsiKind::End`].
    #[inline(always)]
    pub fn next(&mut self, mode: Mode) -> Token {
        let (text, gap_start, mut spacing) = (self.text, self.at as u32, Spacing::None);
        let name_bytes = NameBytes::new(!self.is_assembler);
        let mut start = self.at;
        let (kind, end) = loop {
            match text[start] {
                b'\n' if mode != Mode::Text || start + 1 == text.len() => {
                    break (AnsiKind::End, start);
                }
                b'\n' => self.fresh_line = Some(start as u32 + 1),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    break (AnsiKind::Name, name_bytes.name_end(text, start));
                }
                b'0'..=b'9' => break (AnsiKind::Number, name_bytes.number_end(text, start)),
                b'"' | b'\'' => {
                    let end = quote_end(text, start);
                    if end - start > LONGEST_TOKEN {
                        self.editor.refuse(start as u32..end as u32, "this string may overflow the original preprocessor's buffer of 512 bytes; split it");
                    }
                    break (AnsiKind::Quote, end);
                }
                b'/' if matches!(text[start + 1], b'/' | b'*') => {
                    let end = self.pass_comment(start, mode);
                    let is_paste = mode != Mode::Text && &text[start..end] == b"/**/";
                    spacing = spacing.max(if is_paste {
                        Spacing::Paste
                    } else {
                        Spacing::Comment
                    });
                    start = end;
                    continue;
                }
                byte if !is_blank(byte) => break (AnsiKind::Mark(byte), start + 1),
                _ => {}
            }
            (spacing, start) = (Spacing::Blank, start + 1);
        };
        if self
            .splices
            .first()
            .is_some_and(|splice| splice.at as usize <= end)
        {
            self.rewrite_splices_in_gap(start, mode);
            self.remove_splices_before(end);
        }
        self.at = end;
        Token {
            kind,
            spacing,
            gap_start,
            start: start as u32,
            end: end as u32,
        }
    }

    /// Rewrites the comment at `start` if it is a `//` comment, and gives its end.
    #[inline(never)]
    fn pass_comment(&mut self, start: usize, mode: Mode) -> usize {
        let end = comment_end(self.text, start)
            .unwrap_or(start + 2)
            .max(start + 2)
            .min(self.text.len() - 1);
        let (comment, is_block) = (&self.text[start..end], self.text[start + 1] == b'*');
        self.rewrite_splices_in_gap(start, mode);
        self.remove_splices_before(start + 2);
        self.take_splices_before(end - usize::from(is_block));
        self.remove_splices_before(end);

        // To the assembler it is a comment anyway, unless Reiser's preprocessor would misread it.
        let is_harmless = || {
            self.is_assembler
                && mode == Mode::Text
                && memchr::memmem::find(comment, b"/*").is_none()
        };
        if !is_block && !is_harmless() {
            self.first_line_comment
                .get_or_insert(start as u32..end as u32);
            self.editor.replace(start as u32 + 1..start as u32 + 2, "*");
            for close in memchr::memmem::find_iter(&comment[2..], b"*/") {
                self.editor.insert((start + close + 3) as u32, " ");
            }
            let ends_with_blank = comment.last().is_some_and(|&last| is_blank(last));
            self.editor
                .insert(end as u32, if ends_with_blank { "*/" } else { " */" });
        }
        end
    }

    fn take_splices_before(&mut self, offset: usize) -> &'e [Splice] {
        let count = self
            .splices
            .iter()
            .take_while(|splice| (splice.at as usize) < offset)
            .count();
        self.splices.split_off(..count).unwrap_or_default()
    }

    /// Joins the lines of the splices inside a token, which Reiser's preprocessor would cut in two.
    fn remove_splices_before(&mut self, offset: usize) {
        for splice in self.take_splices_before(offset) {
            self.editor
                .draft
                .edit(self.editor.file, splice.start..splice.end, "");
        }
    }

    /// Deals with the splices up to `offset`, which lie between tokens.
    fn rewrite_splices_in_gap(&mut self, offset: usize, mode: Mode) {
        for splice in self.take_splices_before(offset + 1) {
            let (before, after) = self.text.split_at(splice.at as usize);
            let is_beside_blank = before
                .last()
                .into_iter()
                .chain(after.first())
                .any(u8::is_ascii_whitespace);
            let unwanted = match mode {
                Mode::Tail => splice.start + 1..splice.end - 1,
                // In text the backslash would be copied. The newline can stay where it is only a blank.
                Mode::Text if is_beside_blank && !after.trim_ascii_start().starts_with(b"#") => {
                    splice.start..splice.end - 1
                }
                Mode::Text | Mode::Head => splice.start..splice.end,
            };
            if !unwanted.is_empty() {
                self.editor.draft.edit(self.editor.file, unwanted, "");
            }
        }
    }
}

/// A quote without a mate reaches to the end of its line.
fn quote_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        match text[at] {
            b'\n' => return at,
            b'\\' if text[at + 1] != b'\n' => at += 2,
            byte if byte == text[start] => return at + 1,
            _ => at += 1,
        }
    }
}
