//! Which symbols refer to which.

use std::ops::Range;

use super::{Cfg, SymbolTable, Visibility};
use crate::attributes::Attr;
use crate::interfaces::{CallLike, Callee};
use crate::ir::{Components, Ir, Op};
use crate::ops::Flags;

/// How many members one task scans.
const MEMBERS_PER_TASK: usize = 128;

/// The ops directly in the symbol tables in and under one op, and the references between them. It
/// is a snapshot.
pub struct SymbolGraph {
    /// The root, and then the members of each table in the order of the text.
    pub members: Vec<Member>,
    references: Vec<Reference>,
    tables: Vec<SymbolTable>,
    positions: Components<Op, usize>,
}

/// The root, or an op directly in a symbol table.
pub struct Member {
    /// The op.
    pub op: Op,
    /// Whether it is a symbol that only the graph's references can reach.
    pub is_discardable: bool,
    /// Whether it holds an unregistered op that could be a symbol table.
    pub has_unknown_table: bool,
    /// The table that it is in.
    pub table: usize,
    /// The member that holds that table.
    owner: usize,
    references: Range<usize>,
}

/// One op's reference to a member.
#[derive(Clone, Copy)]
pub struct Reference {
    /// The op that has the reference.
    pub user: Op,
    /// The member that it names.
    pub symbol: Op,
    /// Whether the user does nothing with the symbol but call it.
    pub is_call: bool,
}

/// The ops of a table that is yet to be scanned.
struct Scope {
    ops: Vec<Op>,
    symbols: SymbolTable,
    owner: usize,
    /// Whether nothing outside the root can name what is in the table.
    is_hidden: bool,
}

/// What one task finds.
#[derive(Default)]
struct Findings {
    members: Vec<Member>,
    references: Vec<Reference>,
    /// Each nested table, with the position of its owner in `members`.
    tables: Vec<(Op, usize)>,
}

/// The visibility of `op`, if it is a symbol.
pub fn visibility(ir: &Ir, op: Op) -> Option<Visibility> {
    (op.has(ir, Flags::SYMBOL) && op.symbol_name(ir).is_some()).then(|| op.visibility(ir))
}

impl SymbolGraph {
    /// Scans everything in `root`, in parallel.
    pub fn new(ir: &Ir, root: Op) -> Self {
        let mut graph = Self {
            members: Vec::new(),
            references: Vec::new(),
            tables: Vec::new(),
            positions: Components::new(),
        };
        let is_hidden = root.parent(ir).is_none();
        let mut scopes =
            vec![Scope { ops: vec![root], symbols: SymbolTable::default(), owner: 0, is_hidden }];
        while let Some(scope) = scopes.pop() {
            let table = graph.tables.len();
            let tasks = scope.ops.chunks(MEMBERS_PER_TASK).collect();
            for found in ir.par_map(tasks, |ops| scope.scan(ir, table, ops)) {
                let first = graph.members.len();
                scopes.extend(
                    found.tables.iter().map(|&(op, owner)| scope.nested(ir, op, first + owner)),
                );
                graph.add(found);
            }
            graph.tables.push(scope.symbols);
        }
        graph.members[0].is_discardable = false;
        graph
    }

    fn add(&mut self, mut found: Findings) {
        let offset = self.references.len();
        for mut member in found.members {
            member.references = member.references.start + offset..member.references.end + offset;
            self.positions.insert(member.op, self.members.len());
            self.members.push(member);
        }
        self.references.append(&mut found.references);
    }

    /// The position of `op` among the members.
    pub fn position(&self, op: Op) -> Option<usize> {
        self.positions.get(op).copied()
    }

    /// Every reference.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// The references that a member makes.
    pub fn references_of(&self, member: usize) -> &[Reference] {
        &self.references[self.members[member].references.clone()]
    }

    /// The members that a member refers to, once for each reference.
    pub fn targets(&self, member: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.references_of(member).iter().map(|reference| self.positions[reference.symbol])
    }

    /// The member that `reference` names when it is written in `member`.
    pub fn resolve(&self, ir: &Ir, member: usize, reference: Attr) -> Option<usize> {
        self.position(self.tables[self.members[member].table].resolve(ir, reference)?)
    }

    /// For each member, whether the root needs it, if it needs all that `can_go` does not pick.
    pub fn liveness(&self, can_go: impl Fn(&Member) -> bool) -> Vec<bool> {
        let mut kept_by = vec![Vec::new(); self.members.len()];
        for (position, member) in self.members.iter().enumerate() {
            if !(member.is_discardable && can_go(member)) {
                kept_by[member.owner].push(position);
            }
        }
        let needed = Cfg::from_successors(0, |member: usize| {
            let kept = kept_by[member].iter().copied();
            kept.chain(self.targets(member)).chain([self.members[member].owner])
        });
        (0..self.members.len()).map(|member| needed.is_reachable(member)).collect()
    }

    /// Erases the members that are not live.
    pub fn erase_dead(&self, ir: &mut Ir, is_live: &[bool]) {
        for (member, &is_needed) in self.members.iter().zip(is_live) {
            if !is_needed && is_live[member.owner] {
                ir.erase_op(member.op);
            }
        }
    }
}

impl Scope {
    fn nested(&self, ir: &Ir, table: Op, owner: usize) -> Self {
        Self {
            ops: table.region(ir, 0).ops(ir).collect(),
            symbols: SymbolTable::new(ir, table),
            owner,
            is_hidden: self.is_hidden
                || visibility(ir, table).is_none_or(|it| it == Visibility::Private),
        }
    }

    fn scan(&self, ir: &Ir, table: usize, ops: &[Op]) -> Findings {
        let mut found = Findings::default();
        for &op in ops {
            let (first, mut has_unknown_table) = (found.references.len(), false);
            let mut visit = |op: Op| {
                has_unknown_table |= op.has(ir, Flags::UNREGISTERED) && op.region_count(ir) == 1;
                self.find_references(ir, op, &mut found.references);
                let is_table = op.has(ir, Flags::SYMBOL_TABLE);
                found.tables.extend(is_table.then_some((op, found.members.len())));
                !is_table
            };
            if visit(op) {
                let mut walk = op.walk(ir);
                while let Some(nested) = walk.next() {
                    if !visit(nested) {
                        walk.skip_regions();
                    }
                }
            }
            let is_discardable = match visibility(ir, op) {
                // A symbol with results can be needed without being named.
                _ if op.is_used(ir) => false,
                Some(Visibility::Private) => true,
                Some(Visibility::Nested) => self.is_hidden,
                Some(Visibility::Public) | None => false,
            };
            let (owner, references) = (self.owner, first..found.references.len());
            found.members.push(Member {
                op,
                is_discardable,
                has_unknown_table,
                table,
                owner,
                references,
            });
        }
        found
    }

    fn find_references(&self, ir: &Ir, user: Op, found: &mut Vec<Reference>) {
        // One reference is the callee. Any other to the same symbol is not.
        let mut has_callee = false;
        user.for_each_symbol_ref(ir, |name| {
            let is_call = !has_callee && callee_name(ir, user) == Some(name);
            has_callee |= is_call;
            found.extend(self.symbols.resolve(ir, name).map(|symbol| Reference {
                user,
                symbol,
                is_call,
            }));
        });
    }
}

/// The symbol reference that `op` calls, if it is a direct call.
pub fn callee_name(ir: &Ir, op: Op) -> Option<Attr> {
    match (op.interface::<CallLike>(ir)?.callee)(op, ir) {
        Callee::Symbol(name) => Some(name),
        Callee::Value(_) => None,
    }
}
