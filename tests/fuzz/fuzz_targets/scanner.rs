//! Raw bytes, as a main file and as the header that it includes.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [settings, text @ ..] = data {
        let includes = b"#include \"h\"\n".repeat(usize::from(settings >> 6));
        pdp11_cpp_fuzz::check(*settings, &[&includes, text].concat(), text);
    }
});
