//! Runs the toolchain's programs in a scratch directory, and checks what they leave there.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pdp11_cpp::internal::{printable, printable_path};
use tempfile::TempDir;

use crate::error::HOW_TO_GET_A_TOOLCHAIN;
use crate::message::{Failure, Message};
use crate::toolchain::{Tool, Toolchain};

pub(super) struct Passes<'t> {
    toolchain: &'t Toolchain,
    programs: [OnceLock<PathBuf>; Tool::Simulator as usize],
    scratch: OnceLock<io::Result<TempDir>>,
    names_given: AtomicUsize,
}

/// A pass that has ended.
pub(super) struct Finished {
    pub tool: Tool,
    pub status: ExitStatus,
    /// Its standard output and standard error, as printable lines.
    pub lines: Vec<String>,
}

/// A file in the scratch directory, which is removed when it is dropped.
pub(super) type ScratchFile = tempfile::TempPath;

impl<'t> Passes<'t> {
    pub fn new(toolchain: &'t Toolchain) -> Self {
        Self {
            toolchain,
            programs: Default::default(),
            scratch: OnceLock::new(),
            names_given: AtomicUsize::new(0),
        }
    }

    pub fn program(&self, tool: Tool) -> &Path {
        self.programs[tool as usize].get_or_init(|| self.toolchain.program(tool))
    }

    /// A name that no file has yet, so that a pass which writes nothing is found out.
    pub fn file(&self, extension: &str) -> Result<ScratchFile, Message> {
        let path = self.new_path()?.with_extension(extension);
        ScratchFile::try_from_path(path).map_err(scratch_failure)
    }

    pub fn file_with(&self, extension: &str, content: &[u8]) -> Result<ScratchFile, Message> {
        let file = self.file(extension)?;
        write(&file, content).map(|()| file)
    }

    /// An empty directory. `ld` and `ranlib` write and delete files in the one that they run in.
    pub fn directory(&self) -> Result<PathBuf, Message> {
        let path = self.new_path()?;
        fs::create_dir(&path).map_err(scratch_failure)?;
        Ok(path)
    }

    fn new_path(&self) -> Result<PathBuf, Message> {
        let scratch = self.scratch.get_or_init(private_directory).as_ref();
        let number = self.names_given.fetch_add(1, Relaxed);
        Ok(scratch
            .map_err(scratch_failure)?
            .path()
            .join(number.to_string()))
    }

    /// Runs a pass, once `configure` has given it its arguments.
    pub fn run(
        &self,
        tool: Tool,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Finished, Message> {
        let program = self.program(tool);
        let mut command = Command::new(program);
        configure(&mut command);
        let (status, printed) = capture(command).map_err(|cause| {
            let program = printable_path(program);
            let message = Message::error(format!("can't run {program}: {cause}"));
            match cause.kind() {
                io::ErrorKind::NotFound => message.advising(HOW_TO_GET_A_TOOLCHAIN),
                _ => message,
            }
        })?;
        let lines = printed.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let lines = lines.filter(|line| !line.is_empty()).map(printable);
        Ok(Finished {
            tool,
            status,
            lines: lines.collect(),
        })
    }
}

impl Finished {
    /// Fails with all that the pass printed, unless it succeeded.
    pub fn successfully(self) -> Result<Self, Failure> {
        if self.status.success() {
            return Ok(self);
        }
        Err(self.explained(self.failure()).into())
    }

    /// Says how the pass ended.
    pub fn failure(&self) -> Message {
        Message::error(format!("{} failed ({})", self.tool.name(), self.status))
    }

    /// Reads a file that the pass should have written, and fails unless it is whole.
    pub fn output(
        &self,
        path: &Path,
        is_whole: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Message> {
        let bytes = fs::read(path).ok();
        let bytes = bytes.filter(|bytes| is_whole(bytes) && could_grow(path, bytes.len()));
        bytes.ok_or_else(|| {
            let (tool, scratch) = (self.tool.name(), printable_path(&std::env::temp_dir()));
            let text = format!("{tool} reported success, but its output is missing or incomplete");
            let advice = format!("check that {scratch} has room, or set TMPDIR");
            self.explained(Message::error(text)).advising(advice)
        })
    }

    fn explained(&self, message: Message) -> Message {
        self.lines.iter().fold(message, Message::advising)
    }
}

/// A temporary directory that no other user can read or change.
pub(crate) fn private_directory() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("pdp11-").tempdir()
}

pub(super) fn write(path: &Path, content: &[u8]) -> Result<(), Message> {
    let directory = path.parent().filter(|directory| !directory.is_dir());
    let made = directory.map_or(Ok(()), fs::create_dir);
    made.and_then(|()| fs::write(path, content))
        .map_err(scratch_failure)
}

fn scratch_failure(cause: impl std::fmt::Display) -> Message {
    let scratch = printable_path(&std::env::temp_dir());
    Message::error(format!(
        "can't write a temporary file in {scratch}: {cause}"
    ))
}

/// The compiler's passes ignore a failure to write. A full disk or a limit on size cuts a file at
/// the end of a block, so such a file is trusted only if another byte would have fitted.
fn could_grow(path: &Path, length: usize) -> bool {
    let probe = || {
        let mut file = OpenOptions::new().append(true).open(path)?;
        file.write_all(&[0])?;
        file.set_len(length as u64)
    };
    !length.is_multiple_of(512) || probe().is_ok()
}

/// Both streams go to one pipe, since `ld` complains on standard output.
fn capture(mut command: Command) -> io::Result<(ExitStatus, Vec<u8>)> {
    let (mut reader, writer) = io::pipe()?;
    command.stdin(Stdio::null());
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds the pipe's writing end, and the reading would never finish.
    drop(command);
    let mut printed = Vec::new();
    let read = reader.read_to_end(&mut printed);
    let status = child.wait()?;
    read.map(|_| (status, printed))
}
