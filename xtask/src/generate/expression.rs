//! The expressions of `#if`.

use super::{MACROS, Writer};

const OPERATORS: &[&str] = &[
    "+", "-", "*", "&", "|", "^", "&&", "||", "==", "!=", "<", ">", "<=", ">=", ",",
];
const CONSTANTS: &[&str] = &[
    "0",
    "1",
    "2",
    "7",
    "010",
    "09",
    "0x1f",
    "0XAL",
    "5l",
    "40000",
    "2147483647",
    "'a'",
    "'\\n'",
    "'\\377'",
    "'\\q'",
    "'ab'",
    "unix",
    "nothing",
    "__LINE__",
    "V",
];

impl Writer {
    pub(super) fn expression(&mut self, depth: usize) {
        match if depth > 3 { 0 } else { self.rng.u8(..12) } {
            0 | 1 if self.departs(8) => self.put("id(3)"),
            0 | 1 => self.pick(CONSTANTS),
            2 => {
                let name = MACROS[self.rng.usize(..MACROS.len())].0;
                self.pick(&[&format!("defined({name})"), &format!("defined {name} ")]);
            }
            3 => {
                self.pick(&["- ", "!", "~"]);
                self.expression(depth + 1);
            }
            4 | 5 => {
                self.put("(");
                self.expression(depth + 1);
                self.pick(&[")", ")", ")/3", ")%-5", ")<<(3) ", ")>>(1) "]);
                // Nothing that follows may take the count for its own operand.
                self.pick(&["|0", "&-1"]);
            }
            6 => {
                for separator in ["?", ":", ""] {
                    self.expression(depth + 2);
                    self.put(separator);
                }
            }
            _ => {
                self.expression(depth + 1);
                let operator = OPERATORS[self.rng.usize(..OPERATORS.len())];
                let is_comparison = operator.contains(['<', '>', '=']);
                self.put(operator);
                if self.one_in(6) {
                    self.gap();
                    self.pick(&["", "\\\n"]);
                }
                self.expression(depth + 1);
                if is_comparison && !self.one_in(10) {
                    self.put("&&1");
                }
            }
        }
    }
}
