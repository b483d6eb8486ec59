//! Benchmarks of one file.

use std::fs;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::race::Entrant;
use super::{Bench, inputs};
use crate::compare::Verdict;
use crate::project;

/// The file that a race on one file reads, in the scratch directory.
pub(super) const INPUT: &str = "input.c";
pub(super) const LARGE: usize = 29_000_000;

impl Bench {
    /// The tree's own code, joined, and repeated up to size.
    pub(super) fn large_file(&self) -> Result<()> {
        let (pair, files) = (self.pair(&[])?, project::c_files(&self.tree)?);
        let pieces = files.par_iter().enumerate().map(|(index, file)| {
            let piece = inputs::without_directives(&fs::read(self.tree.as_std_path().join(file))?);
            let name = format!("piece{index}.c");
            fs::write(
                self.scratch.join(&name),
                [inputs::PRELUDE.as_bytes(), &piece].concat(),
            )?;
            let comparison = pair.run(&self.scratch, &[&name], 30)?;
            fs::remove_file(self.scratch.join(name))?;
            let is_clean =
                comparison.verdict() == Verdict::Identical && comparison.ours.stderr.is_empty();
            Ok((is_clean && piece.ends_with(b"\n")).then_some(piece))
        });
        let pieces: Vec<_> = pieces
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        ensure!(
            !pieces.is_empty(),
            "no file of the tree is fit to be joined"
        );
        let mut text = inputs::PRELUDE.as_bytes().to_vec();
        for piece in pieces.iter().cycle() {
            if text.len() >= LARGE {
                break;
            }
            text.extend_from_slice(piece);
        }
        self.one_file("One large file", &text)
    }

    /// Writes the input, checks that ours and the peer agree on it, and gives the output's size.
    pub(super) fn write_input(&self, title: &str, text: &[u8]) -> Result<usize> {
        fs::write(self.scratch.join(INPUT), text)?;
        let comparison = self.pair(&[])?.run(&self.scratch, &[INPUT], 60)?;
        ensure!(
            comparison.verdict() == Verdict::Identical,
            "{title}: {comparison}"
        );
        Ok(comparison.ours.stdout.len())
    }

    /// Times one file in every mode.
    pub(super) fn one_file(&self, title: &str, text: &[u8]) -> Result<()> {
        let output_size = self.write_input(title, text)?;
        let (name, path) = (INPUT, self.scratch.join(INPUT));
        let (ours, library) = (self.ours.as_str(), self.library.as_str());

        let mut entrants = vec![Entrant::new("pdp11-cpp", [ours, name])];
        entrants.extend(
            self.peer
                .iter()
                .map(|peer| Entrant::new("peer", [peer.as_str(), name])),
        );
        for (label, words) in &self.others {
            entrants.push(Entrant::new(
                label,
                words.iter().map(String::as_str).chain([name]),
            ));
        }
        for flag in [
            "-C",
            "-P",
            "-M",
            "-Wall",
            "-K",
            "--dialect=bsd28",
            "--dialect=v7",
            "--dialect=bsd211",
        ] {
            entrants.push(Entrant::new(
                &format!("pdp11-cpp {flag}"),
                [ours, flag, name],
            ));
        }
        entrants.extend([
            Entrant::new("pdp11-cpp < file", [ours]).reading(&path),
            Entrant::new(
                "cat file | pdp11-cpp",
                ["sh", "-c", "cat input.c | \"$0\"", ours],
            ),
            Entrant::new("library", [library, name]),
            Entrant::new("library, no vectors", [library, name, "portable"]),
            Entrant::new("library, source map", [library, name, "map"]),
        ]);
        let sizes = [text.len(), output_size].map(|size| size as f64 / 1e6);
        self.track().race(
            &format!("{title}: {:.1} MB in, {:.1} MB out", sizes[0], sizes[1]),
            &entrants,
        )
    }

    pub(super) fn scaling(&self) -> Result<()> {
        fs::write(self.scratch.join("empty.h"), "")?;
        for shape in inputs::SHAPES {
            let mut entrants = Vec::new();
            for size in [shape.size, shape.size * 10] {
                let name = format!("{size}.c");
                fs::write(self.scratch.join(&name), (shape.text)(size))?;
                entrants.push(Entrant::new(&size.to_string(), [self.ours.as_str(), &name]));
            }
            self.track()
                .race(&format!("Ten times the input: {}", shape.name), &entrants)?;
        }
        Ok(())
    }
}
