//! Preprocesses a file to standard output through the library.
//!
//! `cargo xtask bench` times this for the settings that the command line lacks.

use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let path = words.next().ok_or("usage: library FILE [portable] [map]")?;
    let mut options = pdp11_cpp::Options::default();
    for word in words {
        match word.as_str() {
            "portable" => options.vector_scan = false,
            "map" => options.source_map = true,
            _ => return Err(format!("unknown setting {word}").into()),
        }
    }
    let report = options.preprocess_file(path, io::stdout())?;
    for diagnostic in &report.diagnostics {
        eprintln!("{diagnostic}");
    }
    if let Some(map) = &report.source_map {
        eprintln!("{} expansions", map.expansions().count());
    }
    if report.is_success() {
        Ok(())
    } else {
        Err("preprocessing failed".into())
    }
}
