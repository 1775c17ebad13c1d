//! Reading regions and blocks.

use super::names::{Entry, Name, Outer};
use super::{Located, OpParser, OperandName, TrailingLocation};
use crate::depth::recurse;
use crate::diagnostic::Result;
use crate::ir::{Block, Entity, InsertPoint, OpState, Region};
use crate::types::Type;

/// An argument of a region that its op's syntax names, such as a loop's variable.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// Its name.
    pub name: OperandName,
    /// Its type.
    pub ty: Type,
    location: Option<TrailingLocation<'a>>,
}

impl<'a> OpParser<'a> {
    /// Reads `%name`, as an argument of the type `ty`.
    pub fn argument(&mut self, ty: Type) -> Result<Argument<'a>> {
        let name = self.value_name().ok_or_else(|| self.wrong_token("expected SSA operand"))?;
        if self.peek() == b'#' {
            return Err(self.error("result number not allowed in argument list"));
        }
        Ok(Argument { name, ty, location: None })
    }

    /// Reads `%name: type`.
    pub fn typed_argument(&mut self) -> Result<Argument<'a>> {
        let argument = self.argument(Type::NONE)?;
        self.expect(":")?;
        Ok(Argument { ty: self.ty()?, ..argument })
    }

    /// Reads the `loc(..)` that can end an argument, if it is next.
    pub fn argument_location(&mut self, argument: &mut Argument<'a>) -> Result {
        argument.location = self.trailing_location()?;
        Ok(())
    }

    /// Skips a `loc(..)` that belongs to nothing, if one is next.
    pub fn skip_location(&mut self) -> Result {
        self.trailing_location().map(|_| ())
    }

    /// Reads `^name`.
    #[inline]
    pub fn successor(&mut self) -> Result<Block> {
        let name = self.name(b'^').ok_or_else(|| self.wrong_token("expected block name"))?;
        Ok(self.block_named(name))
    }

    /// A region without blocks, for [`OpState::regions`].
    pub fn empty_region(&mut self) -> Region {
        self.ir.home_mut().add_region()
    }

    /// Reads `{ ... }`, for [`OpState::regions`]. Its first block has `arguments`, or if there are
    /// none may have a label of its own.
    pub fn region(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        self.expect_or("{", "expected '{' to begin a region")?;
        let region = self.empty_region();
        if !arguments.is_empty() || !self.at("}") {
            let depth = self.deeper()?;
            let parsed = recurse(depth, || self.scoped(|p| p.region_body(region, arguments)));
            self.depth -= 1;
            parsed?;
        }
        self.expect_or("}", "expected '}' to end a region")?;
        Ok(region)
    }

    /// Like [`region`](Self::region), but the names outside the op are hidden and can be reused.
    pub fn shadowing_region(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        let outer = std::mem::replace(&mut self.values.floor, self.current.1);
        let region = self.region(arguments);
        self.values.floor = outer;
        region
    }

    /// Gives `region` a block if it has none, and ends that with the implicit terminator of the op
    /// in `state`, if the op has one and the text left it out.
    pub fn complete_region(&mut self, region: Region, state: &OpState) {
        let block = region.last_block(&self.ir).unwrap_or_else(|| self.ir.append_block(region));
        let is_ended =
            block.last_op(&self.ir).is_some_and(|op| op.has(&self.ir, crate::Flags::TERMINATOR));
        if let Some(name) = state.def.implicit_terminator().filter(|_| !is_ended) {
            let terminator = OpState::named(self.cx, name, state.location);
            let op = self.ir.create_op(&terminator, InsertPoint::End(block));
            for position in 0..op.region_count(&self.ir) {
                self.ir.append_block(op.region(&self.ir, position));
            }
        }
    }

    /// Runs `body` in a scope of its own for values and blocks.
    pub(super) fn scoped(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let (values, blocks) = (self.values.enter(), self.blocks.enter());
        let outer = std::mem::replace(&mut self.blocks.floor, self.parser.position());
        let undefined = std::mem::take(&mut self.undefined_blocks);
        body(self)?;
        if std::mem::replace(&mut self.undefined_blocks, undefined) > 0 {
            return self.report_undefined(blocks);
        }
        self.values.leave(values);
        self.blocks.leave(blocks);
        self.blocks.floor = outer;
        Ok(())
    }

    #[cold]
    fn report_undefined(&self, outer: Outer) -> Result {
        let is_undefined = |it: &&Entry| self.ir.home().block(it.index).parent(&self.ir).is_none();
        let undefined = self.blocks.added_since(outer).filter(is_undefined);
        self.errors_at(undefined.map(|entry| entry.at).collect(), "reference to an undefined block")
    }

    fn region_body(&mut self, region: Region, arguments: &[Argument<'a>]) -> Result {
        if self.peek() != b'^' {
            let entry = self.ir.append_block(region);
            for argument in arguments {
                self.check_unused(argument.name)?;
                self.add_argument(entry, argument)?;
            }
            self.block_body(entry)?;
        } else if !arguments.is_empty() {
            return Err(self.error("invalid block name in region with named arguments"));
        }
        while self.peek() == b'^' {
            let block = self.label(region)?;
            self.block_body(block)?;
        }
        Ok(())
    }

    fn block_body(&mut self, block: Block) -> Result {
        while !matches!(self.peek(), b'^' | b'}') {
            self.next_ops(block)?;
        }
        Ok(())
    }

    /// Reads `^name(%a: i32):`, and adds that block to `region`.
    fn label(&mut self, region: Region) -> Result<Block> {
        let at = self.position();
        let block = self.successor()?;
        if block.parent(&self.ir).is_some() {
            let name = self.text[at.0 as usize..self.offset]
                .split(|byte| b" \t\r\n/".contains(byte))
                .next();
            let name = name.unwrap_or_default().escape_ascii();
            return Err(self.error_at(at, format_args!("redefinition of block '{name}'")));
        }
        self.ir.move_block(block, region, None);
        self.undefined_blocks -= 1;
        if self.at("(") {
            self.each_item_in("()", |p| {
                let name = p.operand()?;
                p.expect_or(":", "expected ':' and type for SSA operand")?;
                let argument = Argument { name, ty: p.ty()?, location: p.trailing_location()? };
                p.add_argument(block, &argument)
            })?;
        }
        self.expect_or(":", "expected ':' after block name")?;
        Ok(block)
    }

    fn add_argument(&mut self, block: Block, argument: &Argument<'a>) -> Result {
        let location = self.location(argument.name.position());
        let value = self.ir.add_argument(block, argument.ty, location);
        self.locate(Located::Argument(value), argument.location);
        self.define(argument.name, value)
    }

    /// The block with this name in the current region. It is in no region until its label is read.
    #[inline]
    fn block_named(&mut self, name: Name) -> Block {
        self.blocks.get(name).map(|entry| self.ir.home().block(entry.index)).unwrap_or_else(|| {
            let block = self.ir.home_mut().add_block();
            self.blocks.add(name, block.handle().index());
            self.undefined_blocks += 1;
            block
        })
    }
}
