//! The expressions of `#if`.
#![no_main]

use pdp11_cpp_fuzz::{check, spell};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "1", "9", "0x", "f", "L", "32", "32767", "2147483647", "'", "\\", "\\377", "defined", "N", "E", "id(",
    "(", ")", "!", "~", "-", "+", "*", "/", "%", "<", ">", "=", "&", "|", "^", "?", ":", ",", " ", "\\\n", "/**/",
    "\n#endif\n#if ",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [settings, text @ ..] = data {
        let start = b"#define N (-2147483647-1)\n#define E\n#define id(a)a\n#if ";
        check(
            *settings,
            &[start, &spell(text, PIECES)[..], b"\nlive\n#endif\n"].concat(),
            b"",
        );
    }
});
