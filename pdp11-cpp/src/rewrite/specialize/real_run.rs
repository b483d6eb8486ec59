//! Takes the verdict on every conditional from real runs.

use std::io;

use rustc_hash::FxHashMap;

use super::Decisions;
use super::condition::Verdict;
use crate::identity::FileIdentity;
use crate::rewrite::draft::Draft;
use crate::rewrite::outline::{EntryKind, Outlines};
use crate::rewrite::sources::{Key, Sources};
use crate::source::FileId;
use crate::{EventKind, Position, Session, Severity};

/// For the directive at each place of a file, whether its arm was live, unless the runs disagree.
type Branches = FxHashMap<Position, Option<bool>>;

fn note(branches: &mut Branches, directive: Position, is_taken: Option<bool>) {
    let known = branches.entry(directive).or_insert(is_taken);
    *known = known.filter(|_| *known == is_taken);
}

/// Runs each source.
///
/// A header that the other sources include is resolved as far as all their runs agree.
pub(super) fn decide(outlines: &Outlines) -> Vec<Decisions> {
    let sources = outlines.sources;
    let mut options = sources.options().clone();
    (options.list_events, options.list_missed, options.warnings) = (true, false, false);
    let session = Session::new(&options);
    let runs = sources.in_parallel(sources.operands.iter(), |&source| {
        Run::of(source, sources, &session)
    });

    let mut as_header: FxHashMap<&Key, Branches> = FxHashMap::default();
    for (header, branches) in runs.iter().flat_map(|run| &run.headers) {
        let merged = as_header.entry(header).or_default();
        branches
            .iter()
            .for_each(|(&directive, &is_taken)| note(merged, directive, is_taken));
    }
    let decide_one = |(&file, run): (&FileId, &Run)| {
        let (mut draft, outline) = (Draft::default(), outlines.get(file));
        let included = as_header.get(&sources.key(file));
        if let (None, Some(failure)) = (included, &run.failure) {
            draft.refuse_file(
                file,
                format!("a real run fails, so it can't decide the conditionals\n{failure}"),
            );
            return Decisions {
                draft,
                ..Decisions::default()
            };
        }
        let branches = included.unwrap_or(&run.own);
        let regular = outline.entries.iter().enumerate().filter(|(_, entry)| matches!(entry.kind, EntryKind::Conditional { arms, .. } if arms.is_regular));
        let verdicts = regular.filter_map(|(index, entry)| {
            let is_taken = (*branches.get(&sources.lines(file).position(entry.keyword))?)?;
            Some((index, Verdict::Decided(is_taken)))
        });
        Decisions {
            verdicts: verdicts.collect(),
            ..Decisions::default()
        }
    };
    sources.operands.iter().zip(&runs).map(decide_one).collect()
}

#[derive(Default)]
struct Run {
    own: Branches,
    headers: Vec<(Key, Branches)>,
    /// Its first error.
    failure: Option<String>,
}

impl Run {
    fn of(source: FileId, sources: &Sources, session: &Session) -> Self {
        let path = sources.path(source);
        let report = match session.preprocess_file(path, io::sink()) {
            Ok(report) => report,
            Err(error) => {
                return Self {
                    failure: Some(error.to_string()),
                    ..Self::default()
                };
            }
        };
        let mut files: FxHashMap<_, Branches> = FxHashMap::default();
        for event in &report.events {
            if let (EventKind::Branch { is_taken }, false) = (&event.kind, event.is_in_replacement)
            {
                note(
                    files.entry(&event.span.file).or_default(),
                    event.span.start,
                    Some(*is_taken),
                );
            }
        }
        let own = files.remove(path).unwrap_or_default();
        let identity = |path| FileIdentity::of_path(&sources.options().on_disk(path));
        let headers = files
            .into_iter()
            .filter_map(|(path, branches)| Some((Key::Disk(identity(path)?), branches)));
        let failure = report
            .diagnostics
            .iter()
            .find(|one| one.severity == Severity::Error);
        Self {
            own,
            headers: headers.collect(),
            failure: failure.map(ToString::to_string),
        }
    }
}
