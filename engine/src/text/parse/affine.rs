//! Affine maps and integer sets.
//!
//! ```text
//! map        ::= names `->` `(` sum, ... `)`
//! set        ::= names `:` `(` constraint, ... `)`
//! names      ::= `(` name, ... `)` (`[` name, ... `]`)?
//! constraint ::= sum (`>=` | `<=` | `==`) sum
//! sum        ::= product ((`+` | `-`) product)*
//! product    ::= operand ((`*` | `floordiv` | `ceildiv` | `mod`) operand)*
//! operand    ::= name | integer | `-` operand | `(` sum `)`
//! ```
//!
//! An op can also write a map around its operands. A name is then `%x` or `symbol(%x)`.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{OpParser, OperandName, OperandNames, Parser, Position};
use crate::affine::{AffineBuilder, AffineId, AffineIds, AffineOp};
use crate::attributes::{Attr, AttrKind};
use crate::diagnostic::Result;

const FEW_NAMES: usize = 8;

/// The names of one map or set, and its expressions so far.
#[derive(Default)]
struct Scope<'a> {
    builder: AffineBuilder,
    /// The first names, which are searched in order. Dimensions come before symbols.
    few: SmallVec<[&'a [u8]; FEW_NAMES]>,
    /// The index of each later name.
    many: HashMap<&'a [u8], u32>,
    dims: u32,
    /// In a map around operands: the operand behind each name, and the input that it is.
    operands: Option<SmallVec<[(OperandName, AffineId); FEW_NAMES]>>,
}

impl<'a> Scope<'a> {
    fn len(&self) -> u32 {
        (self.few.len() + self.many.len()) as u32
    }

    fn symbols(&self) -> u32 {
        self.len() - self.dims
    }

    fn index_of(&self, name: &[u8]) -> Option<u32> {
        let few = self.few.iter().position(|&known| known == name);
        few.map(|index| index as u32).or_else(|| self.many.get(name).copied())
    }

    fn add(&mut self, name: &'a [u8]) {
        match self.len() {
            index if index as usize >= FEW_NAMES => _ = self.many.insert(name, index),
            _ => self.few.push(name),
        }
    }
}

const NOT_A_MAP: &str = "expected AffineMap, but got IntegerSet";

impl<'a> Parser<'a> {
    /// Reads `affine_map<...>`, whose keyword is next.
    pub(super) fn affine_map(&mut self) -> Result<Attr> {
        self.remembering(
            |parser| &mut parser.attr_spellings,
            |parser| parser.affine_attr("affine_map", "affine map", NOT_A_MAP),
        )
    }

    /// Reads `affine_set<...>`, whose keyword is next.
    pub(super) fn integer_set(&mut self) -> Result<Attr> {
        self.affine_attr("affine_set", "integer set", "expected IntegerSet, but got AffineMap")
    }

    fn affine_attr(&mut self, keyword: &str, what: &str, mismatch: &str) -> Result<Attr> {
        self.advance(keyword.len());
        self.expect_or("<", format_args!("expected '<' in {what}"))?;
        let attr = self.affine_body(keyword == "affine_map", mismatch)?;
        self.expect_or(">", format_args!("expected '>' in {what}"))?;
        Ok(attr)
    }

    /// Reads an affine map that has no keyword or brackets around it: `(d0) -> (d0 + 1)`.
    pub fn bare_affine_map(&mut self) -> Result<Attr> {
        self.affine_body(true, NOT_A_MAP)
    }

    fn affine_body(&mut self, wants_map: bool, mismatch: &str) -> Result<Attr> {
        let (start, builder) = (self.position(), std::mem::take(&mut self.affine));
        let scope = &mut Scope { builder, ..Scope::default() };
        self.affine_names(scope, "()", " in dimensional identifier list")?;
        scope.dims = scope.len();
        if self.at("[") {
            self.affine_names(scope, "[]", " in symbol list")?;
        }
        let is_map = self.eat("->");
        let attr = if is_map { self.map_results(scope) } else { self.set_constraints(scope) }?;
        scope.builder.clear();
        self.affine = std::mem::take(&mut scope.builder);
        if is_map == wants_map { Ok(attr) } else { Err(self.error_at(start, mismatch)) }
    }

    fn affine_names(&mut self, scope: &mut Scope<'a>, brackets: &str, whereabouts: &str) -> Result {
        self.bracketed(brackets, whereabouts, |parser| {
            let name = parser.peek_keyword();
            let name = name.ok_or_else(|| parser.wrong_token("expected bare identifier"))?;
            if scope.index_of(name).is_some() {
                let name = String::from_utf8_lossy(name);
                return Err(parser.error(format_args!("redefinition of identifier '{name}'")));
            }
            scope.add(name);
            parser.advance(name.len());
            Ok(())
        })
    }

    fn map_results(&mut self, scope: &mut Scope<'a>) -> Result<Attr> {
        let mut results = SmallVec::<[AffineId; 8]>::new();
        self.bracketed("()", " in affine map range", |parser| {
            parser.affine_sum(scope).map(|result| results.push(result))
        })?;
        let map = scope.builder.map(scope.dims, scope.symbols(), &results);
        Ok(Attr::new(self.cx, AttrKind::AffineMap(map)))
    }

    fn set_constraints(&mut self, scope: &mut Scope<'a>) -> Result<Attr> {
        self.expect_or(":", "expected '->' or ':'")?;
        let mut constraints = SmallVec::<[(AffineId, bool); 8]>::new();
        self.bracketed("()", " in integer set constraint list", |parser| {
            parser.affine_constraint(scope).map(|constraint| constraints.push(constraint))
        })?;
        let set = scope.builder.set(scope.dims, scope.symbols(), &constraints);
        Ok(Attr::new(self.cx, AttrKind::IntegerSet(set)))
    }

    /// Returns an expression, and whether it must be zero and not merely at least zero.
    fn affine_constraint(&mut self, scope: &mut Scope<'a>) -> Result<(AffineId, bool)> {
        let lhs = self.affine_sum(scope)?;
        let Some(relation) =
            [">", "<", "="].into_iter().find(|first| self.eat(first) && self.eat("="))
        else {
            let message =
                "expected '== affine-expr' or '>= affine-expr' at end of affine constraint";
            return Err(self.error(message));
        };
        let rhs = self.affine_sum(scope)?;
        let (larger, smaller) = if relation == "<" { (rhs, lhs) } else { (lhs, rhs) };
        Ok((scope.builder.sub(larger, smaller), relation == "="))
    }

    fn affine_sum(&mut self, scope: &mut Scope<'a>) -> Result<AffineId> {
        let mut sum = self.affine_product(scope, false)?;
        loop {
            let subtract = self.eat("-");
            if !subtract && !self.eat("+") {
                return Ok(sum);
            }
            let term = self.affine_product(scope, true)?;
            sum =
                if subtract { scope.builder.sub(sum, term) } else { scope.builder.add(sum, term) };
        }
    }

    fn affine_product(&mut self, scope: &mut Scope<'a>, after_operator: bool) -> Result<AffineId> {
        let mut product = self.affine_operand(scope, after_operator)?;
        let mut next = self.product_operator();
        while let Some((op, at)) = next {
            let operand = self.affine_operand(scope, true)?;
            next = self.product_operator();
            let is_symbolic = |expr| scope.builder.is_symbolic_or_constant(expr);
            if !is_symbolic(operand) && (op != AffineOp::Mul || !is_symbolic(product)) {
                let culprit = match op {
                    AffineOp::Mul => "at least one of the multiply operands".to_owned(),
                    _ => format!("right operand of {}", op.spelling()),
                };
                let message = format_args!(
                    "non-affine expression: {culprit} has to be either a constant or symbolic"
                );
                // MLIR blames the following operator, if there is one.
                return Err(self.error_at(next.map_or(at, |next| next.1), message));
            }
            product = scope.builder.binary(op, product, operand);
        }
        Ok(product)
    }

    fn product_operator(&mut self) -> Option<(AffineOp, Position)> {
        let at = self.position();
        if self.eat("*") {
            return Some((AffineOp::Mul, at));
        }
        let mut named = [AffineOp::FloorDiv, AffineOp::CeilDiv, AffineOp::Mod].into_iter();
        named.find(|op| self.eat_keyword(op.spelling())).map(|op| (op, at))
    }

    fn affine_operand(&mut self, scope: &mut Scope<'a>, after_operator: bool) -> Result<AffineId> {
        if let Some(name) = self.peek_keyword() {
            return self.affine_name(scope, name);
        }
        if scope.operands.is_some() && self.peek() == b'%' {
            return self.affine_value(scope, false);
        }
        if let Some(value) = self.optional_unsigned() {
            return Ok(scope.builder.constant(value));
        }
        if self.eat("-") {
            let operand = self.nested(|parser| parser.affine_operand(scope, after_operator));
            let operand =
                operand.map_err(|error| self.also(error, "missing operand of negation"))?;
            return Ok(scope.builder.neg(operand));
        }
        if self.eat("(") {
            if self.at(")") {
                return Err(self.error("no expression inside parentheses"));
            }
            let inner = self.nested(|parser| parser.affine_sum(scope))?;
            return self.expect(")").map(|()| inner);
        }
        Err(self.error(match self.peek() {
            _ if self.at_integer() => "constant too large for index",
            b'%' => "unexpected ssa identifier",
            _ if after_operator => "missing right operand of binary operator",
            b'+' | b'*' => "missing left operand of binary operator",
            _ => "expected affine expression",
        }))
    }

    fn affine_name(&mut self, scope: &mut Scope<'a>, name: &[u8]) -> Result<AffineId> {
        if self.eat_keyword("symbol") {
            self.expect_or("(", "expected '(' at start of SSA symbol")?;
            if scope.operands.is_none() {
                return Err(self.error("unexpected ssa identifier"));
            }
            let symbol = self.affine_value(scope, true)?;
            return self.expect_or(")", "expected ')' at end of SSA symbol").map(|()| symbol);
        }
        let index = scope.index_of(name);
        let index = index.ok_or_else(|| self.wrong_token("use of undeclared identifier"))?;
        self.advance(name.len());
        Ok(match index.checked_sub(scope.dims) {
            Some(symbol) => scope.builder.symbol(symbol),
            None => scope.builder.dim(index),
        })
    }

    /// Reads `%x`. Its first mention decides whether it is a dimension or a symbol.
    fn affine_value(&mut self, scope: &mut Scope<'a>, is_symbol: bool) -> Result<AffineId> {
        let (rest, operand) = (self.rest(), self.operand_name()?);
        let spelling = rest[..rest.len() - self.rest().len()].trim_ascii_end();
        let (known, symbols) = (scope.index_of(spelling), scope.symbols());
        let operands = scope.operands.get_or_insert_default();
        if let Some(index) = known {
            return Ok(operands[index as usize].1);
        }
        let input =
            if is_symbol { scope.builder.symbol(symbols) } else { scope.builder.dim(scope.dims) };
        operands.push((operand, input));
        scope.dims += u32::from(!is_symbol);
        scope.add(spelling);
        Ok(input)
    }
}

impl OpParser<'_> {
    /// Reads an affine map that is written around its operands, such as `[%i + symbol(%n), 0]`, and
    /// appends those to `names`, dimensions first. Without `brackets`, it reads one result.
    pub fn affine_map_of_operands(
        &mut self,
        brackets: Option<&str>,
        names: &mut OperandNames,
    ) -> Result<Attr> {
        let builder = std::mem::take(&mut self.affine);
        let scope = &mut Scope { builder, operands: Some(SmallVec::new()), ..Scope::default() };
        let mut results = AffineIds::new();
        let mut result = |p: &mut _| Parser::affine_sum(p, scope).map(|it| results.push(it));
        match brackets {
            Some(brackets) => self.bracketed(brackets, " in affine map", result)?,
            None => result(self)?,
        }
        for is_symbol in [false, true] {
            let operands = scope.operands.iter().flatten();
            let chosen = operands.filter(|it| scope.builder.as_symbol(it.1).is_some() == is_symbol);
            names.extend(chosen.map(|it| it.0));
        }
        let map = scope.builder.map(scope.dims, scope.symbols(), &results);
        let map = Attr::new(self.cx, AttrKind::AffineMap(map));
        scope.builder.clear();
        self.affine = std::mem::take(&mut scope.builder);
        Ok(map)
    }
}
