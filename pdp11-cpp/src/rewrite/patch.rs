//! Edits as a unified diff.
//!
//! The edits already say which lines differ, so nothing has to be searched for.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, DiffTag, group_diff_ops};

use super::edit::{Edit, edited};
use crate::bytes;

const CONTEXT_LINES: usize = 3;

/// Appends the diff of one file.
pub(super) fn append(path: &Path, original: &[u8], edits: &[Edit], patch: &mut Vec<u8>) {
    let text = edited(original, edits);
    let (old, new) = (line_starts(original), line_starts(&text));
    for (mark, side) in [("---", "a"), ("+++", "b")] {
        patch.extend([mark.as_bytes(), b" ", &spelled(side, path), b"\n"].concat());
    }
    for hunk in group_diff_ops(operations(edits, &old, &new), CONTEXT_LINES) {
        _ = writeln!(patch, "{}", UnifiedHunkHeader::new(&hunk));
        for (tag, old_lines, new_lines) in hunk.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                append_lines(b' ', original, &old, old_lines, patch);
            } else {
                append_lines(b'-', original, &old, old_lines, patch);
                append_lines(b'+', &text, &new, new_lines, patch);
            }
        }
    }
}

/// The offset of each line, and then the length of the text.
fn line_starts(text: &[u8]) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(memchr::memchr_iter(b'\n', text).map(|newline| newline + 1));
    starts.extend((starts.last() != Some(&text.len())).then_some(text.len()));
    starts
}

/// Every line that lies wholly between two edits, in the old text and in the new, is unchanged.
fn operations(edits: &[Edit], old: &[usize], new: &[usize]) -> Vec<DiffOp> {
    let (old_count, new_count) = (old.len() - 1, new.len() - 1);
    let (mut operations, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    let mut unchanged = |old_first: usize, new_first: usize, len| {
        if (old_first, new_first) != (old_index, new_index) {
            let (old_len, new_len) = (old_first - old_index, new_first - new_index);
            operations.push(DiffOp::Replace {
                old_index,
                old_len,
                new_index,
                new_len,
            });
        }
        operations.extend((len > 0).then_some(DiffOp::Equal {
            old_index: old_first,
            new_index: new_first,
            len,
        }));
        (old_index, new_index) = (old_first + len, new_first + len);
    };
    let (mut old_start, mut new_start) = (0, 0);
    for edit in edits.iter().map(Some).chain([None]) {
        let length = edit.map_or(old[old_count], |edit| edit.range.start) - old_start;
        // A line must start and end at the same distance into the stretch on both sides.
        let [mut old_lines, mut new_lines] =
            [(old, old_start), (new, new_start)].map(|(starts, start)| {
                &starts[starts.partition_point(|&at| at < start)
                    ..starts.partition_point(|&at| at <= start + length)]
            });
        let distance = |lines: &[usize], start| lines.first().map(|at| at - start);
        if distance(old_lines, old_start) == Some(0) && distance(new_lines, new_start) != Some(0) {
            old_lines = &old_lines[1..];
        } else if distance(new_lines, new_start) == Some(0)
            && distance(old_lines, old_start) != Some(0)
        {
            new_lines = &new_lines[1..];
        }
        if let count @ 2.. = old_lines.len().min(new_lines.len()) {
            let index =
                |starts: &[usize], lines: &[usize]| starts.partition_point(|&at| at < lines[0]);
            unchanged(index(old, old_lines), index(new, new_lines), count - 1);
        }
        if let Some(edit) = edit {
            (old_start, new_start) = (edit.range.end, new_start + length + edit.text.len());
        }
    }
    unchanged(old_count, new_count, 0);
    operations
}

fn append_lines(mark: u8, text: &[u8], starts: &[usize], lines: Range<usize>, patch: &mut Vec<u8>) {
    for line in lines.map(|line| &text[starts[line]..starts[line + 1]]) {
        patch.push(mark);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// A path as git spells it in a diff, which is also how `patch` reads it.
fn spelled(side: &str, path: &Path) -> Vec<u8> {
    let path = [
        side.as_bytes(),
        b"/",
        bytes::from_path(path.strip_prefix("/").unwrap_or(path)),
    ]
    .concat();
    let is_special = |byte: &u8| byte.is_ascii_control() || matches!(byte, b'"' | b'\\');
    if path.iter().any(is_special) || path.ends_with(b" ") {
        let escaped = path.iter().flat_map(|byte| {
            if is_special(byte) {
                format!("\\{byte:03o}").into_bytes()
            } else {
                vec![*byte]
            }
        });
        [b"\"", &Vec::from_iter(escaped)[..], b"\""].concat()
    } else if path.contains(&b' ') {
        [&path[..], b"\t"].concat()
    } else {
        path
    }
}
