//! [Templates](super::templates) for an op with one region, such as a loop.
//!
//! Such an op has two lines of its own. Its *header* ends with the opening brace, and says what
//! arguments the region has. So the region can be read before the op is known. The line from the
//! closing brace on then has a template like any other, which takes its operands from the header.
//!
//! If it has none, the op's hook reads it from the start, and is handed the region that was read.

use smallvec::SmallVec;

use super::super::cursor::Cursor;
use super::line::{MOST_NAMES, Skeleton};
use super::names::Name;
use super::templates::{MOST_TEMPLATES, Miss, Setting, Templates};
use super::{Argument, OpParser, Position};
use crate::attributes::{Location, LocationKind};
use crate::diagnostic::Result;
use crate::ir::{Block, OpState, Region, Slot};
use crate::ops::OpDef;
use crate::types::Type;

pub(super) struct Header {
    skeleton: Skeleton,
    setting: Setting,
    opening: Opening,
}

/// What a header says.
#[derive(Clone, Copy)]
struct Opening {
    /// The setting of the line after the region.
    setting: Setting,
    def: &'static OpDef,
    is_generic: bool,
    /// Whether the region's terminator may be left out.
    is_completed: bool,
    /// For each name in the header, its type if it is the region's next argument.
    arguments: [Option<Type>; MOST_NAMES],
}

/// What came of a line that may be a header.
pub(super) enum Headed {
    /// The op was made from templates. Its location and the name of its result are left.
    Made(Slot),
    /// All of the op was read by its hook.
    Parsed,
    Unknown,
}

/// How the last region that has ended was read.
#[derive(Default)]
pub(super) struct LastRegion {
    region: Option<Region>,
    /// The first token in it, and its closing brace.
    opened: Cursor,
    closed: Cursor,
    arguments: SmallVec<[(Position, Type); 4]>,
    pub is_completed: bool,
}

/// A region whose op has yet to be read.
pub(super) struct ReadRegion {
    opened: Cursor,
    closed: Cursor,
    region: Result<Region>,
}

impl<'a> OpParser<'a> {
    /// Reads the op at `start`, if the line that was just read is a known header.
    #[inline(never)]
    pub(super) fn op_from_header(
        &mut self,
        block: Block,
        start: Cursor,
        has_name: bool,
        location: Location,
    ) -> Result<Headed> {
        let Some(opening) = self.known_header() else { return Ok(Headed::Unknown) };
        let (mut operands, mut arguments) =
            ([Name::default(); MOST_NAMES], SmallVec::<[_; 4]>::new());
        for (at, (&name, ty)) in
            self.templates.line.names().iter().zip(opening.arguments).enumerate()
        {
            match ty {
                Some(ty) if self.is_whole(name) => {
                    arguments.push(Argument::new(name.into(), ty, self.location_on(start, name)))
                }
                // The region could define a name that is not in scope, which only a part survives.
                None if self.part.is_some() || self.values.get(name).is_some() => {
                    operands[at - arguments.len()] = name
                }
                _ => return Ok(Headed::Unknown),
            }
        }

        let (opened, outer) = (self.cursor(), self.default_dialect);
        if !opening.is_generic {
            self.default_dialect = opening.def.default_dialect;
        }
        let region = self.region_contents(&arguments);
        let closed = self.cursor();
        self.default_dialect = outer;

        let mut miss = Miss::Other;
        if let Ok(region) = region
            && self.templates.line.read(&mut self.parser, 0).is_some()
        {
            let slot = self.ir.home().slot_of(block);
            match self.op_from_template(slot, opening.setting, Some(&operands), has_name, location)
            {
                Ok(op) => {
                    if opening.is_completed {
                        self.complete(region, opening.def, location);
                    }
                    self.ir.home_mut().give_region(op, region);
                    return Ok(Headed::Made(op));
                }
                Err(why) => miss = why,
            }
        }
        self.set_cursor(start);
        self.read_region = Some(ReadRegion { opened, closed, region });
        let parsed = self.operation(Some(block), miss);
        self.read_region = None;
        parsed.map(|_| Headed::Parsed)
    }

    #[inline(always)]
    fn known_header(&self) -> Option<Opening> {
        let (Templates { headers, line, .. }, setting) = (&**self.templates, self.setting());
        let fits = |it: &Header| line.has(&it.skeleton) && it.setting.is(setting);
        Some(headers.find(setting.hash(line) as u32, 0, fits)?.opening)
    }

    /// Whether all of `name` is what the grammar takes for one.
    fn is_whole(&self, name: Name) -> bool {
        self.long_name_length(name.at.0 as usize + 1) == name.length as usize
    }

    /// The location of a name on the line of `start`.
    fn location_on(&self, start: Cursor, name: Name) -> Location {
        let column = self.column(name.at.0 as usize, start.line_start);
        Location::new(self.cx, LocationKind::File { file: self.file, line: start.line, column })
    }

    /// Skips to the end of the region that is `opened` here and gives it, if it has been read.
    pub(super) fn read_ahead_of_hook(&mut self, opened: Cursor) -> Option<Result<Region>> {
        let read = self.read_region.take_if(|read| read.opened == opened)?;
        self.set_cursor(read.closed);
        Some(read.region)
    }

    /// Notes a region whose closing brace is next.
    pub(super) fn note_region(
        &mut self,
        region: Region,
        opened: Cursor,
        arguments: &[Argument<'a>],
    ) {
        let arguments = arguments.iter().map(|it| (it.name.position(), it.ty)).collect();
        self.last_region = LastRegion {
            region: Some(region),
            opened,
            closed: self.cursor(),
            arguments,
            is_completed: false,
        };
    }

    /// Makes templates from the op that has just been read from `start` into `state`, if it can.
    #[inline(never)]
    pub(super) fn keep_header(&mut self, start: Cursor, state: &OpState) -> Option<()> {
        let LastRegion { region, opened, closed, arguments, is_completed } =
            std::mem::take(&mut self.last_region);
        if state.regions[..] != *region.as_slice() || !state.successors.is_empty() {
            return None;
        }
        self.read_line_again(start, opened)?;
        let (mut types, mut operands, mut left) =
            ([None; MOST_NAMES], SmallVec::<[_; 8]>::new(), &arguments[..]);
        for (&name, ty) in self.templates.line.names().iter().zip(&mut types) {
            match left {
                [(at, own), rest @ ..] if *at == name.at && self.is_whole(name) => {
                    (*ty, left) = (Some(*own), rest)
                }
                _ => operands.push(name),
            }
        }
        if !left.is_empty() || operands.len() != state.operands.len() {
            return None;
        }

        let is_generic = self.text[start.offset] == b'"';
        let known = self.known_header();
        if known.is_some_and(|it| it.is_completed != is_completed) {
            return None;
        }
        let after = known.map(|it| it.setting).unwrap_or_else(|| {
            let setting = self.setting();
            let Templates { headers, header_count, line, .. } = &mut **self.templates;
            if headers.len() == MOST_TEMPLATES {
                headers.truncate(0);
            }
            *header_count += 1;
            let after = Setting { header: *header_count, ..setting };
            let opening = Opening {
                setting: after,
                def: state.def,
                is_generic,
                is_completed,
                arguments: types,
            };
            headers.push(
                setting.hash(line) as u32,
                Header { skeleton: line.skeleton(), setting, opening },
            );
            after
        });
        self.read_line_again(closed, self.cursor())?;
        if !self.templates.line.names().is_empty() {
            return None;
        }
        self.add_template(after, &operands, is_generic, state)
    }
}
