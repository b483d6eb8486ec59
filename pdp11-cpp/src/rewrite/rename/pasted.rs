//! The names that pasting makes, and the words that it makes them of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Effects, Paste, formal};
use super::index::{Index, WordId, is_assembler, is_header};
use crate::scan::class::NameBytes;
use crate::source::Extent;
use crate::{Session, SourceMap, Span};

#[derive(Default)]
pub(super) struct Pasted {
    /// The places at which each name is made.
    pub wholes: FxHashMap<Vec<u8>, Vec<Extent>>,
    /// The places at which each word becomes part of another.
    pub parts: FxHashMap<Vec<u8>, Vec<Extent>>,
    /// The C names to which assembler adds the `_` by pasting. Renaming keeps those right.
    pub c_names: FxHashSet<WordId>,
}

/// A pasted name in the output of a run, as the spelling and the place of each piece.
type Pieces = Vec<(Vec<u8>, Span)>;

impl Pasted {
    /// The bodies tell of every arm. Real runs add what only expansion shows, such as `ID(a)b`.
    pub fn new(index: &Index, effects: &Effects) -> Self {
        let (mut pasted, mut suspects) = (Self::default(), FxHashSet::<usize>::default());
        for (number, file) in index.files.iter().enumerate() {
            let pastes = effects.pastes(index, number);
            let mut touching = file.found.touching.iter();
            let is_macro = |&call: &u32| {
                let name = file.spelling(file.found.calls[call as usize].name);
                !index.definitions_for(name, number).is_empty()
            };
            if !pastes.is_empty() || touching.any(is_macro) {
                suspects.extend(&file.readers);
            }
            for paste in pastes {
                pasted.add(index, paste);
            }
        }
        pasted.add_real_runs(index, suspects);
        pasted
    }

    fn add(&mut self, index: &Index, Paste { pieces, place }: Paste) {
        let serves_assembler = index.files[place.file].serves_assembler;
        match pieces[..] {
            [] | [_] => return,
            [first, name] if serves_assembler && index.spelling(first) == b"_" => {
                self.c_names.insert(name);
                return;
            }
            _ => {}
        }
        let literal = pieces.iter().filter(|&&id| formal(index, id).is_none());
        for &piece in literal.clone() {
            note(&mut self.parts, index.spelling(piece), index.extent(piece));
        }
        if literal.count() == pieces.len() {
            let whole = Vec::from_iter(pieces.iter().map(|&id| index.spelling(id))).concat();
            self.add_whole(&whole, index.extent(place), serves_assembler);
        }
    }

    fn add_whole(&mut self, name: &[u8], place: Extent, is_symbol: bool) {
        note(&mut self.wholes, name, place);
        if let Some(c_name) = name.strip_prefix(b"_").filter(|_| is_symbol) {
            note(&mut self.wholes, c_name, place);
        }
    }

    fn add_real_runs(&mut self, index: &Index, suspects: FxHashSet<usize>) {
        let sources = index.sources;
        let mut options = sources.options().clone();
        (options.source_map, options.list_missed) = (true, false);
        (options.max_diagnostics, options.format) = (0, Default::default());
        let session = Session::new(&options);
        let mut paths = Vec::from_iter(
            suspects
                .iter()
                .map(|&at| sources.path(sources.operands[at])),
        );
        paths.retain(|path| !is_header(path));
        paths.sort();
        let found = sources.in_parallel(paths, |path| {
            let mut text = Vec::new();
            let report = session.preprocess_file(path, &mut text).ok();
            let map = report.and_then(|report| report.source_map);
            let names = map.map(|map| pasted_in(&map, &text));
            (is_assembler(path), names.unwrap_or_default())
        });
        let known = FxHashSet::from_iter(self.wholes.keys().cloned());
        let extent = |span: &Span| {
            let file = *index.by_path.get(&span.file)?;
            let start = sources.lines(file).in_clean_text(span.bytes.start)?;
            let end = start + 1;
            Some(Extent { file, start, end })
        };
        for (is_symbol, names) in found {
            for pieces in names {
                let whole = Vec::from_iter(pieces.iter().flat_map(|(text, _)| text).copied());
                let is_c_name =
                    is_symbol && matches!(&pieces[..], [(first, _), _] if first == b"_");
                if is_c_name || known.contains(&whole) {
                    continue;
                }
                let places = pieces
                    .iter()
                    .filter_map(|(text, span)| Some((text, extent(span)?)));
                for (position, (text, place)) in places.enumerate() {
                    if position == 0 {
                        self.add_whole(&whole, place, is_symbol);
                    }
                    if *text != whole {
                        note(&mut self.parts, text, place);
                    }
                }
            }
        }
    }
}

fn note(table: &mut FxHashMap<Vec<u8>, Vec<Extent>>, name: &[u8], place: Extent) {
    table.entry(name.to_vec()).or_default().push(place);
}

/// The pasted names in a run's output, and those that were then expanded as macros.
fn pasted_in(map: &SourceMap, text: &[u8]) -> Vec<Pieces> {
    let is_in_name = |at: usize| {
        text.get(at)
            .is_some_and(|&byte| NameBytes::new(false).has(byte))
    };
    let mut seams = map.seams();
    seams.retain(|&at| at > 0 && is_in_name(at - 1) && is_in_name(at));
    let mut names = Vec::new();
    for seams in seams.chunk_by(|&one, &next| (one..next).all(is_in_name)) {
        let (first, last) = (seams[0], seams[seams.len() - 1]);
        let start = first - (0..first).rev().take_while(|&at| is_in_name(at)).count();
        let end = last + (last..).take_while(|&at| is_in_name(at)).count();
        let bounds = [&[start], seams, &[end]].concat();
        let piece =
            |pair: &[usize]| Some((text[pair[0]..pair[1]].to_vec(), map.spelling(pair[0])?));
        names.push(bounds.windows(2).filter_map(piece).collect());
    }
    for call in map.expansions().filter(|call| call.call().is_none()) {
        let place = call.chain().find_map(|link| link.call());
        names.extend(place.map(|place| vec![(call.name().into(), place)]));
    }
    names
}
