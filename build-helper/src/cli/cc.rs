//! `cargo pdp11 cc`: a compiler driver for make and CMake.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use pdp11_cpp::internal::cli::{Console, DependencyArgs};
use pdp11_cpp::internal::{FileIdentity, depfile_text, printable_path};

use super::driver::{self, BuildArgs, Driver};
use super::outcome::{Outcome, Stop, print};
use crate::pipeline::outputs::{Output, Publisher, check_distinct};
use crate::pipeline::{self, Link, Log, Module, Operand, Source, Stage, label};

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if the build fails, and 2 for a usage error.")]
pub struct Arguments {
    /// Stop at an object for each source
    #[arg(short = 'c')]
    objects: bool,
    /// Stop at assembler text for each source
    #[arg(short = 'S')]
    assembly: bool,
    /// Only preprocess, to standard output
    #[arg(short = 'E')]
    preprocess: bool,
    /// Make an indexed archive, and not a program
    #[arg(long, requires = "output", conflicts_with_all = ["objects", "assembly", "preprocess"])]
    archive: bool,
    /// Make a memory image that starts at this octal address, or a tape if the output ends in .lda
    #[arg(long, value_name = "ORIGIN", value_parser = octal, requires = "output")]
    #[arg(conflicts_with_all = ["objects", "assembly", "preprocess", "archive"])]
    image: Option<u16>,
    /// The output, which is replaced only on success [default: a.out, x.o or x.s]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, allow_hyphen_values = true)]
    output: Option<PathBuf>,
    #[command(flatten)]
    build: BuildArgs,
    #[command(flatten)]
    dependencies: DependencyArgs,
}

fn octal(text: &str) -> Result<u16, &'static str> {
    u16::from_str_radix(text, 8).map_err(|_| "give an octal address below 200000")
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Outcome {
    arguments.refuse_to_overwrite_a_source()?;
    let link = arguments.build.link();
    let mut job = Job {
        arguments,
        driver: Driver::new(&arguments.build)?,
        log: Log::default(),
        outputs: Vec::new(),
        objects: Vec::new(),
    };
    arguments.dependencies.apply(&mut job.driver.options);
    if arguments.dependencies.wants_list() {
        job.list_dependencies(&link);
    } else if arguments.preprocess {
        job.preprocess(&link)?;
    } else if arguments.assembly {
        job.translate(&link, Stage::Assembly)?;
    } else if arguments.objects {
        job.translate(&link, Stage::Object)?;
    } else if !job.driver.options.line_markers && arguments.output.is_none() {
        job.preprocess_each(&link);
    } else {
        job.link(&link)?;
    }
    Ok(job.finish(console))
}

impl Arguments {
    /// `cc -o x.c y.c` is a slip that would lose `x.c`.
    fn refuse_to_overwrite_a_source(&self) -> Result<(), Stop> {
        let Some(output) = self.output.as_deref().filter(|path| path.is_file()) else {
            return Ok(());
        };
        let is_source = |path: &Path| match extension(path) {
            b"c" | b"C" | b"h" | b"H" | b"y" | b"l" | b"S" => !self.preprocess,
            b"s" => !(self.assembly || self.preprocess),
            _ => false,
        };
        if is_source(output) || output.canonicalize().is_ok_and(|real| is_source(&real)) {
            let output = printable_path(output);
            return Err(Stop::Usage(format!(
                "refusing to overwrite {output}, which looks like a source file; choose another output"
            )));
        }
        Ok(())
    }
}

/// One run of the command.
struct Job<'a> {
    arguments: &'a Arguments,
    driver: Driver<'a>,
    log: Log,
    /// Each output, after the source that it comes from.
    outputs: Vec<(PathBuf, Output)>,
    /// The outputs that are objects.
    objects: Vec<(PathBuf, Module)>,
}

impl Job<'_> {
    fn list_dependencies(&mut self, link: &Link) {
        let Arguments {
            build,
            dependencies,
            output,
            ..
        } = self.arguments;
        let paths = Vec::from_iter(every_file(link).into_iter().map(|source| source.path));
        let output = output.as_deref().filter(|path| !is_standard_output(path));
        self.log.results = dependencies.list(&self.driver.options, &paths, output, build.jobs);
    }

    fn preprocess(&mut self, link: &Link) -> Result<(), Stop> {
        let (sources, output) = (every_file(link), self.arguments.output.as_deref());
        let mut texts = Vec::new();
        for (source, result) in sources.iter().zip(pipeline::texts(
            &self.driver.options,
            &sources,
            self.driver.jobs,
        )) {
            let target = output.map_or_else(|| beside_us(source, "o"), Path::to_owned);
            self.add_depfile(source, &target, &result.1)?;
            texts.push(self.log.absorb(result));
        }
        match texts.into_iter().collect() {
            Some(texts) => {
                let path = output.unwrap_or("-".as_ref()).to_owned();
                let text = Output::new(path, pipeline::concatenate(texts));
                self.outputs.push((sources[0].path.clone(), text));
            }
            None => self.outputs.clear(),
        }
        Ok(())
    }

    /// A vintage `cc -P` leaves `x.i` for each `x.c`, and stops.
    fn preprocess_each(&mut self, link: &Link) {
        let sources = every_file(link);
        let results = pipeline::texts(&self.driver.options, &sources, self.driver.jobs);
        for (source, result) in sources.into_iter().zip(results) {
            if let Some(text) = self.log.absorb(result) {
                let output = Output::new(beside_us(&source, "i"), text);
                self.outputs.push((source.path, output));
            }
        }
    }

    fn translate(&mut self, link: &Link, stage: Stage) -> Result<(), Stop> {
        let (flag, suffix) = match stage {
            Stage::Assembly => ("-S", "s"),
            Stage::Object => ("-c", "o"),
        };
        let mut sources = link.sources();
        for operand in &link.operands {
            // Makefiles pass their objects and libraries along, but another file is a mistake.
            if let Operand::File(path) = operand
                && (sources.is_empty() || !matches!(extension(path), b"o" | b"a"))
            {
                let path = printable_path(path);
                return Err(Stop::Usage(format!(
                    "{flag} takes .c, .i, .s and .S files, but not {path}"
                )));
            }
        }
        sources.retain(|source| extension(&source.path) != suffix.as_bytes());
        let outputs = match (&self.arguments.output, &sources[..]) {
            (None, _) => Vec::from_iter(sources.iter().map(|source| beside_us(source, suffix))),
            (Some(output), [_]) => vec![output.clone()],
            (Some(_), _) => {
                return Err(Stop::Usage(format!(
                    "with {flag}, -o takes exactly one source"
                )));
            }
        };
        let inputs = sources.iter().map(|source| &*source.path);
        check_distinct(inputs.zip(outputs.iter().map(PathBuf::as_path)))
            .map_err(|error| Stop::Usage(error.to_string()))?;
        let results = self.driver.drive(sources.len(), |pipeline| {
            pipeline.translate(&sources, stage)
        })?;
        for ((source, path), (module, log)) in sources.iter().zip(outputs).zip(results) {
            if let Some(module) = module {
                self.add_depfile(source, &path, &log)?;
                let output = Output::new(path.clone(), module.bytes.clone());
                self.outputs.push((source.path.clone(), output));
                if stage == Stage::Object {
                    self.objects.push((path, module));
                }
            }
            self.log.absorb(((), log));
        }
        Ok(())
    }

    fn link(&mut self, link: &Link) -> Result<(), Stop> {
        let (arguments, mut log) = (self.arguments, Log::default());
        let path = arguments.output.clone().unwrap_or("a.out".into());
        let output = self.driver.drive(link.sources().len(), |pipeline| {
            let log = &mut log;
            Some(match arguments.image {
                Some(origin) if extension(&path) == b"lda" => Output::new(
                    path,
                    pipeline::tape(&pipeline.image(link, origin, log)?, origin),
                ),
                Some(origin) => Output::new(path, pipeline.image(link, origin, log)?),
                None if arguments.archive => Output::new(path, pipeline.archive(link, log)?),
                None => Output::program(path, pipeline.program(link, log)?),
            })
        })?;
        if let Some(output) = output {
            // The one depfile has a rule for each source.
            if let Some(source) = link.sources().first() {
                self.add_depfile(source, &output.path, &log)?;
            }
            self.outputs.push((output.path.clone(), output));
        }
        self.log = log;
        Ok(())
    }

    /// It goes before its output, so that a new output is never left with an old list of headers.
    fn add_depfile(&mut self, source: &Source, output: &Path, log: &Log) -> Result<(), Stop> {
        let wanted = self
            .arguments
            .dependencies
            .depfile_for(Some(&source.path), Some(output));
        let Some(depfile) = wanted.map_err(Stop::Usage)? else {
            return Ok(());
        };
        // A source that is not preprocessed has no report, and depends only on itself.
        let mut alone = pdp11_cpp::Report::default();
        alone.opened.push(source.path.as_path().into());
        let reports = log.results.iter().flatten();
        let reports = reports.chain(source.is_preprocessed.then_some(&alone));
        let options = &self.driver.options;
        let rules =
            reports.map(|report| depfile_text(&depfile, options, output, &source.path, report));
        let text = rules
            .collect::<Result<Vec<_>, _>>()
            .map(|rules| rules.concat());
        let text = text.map_err(|error| Stop::Failure(error.to_string()))?;
        self.outputs
            .push((source.path.clone(), Output::new(depfile.path, text)));
        Ok(())
    }

    fn finish(mut self, console: &mut Console) -> u8 {
        let (printed, files): (Vec<_>, Vec<_>) =
            (self.outputs.iter()).partition(|(_, output)| is_standard_output(&output.path));
        let publisher = Publisher {
            working_dir: Path::new(""),
            make_directories: false,
            jobs: self.driver.jobs,
        };
        if !printed.is_empty()
            && let Some(stream) = FileIdentity::of_stream(std::io::stdout())
            && publisher.identities(&self.log).contains(&stream)
        {
            self.log
                .results
                .push(Err(pdp11_cpp::Error::OutputIsInput { path: None }));
            return driver::conclude(&self.log, console);
        }
        let pairs = files
            .iter()
            .map(|(source, output)| (&**source, &*output.path));
        if self.log.check_file(check_distinct(pairs)).is_some() {
            let files = Vec::from_iter(files.iter().map(|(_, output)| output));
            if publisher.publish(&files, &mut self.log).is_some() {
                for (path, module) in &self.objects {
                    label::attach(path, module);
                }
            }
        }
        let status = driver::conclude(&self.log, console);
        let statuses = printed
            .iter()
            .map(|(_, output)| print(&output.bytes, console));
        statuses.fold(status, u8::max)
    }
}

/// With `-E` and `-M`, every file is a source, whatever its name.
fn every_file(link: &Link) -> Vec<Source> {
    let sources = link.operands.iter().filter_map(|operand| match operand {
        Operand::Source(Source { path, .. }) | Operand::File(path) => Some(Source::new(path)),
        Operand::Library(_) => None,
    });
    sources.collect()
}

/// `x.o` in the working directory, for `dir/x.c`.
fn beside_us(source: &Source, extension: &str) -> PathBuf {
    Path::new(source.path.file_name().unwrap_or_default()).with_extension(extension)
}

fn extension(path: &Path) -> &[u8] {
    path.extension().unwrap_or_default().as_encoded_bytes()
}

fn is_standard_output(path: &Path) -> bool {
    path.as_os_str() == "-"
}
