//! The language's syntax. All values are 32-bit integers, and any but 0 is true.
//!
//! ```text
//! statement  = name "=" expression
//!            | "if" expression block ("else" block)?
//!            | "while" expression block
//!            | "for" name "in" expression ".." expression block
//! block      = "{" statement* "}"
//! expression = operand (("==" | "<" | "+" | "-" | "*" | "/" | "%") operand)*
//! operand    = number | name | "(" expression ")"
//! ```

use tessir::{Context, Error, Location, Result};

/// How deep blocks and parentheses can be, so that recursion is safe.
const MAX_DEPTH: usize = 32;

/// The operators, from those that bind least.
const LEVELS: [&[&str]; 3] = [&["==", "<"], &["+", "-"], &["*", "/", "%"]];

pub struct Statement<'a> {
    pub location: Location,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Assign(&'a str, Expression<'a>),
    If(Expression<'a>, Block<'a>, Block<'a>),
    While(Expression<'a>, Block<'a>),
    For(&'a str, [Expression<'a>; 2], Block<'a>),
}

pub type Block<'a> = Vec<Statement<'a>>;

/// The terms in postfix order: `1 + x` is `1`, `x`, `+`.
pub type Expression<'a> = Vec<(Location, Term<'a>)>;

#[derive(Clone, Copy)]
pub enum Term<'a> {
    Number(i32),
    Variable(&'a str),
    Operator(&'a str),
}

pub fn parse<'a>(cx: &Context, file: &str, text: &'a str) -> Result<Block<'a>> {
    let mut tokens = Vec::new();
    let mut end = Location::in_file(cx, file, 1, 1);
    for (line, number) in text.lines().zip(1..) {
        let code = line.split('#').next().unwrap_or_default();
        let at =
            |rest: &str| Location::in_file(cx, file, number, (code.len() - rest.len()) as u32 + 1);
        let mut rest = code.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()) {
                0 if rest.starts_with("==") || rest.starts_with("..") => 2,
                0 => first.len_utf8(),
                word => word,
            };
            tokens.push((at(rest), &rest[..length]));
            rest = rest[length..].trim_start();
        }
        end = at("");
    }
    tokens.push((end, ""));
    Parser { cx, tokens: &tokens, depth: 0 }.statements("")
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

struct Parser<'p, 'a> {
    cx: &'p Context,
    /// The last is empty, and stands for the end.
    tokens: &'p [(Location, &'a str)],
    depth: usize,
}

impl<'a> Parser<'_, 'a> {
    /// Takes the next token if it `fits`.
    fn take(&mut self, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
        let token = Some(self.tokens[0].1).filter(|it| !it.is_empty() && fits(it))?;
        self.tokens = &self.tokens[1..];
        Some(token)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.take(|it| it == token).is_some()
    }

    fn expected(&self, what: &str) -> Error {
        Error::new(self.cx, self.tokens[0].0, format!("expected {what}"))
    }

    fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    fn name(&mut self, what: &str) -> Result<&'a str> {
        let name =
            self.take(|it| it.starts_with(|it: char| is_in_word(it) && !it.is_ascii_digit()));
        name.ok_or_else(|| self.expected(what))
    }

    fn nested<T>(&mut self, close: &str, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.expected(&format!("at most {MAX_DEPTH} levels of nesting")));
        }
        let inside = parse(self)?;
        self.depth -= 1;
        self.expect(close).map(|()| inside)
    }

    fn statements(&mut self, end: &str) -> Result<Block<'a>> {
        let mut block = Block::new();
        while ![end, ""].contains(&self.tokens[0].1) {
            block.push(Statement { location: self.tokens[0].0, kind: self.statement()? });
        }
        Ok(block)
    }

    fn block(&mut self) -> Result<Block<'a>> {
        self.expect("{")?;
        self.nested("}", |p| p.statements("}"))
    }

    fn statement(&mut self) -> Result<Kind<'a>> {
        Ok(match self.name("a statement")? {
            "if" => {
                let (condition, then) = (self.expression()?, self.block()?);
                Kind::If(
                    condition,
                    then,
                    if self.eat("else") { self.block()? } else { Block::new() },
                )
            }
            "while" => Kind::While(self.expression()?, self.block()?),
            "for" => {
                let name = self.name("a name")?;
                self.expect("in")?;
                let start = self.expression()?;
                self.expect("..")?;
                Kind::For(name, [start, self.expression()?], self.block()?)
            }
            name => {
                self.expect("=")?;
                Kind::Assign(name, self.expression()?)
            }
        })
    }

    fn expression(&mut self) -> Result<Expression<'a>> {
        let mut terms = Expression::new();
        self.terms(&LEVELS, &mut terms).map(|()| terms)
    }

    /// Reads operands with the operators of `levels` between them.
    fn terms(&mut self, levels: &[&[&str]], terms: &mut Expression<'a>) -> Result {
        let Some((operators, tighter)) = levels.split_first() else { return self.operand(terms) };
        self.terms(tighter, terms)?;
        while let (at, Some(operator)) = (self.tokens[0].0, self.take(|it| operators.contains(&it)))
        {
            self.terms(tighter, terms)?;
            terms.push((at, Term::Operator(operator)));
        }
        Ok(())
    }

    fn operand(&mut self, terms: &mut Expression<'a>) -> Result {
        if self.eat("(") {
            return self.nested(")", |p| p.terms(&LEVELS, terms));
        }
        let (at, token) = self.tokens[0];
        terms.push(match token.parse() {
            Ok(number) if self.eat(token) => (at, Term::Number(number)),
            _ => (at, Term::Variable(self.name("a 32-bit number, a name or '('")?)),
        });
        Ok(())
    }
}
