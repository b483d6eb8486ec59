//! Benchmarks of files in which nearly every token is a macro or its actual.

use anyhow::Result;
use fastrand::Rng;

use super::Bench;
use super::race::Entrant;
use super::single::INPUT;

/// One way of being dense in macros.
struct Shape {
    name: &'static str,
    definitions: fn() -> String,
    /// One statement, of which the file has very many.
    statement: fn(&mut Rng) -> String,
    size: usize,
}

const SIZE: usize = 6_000_000;
/// The C port has no room for a much larger table.
const TABLE: usize = 800;

const NESTED: Shape = Shape {
    name: "nested calls",
    definitions: arithmetic,
    statement: |rng| format!("\tx = {};\n", operand(rng, 2)),
    size: SIZE,
};

const SHAPES: [Shape; 14] = [
    NESTED,
    Shape {
        name: "pasting",
        definitions: || "#define cat(a,b) a/**/b\n#define field(s,f) s.cat(f_,f)\n".into(),
        statement: |rng| {
            format!(
                "cat({},{}) = field(u,{});\n",
                word(rng),
                rng.u8(..),
                word(rng)
            )
        },
        size: SIZE,
    },
    Shape {
        name: "formals in quotes",
        definitions: || "#define CTRL(c) ('c'&037)\n#define show(v) printf(\"v=%d\",v)\n".into(),
        statement: |rng| format!("case CTRL({}): show({});\n", rng.lowercase(), word(rng)),
        size: SIZE,
    },
    Shape {
        name: "comments and newlines in calls",
        definitions: arithmetic,
        statement: |rng| {
            format!(
                "\tx = min({}, /* low */\n\t\t{});\n",
                word(rng),
                operand(rng, 0)
            )
        },
        size: SIZE,
    },
    Shape {
        name: "a table of macros",
        definitions: || table(|n| format!("#define op{n}(a,b) ((a)*{n}+(b))\n")),
        statement: |rng| format!("x = op{}({},1);\n", rng.usize(..TABLE), word(rng)),
        size: SIZE,
    },
    Shape {
        name: "a table of constants",
        definitions: || table(|n| format!("#define K{n} 0{n:o}\n")),
        statement: |rng| {
            format!(
                "\t{{ K{}, K{} }},\n",
                rng.usize(..TABLE),
                rng.usize(..TABLE)
            )
        },
        size: SIZE,
    },
    Shape {
        name: "macros defined and used once",
        definitions: String::new,
        // A definition that is repeated exactly takes none of the C port's room.
        statement: |rng| {
            let n = rng.usize(..TABLE / 2);
            format!(
                "#define op{n}(a,b) ((a)*{n}+(b))\nx = op{n}({},1);\n",
                word(rng)
            )
        },
        size: SIZE,
    },
    Shape {
        name: "conditionals",
        definitions: arithmetic,
        statement: |rng| {
            format!(
                "#if NBPW > {} && defined(min)\nx = BSIZE;\n#else\ny;\n#endif\n",
                rng.u8(..4)
            )
        },
        size: SIZE,
    },
    Shape {
        name: "calls of four bytes",
        definitions: || "#define f(a)a\n".into(),
        statement: |_| "f(x) f(y) f(z)\n".into(),
        size: SIZE,
    },
    Shape {
        name: "calls that are half comments",
        definitions: || "#define f(a,b) (a+b)\n".into(),
        statement: |_| "f(/*a*/x,/*b*/y);\n".into(),
        size: SIZE,
    },
    Shape {
        name: "short calls that make a string",
        definitions: || "#define s(a) \"a\"\n".into(),
        statement: |rng| format!("s(x{})\n", rng.digit(10)),
        size: SIZE,
    },
    Shape {
        name: "constants of one letter",
        definitions: || "#define N 1\n".into(),
        statement: |_| "N,N,N,N,N,N,N,N,\n".into(),
        size: SIZE,
    },
    Shape {
        name: "conditionals of one letter",
        definitions: || "#define A 1\n#define B 0\n".into(),
        statement: |_| "#if A\nx;\n#endif\n#if B\ny;\n#endif\n".into(),
        size: SIZE,
    },
    Shape {
        name: "a chain of 20 names",
        definitions: || String::from_iter((0..20).map(|n| format!("#define m{n} m{}\n", n + 1))),
        statement: |_| "m0;\n".into(),
        size: SIZE / 10,
    },
];

fn table(definition: fn(usize) -> String) -> String {
    (0..TABLE).map(definition).collect()
}

fn arithmetic() -> String {
    "#define NBPW 2\n#define BSHIFT 9\n#define BSIZE (1<<BSHIFT)\n\
     #define min(a,b) ((a)<(b)?(a):(b))\n#define max(a,b) ((a)>(b)?(a):(b))\n\
     #define lobyte(w) ((w)&0377)\n#define word(h,l) (lobyte(h)<<8|lobyte(l))\n\
     #define round(n) (((n)+NBPW-1)/NBPW)\n#define bit(n) (1<<(n))\n"
        .into()
}

fn word(rng: &mut Rng) -> &'static str {
    ["rk", "tty", "open", "count", "strategy"][rng.usize(..5)]
}

/// An expression with calls of the [`arithmetic`] macros, nested up to `depth`.
fn operand(rng: &mut Rng, depth: usize) -> String {
    const CALLS: [(&str, usize); 6] = [
        ("min", 2),
        ("max", 2),
        ("lobyte", 1),
        ("word", 2),
        ("round", 1),
        ("bit", 1),
    ];
    if depth == 0 || rng.u8(..4) == 0 {
        return ["i", "p->count", "NBPW", "BSIZE", "017", "tab[n]"][rng.usize(..6)].into();
    }
    let (name, count) = CALLS[rng.usize(..CALLS.len())];
    let actuals = Vec::from_iter((0..count).map(|_| operand(rng, depth - 1)));
    format!("{name}({})", actuals.join(","))
}

impl Shape {
    fn text(&self) -> String {
        let (mut text, mut rng) = ((self.definitions)(), Rng::with_seed(1978));
        while text.len() < self.size {
            text += &(self.statement)(&mut rng);
        }
        text
    }
}

/// About 6 MB of calls that are nested two deep.
pub fn nested_calls() -> String {
    NESTED.text()
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let (ours, library, name) = (bench.ours.as_str(), bench.library.as_str(), INPUT);
    let mut entrants = vec![
        Entrant::new("pdp11-cpp", [ours, name]),
        Entrant::new("library, source map", [library, name, "map"]),
        Entrant::new("pdp11-cpp -K", [ours, "-K", name]),
    ];
    entrants.extend(
        bench
            .peer
            .iter()
            .map(|peer| Entrant::new("peer", [peer.as_str(), name])),
    );
    let mut summary = String::new();
    for shape in SHAPES {
        bench.write_input(shape.name, shape.text().as_bytes())?;
        let times = bench
            .track()
            .race_for_medians(&format!("Macro-dense: {}", shape.name), &entrants)?;
        if let [plain, map, annotated, peer] = times[..] {
            let ratios = [plain, map, annotated].map(|time| format!("{:>8.2}", peer / time));
            summary += &format!("  {:<32}{}\n", shape.name, ratios.concat());
        }
    }
    if !summary.is_empty() {
        print!("\nThe peer's time as a multiple of ours: plain, with a map, and -K\n{summary}");
    }
    bench.one_file("Nested calls, in every mode", nested_calls().as_bytes())
}
