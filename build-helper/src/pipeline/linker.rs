//! Runs `ld`, and turns a program into a memory image.

use std::path::Path;

use pdp11_cpp::Universe;
use pdp11_cpp::internal::printable_path;

use super::format::aout::{self, Aout};
use super::format::archive;
use super::library::{needed_members, overflow_an_index};
use super::module::{Module, Origin};
use super::names::Names;
use super::passes::{self, Finished, Passes};
use crate::message::{Failure, Message};
use crate::toolchain::Tool;

const PROGRAM: &str = "a.out";
const ADDRESS_SPACE: usize = 1 << 16;

pub(super) struct Linker<'l> {
    pub passes: &'l Passes<'l>,
    pub names: &'l Names<'l>,
    pub flags: &'l [String],
    pub universe: Universe,
}

/// A file that `ld` is given.
struct Input<'m> {
    /// Its path in the scratch directory.
    copy: String,
    /// What messages call it.
    original: &'m Path,
    bytes: &'m [u8],
}

impl Linker<'_> {
    /// Gives the program, and any warnings.
    pub fn link(&self, modules: &[Module]) -> Result<(Vec<u8>, Vec<Message>), Failure> {
        let directory = self.passes.directory()?;
        let inputs = inputs(modules);
        for input in &inputs {
            passes::write(&directory.join(&input.copy), input.bytes)?;
        }
        let ld = self.passes.run(Tool::Ld, |ld| {
            ld.arg("-X").args(self.flags).args(["-o", PROGRAM]);
            ld.args(inputs.iter().map(|input| &input.copy));
            // It knows no aliases, and takes any name that it doesn't know for 2.9BSD.
            ld.env("PDP11_UNIVERSE", self.universe.name())
                .current_dir(&directory)
        })?;
        let mut messages = self.messages(&ld, &inputs);
        if !ld.status.success() {
            if messages.is_empty() {
                messages.push(ld.failure());
            }
            return Err(messages);
        }
        let program = ld.output(&directory.join(PROGRAM), |bytes| {
            bytes.len() > 2 && (!aout::is_known_kind(bytes) || Aout::parse(bytes).is_some())
        })?;
        let size = Aout::parse(&program).map_or(0, |program| program.memory());
        if size > ADDRESS_SPACE {
            let text =
                format!("the program needs {size} bytes, and a PDP-11 addresses {ADDRESS_SPACE}");
            let advice = "the flag -i gives code and data that much each";
            return Err(Message::error(text).advising(advice).into());
        }
        for warning in &mut messages {
            warning.is_error = false;
        }
        Ok((program, messages))
    }

    fn messages(&self, ld: &Finished, inputs: &[Input]) -> Vec<Message> {
        let (mut messages, mut is_in_list) = (Vec::new(), false);
        for line in &ld.lines {
            match line.as_str() {
                "Undefined:" => is_in_list = true,
                // It would have defined these, had nothing else been missing.
                "_end" | "_etext" | "_edata" if is_in_list => {}
                symbol if is_in_list && !symbol.contains(' ') => {
                    messages.push(self.names.undefined(symbol));
                }
                _ => {
                    let named = inputs.iter().rfind(|input| line.contains(&input.copy));
                    let text = named.map_or_else(
                        || line.clone(),
                        |input| line.replace(&input.copy, &printable_path(input.original)),
                    );
                    messages.push(Message::error(text.replace("ld:", "ld: ")));
                }
            }
        }
        messages
    }
}

/// Each input has a directory of its own, so that it keeps the start of its name.
fn inputs(modules: &[Module]) -> Vec<Input<'_>> {
    // `ld` reads an archive without an index once, from start to end, and can miss a member. Where
    // there could be no index, it is given the members that it needs.
    let lacks_index = |module: &Module| {
        matches!(module.origin, Origin::File)
            && archive::members(&module.bytes)
                .is_some_and(|members| overflow_an_index(members.iter().map(|one| one.bytes)))
    };
    let needed = std::cell::LazyCell::new(|| needed_members(modules));
    let mut inputs = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let mut files = vec![(module.file_name(), &module.bytes[..])];
        if lacks_index(module) {
            let members = needed[index].iter();
            files = Vec::from_iter(
                members.map(|one| (String::from_utf8_lossy(one.name).into_owned(), one.bytes)),
            );
        }
        for (name, bytes) in files {
            let name = name.replace(['/', '\\'], "_");
            inputs.push(Input {
                copy: format!("{}/{name:.14}", inputs.len()),
                original: &module.path,
                bytes,
            });
        }
    }
    inputs
}

/// An object that fills the memory below `origin`, since `ld` always starts at 0.
pub(super) fn padding(passes: &Passes, origin: u16) -> Result<Module, Failure> {
    if !origin.is_multiple_of(2) {
        let text = format!("the origin 0{origin:o} is odd, and code must start at an even address");
        return Err(Message::error(text).into());
    }
    let source = passes.file_with("s", format!(".=.+{origin:o}\n").as_bytes())?;
    let object = passes.file("o")?;
    let assembler = passes.run(Tool::As, |assembler| {
        assembler.args(["-u", "-o"]).args([&object, &source])
    })?;
    let fills = |bytes: &[u8]| Aout::parse(bytes).is_some_and(|it| it.text == origin.into());
    Ok(Module {
        path: "origin.o".into(),
        bytes: assembler.successfully()?.output(&object, fills)?,
        ..Module::default()
    })
}

/// The text and data of a program, from `origin` on.
pub(super) fn memory(passes: &Passes, program: &[u8], origin: u16) -> Result<Vec<u8>, Failure> {
    let Some(header) = Aout::parse(program).filter(|it| it.magic == aout::CONTIGUOUS) else {
        let text = "an image needs its data straight after its text; link it without -n or -i";
        return Err(Message::error(text).into());
    };
    let (input, output) = (passes.file_with("out", program)?, passes.file("bin")?);
    let objcopy = passes.run(Tool::Objcopy, |objcopy| {
        objcopy.args(["-O", "binary"]).args([&input, &output])
    })?;
    let is_whole = |memory: &[u8]| memory.len() == header.text + header.data;
    let memory = objcopy.successfully()?.output(&output, is_whole)?;
    Ok(memory.get(origin.into()..).unwrap_or_default().to_vec())
}
