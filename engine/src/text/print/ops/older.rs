//! Writing ops as an older [`Release`] spelled them.

use super::{OpPrinter, Printer};
use crate::ir::Op;
use crate::ops::OpDef;
use crate::ops::format::Format;
use crate::text::Release;

impl Printer<'_> {
    /// Writes the name of an op in its custom form.
    #[inline(always)]
    pub(super) fn op_name(&mut self, def: &OpDef, default_dialect: &str) {
        match self.release.and_then(|release| release.name_then(def.name)) {
            None => {
                let name = def.name_within(default_dialect);
                self.write_prefix(&name.bytes, name.len)
            }
            Some(name) => self.older_name(&name, default_dialect),
        }
    }

    #[cold]
    fn older_name(&mut self, name: &str, default_dialect: &str) {
        let is_implied = |&(dialect, _): &(&str, _)| dialect == default_dialect;
        let short = name.rsplit_once('.').filter(is_implied);
        self.write(short.map_or(name, |(_, short)| short));
    }
}

impl OpPrinter<'_> {
    /// Writes an op after its name, in the syntax that `release` had if that is not `format`.
    #[cold]
    pub(super) fn older_syntax(&mut self, op: Op, format: &Format, release: &Release) {
        let (ir, def) = (self.ir, op.def(self.ir));
        let older = release.ops.iter().find(|it| (it.covers)(def) && (it.fits)(op, ir));
        self.formatted(op, older.and_then(|it| it.format(def)).as_ref().unwrap_or(format));
    }
}
