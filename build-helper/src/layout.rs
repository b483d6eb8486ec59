//! Keeps the place of the checkout out of the outputs and their names.

use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use pdp11_cpp::internal::compiler_tree;
use pdp11_cpp::{Job, Options, SystemHeaders};

use crate::cargo::{Cargo, variable};

pub(crate) struct Layout {
    /// The crate's root, or outside Cargo the working directory.
    pub root: PathBuf,
    real_root: PathBuf,
    cargo_out_dir: Option<PathBuf>,
    /// The directory that holds every package's `OUT_DIR`.
    cargo_builds: Option<PathBuf>,
}

impl Layout {
    pub fn new(cargo: &Cargo) -> Self {
        let manifest_dir = cargo.out_dir.as_ref().and(variable("CARGO_MANIFEST_DIR"));
        let root = manifest_dir.map_or_else(
            || std::env::current_dir().unwrap_or_default(),
            PathBuf::from,
        );
        Self {
            real_root: root.canonicalize().unwrap_or_else(|_| root.clone()),
            root,
            cargo_out_dir: cargo.out_dir.clone(),
            cargo_builds: cargo.out_dir.as_deref().and_then(builds_around),
        }
    }

    /// The path inside this script's `OUT_DIR`, if that is where it is.
    pub fn generated<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(self.cargo_out_dir.as_ref()?).ok()
    }

    /// The path from the crate's root, unless it is elsewhere or is something that a build made.
    pub fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        let builds = self.cargo_builds.as_ref();
        if self.generated(path).is_some() || builds.is_some_and(|builds| path.starts_with(builds)) {
            return path;
        }
        let inside = path
            .strip_prefix(&self.root)
            .or_else(|_| path.strip_prefix(&self.real_root));
        inside.unwrap_or(path)
    }

    /// Where a source's preprocessed text goes.
    pub fn output(&self, source: &Path, out_dir: &Path) -> PathBuf {
        let source = self.relative(source);
        let name = match (self.generated(source), source.parent(), source.file_name()) {
            (Some(inside), ..) => inside.to_owned(),
            (_, Some(directory), Some(name)) if source.is_absolute() => {
                let above = self.above_root(directory);
                above
                    .unwrap_or_else(|| Path::new("..").join(last_name(directory)))
                    .join(name)
            }
            _ => source.to_owned(),
        };
        let output = Job::mirrored(&name, out_dir).output.unwrap_or_default();
        if !name.starts_with("..") {
            return output;
        }
        let directory = self.root.join(source).with_file_name("");
        numbered(output, directory.canonicalize().unwrap_or(directory))
    }

    /// Makes paths in the crate relative, and has markers name the other directories by a label.
    pub fn hide_locations(&self, options: &mut Options, sources: &[PathBuf]) {
        for directory in &mut options.include_dirs {
            *directory = self.relative(directory).to_owned();
        }
        let source_dirs = sources
            .iter()
            .filter_map(|source| self.relative(source).parent());
        let directories = options
            .include_dirs
            .iter()
            .map(PathBuf::as_path)
            .chain(source_dirs);
        let mut map: Vec<_> = directories
            .filter(|directory| directory.is_absolute())
            .map(|directory| (directory.to_owned(), self.label(directory)))
            .collect();
        // For `#include HEADER`, where `define` gave an absolute path.
        map.push((self.root.clone(), PathBuf::new()));
        map.extend(
            self.cargo_out_dir
                .clone()
                .map(|out_dir| (out_dir, "<out>".into())),
        );
        let tree = match &mut options.system_headers {
            SystemHeaders::Sysroot(root) => Some((root, "<sysroot>", "usr/include")),
            SystemHeaders::Toolchain(prefix) => Some((prefix, "<toolchain>", "include")),
            _ => None,
        };
        if let Some((tree, label, headers)) = tree {
            *tree = self.relative(tree).to_owned();
            let label = Path::new(label).join(headers);
            // An installed toolchain's links lead to a tree of its own.
            let linked = compiler_tree(&self.root.join(&*tree));
            let linked = linked.filter(|linked| *linked != self.root.join(&*tree));
            let below_prefix = linked.as_ref().and_then(|linked| {
                let real = self.root.join(&*tree).canonicalize().ok()?;
                Some(tree.join(linked.strip_prefix(real).ok()?))
            });
            let trees = [Some(tree.clone()), linked, below_prefix]
                .into_iter()
                .flatten();
            let trees = trees.filter(|tree| tree.is_absolute());
            map.extend(trees.map(|tree| (tree.join(headers), label.clone())));
        }
        // With a final `/` only whole names match, and in sorted order the longest comes last to win.
        let mut map = BinaryHeap::from(map).into_sorted_vec();
        map.dedup();
        options.prefix_map = map
            .into_iter()
            .map(|(old, new)| (old.join(""), new.join("")))
            .collect();
    }

    fn label(&self, directory: &Path) -> PathBuf {
        if let Some(inside) = self.generated(directory) {
            return Path::new("<out>").join(inside);
        }
        self.above_root(directory)
            .unwrap_or_else(|| format!("<{}>", last_name(directory).display()).into())
    }

    /// A directory above the root is named by `..`, as its own name may be the checkout's.
    fn above_root(&self, directory: &Path) -> Option<PathBuf> {
        let below = self
            .root
            .strip_prefix(directory)
            .or_else(|_| self.real_root.strip_prefix(directory));
        Some(below.ok()?.components().map(|_| "..").collect())
    }
}

fn last_name(directory: &Path) -> &Path {
    directory.file_name().unwrap_or_default().as_ref()
}

/// Cargo promises nothing about how deep `OUT_DIR` is. It tags the directory that it builds in as a
/// cache if it made it, and in each of its layouts the scripts' directories are under a `build`.
fn builds_around(out_dir: &Path) -> Option<PathBuf> {
    let above = out_dir.ancestors().skip(1);
    let mut above = above.take_while(|directory| !directory.join("Cargo.toml").exists());
    let tagged = above
        .clone()
        .find(|directory| directory.join("CACHEDIR.TAG").exists());
    let builds = tagged.or_else(|| above.find(|directory| directory.ends_with("build")));
    builds.map(Path::to_owned)
}

/// Sources in different directories outside the crate can end alike. The first keeps the name, and
/// the directory of each later one gains a number, which doesn't depend on where they are.
fn numbered(output: PathBuf, source_directory: PathBuf) -> PathBuf {
    // A script's builds share their output directory.
    static OWNERS: LazyLock<Mutex<crate::Map<PathBuf, Vec<PathBuf>>>> =
        LazyLock::new(Mutex::default);
    let mut owners = OWNERS.lock().expect("nothing panics with the lock");
    let owners = owners.entry(output.clone()).or_default();
    let known = owners.iter().position(|owner| *owner == source_directory);
    let index = known.unwrap_or_else(|| {
        owners.push(source_directory);
        owners.len() - 1
    });
    match (index, output.parent(), output.file_name()) {
        (1.., Some(directory), Some(name)) => {
            let mut directory = directory.as_os_str().to_owned();
            directory.push(format!("~{}", index + 1));
            Path::new(&directory).join(name)
        }
        _ => output,
    }
}
