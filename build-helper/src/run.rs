//! Carries a build out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use pdp11_cpp::{Batch, Options, Report, SystemHeaders, UnknownName};

use crate::cargo::{Cargo, variable};
use crate::error::exit;
use crate::layout::Layout;
use crate::{Build, Error, Toolchain, shadows};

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

    /// Each output with its report, and the options that the settings came to.
    pub(crate) fn preprocess_with_reports(
        &self,
    ) -> Result<(Vec<(PathBuf, Report)>, Options), Error> {
        let mut run = Run::new(self)?;
        let out_dir = self.out_dir.as_ref().or(run.cargo.out_dir.as_ref());
        let out_dir = run.layout.root.join(out_dir.ok_or(Error::NoOutDir)?);
        let jobs = self
            .files
            .iter()
            .map(|source| run.layout.job(source, &out_dir));
        let mut batch = Batch::new(jobs.collect());
        batch.keep_unchanged = true;
        batch.threads = variable("NUM_JOBS").and_then(|jobs| jobs.to_str()?.parse().ok());
        let results = batch.run(&run.options).map_err(Error::Collision)?;
        let reports = run.conclude(results, Some(&out_dir))?;
        let outputs = batch.jobs.into_iter().filter_map(|job| job.output);
        Ok((outputs.zip(reports).collect(), run.options))
    }

    /// Gives the preprocessed text of the sources, one after another, and writes no output. On
    /// failure it prints every diagnostic and exits.
    pub fn expand(&self) -> Vec<u8> {
        self.try_expand().unwrap_or_else(exit)
    }

    /// As [`expand`](Self::expand), but gives the error.
    pub fn try_expand(&self) -> Result<Vec<u8>, Error> {
        let mut run = Run::new(self)?;
        let mut text = Vec::new();
        let sources = self.files.iter().map(|source| run.layout.relative(source));
        let results = sources.map(|source| run.options.preprocess_file(source, &mut text));
        run.conclude(results.collect(), None)?;
        Ok(text)
    }
}

struct Run<'b> {
    sources: &'b [PathBuf],
    cargo: Cargo,
    layout: Layout,
    options: Options,
}

impl<'b> Run<'b> {
    fn new(build: &'b Build) -> Result<Self, Error> {
        let mut cargo = Cargo::new(build.cargo_metadata);
        let layout = Layout::new(&cargo);
        let mut options = build.options.clone();
        options.universe = setting(build.universe, "PDP11_UNIVERSE", &mut cargo)?;
        options.dialect = setting(build.dialect, "PDP11_DIALECT", &mut cargo)?;
        let sysroot = || {
            Some(SystemHeaders::Sysroot(
                cargo.setting("PDP11_SYSROOT")?.into(),
            ))
        };
        options.system_headers = build
            .system_headers
            .clone()
            .or_else(sysroot)
            .unwrap_or_default();
        if let SystemHeaders::Toolchain(prefix) = &options.system_headers {
            Toolchain::at(layout.root.join(prefix)).checked()?;
        }
        options.working_dir = Some(layout.root.clone());
        layout.hide_locations(&mut options, &build.files);
        Ok(Self {
            sources: &build.files,
            cargo,
            layout,
            options,
        })
    }

    fn conclude(
        &mut self,
        results: Vec<Result<Report, pdp11_cpp::Error>>,
        out_dir: Option<&Path>,
    ) -> Result<Vec<Report>, Error> {
        let mut reports = Vec::new();
        if self.cargo.listens {
            self.watch(results.iter().flatten(), out_dir);
        }
        let (mut diagnostics, mut files) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(report) => {
                    let omission = report.omission();
                    if report.is_success() {
                        report
                            .diagnostics
                            .iter()
                            .for_each(|warning| self.cargo.warn(&warning.to_string()));
                        reports.push(report);
                    } else {
                        diagnostics.extend(report.diagnostics);
                    }
                    self.cargo.warn(&omission.unwrap_or_default());
                }
                Err(error) => files.push(error),
            }
        }
        if diagnostics.is_empty() && files.is_empty() {
            return Ok(reports);
        }
        Err(Error::Sources { diagnostics, files })
    }

    fn watch<'r>(&mut self, reports: impl Iterator<Item = &'r Report>, out_dir: Option<&Path>) {
        // As strings, which compare much faster than paths.
        let (mut read, mut missed) = (BTreeSet::new(), BTreeSet::new());
        read.extend(
            self.sources
                .iter()
                .map(|source| self.layout.relative(source).as_os_str()),
        );
        for report in reports {
            read.extend(report.opened.iter().map(|path| path.as_os_str()));
            missed.extend(report.missed.iter().map(|path| path.as_os_str()));
        }
        // What the script generates is newer than its start, so watching it would never end.
        let is_source = |path: &&Path| self.layout.generated(path).is_none();
        for path in read.into_iter().map(Path::new).filter(is_source) {
            self.cargo.watch(path);
        }
        let missed = missed.into_iter().map(Path::new).filter(is_source);
        let mut missing: Vec<_> = missed.map(|path| self.layout.root.join(path)).collect();
        if let SystemHeaders::Toolchain(prefix) = &self.options.system_headers {
            // Once the universe has a folder, that replaces a flat `include` and the built-in set.
            missing.push(
                self.layout
                    .root
                    .join(prefix)
                    .join("include")
                    .join(self.options.universe.name()),
            );
        }
        shadows::watch(&mut self.cargo, &missing, out_dir);
    }
}

fn setting<T: Default + FromStr<Err = UnknownName>>(
    explicit: Option<T>,
    name: &'static str,
    cargo: &mut Cargo,
) -> Result<T, Error> {
    if let Some(value) = explicit {
        return Ok(value);
    }
    match cargo.setting(name) {
        Some(value) => value
            .to_string_lossy()
            .parse()
            .map_err(|cause| Error::Variable { name, cause }),
        None => Ok(T::default()),
    }
}
