//! From arguments and the environment to options and jobs.

use std::path::Path;

use pdp11_cpp::internal::cli::{Usage, installation_prefix};
use pdp11_cpp::internal::printable_path;
use pdp11_cpp::{Batch, Format, Job, Options};

use crate::arguments::Arguments;
use crate::second_operand::looks_like_a_source;

pub fn options(arguments: &Arguments) -> Result<Options, Usage> {
    let preprocessor = &arguments.preprocessor;
    let mut settings = preprocessor.settings().map_err(|error| error.to_string())?;
    if settings.sysroot.is_none() && !preprocessor.nostdinc {
        settings.toolchain = installation_prefix();
    }
    let mut options = preprocessor.options(&settings);
    if arguments.annotate {
        options.format = Format::Annotated;
    } else if arguments.keep_macros {
        options.format = Format::TextAndMacros;
    } else if arguments.dump_macros {
        options.format = Format::Macros;
    } else if arguments.dependencies.wants_list() {
        options.format = Format::Dependencies;
    }
    options.list_includes = arguments.show_headers;
    arguments.dependencies.apply(&mut options);
    Ok(options)
}

/// What the operands ask for.
pub enum Work<'a> {
    /// Each source has an output of its own.
    Batch(Batch),
    /// The rules of all the sources go to one output.
    List {
        sources: Vec<&'a Path>,
        output: Option<&'a Path>,
    },
}

pub fn work(arguments: &Arguments) -> Result<Work<'_>, Usage> {
    let dependencies = &arguments.dependencies;
    let is_named = |path: &&Path| path.as_os_str() != "-";
    let operands = Vec::from_iter(
        arguments
            .operands
            .iter()
            .map(AsRef::as_ref)
            .filter(is_named),
    );
    let output = arguments.output.as_deref().filter(is_named);
    let mut jobs = match &arguments.out_dir {
        Some(_) if operands.is_empty() => return Err("--out-dir needs at least one file".into()),
        Some(dir) => mirrored_jobs(arguments, &operands, dir)?,
        None if !dependencies.wants_list() => vec![single_job(arguments, &operands, output)?],
        None if operands.is_empty() => return Err("-M needs an input file".into()),
        None => {
            let sources = operands;
            return Ok(Work::List { sources, output });
        }
    };
    for job in &mut jobs {
        job.depfile = dependencies.depfile_for(job.source.as_deref(), job.output.as_deref())?;
    }
    let mut batch = Batch::new(jobs);
    batch.threads = arguments.jobs;
    batch.make_directories = arguments.out_dir.is_some();
    Ok(Work::Batch(batch))
}

fn mirrored_jobs(arguments: &Arguments, sources: &[&Path], dir: &Path) -> Result<Vec<Job>, Usage> {
    let mut jobs = Vec::from_iter(sources.iter().map(|source| Job::mirrored(source, dir)));
    let dependencies = &arguments.dependencies;
    if dependencies.wants_list() {
        if dependencies.wants_depfile() || dependencies.phony_headers {
            return Err("with --out-dir, -M takes neither -MD nor -MP; leave out -M".into());
        }
        for output in jobs.iter_mut().flat_map(|job| &mut job.output) {
            output.set_extension("d");
        }
    }
    Ok(jobs)
}

fn single_job(
    arguments: &Arguments,
    operands: &[&Path],
    output: Option<&Path>,
) -> Result<Job, Usage> {
    let output = match (operands, &arguments.output) {
        ([] | [_], _) => output,
        ([source, output], None) if looks_like_a_source(output, source) => {
            let output = printable_path(output);
            return Err(format!(
                "refusing to overwrite {output}, which looks like a source file; \
                 name an output with -o, or preprocess several files with --out-dir DIR"
            ));
        }
        ([_, output], None) => Some(*output),
        _ => return Err("too many files; preprocess several with --out-dir DIR".into()),
    };
    Ok(Job {
        source: operands.first().map(|source| source.to_path_buf()),
        output: output.map(Path::to_owned),
        depfile: None,
    })
}
