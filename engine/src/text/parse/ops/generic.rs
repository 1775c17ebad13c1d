//! Reading the generic form, which every op has:
//! `"name"(operands)[successors] <properties> (regions) {attributes} : type`.

use super::{OpParser, OperandNames, Position};
use crate::attributes::{Attr, Location};
use crate::diagnostic::{Error, Result};
use crate::ir::OpState;
use crate::ops::{Flags, OpDef, OpKind, Unregistered};
use crate::text::parse::hints::op_hint;
use crate::types::Types;

impl OpParser<'_> {
    pub(super) fn generic_op(&mut self, state: &mut OpState, location: Location) -> Result {
        self.quoted_name(state, location)?;
        let mut names = OperandNames::new();
        self.expect_or("(", "expected '(' to start operand list")?;
        self.operands(&mut names)?;
        self.expect_or(")", "expected ')' to end operand list")?;
        if self.at("[") {
            if !state.def.has(Flags::TERMINATOR | Flags::UNREGISTERED) {
                return Err(self.error("successors in non-terminator"));
            }
            self.advance(1);
            self.each_item(|p| p.successor().map(|block| state.successors.push(block)))?;
            self.expect_or("]", "expected ',' or ']'")?;
        }
        let mut properties = None;
        if self.eat("<") {
            properties = Some(self.attr()?);
            self.expect_or(">", "expected '>' to close properties")?;
        }
        if self.eat("(") {
            self.each_item(|p| p.region(&[]).map(|region| state.regions.push(region)))?;
            self.expect_or(")", "expected ')' to end region list")?;
        }
        self.optional_attr_dict(state)?;
        self.expect_or(":", "expected ':' followed by operation type")?;

        let (at, mut types) = (self.position(), Types::new());
        self.signature(&mut types, &mut state.result_types)?;
        if types.len() != names.len() {
            let (expected, plural) = (names.len(), if names.len() == 1 { "" } else { "s" });
            let message =
                format!("expected {expected} operand type{plural} but had {}", types.len());
            return Err(self.error_at(at, message));
        }
        self.resolve_all(&names, &types, at, &mut state.operands)?;
        properties.map_or(Ok(()), |properties| self.set_properties(state, properties))
    }

    /// Reads the op's name, and starts `state` as an op of that kind.
    fn quoted_name(&mut self, state: &mut OpState, location: Location) -> Result {
        let at = self.position();
        let name = self.optional_string()?.unwrap_or_default();
        if let Some(def) = self.def_named(&name) {
            state.reset(def, location);
            return Ok(());
        }
        if name.is_empty() {
            return Err(self.error_at(at, "empty operation name is invalid"));
        }
        if name.contains(&0) {
            return Err(self.error_at(at, "null character not allowed in operation name"));
        }
        if !self.cx.options.allow_unregistered_dialects && self.cx.dialect_of(&name).is_none() {
            let hint = op_hint(self.cx, &String::from_utf8_lossy(&name));
            return Err(self.error(format_args!(
                "operation being parsed with an unregistered dialect. If this is intended, please \
                 use -allow-unregistered-dialect with the MLIR tool used{hint}"
            )));
        }
        state.reset(Unregistered::def(), location);
        state.set_declared_attr(self.cx, Unregistered::NAME, Some(Attr::string(self.cx, name)));
        Ok(())
    }

    pub(super) fn def_named(&mut self, name: &[u8]) -> Option<&'static OpDef> {
        let cx = self.cx;
        cx.op_def(str::from_utf8(name).ok()?)
            .or_else(|| self.by_older_name(name, |now| cx.op_def(now)))
    }

    /// Reads a function type, without interning it if it is spelled out.
    fn signature(&mut self, inputs: &mut Types, results: &mut Types) -> Result {
        let at: Position = self.position();
        if self.at("(") {
            self.parenthesized_types(inputs)?;
            self.expect_or("->", "expected '->' in function type")?;
            return self.function_results(results);
        }
        let function = self.ty()?.as_function(self.cx);
        let function = function.ok_or_else(|| self.error_at(at, "expected function type"))?;
        inputs.extend_from_slice(function.0);
        results.extend_from_slice(function.1);
        Ok(())
    }

    fn set_properties(&self, state: &mut OpState, properties: Attr) -> Result {
        let (cx, def) = (self.cx, state.def);
        if def.has(Flags::UNREGISTERED) {
            state.set_declared_attr(cx, Unregistered::PROPERTIES, Some(properties));
            return Ok(());
        }
        let location = state.location;
        let invalid = |problem: &str| {
            let (properties, name) = (properties.display(cx), def.name);
            Error::new(
                cx,
                location,
                format!("invalid properties {properties} for op {name}: {problem}"),
            )
        };
        if def.slot_count() == 0 {
            return Err(invalid("this operation does not support properties"));
        }
        let entries = properties.as_dictionary(cx);
        for entry in entries.ok_or_else(|| invalid("expected DictionaryAttr to set properties"))? {
            // As in MLIR, a property that the op does not declare means nothing.
            if let Some(slot) = def.attr_slot(entry.name_bytes(cx)) {
                state.set_declared_attr(cx, slot, Some(entry.value));
            }
        }
        Ok(())
    }
}
