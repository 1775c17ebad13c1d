//! Which ids and members are decorated.

use tessir_engine::Enum;

use crate::binary::words::Instruction;
use crate::{BuiltIn, Decoration, opcode as op};

/// Stands for the member where a decoration is on the id itself.
pub(super) const WHOLE: u32 = u32::MAX;

/// One decoration of one id or member.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Applied {
    pub target: u32,
    pub decoration: Decoration,
    pub member: u32,
    /// The last word of the instruction.
    pub value: u32,
    /// Where the instruction is.
    pub offset: u32,
}

/// Every decoration of a module, sorted once all are added.
#[derive(Default)]
pub(super) struct Decorations {
    applied: Vec<Applied>,
    /// Each group, and an id and a member that it is applied to.
    groups: Vec<[u32; 3]>,
}

impl Applied {
    /// The decoration that `inst` applies, unless it is about a group.
    pub fn of(inst: Instruction<'_>) -> Option<Self> {
        let (member, decoration) = match inst.code() {
            op::Decorate | op::DecorateId | op::DecorateString => (WHOLE, inst.case(1)?),
            op::MemberDecorate | op::MemberDecorateIdEXT | op::MemberDecorateString => {
                (inst.word(1), inst.case(2)?)
            }
            _ => return None,
        };
        let (value, offset) = (*inst.operands.last()?, inst.offset as u32);
        Some(Self { target: inst.word(0), decoration, member, value, offset })
    }

    /// Which built-in it is, if it is a `BuiltIn`.
    pub fn built_in(&self) -> Option<BuiltIn> {
        BuiltIn::from_bits(self.value).filter(|_| self.decoration == Decoration::BuiltIn)
    }
}

impl Decorations {
    pub fn add(&mut self, inst: Instruction<'_>) {
        let (group, targets) = (inst.word(0), inst.words_from(1));
        match inst.code() {
            op::GroupDecorate => self.groups.extend(targets.iter().map(|&id| [group, id, WHOLE])),
            op::GroupMemberDecorate => {
                self.groups.extend(targets.chunks_exact(2).map(|pair| [group, pair[0], pair[1]]));
            }
            _ => self.applied.extend(Applied::of(inst)),
        }
    }

    pub fn finish(&mut self) {
        self.applied.sort_unstable();
        if self.groups.is_empty() {
            return;
        }
        // A target inherits one decoration of each kind, which keeps the table linear in the module.
        let mut kinds = self.applied.clone();
        kinds.dedup_by_key(|it| (it.target, it.decoration));
        for &[group, target, member] in &self.groups {
            let own = &kinds[kinds.partition_point(|it| it.target < group)..];
            let own = own.iter().take_while(|it| it.target == group);
            self.applied.extend(own.map(|&it| Applied { target, member, ..it }));
        }
        self.applied.sort_unstable();
    }

    /// Whether a decoration can also come from a group.
    pub fn has_groups(&self) -> bool {
        !self.groups.is_empty()
    }

    /// The uses of `decoration` on `target`, from `member` on. Those on the id itself are last.
    fn from(
        &self,
        target: u32,
        decoration: Decoration,
        member: u32,
    ) -> impl Iterator<Item = &Applied> {
        let first = Applied { target, decoration, member, value: 0, offset: 0 };
        let rest = self.applied[self.applied.partition_point(|it| *it < first)..].iter();
        rest.take_while(move |it| it.target == target && it.decoration == decoration)
    }

    /// The uses of `decoration` on the members of `target`, and then on itself.
    pub fn on(&self, target: u32, decoration: Decoration) -> impl Iterator<Item = &Applied> {
        self.from(target, decoration, 0)
    }

    /// Every use of `decoration`. This is a search.
    pub fn all(&self, decoration: Decoration) -> impl Iterator<Item = &Applied> {
        self.applied.iter().filter(move |it| it.decoration == decoration)
    }

    /// How often `member` of `target` has `decoration`, up to twice.
    pub fn count(&self, target: u32, decoration: Decoration, member: u32) -> usize {
        self.from(target, decoration, member).take(2).filter(|it| it.member == member).count()
    }

    /// Whether `target` itself has `decoration`.
    pub fn has(&self, target: u32, decoration: Decoration) -> bool {
        self.value(target, decoration).is_some()
    }

    /// Whether any member of `target` has `decoration`.
    pub fn has_member(&self, target: u32, decoration: Decoration) -> bool {
        self.on(target, decoration).next().is_some_and(|it| it.member != WHOLE)
    }

    /// The last operand of `decoration` on `target`.
    pub fn value(&self, target: u32, decoration: Decoration) -> Option<u32> {
        self.member_value(target, decoration, WHOLE)
    }

    /// The last operand of `decoration` on `member` of `target`.
    pub fn member_value(&self, target: u32, decoration: Decoration, member: u32) -> Option<u32> {
        let first = self.from(target, decoration, member).next();
        first.filter(|it| it.member == member).map(|it| it.value)
    }

    /// The built-in that `target` itself is.
    pub fn built_in(&self, target: u32) -> Option<BuiltIn> {
        self.value(target, Decoration::BuiltIn).and_then(BuiltIn::from_bits)
    }

    /// How many members of a struct have `decoration`.
    pub fn members_with(&self, target: u32, decoration: Decoration) -> usize {
        let mut previous = WHOLE;
        let members = self.on(target, decoration).filter(|it| it.member != WHOLE);
        members.filter(|it| std::mem::replace(&mut previous, it.member) != it.member).count()
    }
}
