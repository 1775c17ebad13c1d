//! Traits and interfaces: what general code can know about an op without knowing its name.

use std::any::Any;
use std::ops::BitOr;

use super::{DeclarationError, GeneralForm, OpDef, Outline, Pattern};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::types::Type;

/// A property that an op declares. The verifier checks it, formats infer types from it, and passes
/// rely on it. Strings name the op's operands, results and attributes, or other ops.
#[derive(Clone, Copy)]
pub enum Trait {
    /// It has no effects, and is safe to run even where the program would not have.
    Pure,
    /// It has no effects, but may have undefined behaviour, as a division does.
    NoEffects,
    /// It has the effects of the ops in its regions, and no others unless declared.
    RecursiveEffects,
    /// It is safe to run early if the ops in its regions are.
    RecursivelySpeculatable,
    /// It reads the memory that this operand refers to, or any memory if the name is empty.
    Reads(&'static str),
    /// It writes the memory that this operand refers to, or any memory if the name is empty.
    Writes(&'static str),
    /// It allocates the memory that this result refers to.
    Allocates(&'static str),
    /// It frees the memory that this operand refers to.
    Frees(&'static str),
    /// What it does depends on which other invocations run it at the same time, as with a barrier,
    /// a shuffle or a derivative. See [`Op::is_convergent`].
    Convergent,

    /// The order of its operands does not matter.
    Commutative,
    /// `f(f(x)) = f(x)`, or with two operands `f(x, x) = x`.
    Idempotent,
    /// `f(f(x)) = x`
    Involution,
    /// Its one result is the value of its first attribute.
    Constant,

    /// It ends a block.
    Terminator,
    /// It ends a block, and passes its operands to the op around it.
    ReturnLike,
    /// Its parent is one of these.
    HasParent(&'static [&'static str]),
    /// Its regions use no value from outside it. Passes can then run on it in parallel.
    Isolated,
    /// The order of the ops in its regions means nothing.
    GraphRegions,
    /// Each of its regions has one block or none.
    SingleBlock,
    /// Each of its regions has one block or none, and ends with this op, which text can leave out.
    ImplicitTerminator(&'static str),
    /// Its single-block regions need no terminator.
    NoTerminator,
    /// Its regions have no arguments.
    NoRegionArguments,
    /// The constants that are used in its regions stay there.
    KeepsConstants,
    /// What is allocated on the stack in its regions is freed when they end.
    AllocationScope,
    /// The indices that are defined directly in its regions are fixed for the affine ops in them.
    AffineScope,
    /// This many blocks at the end of its regions have a role, and stay even if nothing leads there.
    KeepsLastBlocks(usize),
    /// The blocks in it, at any depth, belong to structured constructs. No block can stand for another.
    StructuredControlFlow,
    /// It gives its block a role in a structured construct, and comes before the block's other ops.
    /// If it has an operand, the block stays as long as that does, even if no branch leads there.
    BlockMarker,
    /// It says that the terminator just after it begins a structured construct.
    BranchMarker,
    /// The ops in its regions are a fixed part of it. No pattern rewrites them, and no value from
    /// elsewhere stands for theirs. If one is folded, the op's own patterns must then replace it.
    Sealed,
    /// It defines the symbol in its `sym_name` attribute.
    Symbol,
    /// The symbols directly in its one block have distinct names, and are looked up there.
    SymbolTable,
    /// It is a symbol with a `function_type`, whose first region is its body.
    Function,
    /// It is a function whose body has more arguments than its type, and it checks them all itself.
    ExtraBodyArguments,
    /// It stores the sizes of its operand groups. An op with several variadic or optional ones does
    /// so unless it has [`SameVariadicOperandSize`](Self::SameVariadicOperandSize).
    SizedOperandGroups,
    /// It takes more than its own spelling does, and has another for that.
    GeneralForm(&'static GeneralForm),
    /// For an op with a general form, a check that looks beyond the outline and yet binds only the
    /// op's own spelling. It runs after `verify_outline`.
    SpellingCheck(fn(Op, &Ir) -> Result),
    /// It can be another spelling of an op. Once a file is verified, this rewrites it to that op.
    Alias(Pattern),
    /// Its variadic and optional operand groups all have one size.
    SameVariadicOperandSize,
    /// Its variadic and optional result groups all have one size.
    SameVariadicResultSize,

    /// Its operands and results all have one type.
    SameOperandsAndResultType,
    /// Its operands all have one type.
    SameOperandTypes,
    /// Its operands and results all have one shape.
    SameOperandsAndResultShape,
    /// Its operands and results all have one element type.
    SameOperandsAndResultElementType,
    /// It works on scalars, or on vectors or tensors one element at a time.
    Elementwise,
    /// These operands, results and attributes have one type.
    SameTypes(&'static [&'static str]),
    /// The type of `to` is `map` of the type of `from`.
    TypeFrom {
        /// What follows "failed to verify that".
        summary: &'static str,
        /// An operand, result or attribute.
        from: &'static str,
        /// An operand or result. If it is optional and absent, the trait holds.
        to: &'static str,
        /// Must accept any type, since a format applies it before the op is verified.
        map: fn(Type, &Context) -> Type,
    },
    /// A condition that is checked with the declared constraints, before those on regions. The
    /// string is what follows "failed to verify that".
    Holds(&'static str, fn(Op, &Ir) -> bool),
    /// Like [`Holds`](Self::Holds), for a condition on the op's [`Outline`].
    OutlineHolds(&'static str, fn(Outline<'_>) -> bool),
    /// A check that several kinds of op share, which runs before each one's own.
    Check(fn(Op, &Ir) -> Result),
    /// Like [`Check`](Self::Check), but run once the ops in the regions are valid.
    RegionCheck(fn(Op, &Ir) -> Result),
}

/// A summary of an op's traits that is tested in one instruction. See [`Op::has`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Flags(u64);

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident $(for $trait:pat)?,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }

        impl Flags {
            $($(#[$doc])* pub const $name: Flags = Flags(1 << Bit::$name as u32);)*
        }

        impl Trait {
            pub(super) const fn flags(&self) -> Flags {
                use Trait::*;
                Flags(0 $($(| if matches!(self, $trait) { Flags::$name.0 } else { 0 })?)*)
            }
        }
    };
}

flags! {
    /// The op is of no registered kind, so nothing is known about it.
    UNREGISTERED,
    /// The op's traits give all of its effects. [`Op::effects`] also knows those that it
    /// [lists](crate::MemoryEffects).
    KNOWN_EFFECTS for Pure | NoEffects | RecursiveEffects | Reads(_) | Writes(_) | Allocates(_) | Frees(_),
    /// [`Trait::Pure`] or [`Trait::NoEffects`]
    NO_EFFECTS for Pure | NoEffects,
    /// [`Trait::Pure`]
    SPECULATABLE for Pure,
    /// [`Trait::RecursiveEffects`]
    RECURSIVE_EFFECTS for RecursiveEffects,
    /// [`Trait::RecursivelySpeculatable`]
    RECURSIVELY_SPECULATABLE for RecursivelySpeculatable,
    /// [`Trait::Reads`]
    READS for Reads(_),
    /// [`Trait::Writes`]
    WRITES for Writes(_),
    /// [`Trait::Allocates`]
    ALLOCATES for Allocates(_),
    /// [`Trait::Frees`]
    FREES for Frees(_),
    /// [`Trait::Convergent`]
    CONVERGENT for Convergent,
    /// [`Trait::Commutative`]
    COMMUTATIVE for Commutative,
    /// [`Trait::Idempotent`]
    IDEMPOTENT for Idempotent,
    /// [`Trait::Involution`]
    INVOLUTION for Involution,
    /// [`Trait::Constant`]
    CONSTANT for Constant,
    /// [`Trait::Terminator`] or [`Trait::ReturnLike`]
    TERMINATOR for Terminator | ReturnLike,
    /// [`Trait::ReturnLike`]
    RETURN_LIKE for ReturnLike,
    /// [`Trait::Isolated`]
    ISOLATED for Isolated,
    /// [`Trait::GraphRegions`]
    GRAPH_REGIONS for GraphRegions,
    /// [`Trait::SingleBlock`] or [`Trait::ImplicitTerminator`]
    SINGLE_BLOCK for SingleBlock | ImplicitTerminator(_),
    /// [`Trait::NoTerminator`]
    NO_TERMINATOR for NoTerminator,
    /// [`Trait::KeepsConstants`] or [`Trait::Isolated`]
    KEEPS_CONSTANTS for KeepsConstants | Isolated,
    /// [`Trait::AllocationScope`] or [`Trait::Function`]
    ALLOCATION_SCOPE for AllocationScope | Function,
    /// [`Trait::AffineScope`] or [`Trait::Function`]
    AFFINE_SCOPE for AffineScope | Function,
    /// [`Trait::StructuredControlFlow`]
    STRUCTURED_CONTROL_FLOW for StructuredControlFlow,
    /// [`Trait::BlockMarker`]
    BLOCK_MARKER for BlockMarker,
    /// [`Trait::BranchMarker`]
    BRANCH_MARKER for BranchMarker,
    /// [`Trait::Sealed`]
    SEALED for Sealed,
    /// [`Trait::Symbol`] or [`Trait::Function`]
    SYMBOL for Symbol | Function,
    /// [`Trait::SymbolTable`]
    SYMBOL_TABLE for SymbolTable,
    /// [`Trait::Function`]
    FUNCTION for Function,
    /// [`Trait::ExtraBodyArguments`]
    EXTRA_BODY_ARGUMENTS for ExtraBodyArguments,
    /// [`Trait::SizedOperandGroups`]
    SIZED_OPERAND_GROUPS for SizedOperandGroups,
    /// [`Trait::GeneralForm`]
    GENERAL_FORM for GeneralForm(_),
    /// [`Trait::SpellingCheck`]
    SPELLING_CHECK for SpellingCheck(_),
    /// [`Trait::Alias`]
    ALIAS for Alias(_),
    /// [`Trait::SameVariadicOperandSize`]
    SAME_VARIADIC_OPERAND_SIZE for SameVariadicOperandSize,
    /// [`Trait::SameVariadicResultSize`]
    SAME_VARIADIC_RESULT_SIZE for SameVariadicResultSize,
    /// [`Trait::Elementwise`]
    ELEMENTWISE for Elementwise,
}

impl Flags {
    /// No flags.
    pub const NONE: Flags = Flags(0);

    /// The flags of both.
    #[inline(always)]
    pub const fn union(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }

    /// Those of the flags that an [`Attachment`](crate::Attachment) can give.
    #[inline(always)]
    pub(super) const fn attachable(self) -> Flags {
        use Trait::*;
        const ATTACHABLE: Flags = Trait::flags_of(&[
            Pure,
            RecursiveEffects,
            RecursivelySpeculatable,
            Reads(""),
            Writes(""),
            Allocates(""),
            Frees(""),
            Convergent,
            Commutative,
            Idempotent,
            Involution,
            KeepsConstants,
            AllocationScope,
            AffineScope,
            Elementwise,
        ]);
        Flags(self.0 & ATTACHABLE.0)
    }

    #[inline(always)]
    pub(super) const fn intersects(self, other: Flags) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Flags {
    type Output = Flags;

    #[inline(always)]
    fn bitor(self, other: Flags) -> Flags {
        self.union(other)
    }
}

impl Trait {
    pub(super) const fn flags_of(traits: &[Trait]) -> Flags {
        match traits {
            [] => Flags::NONE,
            [first, rest @ ..] => first.flags().union(Self::flags_of(rest)),
        }
    }

    /// The trait's name, if it shapes how an op is stored, read or written, and so cannot be attached.
    pub(super) fn name_if_structural(&self) -> Option<&'static str> {
        macro_rules! among {
            ($($name:ident)*) => {
                match self {
                    $(Self::$name { .. } => Some(stringify!($name)),)*
                    _ => None,
                }
            };
        }
        among!(
            Constant Terminator ReturnLike Isolated GraphRegions SingleBlock ImplicitTerminator
            NoTerminator Symbol SymbolTable Function ExtraBodyArguments SizedOperandGroups
            SameVariadicOperandSize SameVariadicResultSize
        )
    }
}

/// Behaviour that differs from op to op, which general code asks for by type.
///
/// An interface is a struct of functions or data. An op lists a value of it under `interfaces`
/// or has one [attached](crate::Attachment), and [`Op::interface`] finds it.
/// [`Branch`](crate::interfaces::Branch) is an example.
pub trait Interface: Any + Sync {
    /// Whether the interface may require anything of an op. If not, the verifier skips it.
    fn has_checks(&self) -> bool {
        true
    }

    /// Checks, once, that ops of this kind can have the interface.
    fn check_declaration(&self, _def: &OpDef) -> std::result::Result<(), DeclarationError> {
        Ok(())
    }

    /// Checks what the interface requires of `op`, before the op's own verifier runs.
    fn verify(&self, _op: Op, _ir: &Ir) -> Result {
        Ok(())
    }

    /// Checks what the interface requires of an op's outline, just before
    /// [`verify_regions`](Self::verify_regions). The answer is reused for ops with the same one.
    fn verify_outline(&self, _op: super::Outline<'_>) -> Result {
        Ok(())
    }

    /// Checks what the interface requires of `op`, once the ops in its regions are valid.
    fn verify_regions(&self, _op: Op, _ir: &Ir) -> Result {
        Ok(())
    }
}
