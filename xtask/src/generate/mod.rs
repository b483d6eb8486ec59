//! Small programs that work the language hard, each made from a seed.

mod expression;
mod text;

use fastrand::Rng;

/// A main file, `main.c`, and its headers.
#[derive(Clone, Debug)]
pub struct Program {
    /// The main file's text.
    pub main: Vec<u8>,
    /// The name and text of each header. They belong beside the main file, with `-I.`.
    pub headers: Vec<(&'static str, Vec<u8>)>,
    /// Whether to run it with `-C`.
    pub keep_comments: bool,
    /// Whether to run it without `-P`.
    pub line_markers: bool,
}

/// Which part of the language to draw on.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// What the C port also does. Rescanning can still lead into a departure.
    Shared,
    /// The departures too.
    Whole,
}

/// Each macro, and how many formals it has. A body names only later ones, so few programs recurse.
const MACROS: [(&str, Option<usize>); 14] = [
    ("A", None),
    ("f", Some(1)),
    ("sys$io", None),
    ("pair", Some(2)),
    ("B", None),
    ("long_name_one", None),
    ("idle", Some(0)),
    ("triple", Some(3)),
    ("ab", None),
    ("id", Some(1)),
    ("long_name_two", None),
    ("e4", None),
    ("a1", None),
    ("N", None),
];
const FORMALS: [&str; 3] = ["a", "n", "b"];
const HEADERS: [&str; 3] = ["one.h", "sys/two.h", "sys/three.h"];
const BLANKS: &[&str] = &[" ", " ", " ", "\t", "  ", "\x0c", "\x0b", "\r "];
/// Where a piece of text goes, which decides what it may hold.
#[derive(Clone, Copy)]
struct Setting {
    /// The first macro that it may name.
    rank: usize,
    depth: usize,
    is_one_line: bool,
}

struct Writer {
    rng: Rng,
    scope: Scope,
    keep_comments: bool,
    text: String,
}

impl Program {
    /// The same seed always gives the same program.
    pub fn generate(seed: u64, scope: Scope) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (keep_comments, line_markers) = (rng.u8(..4) == 0, rng.u8(..5) != 0);
        let mut writer = Writer {
            rng,
            scope,
            keep_comments,
            text: String::new(),
        };
        let headers = (1..)
            .zip(HEADERS)
            .map(|(next, name)| (name, writer.file(next, 5)));
        Self {
            headers: headers.collect(),
            main: writer.file(0, 24),
            keep_comments,
            line_markers,
        }
    }
}

impl Writer {
    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn departs(&mut self, count: u32) -> bool {
        self.scope == Scope::Whole && self.one_in(count)
    }

    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn pick(&mut self, choices: &[&str]) {
        let choice = choices[self.rng.usize(..choices.len())];
        self.put(choice);
    }

    fn macro_name(&mut self) {
        self.pick(&MACROS.map(|(name, _)| name));
    }

    fn file(&mut self, first_header: usize, most_lines: usize) -> Vec<u8> {
        let is_guarded = first_header > 0 && self.one_in(2);
        if is_guarded {
            self.put(&format!(
                "#ifndef G{first_header}\n#define G{first_header}\n"
            ));
        }
        self.lines(first_header, most_lines, 0);
        if is_guarded {
            self.put("#endif\n");
        }
        std::mem::take(&mut self.text).into_bytes()
    }

    fn lines(&mut self, first_header: usize, most: usize, depth: usize) {
        for _ in 0..self.rng.usize(..=most) {
            match self.rng.u8(..20) {
                0..6 => self.define(),
                6 => {
                    self.directive("undef");
                    self.macro_name();
                    self.tail();
                }
                7 | 8 if depth < 3 => self.conditional(first_header, depth),
                9..12 if first_header < HEADERS.len() => self.include(first_header),
                12 => self.rarity(),
                13 if self.one_in(3) => {
                    // Enough calls that the source map starts a new block.
                    self.put(&("unix ".repeat(260) + "\n"));
                    (0..4).for_each(|_| self.text_line());
                }
                _ => self.text_line(),
            }
        }
    }

    fn directive(&mut self, name: &str) {
        self.put("#");
        if self.one_in(5) {
            self.gap();
        }
        self.put(name);
        self.gap();
    }

    /// What may stand among a directive's operands.
    fn gap(&mut self) {
        self.pick(BLANKS);
        if (!self.keep_comments || self.scope == Scope::Whole) && self.one_in(8) {
            self.comment();
        }
    }

    fn tail(&mut self) {
        match self.rng.u8(..12) {
            0 => self.comment(),
            1 => self.pick(&[" A f(", " \"tail", " it's /*", " \\\n more", " 'a\\\n\tb'"]),
            _ => {}
        }
        self.put("\n");
    }

    fn define(&mut self) {
        self.directive("define");
        if self.one_in(8) {
            self.put("V ");
            self.pick(&["0", "3", "1+1", "(unix)", "defined(A)", "-1"]);
            return self.put("\n");
        }
        let rank = self.rng.usize(..MACROS.len());
        let (name, formals) = MACROS[rank];
        self.put(name);
        match formals {
            Some(count) => {
                let separator = if self.one_in(3) { " , " } else { "," };
                self.put(&format!("({})", FORMALS[..count].join(separator)));
            }
            None if self.one_in(8) => self.pick(&["+", "\\\n", "\"s\"", "<<", "/**/ ", "\n;"]),
            None => self.pick(BLANKS),
        }
        let setting = Setting {
            rank: rank + 1,
            depth: 1,
            is_one_line: true,
        };
        self.pieces(setting, 6);
        self.put("\n");
    }

    fn conditional(&mut self, first_header: usize, depth: usize) {
        let name = ["if", "ifdef", "ifndef"][self.rng.usize(..3)];
        self.directive(name);
        if name == "if" {
            self.expression(0);
            self.put("\n");
        } else {
            self.macro_name();
            self.tail();
        }
        for ending in ["else", "else", "endif"] {
            if ending == "endif" || self.one_in(3) {
                self.lines(first_header, 3, depth + 1);
                self.directive(ending);
                self.tail();
            }
        }
    }

    fn include(&mut self, first_header: usize) {
        let name = HEADERS[self.rng.usize(first_header..HEADERS.len())];
        let operand = if self.one_in(2) {
            format!("<{name}>")
        } else {
            format!("\"{name}\"")
        };
        if self.one_in(6) {
            self.put(&format!("#undef HEADER\n#define HEADER {operand}\n"));
            self.directive("include");
            self.put("HEADER");
        } else {
            self.directive("include");
            self.put(&operand);
        }
        self.tail();
    }

    fn rarity(&mut self) {
        match self.rng.u8(..6) {
            0 => self.pick(&[
                "#\n",
                "# \n",
                " #define N 9\n",
                "#undef\n",
                "#ifdef\n#endif\n",
            ]),
            1 => self.pick(&[
                "#line 7\n",
                "# line unix \"gram.y\" /* a\nb */\n",
                "#line __LINE__\n",
            ]),
            2 if self.departs(1) => self.pick(&["# 12 \"old.c\"\n", "x f;\n", "x id\n\n"]),
            2 => self.put("#define SET define\n#SET N set\n"),
            3 => self.pick(&["x id(\n#define N 5\n)\n", "x id(\n#ifdef A\nA\n#endif\n)\n"]),
            4 => {
                let filler = "filler; ".repeat(self.rng.usize(..70));
                self.put(&(filler + "\n"));
            }
            // With `-C`, a long comment in skipped text is a departure.
            _ if self.keep_comments && self.scope == Scope::Shared && self.text.contains("if") => {}
            _ => {
                let rows = "a banner *\n".repeat(self.rng.usize(..150));
                self.put(&format!("/*{rows}*/\n"));
            }
        }
    }
}
