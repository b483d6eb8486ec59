//! One call of a `Build`: its resolved settings, its outputs, and what Cargo is told of it.

use std::path::{Path, PathBuf};

use pdp11_cpp::internal::{Repeats, deciding_paths};
use pdp11_cpp::{Options, Report, Settings};

use crate::cargo::{Cargo, variable};
use crate::claims::Claims;
use crate::layout::Layout;
use crate::pipeline::outputs::{Output, Publisher, check_distinct};
use crate::pipeline::{Jobs, Log, Source};
use crate::{Build, Error, Toolchain, watch};

pub(crate) struct Run {
    pub settings: Settings,
    pub options: Options,
    pub sources: Vec<Source>,
    pub jobs: Jobs,
    pub log: Log,
    pub layout: Layout,
    cargo: Cargo,
    out_dir: Option<PathBuf>,
    written_twice: Option<PathBuf>,
}

impl Run {
    /// A run that only preprocesses, and so looks for no toolchain.
    pub fn new(build: &Build) -> Result<Self, Error> {
        Self::resolve(build, false)
    }

    /// A run that compiles, and its toolchain.
    pub fn with_compiler(build: &Build) -> Result<(Self, Toolchain), Error> {
        let run = Self::resolve(build, true)?;
        let prefix = run.settings.toolchain.as_ref().ok_or(Error::NoToolchain)?;
        let toolchain = Toolchain::at(run.layout.root.join(prefix)).with_compiler()?;
        Ok((run, toolchain))
    }

    fn resolve(build: &Build, needs_toolchain: bool) -> Result<Self, Error> {
        let jobs = Jobs::new(variable("NUM_JOBS").and_then(|jobs| jobs.to_str()?.parse().ok()));
        let mut cargo = Cargo::new(build.cargo_metadata);
        let layout = Layout::new(&cargo);
        let mut settings = (build.settings.clone()).with_variables(|name| cargo.setting(name))?;
        if let Some(prefix) = &settings.toolchain {
            Toolchain::at(layout.root.join(prefix)).checked()?;
        } else if needs_toolchain {
            let found = Toolchain::search(None, |name| cargo.setting(name))?;
            settings.toolchain = Some(found.prefix().to_owned());
        }
        let mut options = build.options.clone();
        settings.apply(&mut options);
        options.working_dir = Some(layout.root.clone());
        layout.hide_locations(&mut options, &build.files);
        let mut log = Log::default();
        log.missed
            .extend(deciding_paths(&options).into_iter().map(Into::into));
        let out_dir = build.out_dir.as_ref().or(cargo.out_dir.as_ref());
        let sources = build.files.iter().map(|path| layout.relative(path));
        Ok(Self {
            settings,
            options,
            sources: sources.map(Source::new).collect(),
            jobs,
            log,
            out_dir: out_dir.map(|directory| layout.root.join(directory)),
            layout,
            cargo,
            written_twice: None,
        })
    }

    pub fn out_dir(&self) -> Result<PathBuf, Error> {
        self.out_dir.clone().ok_or(Error::NoOutDir)
    }

    /// The output of each source, with this extension.
    pub fn outputs(&self, extension: &str) -> Result<Vec<PathBuf>, Error> {
        let out_dir = self.out_dir()?;
        let sources = self.sources.iter().map(|source| &*source.path);
        let output = |source| {
            self.layout
                .output(source, &out_dir)
                .with_extension(extension)
        };
        let outputs = Vec::from_iter(sources.clone().map(output));
        check_distinct(sources.zip(outputs.iter().map(PathBuf::as_path)))
            .map_err(Error::Collision)?;
        Ok(outputs)
    }

    /// Writes the outputs that have changed. A failure is kept for [`finish`](Self::finish).
    pub fn publish(&mut self, outputs: &[Output]) {
        let changed = Vec::from_iter(outputs.iter().filter(|output| !output.is_in_place()));
        let mut claims = Claims::lock();
        if let Some(output) = changed.iter().find(|output| claims.contains(&output.path)) {
            self.written_twice = Some(output.path.clone());
            return;
        }
        let publisher = Publisher {
            working_dir: &self.layout.root,
            make_directories: true,
            jobs: self.jobs,
        };
        // Outside a build script, a program may well build the same thing again.
        if publisher.publish(&changed, &mut self.log).is_some() && self.cargo.out_dir.is_some() {
            outputs.iter().for_each(|output| claims.add(&output.path));
        }
    }

    /// Tells Cargo what to watch and what to warn of, and fails if anything did. It gives the
    /// preprocessor's reports.
    pub fn finish(mut self) -> Result<Vec<Report>, Error> {
        if self.cargo.listens {
            let consulted = [&self.log.read[..], &self.log.missed];
            let outputs: Option<&Path> = self.out_dir.as_deref();
            watch::watch(&mut self.cargo, &self.layout, consulted, outputs);
        }
        let messages = Vec::from_iter(self.log.distinct_messages().cloned());
        let (mut reports, mut diagnostics, mut files) = (Vec::new(), Vec::new(), Vec::new());
        let mut repeats = Repeats::default();
        for result in self.log.results {
            let Ok(report) = result.map_err(|error| files.push(error)) else {
                continue;
            };
            for diagnostic in repeats.unseen(&report.diagnostics) {
                if report.is_success() {
                    self.cargo.warn(&diagnostic.to_string());
                } else {
                    diagnostics.push(diagnostic.clone());
                }
            }
            self.cargo.warn(&report.omission().unwrap_or_default());
            reports.push(report);
        }
        if messages.iter().any(|message| message.is_error) {
            return Err(Error::Program {
                messages,
                diagnostics,
                files,
            });
        }
        for warning in messages {
            self.cargo.warn(&warning.to_string());
        }
        if !(files.is_empty() && reports.iter().all(Report::is_success)) {
            return Err(Error::Sources { diagnostics, files });
        }
        self.written_twice
            .map_or(Ok(reports), |path| Err(Error::WrittenTwice(path)))
    }
}
