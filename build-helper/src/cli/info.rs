//! `cargo pdp11 info`: what a build would use, and what it lacks.

use pdp11_cpp::Settings;
use pdp11_cpp::internal::cli::{Console, PreprocessorArgs, installation_prefix};
use pdp11_cpp::internal::printable_path;

use super::driver;
use super::outcome::{Outcome, print};
use crate::error::HOW_TO_GET_A_TOOLCHAIN;
use crate::pipeline::System;
use crate::toolchain::{Tool, Toolchain};

const TOOLS: [(Tool, &str); 9] = [
    (Tool::C0, "compiling"),
    (Tool::C1, "compiling"),
    (Tool::C2, "-O"),
    (Tool::As, "compiling"),
    (Tool::Ld, "linking"),
    (Tool::Ar, "archives"),
    (Tool::Ranlib, "archives"),
    (Tool::Objcopy, "images"),
    (Tool::Simulator, "running"),
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    preprocessor: PreprocessorArgs,
}

#[derive(Default)]
struct Table {
    text: String,
    advice: Vec<String>,
}

pub fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let given = &arguments.preprocessor;
    let found = driver::find_toolchain();
    let (settings, options) = driver::resolve(given, found.as_ref().ok())?;
    let mut table = Table::default();
    table.settings(given, &settings);
    match &found {
        Ok(toolchain) => table.toolchain(toolchain),
        Err(error) => {
            table.row("toolchain", "missing; only preprocessing works");
            table.advice.push(error.to_string());
        }
    }
    for directory in options.search_dirs() {
        let is_built_in = directory.to_string_lossy().starts_with('<');
        if is_built_in || directory.is_dir() {
            let remark = if is_built_in { " (built in)" } else { "" };
            table.row(
                "headers",
                &format!("{}{remark}", printable_path(&directory)),
            );
        } else if settings
            .sysroot
            .as_ref()
            .is_some_and(|root| directory.starts_with(root))
        {
            let advice = "name the root of a vintage tree, which holds `usr/include` and `lib`";
            table.missing("headers", &printable_path(&directory), advice);
        }
    }
    if let Ok(toolchain) = &found {
        table.libraries(&System::new(
            settings.sysroot.as_deref(),
            toolchain,
            &options,
        ));
    }
    let advice = String::from_iter(table.advice.iter().map(|line| format!("\n{line}\n")));
    Ok(print((table.text + &advice).as_bytes(), console))
}

impl Table {
    fn row(&mut self, name: &str, value: &str) {
        self.text += &format!("{name:<15}{value}\n");
    }

    fn missing(&mut self, name: &str, detail: &str, advice: &str) {
        self.row(name, &format!("missing: {detail}"));
        let advice = format!("note: {advice}");
        if !self.advice.contains(&advice) {
            self.advice.push(advice);
        }
    }

    fn settings(&mut self, given: &PreprocessorArgs, settings: &Settings) {
        let mut row = |name: &str, value: &str, is_given: bool, is_set: bool| {
            let source = match (is_given, is_set) {
                (true, _) => format!("--{name}"),
                (false, true) => format!("PDP11_{}", name.to_uppercase()),
                (false, false) => "the default".to_owned(),
            };
            self.row(name, &format!("{value} ({source})"));
        };
        let Settings {
            universe,
            dialect,
            sysroot,
            ..
        } = settings;
        row(
            "universe",
            universe.unwrap_or_default().name(),
            given.universe.is_some(),
            universe.is_some(),
        );
        row(
            "dialect",
            dialect.unwrap_or_default().name(),
            given.dialect.is_some(),
            dialect.is_some(),
        );
        let root = sysroot.as_deref().map_or("none".to_owned(), printable_path);
        row("sysroot", &root, given.sysroot.is_some(), sysroot.is_some());
    }

    fn toolchain(&mut self, toolchain: &Toolchain) {
        let source = if crate::cargo::variable("PDP11_TOOLCHAIN").is_some() {
            "PDP11_TOOLCHAIN"
        } else if installation_prefix().as_deref() == Some(toolchain.prefix()) {
            "beside this program"
        } else {
            "PATH"
        };
        self.row(
            "toolchain",
            &format!("{} ({source})", printable_path(&toolchain.tree())),
        );
        for (tool, purpose) in TOOLS {
            match toolchain.program(tool) {
                program if program.is_file() => self.row(tool.name(), &printable_path(&program)),
                _ => self.missing(
                    tool.name(),
                    &format!("needed for {purpose}"),
                    HOW_TO_GET_A_TOOLCHAIN,
                ),
            }
        }
        let prefixes = installation_prefix()
            .into_iter()
            .chain([toolchain.prefix().to_owned()]);
        let mut files = prefixes.map(|prefix| prefix.join("share/pdp11-cpp/pdp11.cmake"));
        if let Some(file) = files.find(|file| file.is_file()) {
            self.row("CMake", &printable_path(&file));
        }
    }

    fn libraries(&mut self, system: &System) {
        for name in ["crt0.o", "libc.a"] {
            let paths = Vec::from_iter(
                system
                    .library_dirs
                    .iter()
                    .map(|directory| directory.join(name)),
            );
            match paths.iter().find(|path| path.is_file()) {
                Some(path) => self.row(name, &printable_path(path)),
                None => self.missing(name, &printable_path(&paths[0]), system.advice),
            }
        }
    }
}
