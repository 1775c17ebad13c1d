//! Reading regions and blocks.

use smallvec::SmallVec;

use super::names::{Entry, Name, NameTable};
use super::parts::LONG_REGION_BYTES;
use super::{Located, OpParser, OperandName, TrailingLocation};
use crate::attributes::Location;
use crate::depth::recurse;
use crate::diagnostic::Result;
use crate::ir::{Arena, Block, Head, InsertPoint, OpState, Region};
use crate::ops::OpDef;
use crate::types::Type;

/// An argument of a region that its op's syntax names, such as a loop's variable.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// Its name.
    pub name: OperandName,
    /// Its type.
    pub ty: Type,
    location: Option<TrailingLocation<'a>>,
    /// Where its name is.
    place: Location,
}

impl Argument<'_> {
    pub(super) fn new(name: OperandName, ty: Type, place: Location) -> Self {
        Self { name, ty, location: None, place }
    }
}

/// The names of the blocks in the current region.
pub(super) struct BlockNames<'a> {
    pub names: NameTable<'a>,
    /// How many have been used but not yet defined.
    pub undefined: usize,
}

impl BlockNames<'_> {
    /// The block with this name. It is in no region until its label is read.
    pub fn named(&mut self, arena: &mut Arena, name: Name) -> Block {
        if let Some(entry) = self.names.get(name) {
            return arena.block(entry.index);
        }
        let block = arena.add_block();
        self.names.add(name, arena.slot_of(block));
        self.undefined += 1;
        block
    }

    /// Gives a new op the rest of `state`, with the successors that have these names.
    #[inline(never)]
    pub fn add_extras(
        &mut self,
        arena: &mut Arena,
        op: u32,
        state: &OpState,
        names: impl Iterator<Item = Name>,
    ) {
        let mut successors = SmallVec::<[Block; 4]>::new();
        names.for_each(|name| successors.push(self.named(arena, name)));
        arena.add_extras(op, state, &successors);
    }

    /// Takes note of a block that was given this name elsewhere, and may be a second of it.
    pub fn merge(&mut self, arena: &mut Arena, name: Name, block: u32) {
        let is_defined = arena.is_placed(block);
        let Some(&Entry { index: earlier, .. }) = self.names.get(name) else {
            self.undefined += usize::from(!is_defined);
            return self.names.add(name, block);
        };
        self.undefined -= usize::from(is_defined);
        self.names.rebind(name, earlier, arena.merge_blocks(earlier, block));
    }
}

impl<'a> OpParser<'a> {
    /// Reads `%name`, as an argument of the type `ty`.
    pub fn argument(&mut self, ty: Type) -> Result<Argument<'a>> {
        let place = self.location_here();
        let name = self.value_name().ok_or_else(|| self.wrong_token("expected SSA operand"))?;
        if self.peek() == b'#' {
            return Err(self.error("result number not allowed in argument list"));
        }
        Ok(Argument::new(name, ty, place))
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
    pub fn successor(&mut self) -> Result<Block> {
        let name = self.name(b'^').ok_or_else(|| self.wrong_token("expected block name"))?;
        Ok(self.blocks.named(self.ir.home_mut(), name))
    }

    /// A region without blocks, for [`OpState::regions`].
    pub fn empty_region(&mut self) -> Region {
        self.ir.home_mut().add_region()
    }

    /// Reads `{ ... }`, for [`OpState::regions`]. Its first block has `arguments`, or if there are
    /// none may have a label of its own.
    pub fn region(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        self.expect_or("{", "expected '{' to begin a region")?;
        let (opened, has_shown_ir) = (self.cursor(), self.has_shown_ir);
        let region = match self.read_ahead_of_hook(opened) {
            Some(region) => region,
            None => self.region_contents(arguments),
        }?;
        self.has_shown_ir = has_shown_ir;
        self.note_region(region, opened, arguments);
        self.expect_or("}", "expected '}' to end a region")?;
        Ok(region)
    }

    /// Reads what is between the braces of a region.
    pub(super) fn region_contents(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        let region = self.empty_region();
        if !arguments.is_empty() || !self.at("}") {
            let depth = self.enter_region()?;
            let parsed = recurse(depth, || self.scoped(|p| p.region_body(region, arguments)));
            self.leave_region();
            parsed?;
        }
        Ok(region)
    }

    /// Like [`region`](Self::region), but the names outside the op are hidden and can be reused.
    pub fn shadowing_region(&mut self, arguments: &[Argument<'a>]) -> Result<Region> {
        self.needs_whole_region();
        let outer = (self.values.hidden, self.isolated_at);
        (self.values.hidden, self.isolated_at) = (self.values.len(), self.current.1);
        let region = self.region(arguments);
        (self.values.hidden, self.isolated_at) = outer;
        self.has_shown_ir = true;
        region
    }

    /// Gives `region` a block if it has none, and ends that with the implicit terminator of the op
    /// in `state`, if the op has one and the text left it out.
    pub fn complete_region(&mut self, region: Region, state: &OpState) {
        self.last_region.is_completed = true;
        self.complete(region, state.def, state.location);
    }

    pub(super) fn complete(&mut self, region: Region, def: &OpDef, location: Location) {
        let block = region.last_block(&self.ir).unwrap_or_else(|| self.ir.append_block(region));
        let is_ended =
            block.last_op(&self.ir).is_some_and(|op| op.has(&self.ir, crate::Flags::TERMINATOR));
        let Some(name) = def.implicit_terminator().filter(|_| !is_ended) else { return };
        let slot = self.ir.home().slot_of(block);
        match self.def_spelled(name.as_bytes()) {
            Some(def) if def.regions.is_empty() => {
                let head = Head { def, ty: None, attr: None };
                self.ir.home_mut().append_plain_op(slot, head, location, [].into_iter());
            }
            _ => {
                let terminator = OpState::named(self.cx, name, location);
                let op = self.ir.create_op(&terminator, InsertPoint::End(block));
                for position in 0..op.region_count(&self.ir) {
                    self.ir.append_block(op.region(&self.ir, position));
                }
            }
        }
    }

    /// Runs `body` in a scope of its own for values and blocks.
    pub(super) fn scoped(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let (values, blocks) = (self.values.len(), self.blocks.names.len());
        let hidden = std::mem::replace(&mut self.blocks.names.hidden, blocks);
        let undefined = std::mem::take(&mut self.blocks.undefined);
        body(self)?;
        if std::mem::replace(&mut self.blocks.undefined, undefined) > 0 {
            return self.report_undefined(blocks);
        }
        if self.part.is_some() {
            self.list_names(values);
        }
        self.values.truncate(values);
        self.blocks.names.truncate(blocks);
        self.blocks.names.hidden = hidden;
        Ok(())
    }

    #[cold]
    fn report_undefined(&self, outer: usize) -> Result {
        let is_undefined = |it: &&Entry| self.ir.home().block(it.index).parent(&self.ir).is_none();
        let undefined = self.blocks.names.since(outer).filter(is_undefined);
        self.errors_at(undefined.map(|entry| entry.at).collect(), "reference to an undefined block")
    }

    fn region_body(&mut self, region: Region, arguments: &[Argument<'a>]) -> Result {
        let entry = match self.peek() {
            b'^' if arguments.is_empty() => self.label(region)?,
            b'^' => return Err(self.error("invalid block name in region with named arguments")),
            _ => self.ir.append_block(region),
        };
        for argument in arguments {
            self.check_unused(argument.name)?;
            self.add_argument(entry, argument)?;
        }
        let block = self.items_until(self.offset + LONG_REGION_BYTES, region, entry)?;
        if self.peek() == b'}' { Ok(()) } else { self.long_region(region, block) }
    }

    /// Reads the ops and labels that start before `limit`, up to the end of `region`. They follow
    /// `block`, and the result is the block that more would follow.
    pub(super) fn items_until(
        &mut self,
        limit: usize,
        region: Region,
        mut block: Block,
    ) -> Result<Block> {
        while self.offset < limit {
            match self.peek() {
                b'}' => break,
                b'^' => block = self.label(region)?,
                _ => self.next_ops(block, limit)?,
            }
        }
        Ok(block)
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
        self.blocks.undefined -= 1;
        if self.at("(") {
            self.each_item_in("()", |p| {
                let (place, name) = (p.location_here(), p.operand()?);
                p.expect_or(":", "expected ':' and type for SSA operand")?;
                let argument =
                    Argument { name, ty: p.ty()?, location: p.trailing_location()?, place };
                p.add_argument(block, &argument)
            })?;
        }
        self.expect_or(":", "expected ':' after block name")?;
        Ok(block)
    }

    fn add_argument(&mut self, block: Block, argument: &Argument<'a>) -> Result {
        let value = self.ir.add_argument(block, argument.ty, argument.place);
        self.locate(Located::Argument(value), argument.location);
        self.define(argument.name, value.data(&self.ir).slot())
    }
}
