//! Options that compilers spell with one dash and several letters, such as `-MD`.
//!
//! clap would read those as clusters of one-letter options, so each is given to it in a long form.

use std::ffi::{OsStr, OsString};

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap_lex::OsStrExt;

/// Each spelling without its dash, and the long option that it stands for.
pub(super) const FLAGS: &[(&str, &str)] = &[
    ("MD", "write-depfile"),
    ("MG", "generated-headers"),
    ("MM", "list-own"),
    ("MMD", "write-own-depfile"),
    ("MP", "phony-headers"),
    ("dD", "keep-macros"),
    ("dM", "dump-macros"),
    ("nostdinc", "nostdinc"),
    ("traditional", "traditional"),
    ("traditional-cpp", "traditional"),
    ("undef", "no-predefined"),
];

/// The same for options whose value is attached, or is the next word.
pub(super) const WITH_VALUE: &[(&str, &str)] = &[
    ("MF", "depfile"),
    ("MT", "target"),
    ("MQ", "quoted-target"),
    ("include", "include"),
    ("isystem", "system-include-dir"),
];

/// Parses a command line, whose first word is the program. On an error it prints it and exits.
pub fn parse<P: Parser>(words: Vec<OsString>) -> P {
    try_parse(&words).unwrap_or_else(|error| error.exit())
}

/// As [`parse`], but gives the error. An unknown option is named as it was typed, and whole.
pub fn try_parse<P: Parser>(words: &[OsString]) -> Result<P, clap::Error> {
    let respelled = respelled(words);
    let mut error = match P::try_parse_from(&respelled) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::UnknownArgument | ErrorKind::InvalidValue
            ) =>
        {
            error
        }
        result => return result,
    };
    // clap doesn't say which word it was reading. It is the first that brings this error.
    let blame = |error: &clap::Error| (error.kind(), error.get(ContextKind::InvalidArg).cloned());
    let lengths = Vec::from_iter(1..words.len());
    let word = &words[lengths.partition_point(|&length| {
        !P::try_parse_from(&respelled[..length]).is_err_and(|other| blame(&other) == blame(&error))
    })];
    let word = word.to_string_lossy().into_owned();
    let is_cluster = word.len() > 2 && word.starts_with('-') && !word.starts_with("--");
    if is_cluster && (error.kind() == ErrorKind::UnknownArgument || word.starts_with("-W")) {
        let usage = error.remove(ContextKind::Usage);
        error = clap::Error::new(ErrorKind::UnknownArgument).with_cmd(&P::command());
        error.insert(ContextKind::InvalidArg, ContextValue::String(word));
        error.insert(ContextKind::Usage, usage.unwrap_or(ContextValue::None));
    }
    Err(error)
}

fn respelled(words: &[OsString]) -> Vec<OsString> {
    let mut options_have_ended = false;
    let respell = |word: &OsString| {
        options_have_ended |= word == "--";
        let long = (!options_have_ended).then(|| long_form(word)).flatten();
        long.unwrap_or_else(|| word.clone())
    };
    words.iter().map(respell).collect()
}

fn long_form(word: &OsStr) -> Option<OsString> {
    let word = word.strip_prefix("-")?;
    if let Some((_, long)) = FLAGS.iter().find(|(short, _)| word == *short) {
        return Some(format!("--{long}").into());
    }
    WITH_VALUE.iter().find_map(|(short, long)| {
        let value = word.strip_prefix(short)?;
        let mut word = OsString::from(format!("--{long}"));
        if !value.is_empty() {
            word.extend(["=".as_ref(), value]);
        }
        Some(word)
    })
}
