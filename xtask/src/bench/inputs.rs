//! Generated inputs for benchmarks.

use std::fmt::Write;

use anyhow::Result;
use camino::Utf8Path;
use fastrand::Rng;

use crate::project::write_file;

/// The macros that nearly every Unix program uses, for text whose own directives are gone.
pub const PRELUDE: &str = "#define NULL 0\n#define EOF (-1)\n#define BUFSIZ 1024\n\
    #define FILE struct _iobuf\n#define stdin (&_iob[0])\n#define stdout (&_iob[1])\n\
    #define stderr (&_iob[2])\n#define TRUE 1\n#define FALSE 0\n\
    #define putchar(c) putc(c,stdout)\n#define isdigit(c) ((_ctype_+1)[c]&04)\n";

/// C without its directives, which no peer has the table space for in bulk.
pub fn without_directives(text: &[u8]) -> Vec<u8> {
    let mut in_directive = false;
    let lines = text.split_inclusive(|&byte| byte == b'\n').filter(|line| {
        let is_dropped = in_directive || line.trim_ascii_start().starts_with(b"#");
        in_directive = is_dropped && line.ends_with(b"\\\n");
        !is_dropped
    });
    lines.collect::<Vec<_>>().concat()
}

/// A tree shaped like a Unix source tree: 3,000 small programs over 60 shared headers.
pub fn write_tree(root: &Utf8Path) -> Result<()> {
    const HEADERS: usize = 60;
    let mut rng = Rng::with_seed(1983);
    for header in 0..HEADERS {
        let mut text =
            format!("/*\n * Header {header}.\n */\n#ifndef H{header}\n#define H{header}\n");
        if header > 3 {
            writeln!(text, "#include <h{}.h>", rng.usize(..4))?;
        }
        for index in 0..50 {
            writeln!(
                text,
                "#define\tK{header}_{index}\t0{:o}\t/* flag {index} of the device */",
                rng.u16(..)
            )?;
        }
        writeln!(text, "struct s{header} {{")?;
        for index in 0..20 {
            writeln!(
                text,
                "\tint\tm{header}_{index};\t\t/* a member, and what it's for */"
            )?;
        }
        write_file(
            &root.join(format!("include/h{header}.h")),
            text + "};\n#endif\n",
        )?;
    }
    for file in 0..3000 {
        let headers = [0; 6].map(|_| rng.usize(..HEADERS));
        let mut text: String = headers
            .iter()
            .map(|header| format!("#include <h{header}.h>\n"))
            .collect();
        for function in 0..rng.usize(4..40) {
            let (header, flag) = (headers[rng.usize(..6)], rng.u8(..50));
            write!(
                text,
                "\n/*\n * Step {function}: check the flags, and complain.\n */\nstep{function}(p, name)\n\
                 register struct s{header} *p;\nchar *name;\n{{\n\
                 \tif (p == NULL || (p->m{header}_3 & K{header}_{flag}) == 0)\n\
                 \t\tfprintf(stderr, \"%s: bad flags\\n\", name);\n\treturn (*name++ != '{}');\n}}\n",
                rng.alphabetic()
            )?;
        }
        write_file(&root.join(format!("cmd{}/f{file}.c", file % 200)), text)?;
    }
    Ok(())
}

/// An input that grows in one way. It may include `empty.h`.
pub struct Shape {
    /// The way.
    pub name: &'static str,
    /// The smaller of the two sizes that are timed.
    pub size: usize,
    /// The text for a size.
    pub text: fn(usize) -> String,
}

/// The ways in which time must grow no faster than the input.
pub const SHAPES: [Shape; 7] = [
    Shape {
        name: "long line",
        size: 400_000,
        text: |size| "a + unix ".repeat(size) + "\n",
    },
    Shape {
        name: "many macros",
        size: 50_000,
        text: |size| {
            (0..size)
                .map(|n| format!("#define macro_{n} {n}\nmacro_{n}\n"))
                .collect()
        },
    },
    Shape {
        name: "many includes",
        size: 100_000,
        text: |size| "#include \"empty.h\"\n".repeat(size),
    },
    Shape {
        name: "nested conditionals",
        size: 100_000,
        text: |size| "#if 1\n".repeat(size) + &"#endif\n".repeat(size),
    },
    Shape {
        name: "chain of macros",
        size: 9_000,
        text: |size| {
            (0..size)
                .map(|n| format!("#define m{n} (m{})\n", n + 1))
                .collect::<String>()
                + &"m0\n".repeat(20)
        },
    },
    Shape {
        name: "long actual",
        size: 300_000,
        text: |size| format!("#define f(a) a\nf({})\n", "(x, y) ".repeat(size)),
    },
    Shape {
        name: "calls nested in actuals",
        size: 500,
        text: |size| {
            format!(
                "#define f(a)a\n{}",
                format!("{}x{}\n", "f(".repeat(size), ")".repeat(size)).repeat(10)
            )
        },
    },
];
