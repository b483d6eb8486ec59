//! The operand of `#include`.

use super::{Host, expanded_operand, expands, ignore_comment};
use crate::lexer::{Spot, Token, TokenKind};
use crate::limits::Halt;

/// The name of a header, as an `#include` gives it.
pub(crate) struct HeaderName {
    pub name: Vec<u8>,
    /// Whether it is `"name"`, which is looked for beside the including file first.
    pub is_quoted: bool,
    pub spot: Spot,
}

/// Reads the name, or fails at the token that is none. It also gives the last token that it read.
#[inline(never)]
pub(super) fn parse<'s>(
    host: &mut impl Host<'s>,
) -> Result<(Result<HeaderName, Spot>, Token), Halt> {
    let mut last = expanded_operand(host)?;
    let lexer = host.lexer();
    let spot = lexer.spot_of(last);
    let mut header = HeaderName {
        name: Vec::new(),
        is_quoted: false,
        spot,
    };
    if let Some(name) = lexer.double_quoted(last) {
        (header.name, header.is_quoted) = (name.to_vec(), true);
    } else if lexer.spelling(last).starts_with(b"<") {
        last = read_angled_name(host, &mut header)?;
    } else {
        return Ok((Err(spot), last));
    }
    Ok((Ok(header), last))
}

/// Reads up to `>`, and gives the last token that it read.
fn read_angled_name<'s>(host: &mut impl Host<'s>, header: &mut HeaderName) -> Result<Token, Halt> {
    let expands_names = host.lexer().rules.expands_in_angle_brackets;
    loop {
        let token = host.lexer().next_token();
        if expands_names && expands(host, token)? {
            continue;
        }
        let lexer = host.lexer();
        match token.kind {
            TokenKind::Newline | TokenKind::EndOfFile => {
                // The original scans the newline of an unclosed name twice.
                lexer.count_again(token.newlines);
                return Ok(token);
            }
            TokenKind::Comment => ignore_comment(host, token),
            _ if lexer.first_byte(token) == b'>' => {
                lexer.extend_spot(&mut header.spot);
                return Ok(token);
            }
            _ => header.name.extend_from_slice(lexer.spelling(token)),
        }
    }
}
