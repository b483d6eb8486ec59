//! What `cc` and `run` share: their options, and the way from those to the pipeline.

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, FromArgMatches, ValueHint};
use pdp11_cpp::internal::cli::{Console, PreprocessorArgs, Progress, installation_prefix};
use pdp11_cpp::{Options, Settings};

use super::outcome::Stop;
use crate::pipeline::{self, Flags, Jobs, Link, Log, Operand, Pipeline, Source, System};
use crate::{Error, Toolchain};

/// The options of a build.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct BuildArgs {
    #[command(flatten)]
    operands: Operands,
    /// Optimise; -O0 doesn't
    #[arg(short = 'O', overrides_with = "no_optimize")]
    optimize: bool,
    #[arg(long, hide = true, overrides_with = "optimize")]
    no_optimize: bool,
    /// Count calls, and link with mcrt0.o
    #[arg(short = 'p')]
    profile: bool,
    /// Accepted; does nothing
    #[arg(short = 'g')]
    debug: bool,
    /// Let names that differ only after their seventh byte become one
    #[arg(long)]
    allow_truncation: bool,
    /// Compile at most N files at once [default: one for each core, or as make allows]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    preprocessor: PreprocessorArgs,

    /// Make the text read-only and shared
    #[arg(short = 'n', help_heading = "Linking")]
    shared_text: bool,
    /// Give text and data separate address spaces
    #[arg(short = 'i', help_heading = "Linking")]
    separate: bool,
    /// Leave out the symbols
    #[arg(short = 's', help_heading = "Linking")]
    strip: bool,
    /// Search this directory for each -l, before the system's
    #[arg(short = 'L', value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Linking")]
    library_dirs: Vec<PathBuf>,
    /// (-Wl,) Pass these words, which commas separate, to the linker
    #[arg(
        long,
        value_name = "FLAGS",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "Linking"
    )]
    link_flag: Vec<String>,
}

#[derive(Args)]
struct UnorderedOperands {
    /// Sources (.c, .i, .s, .S), objects and archives
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Link with libNAME.a, at this place among the files
    #[arg(short = 'l', value_name = "NAME", help_heading = "Linking")]
    libraries: Vec<String>,
}

/// Files and `-l` options in the order that they were given, which clap's fields lose.
struct Operands(Vec<Operand>);

impl FromArgMatches for Operands {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = UnorderedOperands::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let files = places("files").zip(given.files.iter().map(|path| operand(path)));
        let libraries = places("libraries").zip(given.libraries.into_iter().map(Operand::Library));
        let mut all = Vec::from_iter(files.chain(libraries));
        all.sort_by_key(|&(place, _)| place);
        Ok(Self(all.into_iter().map(|(_, operand)| operand).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl Args for Operands {
    fn augment_args(command: clap::Command) -> clap::Command {
        UnorderedOperands::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        UnorderedOperands::augment_args_for_update(command)
    }
}

/// As with any `cc`, a `.s` file is not preprocessed, and an unknown kind goes to the linker.
fn operand(path: &Path) -> Operand {
    let mut source = Source::new(path);
    match path.extension().unwrap_or_default().as_encoded_bytes() {
        b"c" | b"C" | b"i" | b"S" => {}
        b"s" => source.is_preprocessed = true,
        _ => return Operand::File(path.to_owned()),
    }
    Operand::Source(source)
}

/// Respells `-O2` and `-Wl,`, which clap would read as several options, and the linker's `-x`.
pub fn respell(words: &mut [OsString]) {
    let mut is_output = false;
    for word in words.iter_mut().take_while(|word| *word != "--") {
        *word = match word.to_str() {
            _ if std::mem::replace(&mut is_output, word == "-o") => continue,
            Some("-x" | "-X") => format!("--link-flag={}", word.display()).into(),
            Some("-O0") => "--no-optimize".into(),
            Some("-O1" | "-O2" | "-O3" | "-Os") => "-O".into(),
            Some(text) if text.starts_with("-Wl,") => {
                text.replacen("-Wl,", "--link-flag=", 1).into()
            }
            _ => continue,
        };
    }
}

/// The toolchain that `PDP11_TOOLCHAIN` names, or this program's own, or one on `PATH`.
pub fn find_toolchain() -> Result<Toolchain, Error> {
    Toolchain::search(installation_prefix(), |name| std::env::var_os(name))
}

/// As [`find_toolchain`], for work that can do without one.
pub fn optional_toolchain() -> Result<Option<Toolchain>, Error> {
    match find_toolchain() {
        Err(Error::NoToolchain) => Ok(None),
        found => found.map(Some),
    }
}

/// The settings, and options with the headers that a build would use.
pub fn resolve(
    arguments: &PreprocessorArgs,
    toolchain: Option<&Toolchain>,
) -> Result<(Settings, Options), Stop> {
    let mut settings = arguments.settings()?;
    settings.toolchain = toolchain.map(|toolchain| toolchain.prefix().to_owned());
    let mut options = arguments.options(&settings);
    if toolchain.is_some_and(Toolchain::has_compiler) {
        System::restrict(&mut options);
    }
    Ok((settings, options))
}

impl BuildArgs {
    pub fn link(&self) -> Link {
        let mut link = Link {
            operands: self.operands.0.clone(),
            library_dirs: self.library_dirs.clone(),
            flags: Vec::new(),
        };
        let chosen = [
            (self.shared_text, "-n"),
            (self.separate, "-i"),
            (self.strip, "-s"),
        ];
        let chosen = chosen
            .into_iter()
            .filter_map(|(is_on, flag)| is_on.then_some(flag));
        for flag in chosen.chain(self.link_flag.iter().map(String::as_str)) {
            link.add_flag(flag);
        }
        link
    }
}

/// A command line, resolved.
pub struct Driver<'a> {
    arguments: &'a BuildArgs,
    pub settings: Settings,
    pub options: Options,
    pub jobs: Jobs,
}

impl<'a> Driver<'a> {
    /// It needs no toolchain yet, as preprocessing can do without.
    pub fn new(arguments: &'a BuildArgs) -> Result<Self, Stop> {
        let jobs = Jobs::new(arguments.jobs);
        let toolchain = optional_toolchain()?;
        let (settings, options) = resolve(&arguments.preprocessor, toolchain.as_ref())?;
        Ok(Self {
            arguments,
            settings,
            options,
            jobs,
        })
    }

    pub fn toolchain(&self) -> Result<Toolchain, Error> {
        let prefix = self.settings.toolchain.as_ref();
        prefix.map(Toolchain::at).ok_or(Error::NoToolchain)
    }

    /// Sets the pipeline up for `work`, and shows its progress through `sources` files.
    pub fn drive<T>(&self, sources: usize, work: impl FnOnce(&Pipeline) -> T) -> Result<T, Stop> {
        let toolchain = self.toolchain()?.with_compiler()?;
        let mut options = pipeline::options_for_compiling(self.options.clone());
        // So that `__FILE__` doesn't put the checkout's place into an object.
        let here = std::env::current_dir()
            .ok()
            .filter(|here| here.parent().is_some());
        options
            .prefix_map
            .splice(..0, here.map(|here| (here.join(""), PathBuf::new())));
        let progress = Progress::new(sources);
        let result = work(&Pipeline {
            toolchain: &toolchain,
            system: &System::new(self.settings.sysroot.as_deref(), &toolchain, &options),
            options: &options,
            flags: Flags {
                optimize: self.arguments.optimize,
                profile: self.arguments.profile,
                allow_truncation: self.arguments.allow_truncation,
            },
            jobs: self.jobs,
            cache: None,
            progress: &|finished| progress.update(finished),
        });
        progress.erase();
        Ok(result)
    }
}

/// Prints all that is in the log, and gives the exit status: 1 if anything failed.
pub fn conclude(log: &Log, console: &mut Console) -> u8 {
    let mut has_failed = console.conclude(&log.results) != 0;
    let mut text = String::new();
    for message in log.distinct_messages() {
        has_failed |= message.is_error;
        let program = if message.place.is_none() {
            "cargo pdp11: "
        } else {
            ""
        };
        text += &format!("{program}{message}\n");
    }
    _ = std::io::stderr().write_all(text.as_bytes());
    has_failed.into()
}
