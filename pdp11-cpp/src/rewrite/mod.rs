//! Reading old sources and rewriting them, as `cargo pdp11` does.
//!
//! Gather the [`Sources`], and give them to a tool. A tool that rewrites changes no file: it gives a
//! [`Rewrite`], which can be shown as a patch or written.
//!
//! ```
//! use pdp11_cpp::rewrite::{Sources, Specialize};
//!
//! let dir = tempfile::tempdir()?;
//! std::fs::write(dir.path().join("a.c"), "#if defined(vax) || defined(sun)\nbig\n#endif\n")?;
//! let mut options = pdp11_cpp::Options::default();
//! options.working_dir = Some(dir.path().into());
//! options.undefines.push("vax".into());
//!
//! let rewrite = Specialize::default().run(&Sources::gather(&options, ["a.c"])?);
//! assert_eq!(rewrite.files[0].text(), b"#if defined(sun)\nbig\n#endif\n");
//! rewrite.write()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backport;
mod changes;
mod draft;
mod edit;
mod mentions;
mod outline;
mod patch;
mod rename;
mod sources;
mod specialize;
mod write;

pub use backport::backport;
pub use changes::{FileChange, Refusal, Rewrite};
pub use edit::Edit;
pub use mentions::{Mention, MentionKind, mentions, tested_names};
pub use rename::{BadRename, Clash, Meanings, Renamer};
pub use sources::Sources;
pub use specialize::Specialize;
