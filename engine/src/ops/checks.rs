//! What a declaration asks the verifier to check, as a list. The verifier runs it.

use super::{Extension, Field, Flags, Interface, OpDef, Outline, Trait};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};

/// What is checked of an op of one kind, in order.
pub(crate) struct Checks {
    /// Steps 1 to 4.
    pub before: Sequence,
    /// Steps 5 and 6.
    pub after: Sequence,
    /// For an op with a general form: the checks that bind only its own spelling, and the others.
    pub by_spelling: [Box<[Check]>; 2],
}

/// All checks, and then those that an op's outline does not decide.
type Sequence = [Box<[Check]>; 2];

#[derive(Clone)]
pub(crate) enum Check {
    Counts,
    SuccessorsAreNear,
    Structural(&'static Trait),
    Attributes,
    Types,
    /// With the fields that the trait names.
    Relation(&'static Trait, Box<[Field]>),
    Regions,
    IsLast,
    Symbol,
    Function,
    TypeTrait(&'static Trait),
    Interface(&'static dyn Interface),
    Outline(fn(Outline<'_>) -> Result),
    Hook(fn(Op, &Ir) -> Result),
    SpellingHook(fn(Op, &Ir) -> Result),
    Terminators(&'static str),
    InferredTypes,
    InterfaceOutline(&'static dyn Interface),
    InterfaceRegions(&'static dyn Interface),
    RegionHook(fn(Op, &Ir) -> Result),
}

impl Checks {
    pub fn new(def: &OpDef, attached: &Extension) -> Self {
        use Trait::{
            Function, HasParent, Holds, ImplicitTerminator, NoRegionArguments, RegionCheck,
            ReturnLike, SameOperandsAndResultType, SameTypes, SingleBlock, Symbol, Terminator,
            TypeFrom,
        };
        let fields = |names: &[&str]| names.iter().map(|name| Field::named(def, name)).collect();
        let traits = || def.traits().chain(attached.traits.iter().copied());
        let interfaces = || {
            def.interfaces().chain(attached.interfaces.iter().copied()).filter(|it| it.has_checks())
        };

        let mut before = vec![Check::Counts];
        before.extend((!def.successors.is_empty()).then_some(Check::SuccessorsAreNear));
        let is_structural = |it: &&Trait| {
            matches!(it, HasParent(_) | SingleBlock | ImplicitTerminator(_) | NoRegionArguments)
        };
        before.extend(traits().filter(is_structural).map(Check::Structural));
        before.extend([Check::Attributes, Check::Types]);
        before.extend(traits().filter_map(|it| match *it {
            SameTypes(names) => Some(Check::Relation(it, fields(names))),
            TypeFrom { from, to, .. } => Some(Check::Relation(it, fields(&[from, to]))),
            Holds(..) | Trait::OutlineHolds(..) => Some(Check::Relation(it, fields(&[]))),
            _ => None,
        }));
        before.extend((!def.regions.is_empty()).then_some(Check::Regions));
        before.extend(traits().filter_map(|it| match *it {
            Terminator | ReturnLike => Some(Check::IsLast),
            Symbol => Some(Check::Symbol),
            Function => Some(Check::Function),
            Trait::Check(hook) => Some(Check::Hook(hook)),
            _ => relates_all_types(it).then_some(Check::TypeTrait(it)),
        }));
        before.extend(interfaces().map(Check::Interface));
        before.extend(def.verify_outline.map(Check::Outline));
        before.extend(traits().filter_map(|it| match *it {
            Trait::SpellingCheck(hook) => Some(Check::SpellingHook(hook)),
            _ => None,
        }));
        before.extend(def.verify.map(Check::Hook));

        let after = traits().filter_map(|it| match *it {
            ImplicitTerminator(name) => Some(Check::Terminators(name)),
            RegionCheck(hook) => Some(Check::RegionHook(hook)),
            _ => None,
        });
        // Only then can result types differ from the inferred ones when all else holds.
        let is_loose =
            def.infer.is_some() || def.traits().any(|it| matches!(it, SameOperandsAndResultType));
        let after = after
            .chain((def.infers_results && is_loose).then_some(Check::InferredTypes))
            .chain(
                interfaces()
                    .flat_map(|it| [Check::InterfaceOutline(it), Check::InterfaceRegions(it)]),
            )
            .chain(def.verify_regions.map(Check::RegionHook));

        let after: Vec<_> = after.collect();
        let all = before.iter().chain(&after).filter(|_| def.has(Flags::GENERAL_FORM));
        let (own, common): (Vec<_>, Vec<_>) = all.cloned().partition(Check::is_of_spelling);
        let sequence = |all: Vec<Check>| {
            let contextual = all
                .iter()
                .filter(|it| !it.is_local(def) || !attached.traits.is_empty())
                .cloned()
                .collect();
            [all.into(), contextual]
        };
        Self {
            before: sequence(before),
            after: sequence(after),
            by_spelling: [own.into(), common.into()],
        }
    }

    /// Whether the outline of an op decides all checks.
    pub fn are_local(&self) -> bool {
        self.before[1].is_empty() && self.after[1].is_empty()
    }
}

impl Check {
    fn is_of_spelling(&self) -> bool {
        use Check::*;
        match self {
            Relation(it, _) => !matches!(it, Trait::Holds(..)),
            Counts | Attributes | Types | TypeTrait(_) | Outline(_) | InferredTypes => true,
            SpellingHook(_) => true,
            _ => false,
        }
    }

    fn is_local(&self, def: &OpDef) -> bool {
        use Check::*;
        match self {
            Relation(Trait::Holds(..), _) => false,
            Relation(Trait::OutlineHolds(..), _) | Outline(_) | InterfaceOutline(_) => {
                !def.is_named()
            }
            InferredTypes => def.infer.is_none(),
            Counts | Attributes | Types | Relation(..) | TypeTrait(_) => true,
            _ => false,
        }
    }
}

fn relates_all_types(it: &Trait) -> bool {
    use Trait::*;
    matches!(
        it,
        SameOperandsAndResultType
            | SameOperandTypes
            | SameOperandsAndResultShape
            | SameOperandsAndResultElementType
            | Elementwise
    )
}
