//! Seeded properties of generated programs.

use std::io::{self, Read};

use pdp11_cpp::{Batch, Dialect, Format, Job, Options, Problem, Report};
use pdp11_cpp_tests::Sandbox;
use pdp11_cpp_tests::invariants::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xtask::generate::{Program, Scope};

/// The size of the pieces in which the main file is read.
const PIECE: usize = 128 << 10;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1978),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn dialects() -> impl Strategy<Value = Dialect> {
    prop::sample::select(Dialect::ALL)
}

fn program(seed: u64, dialect: Dialect) -> (Options, Vec<u8>) {
    let program = Program::generate(seed, Scope::Whole);
    let mut options = Options::default();
    options.dialect = dialect;
    // A few programs recurse, and this ends them soon.
    options.max_expansion = 20_000;
    options.keep_comments = program.keep_comments;
    options.line_markers = program.line_markers;
    options.include_dirs.push(".".into());
    options.virtual_headers.extend(
        program
            .headers
            .into_iter()
            .map(|(name, text)| (name.into(), text)),
    );
    (options, program.main)
}

/// Text in which replacements often join with what is around them.
fn soup(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

const BODY: &[&str] = &[
    "a", "b", "(a)", "(b)", " ", "+", "/", "*", ".", "1", "x", "/**/", "g(a)", "g(b,a)", "h(a,b)",
    "g", "K", "L", "(", ")", ",", "\"a\"", "'", "__LINE__", "0x", "$",
];
const CONSTANT: &[&str] = &["L", " ", "+", "/", "*", ".", "1", "x", "0x", "$", "(", "g"];
const CALLS: &[&str] = &[
    "f(x,y)", "f(", "g(", "h(", ")", ")", ",", "g(K)", "g(*p)", "g()", "h(1,L)", "K", "L", "g",
    " ", " ", "\n", "1", ".", "x", "/", "*", "$", "\",\"", "(", "\n#",
];

struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 + self.0.len() % self.1);
        self.0.read(&mut buffer[..length])
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn fast_paths_change_no_result(seed: u64, dialect in dialects()) {
        let (options, main) = program(seed, dialect);
        // Repeated, so that headers are recorded and then replayed.
        fast_paths_change_nothing(&options, "main.c", &main.repeat(3));
    }

    #[test]
    fn the_map_is_true_and_annotations_come_off(seed: u64, dialect in dialects()) {
        let (options, main) = program(seed, dialect);
        map_is_true(&options, "main.c", &main);
        annotations_come_off(&options, "main.c", &main);
    }

    #[test]
    fn padding_only_moves_the_output(seed: u64, dialect in dialects(), shift in 0..1500usize, crosses_piece: bool) {
        let (mut options, main) = program(seed, dialect);
        (options.keep_comments, options.line_markers) = (false, false);
        let padding = b"-".repeat(if crosses_piece { PIECE - shift } else { shift });
        let (plain, _) = run(&options, "main.c", &[b"\n", &main[..]].concat());
        let (padded, _) = run(&options, "main.c", &[&padding[..], b"\n", &main].concat());
        assert_same(&plain, &padded[padding.len()..], "padded");
    }

    #[test]
    fn a_piece_may_end_inside_a_line(seed: u64, dialect in dialects(), shift in 0..200usize) {
        let (mut options, main) = program(seed, dialect);
        (options.keep_comments, options.line_markers) = (false, false);
        let text = [&b";f(1, 'a, b') /* c, d */ id (\"e f\", g) "[..], &main].concat();
        options.defines = vec!["f(a,b)=b a".into(), "id(a,b)=a".into()];
        let padding = b"-".repeat(PIECE - shift);
        let (padded, _) = run(&options, "main.c", &[&padding[..], &text].concat());
        assert_same(&run(&options, "main.c", &text).0, &padded[padding.len()..], "padded");
    }

    #[test]
    fn how_a_pipe_splits_the_input_changes_nothing(seed: u64, dialect in dialects(), most in 1..700usize) {
        let (options, main) = program(seed, dialect);
        let mut text = Vec::new();
        let report = options.preprocess("main.c", Trickle(&main, most), &mut text).unwrap();
        let (whole, whole_report) = run(&options, "main.c", &main);
        assert_same(&whole, &text, "trickled");
        prop_assert_eq!(report.diagnostics, whole_report.diagnostics);
    }

    #[test]
    fn crlf_a_byte_order_mark_and_padding_change_nothing(seed: u64, dialect in dialects()) {
        let (options, main) = program(seed, dialect);
        let saved_on_windows = |text: &[u8]| {
            let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
            [b"\xef\xbb\xbf", &lines.join(&b"\r\n"[..])[..], b"\x1a\0\0"].concat()
        };
        let mut windows = options.clone();
        windows.virtual_headers.values_mut().for_each(|text| *text = saved_on_windows(text));
        let (clean, report) = run(&options, "main.c", &main);
        let (other, other_report) = run(&windows, "main.c", &saved_on_windows(&main));
        assert_same(&clean, &other, "CRLF");
        // Only the offsets on disk differ.
        let texts = |report: Report| Vec::from_iter(report.diagnostics.iter().map(ToString::to_string));
        prop_assert_eq!(texts(report), texts(other_report));
        map_is_true(&windows, "main.c", &saved_on_windows(&main));
    }

    #[test]
    fn dumped_macros_read_back_as_themselves(seed: u64, dialect in dialects()) {
        let (mut options, main) = program(seed, dialect);
        (options.keep_comments, options.line_markers) = (false, false);
        let dumping = with(&options, |options| options.format = Format::Macros);
        let (dump, report) = run(&dumping, "main.c", &main);
        assert_same(&dump, &run(&dumping, "main.c", &dump).0, "dumped again");
        if report.is_success() {
            // Defining a macro again draws a warning unless it is the same.
            let (_, again) = run(&options, "main.c", &[main, dump].concat());
            let redefinitions = |report: &Report| report.diagnostics.iter().filter(|one| matches!(one.problem, Problem::Redefined(_))).count();
            prop_assert_eq!((again.error_count, redefinitions(&again)), (0, redefinitions(&report)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn dense_calls_give_one_result_and_a_true_map(
        bodies in [soup(BODY, 5), soup(&BODY[..13], 4), soup(&BODY[..12], 4), soup(CONSTANT, 4), soup(&CONSTANT[1..], 3)],
        calls in prop::collection::vec(soup(CALLS, 8), 8),
        dialect in dialects(),
    ) {
        let heads = ["f(a,b)", "h(a,b)", "g(a)", "K ", "L "];
        let mut source: String = heads.iter().zip(&bodies).map(|(head, body)| format!("#define {head}{body}\n")).collect();
        source.extend(calls.iter().map(|line| format!("{line}))\n")));
        let options = with(&Options::default(), |options| (options.dialect, options.max_expansion) = (dialect, 5000));
        fast_paths_change_nothing(&options, "a.c", source.as_bytes());
        map_is_true(&options, "a.c", source.as_bytes());
        annotations_come_off(&options, "a.c", source.as_bytes());
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_batch_gives_each_file_its_own_result_on_any_number_of_threads(seed: u64, dialect in dialects(), threads in 1..5usize) {
        let (mut options, _) = program(seed, dialect);
        let sandbox = Sandbox::with(&[]);
        options.working_dir = Some(sandbox.root.clone().into());
        let sources: Vec<_> = (0..40).map(|n| (format!("{n}.c"), program(seed.wrapping_add(n), dialect).1)).collect();
        sources.iter().for_each(|(name, text)| sandbox.write(name, text));

        let mut batch = Batch::new(sources.iter().map(|(name, _)| Job::mirrored(name, &sandbox.root)).collect());
        batch.threads = threads.try_into().ok();
        let results = batch.run(&options).unwrap();
        options.replay = false;
        for (((name, source), job), result) in sources.iter().zip(&batch.jobs).zip(results) {
            let (text, report) = run(&options, name, source);
            prop_assert_eq!(std::fs::read(job.output.as_ref().unwrap()).ok(), report.is_success().then_some(text));
            prop_assert_eq!(result.unwrap().diagnostics, report.diagnostics);
        }
    }
}
