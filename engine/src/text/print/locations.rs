//! Locations, for the parser or for people to read.

use smallvec::SmallVec;

use super::Printer;
use crate::attributes::{Attr, Element, Location, LocationKind};

/// After how many bytes a message leaves out the rest of a location.
const MESSAGE_BYTES: usize = 1 << 20;

/// What is still to be written of a location. The next is last.
type Pending<'a> = SmallVec<[Step<'a>; 8]>;

#[derive(Clone, Copy)]
enum Step<'a> {
    Text(&'static str),
    /// A location, or its alias if it has one.
    Inner(Location),
    /// Such locations, with commas between them.
    List(&'a [Location]),
}

use Step::{Inner, List, Text};

impl<'a> Printer<'a> {
    /// Writes ` loc(...)` if the options ask for locations. Only an op's can be just an alias,
    /// which may be defined at the end of the file.
    pub(crate) fn trailing_location(&mut self, location: Location, is_op: bool) {
        if self.options.debug_info && !self.surveyed(Element::Location(location), is_op) {
            self.write(" ");
            self.location(location, is_op);
        }
    }

    pub(super) fn location(&mut self, location: Location, allow_alias: bool) {
        if self.options.pretty_debug_info {
            return self.location_in_full(location);
        }
        self.write("loc(");
        if !(allow_alias && self.alias(Element::Location(location))) {
            self.location_in_full(location)
        }
        self.write(")");
    }

    /// Locations nest to any depth, so this is a loop.
    fn location_in_full(&mut self, location: Location) {
        let (start, mut pending) = (self.out.len(), Pending::new());
        self.begin_location(location, &mut pending);
        while let Some(step) = pending.pop() {
            match step {
                _ if self.is_message && self.out.len() - start > MESSAGE_BYTES => {
                    return self.write("...");
                }
                Text(text) => self.write(text),
                Inner(inner) if self.alias(Element::Location(inner)) => {}
                Inner(inner) => self.begin_location(inner, &mut pending),
                List([]) => {}
                List(&[last]) => pending.push(Inner(last)),
                List([first, rest @ ..]) => pending.extend([List(rest), Text(", "), Inner(*first)]),
            }
        }
    }

    /// Writes `location` up to the first location in it, and leaves the rest to `pending`.
    fn begin_location(&mut self, location: Location, pending: &mut Pending<'a>) {
        let (cx, pretty) = (self.cx, self.options.pretty_debug_info);
        match location.kind(cx) {
            LocationKind::Unknown => self.write(if pretty { "[unknown]" } else { "unknown" }),
            LocationKind::File { file, line, column } => self.file_position(file, line, column),
            LocationKind::Range { file, line, column, end_line, end_column } => {
                self.file_position(file, line, column);
                self.write(" to ");
                if end_line != line {
                    self.number(end_line);
                }
                self.write(":");
                self.number(end_column);
            }
            LocationKind::Name { name, child } => {
                self.string(self.bytes_of(name));
                if child != Location::UNKNOWN {
                    self.write("(");
                    pending.extend([Text(")"), Inner(child)]);
                }
            }
            LocationKind::CallSite { callee, caller } if pretty => {
                let one_line = matches!(
                    (callee.kind(cx), caller.kind(cx)),
                    (LocationKind::Name { .. }, LocationKind::File { .. })
                );
                let between = if one_line { " at " } else { "\n at " };
                pending.extend([Inner(caller), Text(between), Inner(callee)]);
            }
            LocationKind::CallSite { callee, caller } => {
                self.write("callsite(");
                pending.extend([Text(")"), Inner(caller), Text(" at "), Inner(callee)]);
            }
            LocationKind::Fused { parts, metadata } => {
                self.write(if pretty { "" } else { "fused" });
                if let Some(metadata) = metadata {
                    self.write("<");
                    self.attr(metadata);
                    self.write(">");
                }
                self.write("[");
                pending.extend([Text("]"), List(parts)]);
            }
        }
    }

    fn file_position(&mut self, file: Attr, line: u32, column: u32) {
        let file = self.bytes_of(file);
        if self.options.pretty_debug_info {
            self.write(file)
        } else {
            self.string(file)
        }
        for number in [line, column] {
            self.write(":");
            self.number(number);
        }
    }
}
