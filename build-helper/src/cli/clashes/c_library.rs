//! The names that the C library brings to a link.

use pdp11_cpp::{Options, SystemHeaders};

use crate::Set;
use crate::c::linked;
use crate::pipeline::{Log, Module, System, all_symbols, name_in_c_library, symbols_taken};
use crate::toolchain::Toolchain;

#[derive(Default)]
pub struct CLibrary {
    /// The start-up code and the library. There are none without a toolchain.
    modules: Vec<Module>,
    symbols: Set<Vec<u8>>,
}

impl CLibrary {
    pub fn find(toolchain: Option<&Toolchain>, options: &Options) -> Self {
        let Some(toolchain) = toolchain else {
            return Self::default();
        };
        let sysroot = match &options.system_headers {
            SystemHeaders::Sysroot(root) => Some(root.as_path()),
            _ => None,
        };
        let (system, log) = (
            System::new(sysroot, toolchain, options),
            &mut Log::default(),
        );
        let modules = [system.start(false, log), system.library("c", &[], log)];
        let modules = Vec::from_iter(modules.into_iter().flatten());
        let symbols = all_symbols(&modules).map(Vec::from).collect();
        Self { modules, symbols }
    }

    /// The well-known name that agrees with this one in 7 bytes, which may be the very same.
    pub fn known_as(name: &[u8]) -> Option<&'static str> {
        name_in_c_library(&symbol(name))
    }

    /// The same, if it is spelled otherwise.
    pub fn rival_of(name: &[u8]) -> Option<&'static str> {
        Self::known_as(name).filter(|known| known.as_bytes() != name)
    }

    /// Whether the library has a name that agrees with this one in 7 bytes.
    pub fn has_stem(&self, name: &[u8]) -> bool {
        Self::known_as(name).is_some() || self.symbols.contains(&symbol(name))
    }

    /// Whether the parts of it that a program needs define or use `name`. Each of the program's
    /// externals comes with whether the program defines it.
    pub fn brings<'n>(
        &self,
        name: &str,
        externals: impl Iterator<Item = (&'n [u8], bool)>,
    ) -> bool {
        let own = Vec::from_iter(externals.map(|(name, is_defined)| (symbol(name), is_defined)));
        symbols_taken(&own, &self.modules).contains(&symbol(name.as_bytes())[..])
    }
}

fn symbol(name: &[u8]) -> Vec<u8> {
    [b"_", linked(name)].concat()
}
