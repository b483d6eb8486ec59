//! Stand-ins for the toolchain's passes, run as `stand-in TREE PASS ARGUMENTS...`.
//!
//! They compile nothing. They record their arguments in `TREE/calls`, write files of the right
//! formats, and mislead as the real passes do. `TREE/fault` may hold a pass's name and one of
//! `crashes`, `writes-nothing`, `writes-half` or `waits`.
//!
//! In their C, `name(` defines a function at the start of a line and calls one elsewhere, and
//! `nosuch` is an error. In their assembler, `bad` is an error.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::{ExitCode, id};

const DEFINED: u8 = 0o42;
const UNDEFINED: u8 = 0o40;
const ARCHIVE: [u8; 2] = 0o177545_u16.to_le_bytes();

/// The file that a pass writes, its content, and whether the pass then succeeds.
type Work<'a> = (&'a str, Vec<u8>, bool);

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let (tree, pass, arguments) = (Path::new(words[0]), words[1], &words[2..]);
    let record = |line: String| {
        let calls = OpenOptions::new()
            .append(true)
            .create(true)
            .open(tree.join("calls"));
        calls.unwrap().write_all(line.as_bytes()).unwrap();
    };
    let universe = std::env::var("PDP11_UNIVERSE")
        .ok()
        .filter(|_| pass == "ld");
    let universe = universe.map(|name| format!(" for {name}"));
    record(format!(
        "{pass} {}{}\n",
        arguments.join(" "),
        universe.unwrap_or_default()
    ));

    let fault = fs::read_to_string(tree.join("fault")).unwrap_or_default();
    let fault = fault.trim().strip_prefix(pass).unwrap_or_default().trim();
    match fault {
        "crashes" => std::process::abort(),
        "writes-nothing" => return ExitCode::SUCCESS,
        "waits" => {
            std::thread::sleep(std::time::Duration::from_millis(400));
            record("waited\n".into());
        }
        _ => {}
    }
    let (output, mut bytes, succeeded) = match (pass, arguments) {
        ("c0", [input, trees, strings, ..]) => {
            fs::write(strings, "").unwrap();
            first_pass(&text(input), trees)
        }
        ("c1", [trees, _, output]) => (*output, second_pass(&text(trees)).into(), true),
        ("c2", [input, output]) => (*output, (text(input) + "/ optimised\n").into(), true),
        ("as", ["-u", "-o", output, input]) => assemble(input, output),
        ("ld", _) => link(arguments),
        ("ar", ["rc", output, files @ ..]) => (*output, archive(files), true),
        ("ranlib", [path]) => (*path, indexed(path), true),
        ("objcopy", ["-O", "binary", input, output]) => {
            (*output, parse(&fs::read(input).unwrap()).0.to_vec(), true)
        }
        ("apsim", ["-u", universe, _, arguments @ ..]) => {
            println!("{universe}: {}", arguments.join(" "));
            return ExitCode::from(if arguments.contains(&"fail") { 3 } else { 0 });
        }
        _ => panic!("{pass} takes no {arguments:?}"),
    };
    if fault == "writes-half" {
        bytes.truncate(bytes.len() / 2);
    }
    fs::write(output, bytes).unwrap();
    ExitCode::from(u8::from(!succeeded))
}

fn text(path: &str) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned()
}

/// It blames lines by the markers.
fn first_pass<'a>(source: &str, trees: &'a str) -> Work<'a> {
    let (mut file, mut number, mut succeeded) = (String::new(), 0, true);
    for line in source.lines() {
        number += 1;
        if let Some((line, name)) = line.strip_prefix("# ").and_then(|it| it.split_once(' ')) {
            number = line.parse::<usize>().unwrap() - 1;
            file = format!("{:.63}:", name.trim_matches('"'));
        } else if line.contains("nosuch") || line.starts_with("void") {
            let complaint = if line.starts_with("void") {
                "Expression syntax"
            } else {
                "nosuch undefined"
            };
            eprintln!("{file}{number}: {complaint}\n{file}{number}: {complaint}");
            succeeded = false;
        } else if line.contains("=-") {
            eprintln!("{file}{number}: Warning: -= operator assumed");
        }
    }
    (trees, source.into(), succeeded)
}

fn second_pass(source: &str) -> String {
    let mut assembly = String::new();
    for line in source.lines().filter(|line| !line.trim().is_empty()) {
        assembly += &format!("/ {line}\n");
        for (end, _) in line.match_indices('(') {
            let mut words = line[..end].rsplit(|it: char| !it.is_alphanumeric() && it != '_');
            let name = words.next().unwrap();
            assembly += &match name.len() {
                0 => continue,
                length if length == end => format!("_{name}:\n"),
                _ => format!("jsr pc,_{name}\n"),
            };
        }
    }
    assembly + ".data\n"
}

/// It rejects markers, repeats itself, and writes the object even after an error.
fn assemble<'a>(input: &str, output: &'a str) -> Work<'a> {
    let (source, mut symbols, mut errors) = (text(input), Vec::new(), String::new());
    let mut code = source.clone().into_bytes();
    for (index, line) in source.lines().enumerate() {
        let line = line.split('/').next().unwrap().trim();
        if line.starts_with('#') || line.contains("bad") {
            errors += &format!("as: {input}:{}: bad expression\n", index + 1).repeat(3);
        } else if let Some(size) = line.strip_prefix(".=.+") {
            code = vec![0; usize::from_str_radix(size, 8).unwrap()];
        } else if let Some((name, _)) = line.split_once(':') {
            symbols.push((format!("{name:.8}"), DEFINED));
        } else if let Some(name) = line.strip_prefix("jsr pc,") {
            symbols.push((format!("{name:.8}"), UNDEFINED));
        }
    }
    if !errors.is_empty() {
        eprintln!("{errors}as: 3 error(s)");
    }
    (output, aout(0o407, code, &symbols), errors.is_empty())
}

/// It is silent on a second definition, complains on standard output, writes its output even after
/// an error, and deletes `l.out`. Only a name that starts with `missing` is undefined.
fn link<'a>(arguments: &[&'a str]) -> Work<'a> {
    let at = arguments.iter().position(|word| *word == "-o").unwrap();
    let (mut code, mut undefined) = (Vec::new(), Vec::new());
    for file in &arguments[at + 2..] {
        let bytes = fs::read(file).unwrap();
        if !bytes.starts_with(&ARCHIVE) {
            let (text, symbols) = parse(&bytes);
            code.extend(text);
            undefined.extend(
                symbols
                    .into_iter()
                    .filter(|name| name.starts_with("_missing")),
            );
        }
    }
    _ = fs::remove_file("l.out");
    if !undefined.is_empty() {
        println!("Undefined:\n{}\n_end", undefined.join("\n"));
    }
    let magic = if arguments.contains(&"-n") {
        0o410
    } else {
        0o407
    };
    let mut program = aout(magic, code.clone(), &[]);
    program.truncate(16 + code.len());
    program[14] = 1;
    (arguments[at + 1], program, undefined.is_empty())
}

/// It passes over a file that it can't open.
fn archive(files: &[&str]) -> Vec<u8> {
    let members = files
        .iter()
        .filter_map(|file| Some(member(file.rsplit('/').next()?, &fs::read(file).ok()?)));
    ARCHIVE.into_iter().chain(members.flatten()).collect()
}

/// It leaves a file in the working directory, and fails on a large archive.
fn indexed(path: &str) -> Vec<u8> {
    let old = fs::read(path).unwrap();
    let definitions = old
        .windows(4)
        .filter(|it| *it == [DEFINED, 0, 0, 0])
        .count();
    assert!(definitions <= 700, "symbol table overflow");
    fs::write("__.SYMDEF", "").unwrap();
    [&ARCHIVE, &member("__.SYMDEF", &[])[..], &old[2..]].concat()
}

/// The name is cut to 14 bytes, and the time and the owner differ from run to run.
fn member(name: &str, content: &[u8]) -> Vec<u8> {
    let size = [(content.len() >> 16) as u16, content.len() as u16].map(u16::to_le_bytes);
    let stamp = [id().to_le_bytes(); 2];
    let name = format!("{name:\0<14.14}");
    [
        name.as_bytes(),
        stamp.as_flattened(),
        size.as_flattened(),
        content,
    ]
    .concat()
}

fn aout(magic: u16, mut code: Vec<u8>, symbols: &[(String, u8)]) -> Vec<u8> {
    code.resize(code.len().next_multiple_of(2), b'\n');
    let header = [
        magic,
        code.len() as u16,
        0,
        0,
        12 * symbols.len() as u16,
        0,
        0,
        0,
    ];
    let header = header.map(u16::to_le_bytes);
    let mut bytes = [header.as_flattened(), &code, &vec![0; code.len()]].concat();
    for (name, kind) in symbols {
        bytes.extend(format!("{name:\0<8}").bytes().chain([*kind, 0, 0, 0]));
    }
    bytes
}

/// The text, and the names of the symbols.
fn parse(object: &[u8]) -> (&[u8], Vec<String>) {
    let size = usize::from(u16::from_le_bytes([object[2], object[3]]));
    let symbols = object.get(16 + 2 * size..).unwrap_or_default().chunks(12);
    let names = symbols.map(|symbol| String::from_utf8_lossy(&symbol[..8]).replace('\0', ""));
    (&object[16..16 + size], names.collect())
}
