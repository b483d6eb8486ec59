//! The commands of `cargo xtask`, as a library so that the tests run the same code.

pub mod arm;
pub mod bench;
pub mod ci;
pub mod compare;
pub mod corpus;
pub mod generate;
pub mod golden;
pub mod install;
pub mod process;
pub mod project;
pub mod rebuild;
