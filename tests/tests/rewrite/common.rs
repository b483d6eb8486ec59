//! What the tests of the rewriting tools share.

use pdp11_cpp::Options;
use pdp11_cpp_tests::{Ran, Sandbox, driver};

/// Runs a script in which `pdp11` is `cargo pdp11`.
pub fn sh(sandbox: &Sandbox, script: &str) -> Ran {
    sandbox.sh_with(
        driver(),
        &format!("unset PDP11_TOOLCHAIN; pdp11() {{ cargo-pdp11 \"$@\"; }}; {script}"),
    )
}

pub fn options_in(sandbox: &Sandbox) -> Options {
    let mut options = Options::default();
    (options.working_dir, options.line_markers) = (Some(sandbox.root.clone().into()), false);
    options
}

/// The tokens of preprocessed text, by ANSI C's rules.
pub fn tokens(text: &str) -> Vec<&str> {
    const OPERATORS: &str =
        "<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## /* //";
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let [first, after @ ..] = rest.as_bytes() {
        let is_number = first.is_ascii_digit()
            || (*first == b'.' && after.first().is_some_and(u8::is_ascii_digit));
        let mut previous = *first;
        let length = if is_number || first.is_ascii_alphabetic() || *first == b'_' {
            1 + after
                .iter()
                .take_while(|&&byte| {
                    let takes_sign = b"eEpP".contains(&std::mem::replace(&mut previous, byte));
                    byte.is_ascii_alphanumeric()
                        || byte == b'_'
                        || (is_number && (byte == b'.' || (takes_sign && b"+-".contains(&byte))))
                })
                .count()
        } else if b"\"'".contains(first) {
            let mut is_escaped = false;
            let end = after.iter().position(|&byte| {
                let ends = byte == b'\n' || (byte == *first && !is_escaped);
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            });
            end.map_or(rest.len(), |end| end + 2)
        } else {
            OPERATORS
                .split(' ')
                .find(|operator| rest.starts_with(operator))
                .map_or(rest.chars().next().unwrap().len_utf8(), str::len)
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}
