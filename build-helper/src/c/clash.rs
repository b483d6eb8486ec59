//! Finds the names in one file that the toolchain can't tell apart.

use super::occurrence::{Entity, Occurrence, Role, linked};
use crate::{Map, Set};

/// Two spellings that become one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clash<'t> {
    pub first: Occurrence<'t>,
    pub second: Occurrence<'t>,
    /// How many bytes count: 7 for the assembler and the linker, and 8 for the compiler.
    pub significant: usize,
}

impl Clash<'_> {
    /// Whether the program can come out wrong with no word from the compiler.
    ///
    /// The other clashes are either refused by the compiler or harmless, as when a local is
    /// misspelled after its eighth byte, or two headers declare functions that are never called.
    pub fn is_silent_fault(&self) -> bool {
        let is_captured = self.second.role == Role::Use
            && self.first.entity == Entity::Local
            && self.second.entity != Entity::Undeclared;
        self.significant == 7 || is_captured
    }
}

/// Each pair of spellings that clash, once. Those of symbols come first.
pub(crate) fn clashes<'t>(occurrences: &[Occurrence<'t>]) -> Vec<Clash<'t>> {
    let (mut found, mut seen) = (Vec::new(), Set::default());
    let mut add = |first: Occurrence<'t>, second: Occurrence<'t>, significant| {
        let clash = Clash {
            first,
            second,
            significant,
        };
        let pair = (first.name.min(second.name), first.name.max(second.name));
        if first.name != second.name && seen.insert((pair, clash.is_silent_fault())) {
            found.push(clash);
        }
    };
    let mut symbols = Map::default();
    for &second in occurrences {
        if second.name.len() >= 7 && second.entity.has_symbol() && second.role != Role::Declaration
        {
            add(
                *symbols.entry(linked(second.name)).or_insert(second),
                second,
                7,
            );
        }
    }
    for &second in occurrences {
        if let Some(first) = second.mistaken_for {
            add(occurrences[first], second, 8);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::c::occurrences;

    /// The significant length of each clash, and whether it is a silent fault.
    fn verdicts(text: &str) -> Vec<(usize, bool)> {
        let found = clashes(&occurrences(text.as_bytes()));
        let verdict = |clash: &Clash| (clash.significant, clash.is_silent_fault());
        found.iter().map(verdict).collect()
    }

    #[test]
    fn symbols_that_agree_in_seven_bytes_are_faults() {
        for text in [
            "int counter_a, counter_b;",
            "int counter, counter1;",
            "static abcdefg1() {} main() { abcdefg2(); }",
            "f() { extern abcdefg1; abcdefg1++; } g() { abcdefg2(); }",
        ] {
            assert_eq!(verdicts(text)[0], (7, true), "{text}");
        }
    }

    #[test]
    fn a_local_that_captures_another_name_is_a_fault() {
        let text = "int counter_a; f(counter_b) { return counter_a; }";
        assert_eq!(verdicts(text), [(8, true)]);
    }

    #[test]
    fn names_that_the_compiler_keeps_apart_do_not_clash() {
        for text in [
            "f() { int abcdefg1, abcdefg2; static abcdefg3; } int abcdefg4;",
            "f(counter_a) { counter_a++; } g(counter_b) { counter_b++; }",
            "struct counter_a { int counter_b; } counter_c; f() { counter_d: goto counter_d; }",
            "f() { goto finished1; finished1:; } g() { finished2:; }",
            "extern abcdefg1(), abcdefg2(); f() { abcdefg2(); }",
        ] {
            assert_eq!(verdicts(text), [], "{text}");
        }
    }

    #[test]
    fn other_clashes_are_found_but_left_to_the_compiler() {
        for text in [
            "f() { int counter_a, counter_b; }",
            "f(counter_a) { counter_b++; }",
            "struct s { int counter_a, counter_b; };",
            "struct counter_a { int a; }; struct counter_b { int b; };",
            "f() { goto finished1; finished2:; }",
            "extern counter_a, counter_b;",
        ] {
            assert_eq!(verdicts(text), [(8, false)], "{text}");
        }
    }
}
