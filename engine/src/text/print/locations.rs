//! Locations, for the parser or for people to read.

use super::Printer;
use crate::attributes::{Attr, Element, Location, LocationKind};

impl Printer<'_> {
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
        if allow_alias {
            self.inner_location(location)
        } else {
            self.location_in_full(location)
        }
        self.write(")");
    }

    fn inner_location(&mut self, location: Location) {
        if !self.alias(Element::Location(location)) {
            self.nested(|printer| printer.location_in_full(location));
        }
    }

    fn location_in_full(&mut self, location: Location) {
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
                    self.inner_location(child);
                    self.write(")");
                }
            }
            LocationKind::CallSite { callee, caller } if pretty => {
                let one_line = matches!(
                    (callee.kind(cx), caller.kind(cx)),
                    (LocationKind::Name { .. }, LocationKind::File { .. })
                );
                self.inner_location(callee);
                self.write(if one_line { " at " } else { "\n at " });
                self.inner_location(caller);
            }
            LocationKind::CallSite { callee, caller } => {
                self.write("callsite(");
                self.inner_location(callee);
                self.write(" at ");
                self.inner_location(caller);
                self.write(")");
            }
            LocationKind::Fused { parts, metadata } => {
                self.write(if pretty { "" } else { "fused" });
                if let Some(metadata) = metadata {
                    self.write("<");
                    self.attr(metadata);
                    self.write(">");
                }
                self.write("[");
                self.comma_separated(parts.iter().copied(), Self::inner_location);
                self.write("]");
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
