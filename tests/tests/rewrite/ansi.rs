//! Small programs for an ANSI preprocessor, each made from a seed.

use fastrand::Rng;

/// Each macro, and its formals. A body names only later ones, so none refers to itself.
const MACROS: [(&str, Option<&[&str]>); 10] = [
    ("OUTER", Some(&["a", "n"])),
    ("WRAP", Some(&["x"])),
    ("TOP", None),
    ("PAIR", Some(&["a", "b"])),
    ("ONE", Some(&["d"])),
    ("CAT", Some(&["a", "b"])),
    ("STR", Some(&["s"])),
    ("NEG", None),
    ("v1", None),
    ("NIL", None),
];
const WORDS: &[&str] = &["v", "w", "int", "1", "07", "0xE"];
const MARKS: &[&str] = &["-", "-", "+", "*", "/", "&", "<", "=", ";", ".", "!", ">"];
const GAPS: &[&str] = &[
    "",
    "",
    "",
    "",
    "",
    " ",
    " ",
    "  ",
    "\t",
    "/* c */",
    " /* it's */",
    "\\\n",
    " \\\n ",
];
const COMMENTS: &[&str] = &[
    "// c",
    "// dir/*.c",
    "//*/ it's",
    "// on \\\n and on",
    "//",
    " // \"q */",
    "/* // */",
];

struct Writer {
    rng: Rng,
    text: String,
}

/// A main file and `h.h`. Their conditionals test `P` and `Q`.
pub fn generate(seed: u64) -> [String; 2] {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        text: String::new(),
    };
    writer.pick(&[
        "#pragma once\n",
        "// A header.\n  # pragma once // c\n",
        "early;\n#pragma once\n",
    ]);
    (0..MACROS.len()).for_each(|rank| writer.define(rank));
    writer.lines(1, 3);
    let header = std::mem::take(&mut writer.text);
    writer.text += "#include \"h.h\"\n #include \"h.h\" // again\n";
    writer.lines(6, 0);
    if writer.rng.bool() {
        writer.text.pop();
    }
    [writer.text, header]
}

impl Writer {
    fn pick(&mut self, choices: &[&str]) {
        self.text += choices[self.rng.usize(..choices.len())];
    }

    fn gap(&mut self) {
        // A slash before a comment would start another kind.
        if self.text.ends_with('/') && self.rng.bool() {
            self.text += " ";
        } else if !self.text.ends_with('/') {
            self.pick(GAPS);
        }
    }

    fn directive(&mut self, name: &str) {
        self.pick(&["#", "#", "  #", "\t# ", "/* c */ #", "#\\\n"]);
        self.text += name;
    }

    fn end_line(&mut self) {
        if self.rng.u8(..4) == 0 && !self.text.ends_with('/') {
            self.pick(COMMENTS);
        }
        self.text += "\n";
    }

    fn define(&mut self, rank: usize) {
        let (name, formals) = MACROS[rank];
        self.directive(&format!("define {name}"));
        match formals {
            Some(formals) => self.text += &format!("({})", formals.join(", ")),
            None => self.pick(&[" ", " ", "/* c */", "  "]),
        }
        match name {
            "CAT" => self.pick(&["a##b", " a ## b", " a/* c */## \\\n b", " _ ## a ## b+b"]),
            "STR" => self.pick(&["#s", " # s", " (#s, s)", " \"%s\" #s"]),
            "NEG" => self.pick(&["-1", "*p", "-", "=2", "1"]),
            "NIL" => {}
            _ => self.pieces(rank + 1, formals.unwrap_or_default(), 2, false),
        }
        self.end_line();
    }

    fn pieces(&mut self, rank: usize, formals: &[&str], depth: usize, spans_lines: bool) {
        for _ in 0..self.rng.usize(..6) {
            self.gap();
            let kind = self.rng.u8(..12);
            let is_word = !(3..7).contains(&kind);
            let unspliced = self.text.trim_end_matches("\\\n");
            if is_word && unspliced.ends_with(|last: char| last.is_alphanumeric() || last == '.') {
                self.text += " ";
            }
            match kind {
                0..3 if !formals.is_empty() => self.pick(formals),
                3..7 if self.text.trim_end_matches("\\\n").ends_with(['/', 'E']) => {
                    self.text += ";"
                }
                3..7 => self.pick(MARKS),
                7 if depth == 2 => self.pick(&["\"a %d\\n\"", "'x'", "\"b\\\n\tc // s\""]),
                8..11 if depth > 0 => self.call(rank, formals, depth, spans_lines),
                _ => self.pick(WORDS),
            }
        }
        self.gap();
    }

    fn call(&mut self, rank: usize, formals: &[&str], depth: usize, spans_lines: bool) {
        let (name, own) = MACROS[self.rng.usize(rank..MACROS.len())];
        self.text += name;
        for index in 0..own.map_or(0, <[_]>::len) {
            self.text += if index == 0 { "(" } else { "," };
            if spans_lines && self.rng.u8(..6) == 0 {
                self.end_line();
            }
            if name == "CAT" {
                self.gap();
                self.pick(if index == 0 {
                    &["v", "w", ""]
                } else {
                    &["1", "v", "w v"]
                });
                self.gap();
            } else {
                self.pieces(rank, formals, depth - 1, spans_lines);
            }
        }
        self.text += if own.is_some() { ")" } else { "" };
    }

    fn lines(&mut self, most: usize, depth: usize) {
        for _ in 0..self.rng.usize(1..=most) {
            match self.rng.u8(..10) {
                0 | 1 if depth < 2 => self.conditional(depth),
                2 => {
                    self.directive("pragma");
                    self.pick(&[" pack(1)", " x /* c */ \"*/\"", ""]);
                }
                3 if depth == 1 => self.directive("error it's \"wrong\""),
                _ => {
                    self.text += "; ";
                    self.pieces(0, &[], 2, true);
                }
            }
            self.end_line();
        }
    }

    fn conditional(&mut self, depth: usize) {
        for (index, keyword) in ["if", "elif", "elif", "else"].into_iter().enumerate() {
            if index == 0 || self.rng.bool() {
                self.directive(keyword);
                if keyword != "else" {
                    self.pick(&[" P", " defined(Q)", "(P>1)", " !P && \\\n Q", " 0"]);
                }
                self.end_line();
                self.lines(2, depth + 1);
            }
        }
        self.directive("endif");
    }
}
