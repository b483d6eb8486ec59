//! From arguments and the environment to options and jobs.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use pdp11_cpp::internal::{printable_path, toolchain_prefix};
use pdp11_cpp::{Batch, Depfile, Format, Job, Options, SystemHeaders, Target, UnknownName};

use crate::arguments::{Arguments, Warnings};

/// The message of a usage error.
pub type Usage = String;

pub fn options(arguments: &Arguments) -> Result<Options, Usage> {
    let bytes = |words: &[OsString]| {
        words
            .iter()
            .map(|word| word.as_encoded_bytes().to_vec())
            .collect()
    };
    let mut options = Options::default();
    options.dialect = setting(arguments.dialect, "PDP11_DIALECT")?;
    options.universe = setting(arguments.universe, "PDP11_UNIVERSE")?;
    options.defines = bytes(&arguments.define);
    options.undefines = bytes(&arguments.undefine);
    options.include_dirs = arguments.include_dir.iter().map(PathBuf::from).collect();
    options.system_headers = system_headers(arguments);
    options.prefix_map = arguments.prefix_map.clone();
    options.keep_comments = arguments.keep_comments;
    options.line_markers = !arguments.no_line_markers;
    options.allow_recursion = arguments.allow_recursion;
    options.max_expansion = arguments.max_expansion.unwrap_or(options.max_expansion);
    options.extra_warnings = arguments.warnings.contains(&Warnings::All);
    options.warnings_into_errors = arguments.warnings.contains(&Warnings::Error);
    options.format = match arguments {
        Arguments { annotate: true, .. } => Format::Annotated,
        Arguments {
            dump_macros: true, ..
        } => Format::Macros,
        Arguments {
            dependencies: true, ..
        } => Format::Dependencies,
        _ => Format::Text,
    };
    Ok(options)
}

pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn setting<T: Default + FromStr<Err = UnknownName>>(
    flag: Option<T>,
    name: &str,
) -> Result<T, Usage> {
    match (flag, variable(name)) {
        (None, Some(value)) => value
            .to_string_lossy()
            .parse()
            .map_err(|error| format!("{name}: {error}")),
        (flag, _) => Ok(flag.unwrap_or_default()),
    }
}

fn system_headers(arguments: &Arguments) -> SystemHeaders {
    if arguments.nostdinc {
        return SystemHeaders::None;
    }
    let sysroot = arguments
        .sysroot
        .clone()
        .or_else(|| variable("PDP11_SYSROOT").map(PathBuf::from));
    match sysroot {
        Some(root) => SystemHeaders::Sysroot(root),
        None => installation_prefix().map_or(SystemHeaders::Builtin, SystemHeaders::Toolchain),
    }
}

fn installation_prefix() -> Option<PathBuf> {
    let mut executable = std::env::current_exe().ok()?;
    // Linux has resolved the links already.
    if !cfg!(target_os = "linux") {
        executable = executable.canonicalize().ok()?;
    }
    toolchain_prefix(&executable).map(Path::to_owned)
}

pub fn batch(arguments: &Arguments) -> Result<Batch, Usage> {
    let wants_depfile = arguments.write_depfile || arguments.depfile.is_some();
    let has_targets = !(arguments.target.is_empty() && arguments.quoted_target.is_empty());
    if !wants_depfile && (has_targets || arguments.phony_headers) {
        return Err("-MT, -MQ and -MP are for a depfile; add -MD".into());
    }
    let operands: Vec<_> = arguments
        .operands
        .iter()
        .filter(|operand| !is_dash(operand))
        .collect();
    let mut jobs = match &arguments.out_dir {
        Some(_) if operands.is_empty() => return Err("--out-dir needs at least one file".into()),
        Some(_) if arguments.dependencies && wants_depfile => {
            return Err("with --out-dir, -M and -MD would write the same files; choose one".into());
        }
        Some(dir) => operands
            .iter()
            .map(|source| mirrored_job(arguments, source, dir))
            .collect(),
        None => vec![single_job(arguments, &operands)?],
    };
    if wants_depfile {
        for job in &mut jobs {
            job.depfile = Some(depfile(arguments, job)?);
        }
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
    if arguments.dependencies {
        job.output = job.output.map(|output| output.with_extension("d"));
    }
    job
}

fn single_job(arguments: &Arguments, operands: &[&PathBuf]) -> Result<Job, Usage> {
    let output = match (operands, &arguments.output) {
        ([], _) if arguments.dependencies => return Err("-M needs an input file".into()),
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

fn depfile(arguments: &Arguments, job: &Job) -> Result<Depfile, Usage> {
    let beside_source = || job.source.as_ref()?.file_name().map(Path::new);
    let default = job
        .output
        .as_deref()
        .or_else(beside_source)
        .map(|path| path.with_extension("d"));
    let path = match arguments.depfile.clone() {
        Some(path) if is_dash(&path) => Some("/dev/stdout".into()),
        path => path.or(default),
    };
    let verbatim = arguments
        .target
        .iter()
        .map(|text| Target::Verbatim(text.as_encoded_bytes().into()));
    let paths = arguments.quoted_target.iter().cloned().map(Target::Path);
    Ok(Depfile {
        path: path.ok_or("-MD has no file to name the depfile after; add -MF FILE")?,
        targets: verbatim.chain(paths).collect(),
        phony_headers: arguments.phony_headers,
    })
}
