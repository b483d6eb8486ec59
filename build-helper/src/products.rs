//! What a `Build` can make: text, objects, an archive, a program or a memory image.

use std::path::{Component, Path, PathBuf};

use pdp11_cpp::{Options, Report};

use crate::error::exit;
use crate::pipeline::outputs::Output;
use crate::pipeline::{self, Link, Log, Operand, Pipeline, Stage, System};
use crate::run::Run;
use crate::{Build, Error};

/// The directory, among the outputs, in which objects are kept for the script's next run.
const CACHE: &str = ".pdp11-objects";

impl Build {
    /// Preprocesses each source into the output directory, and gives the outputs' paths in order.
    /// On failure it prints every diagnostic and exits.
    ///
    /// `guest/rk.c` becomes `guest/rk.i`, and `../lib/rk.s` becomes `__/lib/rk.i`. An output is
    /// written atomically, only if its source has no error, and only if its content changes.
    pub fn preprocess(&self) -> Vec<PathBuf> {
        self.try_preprocess().unwrap_or_else(exit)
    }

    /// As [`preprocess`](Self::preprocess), but gives the error.
    pub fn try_preprocess(&self) -> Result<Vec<PathBuf>, Error> {
        let (outputs, _) = self.preprocess_with_reports()?;
        Ok(outputs.into_iter().map(|(path, _)| path).collect())
    }

    /// Gives each output with its report, and the options that were used.
    pub(crate) fn preprocess_with_reports(
        &self,
    ) -> Result<(Vec<(PathBuf, Report)>, Options), Error> {
        let mut run = Run::new(self)?;
        let paths = run.outputs("i")?;
        let texts = texts(&mut run);
        run.publish(&successful(&paths, texts));
        let options = run.options.clone();
        Ok((paths.into_iter().zip(run.finish()?).collect(), options))
    }

    /// Gives the preprocessed text of the sources, each starting on a new line, and writes no
    /// output. On failure it prints every diagnostic and exits.
    pub fn expand(&self) -> Vec<u8> {
        self.try_expand().unwrap_or_else(exit)
    }

    /// As [`expand`](Self::expand), but gives the error.
    pub fn try_expand(&self) -> Result<Vec<u8>, Error> {
        let mut run = Run::new(self)?;
        let texts = texts(&mut run);
        run.finish()?;
        Ok(pipeline::concatenate(texts.into_iter().flatten().collect()))
    }

    /// Compiles each source to an object, and gives their paths in order. `guest/rk.c` becomes
    /// `guest/rk.o`. On failure it prints every message and exits.
    pub fn compile_intermediates(&self) -> Vec<PathBuf> {
        self.try_compile_intermediates().unwrap_or_else(exit)
    }

    /// As [`compile_intermediates`](Self::compile_intermediates), but gives the error.
    pub fn try_compile_intermediates(&self) -> Result<Vec<PathBuf>, Error> {
        let (mut run, toolchain) = Run::with_compiler(self)?;
        let paths = run.outputs("o")?;
        let objects = self.drive(&mut run, &toolchain, "objects", |pipeline, link, log| {
            let results = pipeline
                .translate(&link.sources(), Stage::Object)
                .into_iter();
            Vec::from_iter(results.map(|result| Some(log.absorb(result)?.bytes)))
        })?;
        run.publish(&successful(&paths, objects));
        run.finish().map(|_| paths)
    }

    /// Makes `libNAME.a` of the sources and each [`object`](Self::object), and gives its path. On
    /// failure it prints every message and exits.
    ///
    /// The archive is for the PDP-11, so unlike `cc` this doesn't link the crate with it.
    pub fn compile(&self, name: &str) -> PathBuf {
        self.try_compile(name).unwrap_or_else(exit)
    }

    /// As [`compile`](Self::compile), but gives the error.
    pub fn try_compile(&self, name: &str) -> Result<PathBuf, Error> {
        let bare = name
            .strip_prefix("lib")
            .and_then(|name| name.strip_suffix(".a"));
        let file = format!("lib{}.a", checked(bare.unwrap_or(name))?);
        self.make(&file, |pipeline, link, log, path| {
            let mut members = link.clone();
            members.operands.retain(|operand| !operand.is_library());
            Some(vec![Output::new(path, pipeline.archive(&members, log)?)])
        })
    }

    /// Links the sources with `crt0.o` and the C library into the program `name`, and gives its
    /// path. On failure it prints every message and exits.
    pub fn link(&self, name: &str) -> PathBuf {
        self.try_link(name).unwrap_or_else(exit)
    }

    /// As [`link`](Self::link), but gives the error.
    pub fn try_link(&self, name: &str) -> Result<PathBuf, Error> {
        self.make(checked(name)?, |pipeline, link, log, path| {
            Some(vec![Output::program(path, pipeline.program(link, log)?)])
        })
    }

    /// Links the sources for a bare machine, and gives the path of `NAME.bin`: text and data, from
    /// the [`origin`](Self::origin) on. `NAME.lda` beside it is a tape for the absolute loader. On
    /// failure it prints every message and exits.
    ///
    /// There is no `crt0.o`, so the first source is the start. The C library still supplies what
    /// compiled code calls, such as `csv` and `cret`.
    pub fn image(&self, name: &str) -> PathBuf {
        self.try_image(name).unwrap_or_else(exit)
    }

    /// As [`image`](Self::image), but gives the error.
    pub fn try_image(&self, name: &str) -> Result<PathBuf, Error> {
        let file = format!("{}.bin", checked(name)?);
        self.make(&file, |pipeline, link, log, path| {
            let memory = pipeline.image(link, self.origin, log)?;
            let tape = Output::new(
                path.with_extension("lda"),
                pipeline::tape(&memory, self.origin),
            );
            Some(vec![tape, Output::new(path, memory)])
        })
    }

    /// Makes the one product whose file is `name`.
    fn make(
        &self,
        name: &str,
        work: impl FnOnce(&Pipeline, &Link, &mut Log, PathBuf) -> Option<Vec<Output>>,
    ) -> Result<PathBuf, Error> {
        let (mut run, toolchain) = Run::with_compiler(self)?;
        let path = run.out_dir()?.join(name);
        let outputs = self.drive(
            &mut run,
            &toolchain,
            &format!("for-{name}"),
            |pipeline, link, log| work(pipeline, link, log, path.clone()),
        )?;
        run.publish(&outputs.unwrap_or_default());
        run.finish().map(|_| path)
    }

    /// Sets the pipeline up for `work`. Each product keeps its own objects, as two may build one
    /// source in different ways.
    fn drive<T>(
        &self,
        run: &mut Run,
        toolchain: &crate::Toolchain,
        product: &str,
        work: impl FnOnce(&Pipeline, &Link, &mut Log) -> T,
    ) -> Result<T, Error> {
        let out_dir = run.out_dir()?;
        let options = pipeline::options_for_compiling(run.options.clone());
        let pipeline = Pipeline {
            toolchain,
            system: &System::new(run.settings.sysroot.as_deref(), toolchain, &options),
            options: &options,
            flags: self.flags,
            jobs: run.jobs,
            cache: Some(&out_dir.join(CACHE).join(product)),
            progress: &|_| {},
        };
        let mut link = self.link.clone();
        link.operands
            .splice(..0, run.sources.iter().cloned().map(Operand::Source));
        link.library_dirs.push(out_dir.clone());
        Ok(work(&pipeline, &link, &mut run.log))
    }
}

fn texts(run: &mut Run) -> Vec<Option<Vec<u8>>> {
    let results = pipeline::texts(&run.options, &run.sources, run.jobs);
    results
        .into_iter()
        .map(|result| run.log.absorb(result))
        .collect()
}

fn successful(paths: &[PathBuf], contents: Vec<Option<Vec<u8>>>) -> Vec<Output> {
    let pairs = paths.iter().zip(contents);
    let outputs = pairs.filter_map(|(path, bytes)| Some(Output::new(path.clone(), bytes?)));
    outputs.collect()
}

fn checked(name: &str) -> Result<&str, Error> {
    let mut parts = Path::new(name).components();
    if name.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_))) {
        return Err(Error::BadName(name.to_owned()));
    }
    Ok(name)
}
