//! `cargo xtask bench`: interleaved runs, their medians, ratios and peak memory.

mod compile;
pub(crate) mod dense;
pub(crate) mod inputs;
mod race;
mod rewriting;
mod script;
mod single;
mod tree;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use crate::compare::{self, Pair};
use crate::process;
use crate::project::{self, Flavour};
use race::Track;

/// Other preprocessors, with what makes each read K&R C. Their output differs, so it isn't checked.
const OTHERS: [(&str, &[&str]); 4] = [
    (
        "gcc",
        &["-E", "-traditional-cpp", "-undef", "-nostdinc", "-w"],
    ),
    (
        "clang",
        &["-E", "-traditional-cpp", "-undef", "-nostdinc", "-w"],
    ),
    ("tcc", &["-E", "-nostdinc", "-w"]),
    ("mcpp", &["-@old", "-W0", "-I-"]),
];

/// Time the installed binary and the helper against other preprocessors
#[derive(clap::Args)]
pub struct Arguments {
    /// The C port, whose output ours must equal before anything is timed
    #[arg(long, value_name = "EXE")]
    peer: Option<String>,
    /// Take real C from this tree, and don't generate it
    #[arg(long, value_name = "DIR")]
    tree: Option<Utf8PathBuf>,
    /// For the `compile` part: the tree's programs, listed as for `cargo xtask rebuild`
    #[arg(long, value_name = "FILE", requires = "tree")]
    manifest: Option<Utf8PathBuf>,
    /// How many times to run each command
    #[arg(long, value_name = "N", default_value = "7")]
    rounds: std::num::NonZeroUsize,
    /// Run only these parts
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "tree,large,dense,scaling,rewriting"
    )]
    only: Vec<Part>,
    /// Leave out gcc, clang, tcc and mcpp
    #[arg(long)]
    no_others: bool,
    /// -I and -D options for the tree [default: -Iusr/include or -Iinclude]
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Tree,
    Large,
    Dense,
    Scaling,
    Rewriting,
    /// Needs --tree, --manifest and a toolchain
    Compile,
}

/// What a benchmark runs in a process of its own.
#[derive(clap::Subcommand)]
pub enum Child {
    /// Time a command
    Command {
        /// The program and its arguments
        #[arg(last = true, required = true)]
        words: Vec<String>,
    },
    /// Do what a build script would, with the files named on standard input
    BuildScript {
        /// Make objects, and not only text
        #[arg(long)]
        compile: bool,
        /// -I and -D options
        #[arg(last = true)]
        flags: Vec<String>,
    },
}

impl Child {
    /// Runs the command.
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Command { words } => race::measure(words),
            Self::BuildScript { compile, flags } => script::run(*compile, flags),
        }
    }
}

struct Bench {
    ours: Utf8PathBuf,
    /// The `library` example.
    library: Utf8PathBuf,
    peer: Option<Utf8PathBuf>,
    /// Each name, and the words that start its command.
    others: Vec<(&'static str, Vec<String>)>,
    tree: Utf8PathBuf,
    flags: Vec<String>,
    scratch: Utf8PathBuf,
    rounds: usize,
}

impl Bench {
    fn track(&self) -> Track<'_> {
        Track {
            directory: &self.scratch,
            rounds: self.rounds,
            prepare: &|| Ok(()),
        }
    }

    /// Without a peer, ours is compared with itself, which shows whether it succeeds.
    fn pair(&self, flags: &[String]) -> Result<Pair> {
        Pair::new(
            self.ours.clone(),
            self.peer.as_ref().unwrap_or(&self.ours).clone(),
            flags,
        )
    }
}

/// Runs the command.
pub fn run(arguments: &Arguments) -> Result<()> {
    compare::check_flags(&arguments.flags)?;
    let memory = Some(Utf8Path::new("/dev/shm")).filter(|path| path.is_dir());
    let (_guard, scratch) =
        project::scratch_in(memory.map_or_else(std::env::temp_dir, Into::into))?;
    let tree = match &arguments.tree {
        Some(tree) => tree.canonicalize_utf8()?,
        None => inputs::write_tree(&scratch.join("tree")).map(|()| scratch.join("tree"))?,
    };
    let mut flags = arguments.flags.clone();
    if flags.is_empty() {
        let headers = ["usr/include", "include"]
            .into_iter()
            .find(|name| tree.join(name).is_dir());
        flags.extend(headers.map(|name| format!("-I{name}")));
    }
    let others = OTHERS
        .iter()
        .filter(|_| !arguments.no_others)
        .filter_map(|&(name, flags)| {
            let program = process::find_program(name).ok()?;
            Some((
                name,
                [program.as_str()]
                    .iter()
                    .chain(flags)
                    .map(ToString::to_string)
                    .collect(),
            ))
        });
    // A copy, as an install makes: the file that the linker wrote maps more slowly.
    let built = project::build_binary(Flavour::Installed)?;
    let (_guard, copy) = project::scratch_in(built.with_file_name(""))?;
    let ours = copy.join("pdp11-cpp");
    std::fs::copy(&built, &ours)?;
    let bench = Bench {
        peer: arguments
            .peer
            .as_deref()
            .map(process::find_program)
            .transpose()?,
        ours,
        library: project::build("pdp11-cpp", "--example=library", Flavour::Installed)?,
        others: others.collect(),
        tree,
        flags,
        scratch,
        rounds: arguments.rounds.get(),
    };
    println!(
        "Median time, its ratio to the first row's, and peak memory. Files go to {}.",
        bench.scratch
    );
    arguments.only.iter().try_for_each(|part| match part {
        Part::Tree => tree::run(&bench),
        Part::Large => bench.large_file(),
        Part::Dense => dense::run(&bench),
        Part::Rewriting => rewriting::run(&bench),
        Part::Scaling => bench.scaling(),
        Part::Compile => compile::run(&bench, arguments.manifest.as_deref()),
    })
}
