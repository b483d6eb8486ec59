//! Asserts the invariants for every `.c` file of a tree: `check_tree TREE [INCLUDE_DIR...]`.

use camino::Utf8Path;
use pdp11_cpp::Options;
use pdp11_cpp_tests::invariants::{annotations_come_off, fast_paths_change_nothing, map_is_true};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let tree = words
        .next()
        .ok_or("usage: check_tree TREE [INCLUDE_DIR...]")?;
    let mut options = Options::default();
    options.include_dirs = words.map(Into::into).collect();
    options.working_dir = Some(tree.clone().into());

    let (mut files, mut bytes, mut calls, mut joined) = (0, 0, 0, 0);
    for file in xtask::project::c_files(Utf8Path::new(&tree))? {
        let (name, source) = (
            file.to_string_lossy(),
            std::fs::read(Utf8Path::new(&tree).join_os(&file))?,
        );
        fast_paths_change_nothing(&options, &name, &source);
        annotations_come_off(&options, &name, &source);
        let checked = map_is_true(&options, &name, &source);
        files += 1;
        bytes += checked.exact_bytes;
        calls += checked.calls;
        joined += checked.joined_calls;
    }
    println!(
        "{files} files, {bytes} exact bytes, {calls} call spans, {joined} calls of a joined name"
    );
    Ok(())
}
