//! Definitions and calls, in a source and in a header.
#![no_main]

use pdp11_cpp_fuzz::{check, spell};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    #[rustfmt::skip]
    let pieces = [
        "\n#define f(a,b)", "\n#define g(a)", "\n#define h()", "\n#define K ", "\n#define L ", "\n#undef K",
        "\n#include \"h\"\n", "\n#ifdef K", "\n#else", "\n#endif", "\n#line ", "\n#", "\n",
        "f(", "g(", "h(", "g", "K", "L", "a", "b", "x", "1", "(", ")", ")", ",", " ", "\t", ".", "+", "/", "*",
        "/**/", "\"", "'", "\\", "\\\n", "$", "__LINE__", "a_name_of_some_length",
    ];
    if let [settings, split, text @ ..] = data {
        let (header, source) = text.split_at(usize::from(split % 32).min(text.len()));
        check(*settings, &spell(source, &pieces), &spell(header, &pieces));
    }
});
