//! Follows declarations and blocks. Of expressions it needs only the names and their neighbours.

use std::ops::Range;

use super::occurrence::{Entity, Occurrence, Role};
use super::outline::{Context, Declarator, Function, Outline};
use super::scope::Scopes;
use super::token::{Kind, Token, tokens};

/// Structures nested deeper than this are read as expressions, so no input can exhaust the stack.
const DEEPEST_STRUCTURE: usize = 100;

/// Every name in preprocessed C, with what it means.
pub(crate) fn occurrences(text: &[u8]) -> Vec<Occurrence<'_>> {
    outline(text).occurrences
}

/// The same, with the tokens and the places of the declarations.
pub(crate) fn outline(text: &[u8]) -> Outline<'_> {
    let mut parser = Parser {
        tokens: tokens(text).collect(),
        position: 0,
        open_structures: 0,
        scopes: Scopes::default(),
        specifiers: 0..0,
        declarators: Vec::new(),
        functions: Vec::new(),
    };
    while parser.peek(0).is_some() {
        parser.external_definition();
    }
    Outline {
        tokens: parser.tokens,
        occurrences: parser.scopes.finish(),
        declarators: parser.declarators,
        functions: parser.functions,
    }
}

pub(crate) fn is_keyword(name: &[u8]) -> bool {
    keyword(name).is_some()
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plain,
    Extern,
    Static,
    Typedef,
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Class(Class),
    Type,
    Aggregate,
    Goto,
    Other,
}

fn keyword(name: &[u8]) -> Option<Keyword> {
    Some(match name {
        b"auto" | b"register" => Keyword::Class(Class::Plain),
        b"extern" => Keyword::Class(Class::Extern),
        b"static" => Keyword::Class(Class::Static),
        b"typedef" => Keyword::Class(Class::Typedef),
        b"int" | b"char" | b"long" | b"short" | b"unsigned" | b"float" | b"double" => Keyword::Type,
        b"struct" | b"union" | b"enum" => Keyword::Aggregate,
        b"goto" => Keyword::Goto,
        b"if" | b"else" | b"while" | b"do" | b"for" | b"switch" | b"default" | b"break"
        | b"case" | b"continue" | b"return" | b"sizeof" => Keyword::Other,
        _ => return None,
    })
}

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    position: usize,
    open_structures: usize,
    scopes: Scopes<'t>,
    /// The specifiers that were read last.
    specifiers: Range<usize>,
    declarators: Vec<Declarator>,
    functions: Vec<Function>,
}

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> Option<Token<'t>> {
        self.tokens.get(self.position + ahead).copied()
    }

    /// The first byte of a token, which identifies punctuation. It is 0 at the end.
    fn byte(&self, ahead: usize) -> u8 {
        self.peek(ahead).map_or(0, |token| token.text[0])
    }

    fn eat(&mut self, punctuation: u8) -> bool {
        let is_there = self.byte(0) == punctuation;
        self.position += usize::from(is_there);
        is_there
    }

    fn eat_name(&mut self) -> Option<Token<'t>> {
        let is_name = |token: &Token| token.kind == Kind::Name && keyword(token.text).is_none();
        self.peek(0).filter(is_name).inspect(|_| self.position += 1)
    }

    fn external_definition(&mut self) {
        let (start, class) = (self.position, self.specifiers().unwrap_or(Class::Plain));
        let specifiers = start..self.position;
        if let Some(parameters) = self.declarators(class, Context::File) {
            let declarator = specifiers.end..self.position;
            let body = self.function(&parameters);
            self.functions.push(Function {
                specifiers,
                declarator,
                body,
            });
        }
        self.position = self.position.max(start + 1);
    }

    /// Reads the parameters' declarations and the body, and gives the body's place.
    fn function(&mut self, parameters: &[Token<'t>]) -> Range<usize> {
        self.scopes.enter();
        for &name in parameters {
            self.scopes.declare(name, Entity::Local, Role::Definition);
        }
        self.declarations(Context::Parameters);
        let start = self.position;
        let (mut open_blocks, mut awaited_colons) = (0_usize, 0_usize);
        while let Some(token) = self.peek(0) {
            if self.eat(b'{') {
                open_blocks += 1;
                self.scopes.enter();
                self.declarations(Context::Block);
            } else if open_blocks == 0 {
                break;
            } else if self.eat(b'}') {
                open_blocks -= 1;
                self.scopes.leave();
                if open_blocks == 0 {
                    break;
                }
            } else if self.eat(b':') {
                awaited_colons = awaited_colons.saturating_sub(1);
            } else if awaited_colons == 0
                && self.byte(1) == b':'
                && let Some(label) = self.eat_name()
            {
                self.scopes.declare(label, Entity::Label, Role::Definition);
            } else {
                awaited_colons += usize::from(matches!(token.text, b"?" | b"case"));
                self.expression_step();
            }
        }
        self.scopes.leave();
        start..self.position
    }

    fn declarations(&mut self, context: Context) {
        while let Some(class) = self.specifiers() {
            self.declarators(class, context);
        }
    }

    /// Reads a storage class and a type, if there is either.
    fn specifiers(&mut self) -> Option<Class> {
        let (start, mut class, mut has_type) = (self.position, Class::Plain, false);
        while let Some(token) = self.peek(0).filter(|token| token.kind == Kind::Name) {
            match keyword(token.text) {
                Some(Keyword::Class(named)) => class = named,
                Some(Keyword::Type) => has_type = true,
                Some(Keyword::Aggregate) => {
                    has_type = true;
                    self.aggregate();
                    continue;
                }
                None if !has_type && self.scopes.is_typedef(token.text) => {
                    has_type = true;
                    self.scopes.refer(token, false);
                }
                _ => break,
            }
            self.position += 1;
        }
        self.specifiers = start..self.position;
        (self.position > start).then_some(class)
    }

    /// Reads `struct`, `union` or `enum`, with its tag and its body.
    fn aggregate(&mut self) {
        let is_enum = self.byte(0) == b'e';
        self.position += 1;
        match self.eat_name() {
            Some(tag) if self.byte(0) == b'{' => {
                self.scopes.declare(tag, Entity::Tag, Role::Definition);
            }
            Some(tag) => self.scopes.mention(tag, Entity::Tag),
            None => {}
        }
        if self.open_structures == DEEPEST_STRUCTURE || !self.eat(b'{') {
            return;
        }
        self.open_structures += 1;
        while self.peek(0).is_some() && !self.eat(b'}') {
            let start = self.position;
            if !is_enum {
                self.specifiers();
                self.declarators(Class::Plain, Context::Structure);
            } else if let Some(name) = self.eat_name() {
                self.scopes
                    .declare(name, Entity::EnumConstant, Role::Definition);
                self.expression();
            }
            self.position = self.position.max(start + 1);
        }
        self.open_structures -= 1;
    }

    /// Reads declarators up to a `;`. If one starts a function, it stops and gives the parameters.
    fn declarators(&mut self, class: Class, context: Context) -> Option<Vec<Token<'t>>> {
        let specifiers = self.specifiers.clone();
        loop {
            let start = self.position;
            if let Some((name, parameters)) = self.declarator() {
                let is_function = parameters.is_some();
                let continues = !matches!(self.byte(0), b',' | b';');
                let entity = match (context, class) {
                    (Context::Structure, _) => Entity::Member,
                    (Context::Parameters, _) => Entity::Local,
                    (_, Class::Typedef) => Entity::Typedef,
                    (_, Class::Static) if is_function => Entity::FileStatic,
                    (Context::File, Class::Static) => Entity::FileStatic,
                    (Context::File, _) | (_, Class::Extern) => Entity::External,
                    _ if is_function => Entity::External,
                    _ => Entity::Local,
                };
                let is_elsewhere = (is_function || class == Class::Extern) && !continues;
                let role = if is_elsewhere && entity.has_symbol() {
                    Role::Declaration
                } else {
                    Role::Definition
                };
                self.scopes.declare(name, entity, role);
                if context == Context::File && is_function && continues {
                    return parameters;
                }
            }
            // An initialiser, which in old code has no `=`, or the width of a field.
            let end = self.position;
            self.expression();
            self.declarators.push(Declarator {
                context,
                specifiers: specifiers.clone(),
                tokens: start..end,
                rest: end..self.position,
            });
            if !self.eat(b',') {
                self.eat(b';');
                return None;
            }
        }
    }

    /// Reads a declarator up to its name, and the rest of it if it declares a function.
    fn declarator(&mut self) -> Option<(Token<'t>, Option<Vec<Token<'t>>>)> {
        let (mut open, mut open_at_pointer) = (0_usize, 0);
        loop {
            if self.eat(b'(') {
                open += 1;
            } else if self.eat(b'*') {
                open_at_pointer = open;
            } else {
                break;
            }
        }
        let name = self.eat_name()?;
        // `(f)()` is a function, and `(*f)()` is a pointer.
        while open > open_at_pointer && self.eat(b')') {
            open -= 1;
        }
        let parameters = self.eat(b'(').then(|| {
            let mut names = Vec::new();
            while let Some(name) = self.eat_name() {
                names.push(name);
                self.eat(b',');
            }
            open += 1;
            names
        });
        while open > 0 || matches!(self.byte(0), b'(' | b'[') {
            match self.byte(0) {
                b'(' | b'[' => open += 1,
                b')' | b']' => open -= 1,
                0 | b';' | b'{' => break,
                _ => {}
            }
            self.expression_step();
        }
        Some((name, parameters))
    }

    /// Reads up to a `;`, or to a `,` or `}` outside brackets.
    fn expression(&mut self) {
        let mut open = 0_usize;
        loop {
            match self.byte(0) {
                0 | b';' => return,
                b',' | b'}' if open == 0 => return,
                b'(' | b'[' | b'{' => open += 1,
                b')' | b']' | b'}' => open = open.saturating_sub(1),
                _ => {}
            }
            self.expression_step();
        }
    }

    /// Reads one token, and the name that it introduces.
    fn expression_step(&mut self) {
        let token = self.tokens[self.position];
        let introduced = match (token.kind, token.text) {
            (Kind::Punctuation, b"." | b"->") => Some(Entity::Member),
            (Kind::Name, name) => match keyword(name) {
                Some(Keyword::Aggregate) => return self.aggregate(),
                Some(Keyword::Goto) => Some(Entity::Label),
                Some(_) => None,
                None => {
                    self.scopes.refer(token, self.byte(1) == b'(');
                    None
                }
            },
            _ => None,
        };
        self.position += 1;
        if let Some(entity) = introduced
            && let Some(name) = self.eat_name()
        {
            self.scopes.mention(name, entity);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meanings(text: &str) -> String {
        let found = occurrences(text.as_bytes()).into_iter().map(|found| {
            let name = String::from_utf8_lossy(found.name);
            format!("{name}:{:?}/{:?}", found.entity, found.role)
        });
        let short = Vec::from_iter(found).join(" ").replace("/Use", "");
        short
            .replace("/Definition", "!")
            .replace("/Declaration", "?")
    }

    #[test]
    fn declarations_give_linkage() {
        assert_eq!(
            meanings("extern a; static b(), *c; int d 5, (*e)() = g, (f)(); b() {}"),
            "a:External? b:FileStatic? c:FileStatic! d:External! e:External! \
             g:External/ImplicitUse f:External? b:FileStatic!"
        );
        assert_eq!(
            meanings("int (*f(a))() int a; { int g(); extern h; static i; { int h; h; } h; } a;"),
            "f:External! a:Local! a:Local! g:External? h:External? i:Local! h:Local! h:Local \
             h:External a:External!"
        );
    }

    #[test]
    fn members_tags_labels_and_types_are_not_variables() {
        assert_eq!(
            meanings("typedef struct s { int m:2; enum { A, B = A } e; } T; T v[B] {1, 2};"),
            "s:Tag! m:Member! A:EnumConstant! B:EnumConstant! A:EnumConstant e:Member! T:Typedef! \
             T:Typedef B:EnumConstant v:External!"
        );
        assert_eq!(
            meanings("f(p) { l: p ? p : p->m; case p: goto l; (struct s *) g(u); }"),
            "f:External! p:Local! l:Label! p:Local p:Local p:Local m:Member p:Local l:Label s:Tag \
             g:External/ImplicitUse u:Undeclared"
        );
    }

    #[test]
    fn any_text_comes_to_an_end() {
        let pieces = [
            "struct", "enum", "a", "{", "}", "(", ")", "[", ";", ",", ":", "\0",
        ];
        for index in 0..pieces.len().pow(4) {
            let piece = |place| pieces[index / pieces.len().pow(place) % pieces.len()];
            let text = [0, 1, 2, 3].map(piece).join(" ");
            assert!(occurrences(text.as_bytes()).len() <= text.matches('a').count());
        }
        let deep = "struct {".repeat(100_000);
        assert!(occurrences(deep.as_bytes()).is_empty());
    }
}
