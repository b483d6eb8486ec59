//! Groups punctuation into operators as the PDP-11's compiler does.
//!
//! It reads `x =+ 2` and `x=-1` as `+=` and `-=`, and allows a blank in `x + = 2`.

use super::draft::Draft;
use super::unit::Unit;
use crate::Set;
use crate::c::Kind;

const ARITHMETIC: [&str; 10] = ["<<", ">>", "+", "-", "*", "/", "%", "&", "^", "|"];
const OTHERS: [&str; 9] = ["...", "++", "--", "==", "!=", "<=", ">=", "&&", "||"];

/// `has_two_compilers` is for systems whose own compiler had dropped the old operators.
pub(super) fn translate(unit: &Unit, draft: &mut Draft, has_two_compilers: bool) {
    let initialisers = Set::from_iter(
        unit.declarators
            .iter()
            .map(|declarator| declarator.rest.start),
    );
    let mut index = 0;
    while index < unit.tokens.len() {
        if !unit.is(index, Kind::Punctuation) || !b"<>+-*/%&^|.=!".contains(&unit.word(index)[0]) {
            index += 1;
            continue;
        }
        let text = &unit.text[unit.tokens[index].start..];
        let (operator, length) = if unit.word(index) == b"->" {
            ("->".to_owned(), 1)
        } else if let Some(other) = starting(&OTHERS, text) {
            (other.to_owned(), other.len())
        } else if let Some(operator) = starting(&ARITHMETIC, text) {
            let next = index + operator.len();
            let assigns = unit.word(next) == b"=";
            let suffix = if assigns { "=" } else { "" };
            (format!("{operator}{suffix}"), operator.len() + suffix.len())
        } else if text[0] == b'='
            && !initialisers.contains(&index)
            && let Some(operator) = starting(&ARITHMETIC, &text[1..])
            && !text[1..].starts_with(b"/*")
        {
            let following = text.get(1 + operator.len()).copied().unwrap_or(b' ');
            check_old_operator(unit, draft, index, operator, following, has_two_compilers);
            (format!("{operator}="), operator.len() + 1)
        } else {
            (unit.words(index..index + 1), 1)
        };
        // In `x-->y` the tokenizer has joined the second `-` to the `>`.
        let end = unit.tokens.len().min(index + length);
        let leftover = length > 1 && unit.word(end - 1) == b"->";
        (index + 1..end).for_each(|part| draft.replace(part, ""));
        draft.replace(index, operator);
        if leftover {
            let is_comparison = unit.word(end) == b"=";
            draft.replace(end - 1, if is_comparison { ">=" } else { ">" });
            if is_comparison {
                draft.replace(end, "");
                index += 1;
            }
        }
        index += length;
    }
}

fn starting(operators: &[&'static str], text: &[u8]) -> Option<&'static str> {
    let mut operators = operators.iter().copied();
    operators.find(|operator| text.starts_with(operator.as_bytes()))
}

/// `following` is the byte after the operator.
fn check_old_operator(
    unit: &Unit,
    draft: &mut Draft,
    index: usize,
    operator: &str,
    following: u8,
    has_two_compilers: bool,
) {
    let advice = format!("write `= {operator}` or `{operator}=`");
    let is_unary_too = matches!(operator, "-" | "*" | "&");
    if operator == "+" && following == b'+' {
        draft.refuse(
            unit,
            index,
            "the PDP-11's compiler reads `=++` as `+= +`; write `= ++`",
        );
    } else if is_unary_too && has_two_compilers {
        let cause =
            format!("the PDP-11's compilers disagree on what `={operator}` means; {advice}");
        draft.refuse(unit, index, &cause);
    } else if is_unary_too && !following.is_ascii_whitespace() {
        let text = format!("`={operator}` means `{operator}=`, as on the PDP-11; {advice}");
        draft.warnings.push(unit.message(index, "warning", &text));
    }
}
