//! The comments that list each value's users.

use hashbrown::HashSet;

use super::OpPrinter;
use crate::ir::{Op, Value};

impl OpPrinter<'_> {
    pub(super) fn users_of_op(&mut self, op: Op) {
        let ir = self.ir;
        let results = op.results(ir);
        if results.is_empty() {
            if !op.operands(ir).is_empty() {
                self.write(" // id: ");
                self.user(op);
            }
        } else if !op.is_used(ir) {
            self.write(" // unused");
        } else if results.len() == 1 {
            let users = self.distinct_users(op.result(ir, 0));
            let is_single = matches!(users[..], [user] if user.results(ir).len() <= 1);
            self.write(if is_single { " // user: " } else { " // users: " });
            self.each_item(users, Self::user);
        } else {
            self.write(" // users: ");
            self.each_item(results, |p, result| {
                p.write(if result.is_used(ir) { "(" } else { "(unused" });
                p.each_item(p.distinct_users(result), Self::user);
                p.write(")");
            });
        }
    }

    pub(super) fn users_of_argument(&mut self, argument: Value) {
        self.indent();
        self.write("// ");
        self.operand(argument);
        self.printer.write(if argument.is_used(self.ir) { " is used by " } else { " is unused" });
        self.each_item(self.distinct_users(argument), Self::user);
        self.write("\n");
    }

    fn distinct_users(&self, value: Value) -> Vec<Op> {
        let mut seen = HashSet::new();
        value.users(self.ir).filter(|&user| seen.insert(user)).collect()
    }

    /// Writes an op's results, or the number that it has instead.
    fn user(&mut self, op: Op) {
        match self.names.ops.get(&op).copied() {
            Some(number) => {
                self.write("%");
                self.number(number);
            }
            None => self.operands(op.results(self.ir)),
        }
    }
}
