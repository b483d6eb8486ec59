//! Takes sources, each on its own, through the preprocessor, the compiler and the assembler.

use std::cell::LazyCell;
use std::collections::BinaryHeap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pdp11_cpp::internal::read_clean;
use pdp11_cpp::{Options, Session};

use super::cache::{Cache, Translation};
use super::complaints;
use super::format::aout::Aout;
use super::jobs::Jobs;
use super::locator::Locator;
use super::log::Log;
use super::module::{Module, Origin};
use super::names;
use super::passes::{Finished, Passes, ScratchFile};
use super::source::{self, Language, Source, on_disk};
use crate::message::{Failure, Message, Point};
use crate::toolchain::Tool;

/// The choices that affect a source's object, or whether it has one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flags {
    pub optimize: bool,
    /// Count calls, as `-p` does.
    pub profile: bool,
    /// Let different spellings become one name.
    pub allow_truncation: bool,
}

/// Where translation stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Assembly,
    Object,
}

pub(super) struct Translator<'t> {
    options: &'t Options,
    session: Session<'t>,
    passes: &'t Passes<'t>,
    flags: Flags,
    stage: Stage,
    tools: Vec<Tool>,
    cache: Option<Cache<'t>>,
}

impl<'t> Translator<'t> {
    pub fn new(
        options: &'t Options,
        passes: &'t Passes<'t>,
        flags: Flags,
        stage: Stage,
        cache: Option<&'t Path>,
    ) -> Self {
        let mut tools = vec![Tool::C0, Tool::C1, Tool::As];
        tools.extend(flags.optimize.then_some(Tool::C2));
        let cache = cache.map(|directory| {
            let programs = Vec::from_iter(tools.iter().map(|&tool| passes.program(tool)));
            Cache::new(
                directory,
                options,
                &format!("{flags:?} {stage:?}"),
                &programs,
            )
        });
        Self {
            options,
            session: Session::new(options),
            passes,
            flags,
            stage,
            tools,
            cache,
        }
    }

    pub fn translate_all(
        &self,
        sources: &[&Source],
        jobs: Jobs,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Vec<(Option<Module>, Log)> {
        // The largest go first, so that no core is left with one at the end.
        let mut by_size = BinaryHeap::new();
        for (index, source) in sources.iter().enumerate() {
            let file = on_disk(self.options, &source.path).metadata();
            by_size.push((file.map_or(0, |file| file.len()), index));
        }
        let order = std::iter::from_fn(|| Some(by_size.pop()?.1));
        let finished = AtomicUsize::new(0);
        let mut results = jobs.map_starting(order.collect(), |index| {
            let source = sources[index];
            let mut log = Log::default();
            let module = self.translate(source, &mut log).map(|made| Module {
                path: source.path.clone(),
                bytes: made.bytes,
                origin: Origin::Source(source.clone()),
                spellings: made.spellings,
            });
            progress(finished.fetch_add(1, Relaxed) + 1);
            (module, log)
        });
        if let Some((_, log)) = results.first_mut() {
            log.read_tools(self.passes, &self.tools);
        }
        results
    }

    fn translate(&self, source: &Source, log: &mut Log) -> Option<Translation> {
        let mut entry = self
            .cache
            .as_ref()
            .and_then(|cache| cache.load(&source.path));
        if let Some(unchanged) = entry.as_mut().and_then(|entry| entry.unchanged.take()) {
            return log.absorb((entry.map(|entry| entry.translation), unchanged));
        }
        let text = if source.is_preprocessed {
            log.read_file(
                &source.path,
                read_clean(&on_disk(self.options, &source.path)),
            )?
        } else {
            source::preprocess(&self.session, &source.path, log)?
        };
        let mut text = source::without_markers(&text);
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        let locator = LazyCell::new(|| Locator::new(self.options, source));
        let translation = match entry.filter(|entry| entry.text == text) {
            Some(entry) => entry.translation,
            None => {
                let unit = Unit {
                    passes: self.passes,
                    flags: self.flags,
                    source,
                    locator: &|| &locator,
                    warnings: Vec::new(),
                };
                log.check(unit.translate(&text, self.stage))?
            }
        };
        if let Some(cache) = &self.cache {
            cache.store(&source.path, &text, &translation, log);
        }
        if translation.warnings.is_empty() || !self.options.warnings {
            return Some(translation);
        }
        let mut warnings = complaints::about_source(&translation.warnings, false, &locator);
        for warning in &mut warnings {
            warning.is_error = self.options.warnings_into_errors;
        }
        log.messages.extend(warnings);
        (!self.options.warnings_into_errors).then_some(translation)
    }
}

/// One source on its way through the passes.
struct Unit<'u, 's> {
    passes: &'u Passes<'u>,
    flags: Flags,
    source: &'u Source,
    locator: &'u dyn Fn() -> &'u Locator<'s>,
    warnings: Vec<String>,
}

impl Unit<'_, '_> {
    fn translate(mut self, text: &[u8], stage: Stage) -> Result<Translation, Failure> {
        let (spellings, (file, assembly)) = match self.source.language {
            Language::C => (
                names::in_c(text, self.flags.allow_truncation, self.locator)?,
                self.compile(text)?,
            ),
            Language::Assembler => (
                names::in_assembler(text, self.flags.allow_truncation, self.locator)?,
                (self.passes.file_with("s", text)?, text.to_vec()),
            ),
        };
        let bytes = match stage {
            Stage::Assembly => assembly,
            Stage::Object => self.assemble(&file, &assembly)?,
        };
        Ok(Translation {
            bytes,
            spellings,
            warnings: self.warnings,
        })
    }

    fn compile(&mut self, text: &[u8]) -> Result<(ScratchFile, Vec<u8>), Failure> {
        let input = self.passes.file_with("i", text)?;
        let (trees, strings) = (self.passes.file("1")?, self.passes.file("2")?);
        let c0 = self.passes.run(Tool::C0, |c0| {
            c0.args([&input, &trees, &strings])
                .args(self.flags.profile.then_some("-P"))
        })?;
        self.conclude(&c0, None)?;
        self.output(&c0, &trees, |trees| !trees.is_empty())?;
        self.output(&c0, &strings, |_| true)?;

        let is_whole = |assembly: &[u8]| assembly.ends_with(b"\n");
        let plain = self.passes.file("s")?;
        let c1 = (self.passes).run(Tool::C1, |c1| c1.args([&trees, &strings, &plain]))?;
        self.conclude(&c1, None)?;
        let assembly = self.output(&c1, &plain, is_whole)?;
        if !self.flags.optimize {
            return Ok((plain, assembly));
        }

        let improved = self.passes.file("s")?;
        let c2 = (self.passes).run(Tool::C2, |c2| c2.args([&plain, &improved]))?;
        self.conclude(&c2, Some(&assembly))?;
        let assembly = self.output(&c2, &improved, is_whole)?;
        Ok((improved, assembly))
    }

    fn assemble(&mut self, file: &Path, assembly: &[u8]) -> Result<Vec<u8>, Failure> {
        let object = self.passes.file("o")?;
        let assembler = self.passes.run(Tool::As, |assembler| {
            assembler.args(["-u", "-o"]).args([&object, file])
        })?;
        let is_generated = self.source.language == Language::C;
        self.conclude(&assembler, is_generated.then_some(assembly))?;
        Ok(self.output(&assembler, &object, |object| Aout::parse(object).is_some())?)
    }

    /// Keeps a pass's warnings, or fails with its errors. `generated` is the text that it read, if
    /// the compiler wrote that.
    fn conclude(&mut self, pass: &Finished, generated: Option<&[u8]>) -> Result<(), Failure> {
        if pass.status.success() {
            self.warnings.extend_from_slice(&pass.lines);
            return Ok(());
        }
        let file = Point::file(&self.source.path);
        let mut messages = match generated {
            Some(assembly) => complaints::about_assembly(&pass.lines, assembly, &file),
            None => complaints::about_source(&pass.lines, true, (self.locator)()),
        };
        // `c0` often crashes after a syntax error, and then the crash is no news.
        let has_place =
            |message: &Message| message.is_error && message.place.as_ref() != Some(&file);
        if !messages.iter().any(has_place) {
            messages.push(pass.failure().at(file));
        }
        Err(messages)
    }

    fn output(
        &self,
        pass: &Finished,
        path: &Path,
        is_whole: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Message> {
        let output = pass.output(path, is_whole);
        output.map_err(|message| message.at(Point::file(&self.source.path)))
    }
}
