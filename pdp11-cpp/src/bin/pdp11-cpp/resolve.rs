//! From arguments and the environment to options and jobs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use pdp11_cpp::internal::cli::{Usage, installation_prefix};
use pdp11_cpp::internal::printable_path;
use pdp11_cpp::{Batch, Format, Job, Options};

use crate::arguments::Arguments;

pub fn options(arguments: &Arguments) -> Result<Options, Usage> {
    let preprocessor = &arguments.preprocessor;
    let mut settings = preprocessor.settings().map_err(|error| error.to_string())?;
    if settings.sysroot.is_none() && !preprocessor.nostdinc {
        settings.toolchain = installation_prefix();
    }
    let mut options = preprocessor.options(&settings);
    if arguments.annotate {
        options.format = Format::Annotated;
    } else if arguments.dump_macros {
        options.format = Format::Macros;
    } else if arguments.dependencies.list {
        options.format = Format::Dependencies;
    }
    Ok(options)
}

pub fn batch(arguments: &Arguments) -> Result<Batch, Usage> {
    let operands: Vec<_> = arguments
        .operands
        .iter()
        .filter(|operand| !is_dash(operand))
        .collect();
    let mut jobs = match &arguments.out_dir {
        Some(_) if operands.is_empty() => return Err("--out-dir needs at least one file".into()),
        Some(_) if arguments.dependencies.list && arguments.dependencies.write_depfile => {
            return Err("with --out-dir, -M and -MD would write the same files; choose one".into());
        }
        Some(dir) => operands
            .iter()
            .map(|source| mirrored_job(arguments, source, dir))
            .collect(),
        None => vec![single_job(arguments, &operands)?],
    };
    for job in &mut jobs {
        job.depfile = arguments
            .dependencies
            .depfile_for(job.source.as_deref(), job.output.as_deref())?;
    }
    let mut batch = Batch::new(jobs);
    batch.threads = arguments.jobs;
    batch.make_directories = arguments.out_dir.is_some();
    Ok(batch)
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn mirrored_job(arguments: &Arguments, source: &Path, dir: &Path) -> Job {
    let mut job = Job::mirrored(source, dir);
    if arguments.dependencies.list {
        job.output = job.output.map(|output| output.with_extension("d"));
    }
    job
}

fn single_job(arguments: &Arguments, operands: &[&PathBuf]) -> Result<Job, Usage> {
    let output = match (operands, &arguments.output) {
        ([], _) if arguments.dependencies.list => return Err("-M needs an input file".into()),
        ([] | [_], output) => output.clone().filter(|output| !is_dash(output)),
        ([source, output], None) if looks_like_another_source(source, output) => {
            let output = printable_path(output);
            return Err(format!(
                "refusing to overwrite {output}, which looks like a source file; \
                 name an output with -o, or preprocess several files with --out-dir DIR"
            ));
        }
        ([_, output], None) => Some(output.to_path_buf()),
        _ => return Err("too many files; preprocess several with --out-dir DIR".into()),
    };
    Ok(Job {
        source: operands.first().map(|source| source.to_path_buf()),
        output,
        depfile: None,
    })
}

/// Old makefiles do turn `x.c` or `x.S` into `x.s`.
fn looks_like_another_source(source: &Path, output: &Path) -> bool {
    let is_source = match output.extension().and_then(OsStr::to_str) {
        Some("s") => {
            source.file_stem() != output.file_stem() || source.extension() == output.extension()
        }
        Some("c" | "C" | "h" | "H" | "S" | "y" | "l") => true,
        _ => false,
    };
    is_source && output.is_file()
}
