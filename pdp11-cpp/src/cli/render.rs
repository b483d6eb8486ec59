//! Diagnostics for a terminal: with the source line, and the span marked.

use std::ops::Range;

use crate::bytes::printable;
use crate::{Diagnostic, Location, Severity};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// A diagnostic as several lines, the last of them blank.
pub fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let heading = format!("{}: {}", diagnostic.location.span, diagnostic.severity);
    let title = level
        .with_name(heading)
        .primary_title(diagnostic.problem.to_string());
    let mut groups = vec![show(
        Group::with_title(title),
        &diagnostic.location,
        AnnotationKind::Primary,
    )];
    for note in &diagnostic.notes {
        let level = Level::NOTE.with_name(format!("{}: note", note.location.span));
        let group = Group::with_title(level.secondary_title(note.role.to_string()));
        groups.push(show(group, &note.location, AnnotationKind::Context));
    }
    if let Some(hint) = diagnostic.problem.hint() {
        groups.push(Group::with_title(Level::HELP.secondary_title(hint)));
    }
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&groups) + "\n"
}

fn show<'a>(group: Group<'a>, location: &Location, kind: AnnotationKind) -> Group<'a> {
    let Some((line, marked)) = marked_line(location) else {
        return group;
    };
    let snippet = Snippet::source(line).line_start(location.span.start.line as usize);
    group.element(snippet.annotation(kind.span(marked)))
}

/// The line as printable text, and where the span is in that text.
fn marked_line(Location { span, excerpt, .. }: &Location) -> Option<(String, Range<usize>)> {
    let excerpt = excerpt.as_ref()?;
    let length = excerpt.text.len();
    let index = |column: u32| length.min((column - excerpt.first_column) as usize);
    let start = index(span.start.column);
    let end = if span.end.line == span.start.line {
        index(span.end.column)
    } else {
        length
    };
    let [before, marked, after] = [0..start, start..end, end..length].map(|range| {
        let pieces = excerpt.text[range].split(|&byte| byte == b'\t');
        pieces.map(printable).collect::<Vec<_>>().join("\t")
    });
    let range = before.len()..before.len() + marked.len();
    Some((before + &marked + &after, range))
}
