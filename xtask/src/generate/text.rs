//! Lines of text, bodies and actuals.

use super::{BLANKS, MACROS, Setting, Writer};

const WORDS: &[&str] = &[
    "a",
    "b",
    "n",
    "x",
    "int",
    "_",
    "unix",
    "__LINE__",
    "__FILE__",
    "long_name",
    "io",
    "0",
    "1",
    "017",
    "1.e4",
    "0xA",
    "10L",
    "1.",
    ".5",
    "1$N",
];
const MARKS: &[&str] = &[
    "+", "-", "*", "/", "=", "==", "<", "<<", ">=", "&&", "|", "!", ";", ".", "$", "#", "##", "[",
    "}", "@", "\\a", "\\\\", "\\\"", "\\'", "\\(", "\u{e9}",
];

impl Writer {
    pub(super) fn text_line(&mut self) {
        self.pick(&["", "\t", " "]);
        // Lest the line start with `#`.
        self.pick(&["x ", ";", "N ", "\\\n", "/**/"]);
        self.pieces(
            Setting {
                rank: 0,
                depth: 0,
                is_one_line: false,
            },
            10,
        );
        if self.one_in(12) {
            self.pick(&[" don't N /* open", " \"open A"]);
        }
        self.put("\n");
    }

    pub(super) fn pieces(&mut self, setting: Setting, most: usize) {
        for _ in 0..self.rng.usize(..=most) {
            match self.rng.u8(..24) {
                0..6 => self.mention(setting),
                6..11 => self.pick(WORDS),
                11..15 => self.pick(BLANKS),
                15..18 => {
                    self.pick(MARKS);
                    // No comment is opened by accident here, though one may be by rescanning.
                    if self.text.ends_with("/*") {
                        self.text.pop();
                    }
                }
                18 => self.quote(),
                19 | 20 => self.comment(),
                21 => self.pick(&["\\\n", "\\\n\t"]),
                22 if !setting.is_one_line && setting.depth > 0 => self.put("\n "),
                _ => self.pick(&["(a,b)", "()", "(x(n))"]),
            }
        }
    }

    fn mention(&mut self, setting: Setting) {
        let Some(&(name, formals)) = self.rng.choice(&MACROS[setting.rank..]) else {
            return;
        };
        let Some(formals) = formals else {
            return self.put(name);
        };
        if setting.depth > 3 {
            return;
        }
        self.pick(&["", " ", " "]);
        self.put(name);
        match self.rng.u8(..12) {
            0 => self.gap(),
            1 if !setting.is_one_line => self.put("\n"),
            _ => {}
        }
        self.put("(");
        let count = if self.one_in(12) {
            self.rng.usize(..5)
        } else {
            formals
        };
        for index in 0..count {
            self.put(if index > 0 { "," } else { "" });
            self.pieces(
                Setting {
                    depth: setting.depth + 1,
                    ..setting
                },
                3,
            );
        }
        self.put(")");
    }

    fn quote(&mut self) {
        let mark = if self.one_in(3) { "'" } else { "\"" };
        self.put(mark);
        for _ in 0..self.rng.u8(..4) {
            self.pick(&[
                "a", "b", "\\n", "N", " ", "%", ",", ")", "/*", "\\\\", "\\\"", "\\\n\t\t", "1.",
            ]);
        }
        self.put(mark);
    }

    pub(super) fn comment(&mut self) {
        self.pick(&[
            "/**/",
            "/**/",
            "/* A */",
            "/*/ it's **/",
            "/* (,\n#if\n*/",
            "/*\\\n*/",
        ]);
    }
}
