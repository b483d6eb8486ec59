//! Carries out the directives that the parser reads.

use std::mem::replace;

use super::Engine;
use super::calls::Context;
use super::messages::Level;
use crate::bytes::quoted;
use crate::directive::{self, Command, Condition, Definition, Directive, Host, Parser};
use crate::expr::Item;
use crate::lexer::{Lexer, Spot, Token, TokenKind};
use crate::limits::{self, Halt};
use crate::macros::{Draft, Macro, MacroKind, Name};
use crate::source::Feed;
use crate::{Format, Problem, traps};

impl<'s> Host<'s> for Engine<'s> {
    #[inline(always)]
    fn lexer(&mut self) -> &mut Lexer<'s> {
        &mut self.input.lexer
    }

    fn keeps_comments(&self) -> bool {
        self.options.keep_comments
    }

    fn write_newlines(&mut self, token: Token) {
        self.output
            .copy_newlines(&self.input.lexer, token, &mut self.events);
    }

    #[inline(always)]
    fn expand(&mut self, name: Token) -> Result<bool, Halt> {
        self.expand_in_directive(name, Context::Operands)
    }

    fn value_of(&mut self, name: Token) -> Item {
        self.events.tested(&self.input.lexer, name, None);
        Item::Number(0)
    }

    fn is_defined(&mut self, name: Token) -> Item {
        Item::Number(self.test(name).into())
    }

    fn refuse_condition(&mut self, last_item: Spot) {
        let cycle = last_item
            .in_replacement_at
            .and_then(|_| self.input.nesting.diagnose());
        self.report(
            Level::Error,
            cycle.map_or(Problem::ExpressionLength, |(problem, _)| problem),
            last_item,
        );
    }
}

/// The host of a `-D`, whose newlines go nowhere.
struct OptionHost<'e, 's>(&'e mut Lexer<'s>, bool);

impl<'s> Host<'s> for OptionHost<'_, 's> {
    fn lexer(&mut self) -> &mut Lexer<'s> {
        self.0
    }

    fn keeps_comments(&self) -> bool {
        self.1
    }
}

impl<'s> Engine<'s> {
    /// Carries out the directive whose `#` is next, and consumes its line.
    pub(super) fn directive(&mut self, parser: &mut Parser) -> Result<(), Halt> {
        self.messages.begin_directive();
        let outcome = self.parse_and_carry_out(parser);
        self.messages.end_directive();
        outcome
    }

    fn parse_and_carry_out(&mut self, parser: &mut Parser) -> Result<(), Halt> {
        let lexer = &self.input.lexer;
        let (start, is_pushed_back) = (lexer.place(lexer.at()), lexer.is_pushed_back(lexer.at()));
        let is_live = self.conditionals.is_live();
        let Directive {
            command,
            keyword,
            mut last,
        } = match is_live {
            true => parser.parse(self)?,
            false => directive::parse_skipped(self),
        };
        self.report_open_comment();
        if is_pushed_back || self.budget.is_in_header() {
            let length = (self.input.lexer.place(self.input.lexer.at()).0 - start.0).max(0);
            self.budget.spend(limits::work::directive(
                is_live,
                length as u64,
                command.part_count(),
            ));
        }
        self.check_budget(keyword)?;

        let mut header = None;
        match command {
            Command::Define(definition) => self.define(definition),
            Command::Undefine(name) => self.undefine(name),
            Command::Include(name) => header = Some(name),
            Command::If(condition) => {
                let holds = self.decide(condition, keyword);
                self.open_conditional(keyword, holds);
            }
            Command::IfDefined { name, wanted } => {
                let holds = self.test(name) == wanted;
                self.open_conditional(keyword, holds);
            }
            Command::SkippedIf => self.conditionals.open(keyword.extent, true),
            Command::Else => self.end_arm(keyword, false),
            Command::Endif => self.end_arm(keyword, true),
            Command::Elif if is_live || self.conditionals.innermost_began_skipping() => {
                self.report(Level::Error, Problem::Elif, keyword);
            }
            Command::Line if self.options.line_markers => last = self.copy_line_directive()?,
            Command::Malformed((problem, spot)) => {
                self.report(Level::Error, problem.clone(), *spot)
            }
            Command::Elif | Command::Line | Command::Nothing => {}
        }
        let newline = directive::finish_line(self, last);
        self.report_open_comment();
        if self.conditionals.is_live() {
            self.output.copy(
                &self.input.lexer,
                newline.start,
                newline.end,
                &mut self.events,
            );
        }
        header.map_or(Ok(()), |header| self.include(header))
    }

    #[inline(always)]
    fn look_up_operand(&mut self, operand: Token) -> Option<&'s Macro<'s>> {
        matches!(operand.kind, TokenKind::Name).then(|| self.look_up(operand))?
    }

    /// Whether a conditional's operand is the name of a macro.
    #[inline(always)]
    fn test(&mut self, operand: Token) -> bool {
        let found = self.look_up_operand(operand);
        if matches!(operand.kind, TokenKind::Name) {
            self.events.tested(&self.input.lexer, operand, found);
        }
        found.is_some()
    }

    fn decide(&mut self, condition: &Condition, keyword: Spot) -> bool {
        let (problem, spot) = if let Some(malformed) = &condition.malformed {
            malformed.clone()
        } else {
            let arithmetic = self.conditionals.arithmetic_for(&condition.items);
            match arithmetic.evaluate(&condition.items) {
                Ok(value) => {
                    let (rules, all) = (self.input.lexer.rules, self.options.extra_warnings);
                    let holds = value != Some(0);
                    self.report_traps(traps::in_condition(
                        condition, keyword, arithmetic, holds, rules, all,
                    ));
                    return holds;
                }
                Err(failure) => condition.explain(failure),
            }
        };
        self.report(Level::Error, problem, spot);
        false
    }

    #[inline(always)]
    fn report_traps(&mut self, findings: traps::Findings) {
        if !findings.is_empty() {
            for (problem, spot) in findings {
                self.report(Level::Trap, problem, spot);
            }
        }
    }

    fn open_conditional(&mut self, keyword: Spot, holds: bool) {
        self.conditionals.open(keyword.extent, holds);
        self.events.branched(keyword, holds);
    }

    /// Carries out `#else`, or `#endif` if the conditional `closes`.
    #[inline(always)]
    fn end_arm(&mut self, keyword: Spot, closes: bool) {
        if self.conditionals.depth() == 0 {
            let problem = if closes {
                Problem::StrayEndif
            } else {
                Problem::StrayElse
            };
            return self.report(Level::Error, problem, keyword);
        }
        self.events.ended_arm(self.conditionals.depth());
        let (was_live, revives) = (
            self.conditionals.is_live(),
            self.conditionals.innermost_began_skipping(),
        );
        if closes {
            self.conditionals.close();
        } else {
            self.conditionals.toggle();
            if was_live || revives {
                self.events.branched(keyword, revives);
            }
        }
        if revives {
            self.write_marker();
        }
    }

    fn keep(&mut self, draft: &Draft) -> &'s Macro<'s> {
        draft.keep(
            self.arena,
            self.input.lexer.rules.significant_bytes,
            self.options.replay,
            self.definition_count,
        )
    }

    fn install(&mut self, definition: &'s Macro<'s>, source: Option<&Definition>) {
        self.definition_count += 1;
        self.macros.define(definition);
        self.events
            .defined(definition, source.map(|source| (source, &self.input.lexer)));
    }

    fn define(&mut self, source: &Definition) {
        let findings =
            traps::in_definition(source, &mut self.input.lexer, self.options.extra_warnings);
        self.report_traps(findings);
        let earlier = self.look_up(source.name_token());
        if let Some(earlier) = earlier.filter(|_| self.options.warnings) {
            self.events.compared(earlier);
        }
        let repeat = earlier.and_then(|earlier| {
            source
                .draft
                .keep_as_repeat_of(earlier, self.arena, self.definition_count)
        });
        let definition = repeat.unwrap_or_else(|| self.keep(&source.draft));
        if let (Some(earlier), None) = (earlier, repeat) {
            self.warn_of_redefinition(earlier, definition, source);
            if earlier.is_computed() {
                return;
            }
        }
        self.install(definition, Some(source));
        if self.options.format == Format::TextAndMacros {
            self.output
                .generate(&definition.directive(), &mut self.events);
        }
    }

    #[cold]
    fn warn_of_redefinition(
        &mut self,
        earlier: &'s Macro<'s>,
        definition: &Macro,
        source: &Definition,
    ) {
        let (name, earlier_name) = (definition.spelled_name(), earlier.spelled_name());
        let mut report = |level, problem| {
            let spot = self.input.lexer.spot_of(source.name_token());
            self.messages.add(
                level,
                problem,
                spot,
                earlier.site,
                &mut self.input,
                &mut self.events,
            );
        };
        if !earlier.expands_like(definition) {
            report(Level::Warning, Problem::Redefined(quoted(name)));
        }
        if name != earlier_name {
            report(
                Level::Trap,
                Problem::NamesAgree(quoted(name), quoted(earlier_name)),
            );
        }
    }

    fn undefine(&mut self, operand: Token) {
        if !matches!(operand.kind, TokenKind::Name) {
            return;
        }
        let found = self.look_up(operand);
        let lexer = &self.input.lexer;
        self.events.undefined(lexer, operand, found);
        self.macros.undefine(lexer.name(operand));
        if self.options.format == Format::TextAndMacros {
            self.output.generate(
                &[b"#undef ", lexer.spelling(operand)].concat(),
                &mut self.events,
            );
        }
    }

    /// Copies the rest of a `#line` after a `#`, and gives the token that ends it.
    fn copy_line_directive(&mut self) -> Result<Token, Halt> {
        // 2.11BSD looks for a file name only in what it wrote after the last macro or comment.
        let mut tail = self.output.offset();
        self.output.generate(b"#", &mut self.events);
        let last = loop {
            let token = self.input.lexer.next_token();
            match token.kind {
                TokenKind::Newline | TokenKind::EndOfFile => break token,
                TokenKind::Name if self.expand_in_directive(token, Context::LineDirective)? => {}
                TokenKind::Comment if !self.options.keep_comments => self.write_newlines(token),
                _ => {
                    self.output
                        .copy_token(&self.input.lexer, token, &mut self.events);
                    continue;
                }
            }
            tail = self.output.offset();
        };
        if self.input.lexer.rules.line_renames_file
            && let Some(name) = self
                .output
                .since(tail + 1)
                .and_then(|text| text.split(|&byte| byte == b'"').nth(1))
        {
            self.input.shown = name.to_vec().into();
        }
        Ok(last)
    }

    /// Defines the dialect's macros, then those of `-D`, and removes those of `-U`.
    pub(super) fn predefine(&mut self, parser: &mut Parser) {
        let rules = self.input.lexer.rules;
        let constants = rules
            .predefined
            .iter()
            .filter(|_| self.options.predefined_macros);
        let constants = constants.map(|&name| (name, MacroKind::Object, "1"));
        let mut draft = Draft::default();
        for (name, kind, body) in constants.chain([
            ("__LINE__", MacroKind::Line, ""),
            ("__FILE__", MacroKind::File, ""),
        ]) {
            draft.begin(name.as_bytes(), 0..name.len(), None);
            draft.kind = kind;
            draft.body.extend(body.as_bytes());
            let definition = self.keep(&draft);
            self.install(definition, None);
        }
        let headers = self.input.headers;
        for (file, option) in headers.define_options().zip(&self.options.defines) {
            let text = headers
                .get(file)
                .text
                .as_ref()
                .map_or(&[][..], |text| &text.bytes);
            let lexer = Lexer::new(file, Feed::Held(text), rules, self.input.lexer.scanner);
            let main = replace(&mut self.input.lexer, lexer);
            self.define_from_option(parser, directive::DefineOption::new(option).ignored);
            self.input.lexer = main;
        }
        for name in &self.options.undefines {
            self.macros
                .undefine(Name::new(name, rules.significant_bytes));
            if self.options.format == Format::TextAndMacros {
                self.output
                    .generate(&[b"#undef ", &name[..], b"\n"].concat(), &mut self.events);
            }
        }
    }

    fn define_from_option(&mut self, parser: &mut Parser, ignored: &[u8]) {
        let mut host = OptionHost(&mut self.input.lexer, self.options.keep_comments);
        host.0.refill();
        let (command, last) = parser.parse_definition(&mut host);
        self.report_open_comment();
        let offset = self.output.offset();
        match command {
            Command::Define(definition) => self.define(definition),
            Command::Malformed((problem, spot)) => {
                self.report(Level::Error, problem.clone(), *spot)
            }
            _ => {}
        }
        if self.output.offset() > offset {
            self.output.generate(b"\n", &mut self.events);
        }
        let spot = self.input.lexer.spot_of(last);
        if matches!(last.kind, TokenKind::Newline) && self.input.lexer.refill() {
            self.report(Level::Error, Problem::NewlineInOption, spot);
        } else if !ignored.is_empty() {
            self.report(
                Level::Warning,
                Problem::IgnoredInOption(quoted(ignored)),
                spot,
            );
        }
    }
}
