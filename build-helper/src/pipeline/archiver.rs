//! Makes an archive whose bytes depend only on its members.

use super::format::aout::Aout;
use super::format::archive::{self, INDEX, NAME_LENGTH};
use super::library::overflow_an_index;
use super::module::Module;
use super::passes::{self, Passes};
use crate::Set;
use crate::message::{Failure, Message, Point};
use crate::toolchain::Tool;

const ARCHIVE: &str = "new.a";

pub(super) fn archive(passes: &Passes, modules: &[Module]) -> Result<Vec<u8>, Failure> {
    let directory = passes.directory()?;
    let names = member_names(modules);
    for (name, module) in names.iter().zip(modules) {
        if Aout::parse(&module.bytes).is_none() {
            let message = Message::error("only a PDP-11 object can go into an archive");
            return Err(message.at(Point::file(&module.path)).into());
        }
        passes::write(&directory.join(name), &module.bytes)?;
    }
    let objects = || modules.iter().map(|module| &module.bytes[..]);
    // Both tools report success after leaving a file out.
    let holds_all = |bytes: &[u8], indexes: usize| {
        archive::members(bytes).is_some_and(|members| {
            let (index, rest) = members.split_at(indexes.min(members.len()));
            index.iter().all(|member| member.name == INDEX)
                && rest.iter().map(|member| member.bytes).eq(objects())
        })
    };

    let ar = passes.run(Tool::Ar, |ar| {
        let paths = names.iter().map(|name| format!("./{name}"));
        ar.args(["rc", ARCHIVE]).args(paths).current_dir(&directory)
    })?;
    let path = directory.join(ARCHIVE);
    let mut bytes = ar
        .successfully()?
        .output(&path, |bytes| holds_all(bytes, 0))?;
    if !overflow_an_index(objects()) {
        let ranlib = passes.run(Tool::Ranlib, |ranlib| {
            ranlib.arg(ARCHIVE).current_dir(&directory)
        })?;
        bytes = ranlib
            .successfully()?
            .output(&path, |bytes| holds_all(bytes, 1))?;
    }
    Ok(archive::anonymous(&bytes))
}

/// Names that fit a member's header, and differ even on a file system that ignores case.
fn member_names(modules: &[Module]) -> Vec<String> {
    let mut taken = Set::default();
    let names = modules.iter().map(|module| {
        let name = module.file_name();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let stem = stem.replace(|letter: char| !letter.is_ascii_graphic(), "_");
        let mut candidates = (1..).map(|number| {
            let end = match number {
                1 => ".o".to_owned(),
                _ => format!("-{number}.o"),
            };
            format!("{stem:.*}{end}", NAME_LENGTH - end.len())
        });
        let free = candidates.find(|name| taken.insert(name.to_ascii_lowercase()));
        free.expect("the numbers don't run out")
    });
    names.collect()
}
