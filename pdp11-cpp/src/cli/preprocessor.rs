//! The options that decide how a source is preprocessed.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::ValueHint;
use clap::builder::{PossibleValue, TypedValueParser};

use crate::prefix::toolchain_prefix;
use crate::{BadVariable, Dialect, Options, Settings, SystemHeaders, Universe, UnknownName};

/// The preprocessor's options, for `#[command(flatten)]`.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct PreprocessorArgs {
    /// Define a macro: NAME (as 1), NAME=BODY or 'NAME(FORMALS)=BODY'
    #[arg(short = 'D', long, value_name = "MACRO")]
    pub define: Vec<OsString>,
    /// Remove a macro, after every -D
    #[arg(short = 'U', long, value_name = "NAME")]
    pub undefine: Vec<OsString>,
    /// (-undef) Don't define unix, pdp11 or the dialect's other macros
    #[arg(long)]
    pub no_predefined: bool,
    /// Write no line markers
    #[arg(short = 'P')]
    pub no_line_markers: bool,
    /// Keep comments
    #[arg(short = 'C')]
    pub keep_comments: bool,
    /// Lift the limit on the depth of macro expansion
    #[arg(short = 'R')]
    pub allow_recursion: bool,
    /// (-traditional, -traditional-cpp) Accepted; the language is always pre-ANSI
    #[arg(short = 't', long)]
    traditional: bool,
    /// Whose preprocessor to reproduce: bsd29 (default), bsd28, v7 or bsd211 [env: PDP11_DIALECT]
    #[arg(long, value_name = "NAME", value_parser = Names::dialects(), hide_possible_values = true)]
    pub dialect: Option<Dialect>,
    /// How far one macro call may expand, in bytes or with K, M or G [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_expansion: Option<usize>,
    /// -Wall warns of what ANSI C would read another way; -Werror makes warnings errors
    #[arg(short = 'W', value_name = "WHICH")]
    pub warnings: Vec<Warnings>,
    /// Give no warnings
    #[arg(short = 'w')]
    pub no_warnings: bool,

    /// (-include) Include this file before the source
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Headers")]
    pub include: Vec<PathBuf>,
    /// Search this directory for headers
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Headers")]
    pub include_dir: Vec<OsString>,
    /// (-isystem) Search this directory for system headers, after each -I
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Headers")]
    pub system_include_dir: Vec<PathBuf>,
    /// Whose headers to use [default: bsd29] [env: PDP11_UNIVERSE]
    #[arg(long, value_name = "NAME", help_heading = "Headers")]
    #[arg(value_parser = Names::universes(), hide_possible_values = true)]
    pub universe: Option<Universe>,
    /// Take system headers from DIR/usr/include [env: PDP11_SYSROOT]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Headers")]
    pub sysroot: Option<PathBuf>,
    /// (-nostdinc) Search only the including file's directory and each -I and -isystem
    #[arg(long, help_heading = "Headers")]
    pub nostdinc: bool,
    /// Rewrite the start of paths in markers and __FILE__
    #[arg(long, value_name = "OLD=NEW", value_parser = prefix_pair, help_heading = "Output")]
    pub prefix_map: Vec<(PathBuf, PathBuf)>,
}

/// A value of `-W`.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Warnings {
    /// Warn of what ANSI C would read another way
    All,
    /// Make warnings errors
    Error,
}

impl PreprocessorArgs {
    /// What the flags and the `PDP11_` variables choose. The toolchain is left for the caller.
    pub fn settings(&self) -> Result<Settings, BadVariable> {
        let settings = Settings {
            universe: self.universe,
            dialect: self.dialect,
            sysroot: self.sysroot.clone(),
            toolchain: None,
        };
        settings.with_variables(|name| std::env::var_os(name))
    }

    /// The options of a run with these flags and settings.
    pub fn options(&self, settings: &Settings) -> Options {
        let bytes = |words: &[OsString]| {
            let words = words.iter().cloned();
            words.map(OsString::into_encoded_bytes).collect()
        };
        let mut options = Options::default();
        settings.apply(&mut options);
        if self.nostdinc {
            options.system_headers = SystemHeaders::None;
        }
        options.defines = bytes(&self.define);
        options.undefines = bytes(&self.undefine);
        options.include_dirs = self.include_dir.iter().map(PathBuf::from).collect();
        options.system_include_dirs = self.system_include_dir.clone();
        options.forced_includes = self.include.clone();
        options.predefined_macros = !self.no_predefined;
        options.warnings = !self.no_warnings;
        options.list_missed = false;
        options.prefix_map = self.prefix_map.clone();
        options.keep_comments = self.keep_comments;
        options.line_markers = !self.no_line_markers;
        options.allow_recursion = self.allow_recursion;
        options.max_expansion = self.max_expansion.unwrap_or(options.max_expansion);
        options.extra_warnings = self.warnings.contains(&Warnings::All);
        options.warnings_into_errors = self.warnings.contains(&Warnings::Error);
        options
    }
}

/// `PREFIX`, if the running program's real path is `PREFIX/bin/NAME`.
pub fn installation_prefix() -> Option<PathBuf> {
    let mut executable = std::env::current_exe().ok()?;
    // Linux has resolved the links already.
    if !cfg!(target_os = "linux") {
        executable = executable.canonicalize().ok()?;
    }
    toolchain_prefix(&executable).map(Path::to_owned)
}

/// Parses a name or an alias, and lists the names for a shell's completions.
#[derive(Clone)]
struct Names<T: 'static> {
    all: &'static [T],
    name: fn(T) -> &'static str,
}

impl Names<Universe> {
    fn universes() -> Self {
        let (all, name) = (Universe::ALL, Universe::name);
        Self { all, name }
    }
}

impl Names<Dialect> {
    fn dialects() -> Self {
        let (all, name) = (Dialect::ALL, Dialect::name);
        Self { all, name }
    }
}

impl<T: Copy + Send + Sync + FromStr<Err = UnknownName>> TypedValueParser for Names<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        T::from_str.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = self.all.iter().map(|&value| (self.name)(value));
        Some(Box::new(names.map(PossibleValue::new)))
    }
}

fn size(text: &str) -> Result<usize, String> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let shift = ["", "K", "M", "G"]
        .iter()
        .position(|unit| text[digits.len()..].eq_ignore_ascii_case(unit));
    let size = (digits.parse::<usize>().ok().zip(shift))
        .and_then(|(count, shift)| count.checked_mul(1 << (10 * shift)));
    size.ok_or_else(|| "give a number of bytes, or one such as 512M".to_owned())
}

fn prefix_pair(text: &str) -> Result<(PathBuf, PathBuf), &'static str> {
    let (old, new) = text.rsplit_once('=').ok_or("give OLD=NEW")?;
    Ok((old.into(), new.into()))
}
