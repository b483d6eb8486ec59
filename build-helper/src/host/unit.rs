//! One preprocessed file, as the translation reads it.

use std::ops::Range;

use pdp11_cpp::internal::printable_path;
use pdp11_cpp::{Provenance, SourceMap};

use crate::c::{self, Declarator, Entity, Function, Kind, Occurrence, Role, Token};

/// Keywords of the host that are names to the PDP-11's compiler, and that no flag turns off. Where
/// one is used as a keyword, the parser is shown the word beside it instead.
const LATER_KEYWORDS: [(&str, &str); 4] = [
    ("void", "long"),
    ("signed", "double"),
    ("const", "     "),
    ("volatile", "        "),
];

/// A file's text, made ready to be parsed.
pub(super) struct Source {
    text: Vec<u8>,
    /// The text with later keywords masked. Every token keeps its offset.
    masked: Vec<u8>,
    map: SourceMap,
}

impl Source {
    pub fn new(text: Vec<u8>, map: SourceMap) -> Self {
        let tokens = Vec::from_iter(c::tokens(&text));
        let word = |index: usize| tokens.get(index).map_or(&b""[..], |token| token.text);
        let mut masked = text.clone();
        for (keyword, mask) in LATER_KEYWORDS {
            let uses = (0..tokens.len()).filter(|&index| tokens[index].text == keyword.as_bytes());
            // A name has to be declared somewhere, and there something else follows it.
            let is_keyword_at = |index: usize| {
                matches!(
                    (word(index + 1), word(index + 2)),
                    (b"*" | b")", _) | (b"(", b"*")
                ) || tokens
                    .get(index + 1)
                    .is_some_and(|next| next.kind == Kind::Name)
            };
            let is_parameter_at =
                |index: usize| index > 0 && word(index + 1) == b")" && word(index - 1) == b",";
            if uses
                .clone()
                .all(|index| is_keyword_at(index) && !is_parameter_at(index))
            {
                for token in uses.map(|index| tokens[index]) {
                    masked[token.start..token.end()].copy_from_slice(mask.as_bytes());
                }
            }
        }
        Self { text, masked, map }
    }
}

/// A file's tokens, which are known by their index, and what they mean.
pub(super) struct Unit<'s> {
    pub text: &'s [u8],
    pub tokens: Vec<Token<'s>>,
    pub occurrences: Vec<Occurrence<'s>>,
    pub declarators: Vec<Declarator>,
    pub functions: Vec<Function>,
    /// For each token that is a name, the index of its occurrence.
    meanings: Vec<Option<usize>>,
    /// For each bracket, the other of its pair. Any other token is its own partner.
    partners: Vec<usize>,
    map: &'s SourceMap,
}

impl<'s> Unit<'s> {
    pub fn new(source: &'s Source) -> Self {
        let outline = c::outline(&source.masked);
        let mut tokens = outline.tokens;
        let mut partners = Vec::from_iter(0..tokens.len());
        let mut open = Vec::new();
        for (index, token) in tokens.iter_mut().enumerate() {
            token.text = &source.text[token.start..token.end()];
            match token.text {
                b"(" | b"[" | b"{" => open.push(index),
                b")" | b"]" | b"}" => partners.swap(index, open.pop().unwrap_or(index)),
                _ => {}
            }
        }
        let mut unit = Self {
            text: &source.text,
            meanings: vec![None; tokens.len()],
            tokens,
            occurrences: outline.occurrences,
            declarators: outline.declarators,
            functions: outline.functions,
            partners,
            map: &source.map,
        };
        for index in 0..unit.occurrences.len() {
            let token = unit.token_at(unit.occurrences[index].offset);
            unit.meanings[token] = Some(index);
        }
        unit
    }

    pub fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    /// A token's text. It is empty past either end.
    pub fn word(&self, index: usize) -> &'s [u8] {
        self.tokens.get(index).map_or(b"", |token| token.text)
    }

    /// The text of the token so many places before `index`.
    pub fn word_before(&self, index: usize, distance: usize) -> &'s [u8] {
        self.word(index.wrapping_sub(distance))
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.tokens
            .get(index)
            .is_some_and(|token| token.kind == kind)
    }

    /// The tokens' text, with a blank between each two.
    pub fn words(&self, range: Range<usize>) -> String {
        let words = Vec::from_iter(range.map(|index| self.word(index)));
        String::from_utf8_lossy(&words.join(&b' ')).into_owned()
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partners.get(index).copied().unwrap_or(index)
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    pub fn meaning(&self, index: usize) -> Option<&Occurrence<'s>> {
        Some(&self.occurrences[(*self.meanings.get(index)?)?])
    }

    /// Each name's token, and what it means.
    pub fn names(&self) -> impl Iterator<Item = (usize, &Occurrence<'s>)> {
        (0..self.tokens.len()).filter_map(|index| Some((index, self.meaning(index)?)))
    }

    pub fn is_typedef(&self, index: usize) -> bool {
        self.meaning(index)
            .is_some_and(|name| name.entity == Entity::Typedef)
    }

    /// The token of the name that a declarator declares.
    pub fn declared(&self, declarator: &Range<usize>) -> Option<usize> {
        declarator.clone().find(|&index| self.is(index, Kind::Name))
    }

    /// The arguments of the call of the name at `index`, if that is what it is.
    pub fn call_at(&self, index: usize) -> Option<Vec<Range<usize>>> {
        let name = self
            .meaning(index)
            .filter(|_| self.word(index + 1) == b"(")?;
        let is_use = matches!(name.role, Role::Use | Role::ImplicitUse);
        let is_callable = name.entity.has_symbol() || name.entity == Entity::Local;
        (is_use && is_callable).then(|| self.items(index + 1))
    }

    /// What the commas separate within the brackets that open at `open`.
    pub fn items(&self, open: usize) -> Vec<Range<usize>> {
        let (mut items, mut start, mut index) = (Vec::new(), open + 1, open + 1);
        while index < self.partner(open) {
            if self.word(index) == b"," {
                items.push(start..index);
                start = index + 1;
            }
            index = self.after(index);
        }
        items.extend((index > start).then_some(start..index));
        items
    }

    /// Where the byte at an offset was written. For a macro's text, that is the outermost call.
    pub fn place_of_byte(&self, offset: usize) -> Option<SourcePosition> {
        let (file, position, supplier) = match self.map.provenance(offset)? {
            Provenance::Exact { file, position, .. } => (printable_path(file), position, None),
            Provenance::Expanded(inner) => {
                let calls = inner
                    .chain()
                    .filter_map(|outer| Some((outer.call()?, outer.name())));
                let (call, name) = calls.last()?;
                (call.file_name(), call.start, Some(name.to_owned()))
            }
            _ => return None,
        };
        let (line, column) = (position.line, position.column);
        Some(SourcePosition {
            file,
            line,
            column,
            supplier,
        })
    }

    /// A message about a token, which starts with the token's true place.
    pub fn message(&self, index: usize, severity: &str, text: &str) -> String {
        let Some(place) = self.place_of_byte(self.tokens[index].start) else {
            return format!("{severity}: {text}");
        };
        let note = place.supplier.as_ref();
        let note = note.map(|name| format!("\n{place}: note: in the expansion of {name}"));
        format!("{place}: {severity}: {text}{}", note.unwrap_or_default())
    }
}

/// A place in a source. It displays as `file:line:col`.
pub(super) struct SourcePosition {
    pub file: String,
    pub line: u32,
    column: u32,
    /// The macro that is called there.
    supplier: Option<String>,
}

impl std::fmt::Display for SourcePosition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Whether the host reserves a word that the PDP-11's compiler takes for a name.
pub(super) fn is_reserved(name: &[u8]) -> bool {
    let later = LATER_KEYWORDS.iter().map(|(keyword, _)| keyword);
    let more = [
        "_Atomic",
        "_Bool",
        "_Complex",
        "_Generic",
        "_Pragma",
        "_Noreturn",
        "_Alignas",
        "_Alignof",
    ];
    let is_extension = name.strip_prefix(b"__").is_some_and(|rest| {
        let rest = rest.strip_suffix(b"__").unwrap_or(rest);
        let words = [
            "asm", "inline", "const", "signed", "volatile", "typeof", "restrict", "thread", "real",
            "imag", "func", "label",
        ];
        words.iter().any(|word| word.as_bytes() == rest)
    });
    is_extension || later.chain(&more).any(|word| word.as_bytes() == name)
}
