//! Turns what the compiler and the assembler print into messages with true places.

use super::locator::Locator;
use super::source::Language;
use crate::c::{self, Kind, Token};
use crate::message::{Message, Point};

/// The line number and the text in `12: text` or `as: file:12: text`.
fn split(line: &str) -> (Option<usize>, &str) {
    let numbered = line.match_indices(": ").find_map(|(end, _)| {
        let number = line[..end].rsplit(':').next()?.parse().ok()?;
        Some((Some(number), &line[end + 2..]))
    });
    numbered.unwrap_or((None, line))
}

/// The distinct complaints among a pass's lines, without the assembler's count of them.
fn distinct(lines: &[String]) -> impl Iterator<Item = (Option<usize>, &str)> {
    let mut seen = crate::Set::default();
    let lines = lines.iter().filter(|line| !line.ends_with(" error(s)"));
    lines
        .map(|line| split(line))
        .filter(move |&complaint| seen.insert(complaint))
}

/// The messages of a pass that read the source's own text. They are errors only if it failed.
pub(super) fn about_source(lines: &[String], failed: bool, locator: &Locator) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for (number, text) in distinct(lines) {
        if let ("(Warning only)", Some(last)) = (text, messages.last_mut()) {
            last.is_error = false;
            continue;
        }
        let warning = text.strip_prefix("Warning: ");
        let mut message = Message::error(warning.unwrap_or(text));
        message.is_error = failed && warning.is_none();
        messages.push(place(message, number, locator));
    }
    messages
}

/// The messages of a pass that read the compiler's assembly, whose lines lead back to no source.
pub(super) fn about_assembly(lines: &[String], assembly: &[u8], place: &Point) -> Vec<Message> {
    let assembly = Vec::from_iter(assembly.split(|&byte| byte == b'\n'));
    let messages = distinct(lines).map(|(number, text)| {
        let message = Message::error(text).at(place.clone());
        match number.and_then(|number| assembly.get(number.checked_sub(1)?)) {
            Some(line) => {
                let line = String::from_utf8_lossy(line).replace('\t', " ");
                let line = pdp11_cpp::internal::printable(line.as_bytes());
                message.advising(format!("in the compiler's output: {line}"))
            }
            None => message,
        }
    });
    messages.collect()
}

fn place(message: Message, number: Option<usize>, locator: &Locator) -> Message {
    let Some(line) = number.and_then(|number| locator.line(number)) else {
        return message.at(Point::file(&locator.source.path));
    };
    if locator.source.language == Language::Assembler {
        return locator.at_line(message, line);
    }
    let tokens = Vec::from_iter(c::tokens(&locator.text[line.clone()]));
    let advice = newer_c(&tokens).filter(|_| message.is_error);
    let named = subject(&message.text).and_then(|name| {
        let is_subject = |token: &&Token| c::compiled(token.text) == name.as_bytes();
        let mut candidates = tokens.iter().filter(is_subject);
        if message.text.ends_with("redeclared") {
            return candidates.next_back();
        }
        candidates.next()
    });
    let message = match named {
        Some(token) => locator.at_byte(message, line.start + token.start),
        None => locator.at_line(message, line),
    };
    advice.into_iter().fold(message, Message::advising)
}

/// The name that a complaint such as `x undefined` or `Not an argument: x` is about.
fn subject(text: &str) -> Option<&str> {
    let (first, rest) = text.split_once(' ')?;
    if rest.starts_with("undefined") || rest == "redeclared" {
        return Some(first);
    }
    Some(text.split_once(": ")?.1)
}

/// Advice for a line that has C from after this compiler's time.
fn newer_c(tokens: &[Token]) -> Option<&'static str> {
    let is_type = |token: &Token| {
        let types = [
            "int", "char", "long", "short", "unsigned", "float", "double", "struct",
        ];
        types.map(str::as_bytes).contains(&token.text)
    };
    (0..tokens.len()).find_map(|index| match &tokens[index..] {
        [word, ..] if word.text == b"void" => Some("this compiler has no `void`; write `int`"),
        [word, ..] if matches!(word.text, b"const" | b"volatile" | b"signed") => {
            Some("this compiler has no `const`, `volatile` or `signed`; leave it out")
        }
        [first, second, ..]
            if first.text == b"unsigned" && matches!(second.text, b"char" | b"long") =>
        {
            Some("this compiler has no `unsigned char` or `unsigned long`")
        }
        [name, open, first, ..]
            if name.kind == Kind::Name
                && !matches!(name.text, b"sizeof" | b"return")
                && open.text == b"("
                && is_type(first) =>
        {
            Some("this compiler has no prototypes; write `f(a) int a; { ... }`")
        }
        _ => None,
    })
}
