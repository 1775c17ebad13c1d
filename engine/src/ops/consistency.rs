//! Refusing a declaration that is at odds with itself. A format is checked as it is compiled.

use std::any::Any;
use std::fmt::{self, Display};

use super::{Arity, Dialect, Extension, Field, Flags, MemoryEffects, OpDef, Trait, ValueSpec};

/// Why a declaration or an [`Attachment`](crate::Attachment) is refused.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct DeclarationError(String);

impl DeclarationError {
    /// The error "\`name\` {problem}".
    pub fn new(name: &str, problem: impl Display) -> Self {
        Self(format!("`{name}` {problem}"))
    }
}

impl Display for DeclarationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for DeclarationError {}

type Checked = Result<(), DeclarationError>;

/// A format keeps a bit for each attribute.
const MAX_ATTRIBUTES: usize = u64::BITS as usize;

fn require(def: &OpDef, holds: bool, problem: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(DeclarationError::new(def.name, problem)) }
}

fn first_repeated<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let mut numbered = names.clone().enumerate();
    numbered.find(|&(at, name)| names.clone().take(at).any(|it| it == name)).map(|it| it.1)
}

impl Dialect {
    /// Checks every declaration in the dialect, as [`Context::register`](crate::Context::register)
    /// does unless the dialect [is checked lazily](Self::is_checked_lazily).
    pub fn check(&self) -> Checked {
        if self.name.is_empty() || self.name.contains('.') {
            return Err(DeclarationError::new(self.name, "cannot be the name of a dialect"));
        }
        let ops = self.op_defs().map(|def| def.name);
        let is_own = |name: &str| {
            name.split_once('.')
                .is_some_and(|(prefix, rest)| prefix == self.name && !rest.is_empty())
        };
        if let Some(name) =
            ops.chain(self.type_names()).chain(self.attr_names()).find(|it| !is_own(it))
        {
            let problem =
                format!("is in the dialect `{0}`, so it must be named `{0}.*`", self.name);
            return Err(DeclarationError::new(name, problem));
        }
        if let Some(name) = first_repeated(self.type_names()).or(first_repeated(self.attr_names()))
        {
            return Err(DeclarationError::new(name, "is declared twice"));
        }
        self.op_defs().try_for_each(OpDef::check)
    }
}

/// Checks all of a declaration but its format.
pub(super) fn check(def: &OpDef) -> Checked {
    if def.has(Flags::UNREGISTERED) {
        return Ok(());
    }
    check_names(def)?;
    check_groups(def)?;
    check_lists(def, "region", def.regions.iter().map(|it| (it.name, it.arity)))?;
    check_lists(def, "successor", def.successors.iter().map(|it| (it.name, it.arity)))?;
    let is_terminator = def.has(Flags::TERMINATOR);
    require(
        def,
        def.successors.is_empty() || is_terminator,
        "has successors, but is no `Terminator`",
    )?;
    let can_be_read = def.parse.is_some() || def.format.is_some();
    require(def, def.print.is_none() || can_be_read, "has `print`, but no `parse` or `format`")?;
    check_behaviour(def, &Extension::default())
}

fn check_names(def: &OpDef) -> Checked {
    let count = def.slot_count();
    let problem = format_args!("has {count} attributes, of at most {MAX_ATTRIBUTES}");
    require(def, count <= MAX_ATTRIBUTES, problem)?;
    let names = (def.operands.iter().chain(def.results).map(|it| it.name))
        .chain((0..count).map(|slot| def.slot_name(slot)))
        .chain(def.regions.iter().map(|it| it.name))
        .chain(def.successors.iter().map(|it| it.name));
    require(def, !names.clone().any(str::is_empty), "has a part without a name")?;
    match first_repeated(names) {
        Some(name) => require(def, false, format_args!("has two parts named `{name}`")),
        None => Ok(()),
    }
}

/// There must be one way to tell where each group of operands or results ends.
fn check_groups(def: &OpDef) -> Checked {
    let (is_sized, is_even) =
        (def.has(Flags::SIZED_OPERAND_GROUPS), def.has(Flags::SAME_VARIADIC_OPERAND_SIZE));
    let problem = "has both `SizedOperandGroups` and `SameVariadicOperandSize`";
    require(def, !(is_sized && is_even), problem)?;
    let check = |specs: &[ValueSpec], is_divided, remedy| {
        let mut varying = specs.iter().filter(|it| it.arity != Arity::One).map(|it| it.name);
        let (Some(first), Some(second)) = (varying.next(), varying.next()) else { return Ok(()) };
        let problem = format_args!("needs {remedy} to tell `{first}` from `{second}`");
        require(def, is_divided, problem)
    };
    check(def.operands, is_sized || is_even, "`SizedOperandGroups` or `SameVariadicOperandSize`")?;
    check(def.results, def.has(Flags::SAME_VARIADIC_RESULT_SIZE), "`SameVariadicResultSize`")
}

fn check_lists<'a>(
    def: &OpDef,
    noun: &str,
    parts: impl DoubleEndedIterator<Item = (&'a str, Arity)>,
) -> Checked {
    parts.rev().enumerate().try_for_each(|(after, (name, arity))| {
        require(
            def,
            arity != Arity::Optional,
            format_args!("cannot have the optional {noun} `{name}`"),
        )?;
        let problem = format_args!("has the variadic {noun} `{name}`, which is not its last");
        require(def, arity == Arity::One || after == 0, problem)
    })
}

/// Checks the traits and interfaces that an op declares, with those that are `attached` to it.
pub(super) fn check_behaviour(def: &OpDef, attached: &Extension) -> Checked {
    let mut flags = Flags::NONE;
    for own in def.traits().chain(attached.traits.iter().copied()) {
        flags = flags | own.flags();
        check_trait(def, own)?;
    }
    let mut has_effects = flags.intersects(
        Flags::READS | Flags::WRITES | Flags::ALLOCATES | Flags::FREES | Flags::RECURSIVE_EFFECTS,
    );
    for interface in def.interfaces().chain(attached.interfaces.iter().copied()) {
        has_effects |= (interface as &dyn Any).is::<MemoryEffects>();
        interface.check_declaration(def)?;
    }
    let problem = "has effects, so it can be neither `Pure` nor `NoEffects`";
    require(def, !(has_effects && flags.intersects(Flags::NO_EFFECTS)), problem)
}

fn check_trait(def: &OpDef, checked: &Trait) -> Checked {
    let names = |name: &str, what: &str, fits: fn(Field) -> bool| {
        let problem =
            format_args!("has a trait that names `{name}`, which is not one of its {what}");
        require(def, Field::find(def, name).is_some_and(fits), problem)
    };
    let names_value = |name| names(name, "operands or results", |it| !matches!(it, Field::Attr(_)));
    let names_field = |name| names(name, "operands, results or attributes", |_| true);
    let are_single = |specs: &[ValueSpec], most| {
        (1..=most).contains(&specs.len()) && specs.iter().all(|it| it.arity == Arity::One)
    };
    let has_region = def.regions.first().is_some_and(|it| it.arity == Arity::One);
    match *checked {
        Trait::Reads(name) | Trait::Writes(name) | Trait::Allocates(name) | Trait::Frees(name)
            if !name.is_empty() =>
        {
            names_value(name)
        }
        Trait::SameTypes(names) => names.iter().try_for_each(|name| names_field(name)),
        Trait::TypeFrom { from, to, .. } => names_field(from).and(names_value(to)),
        Trait::Constant => {
            let fits = !def.attributes.is_empty() && are_single(def.results, 1);
            require(def, fits, "needs an attribute and one result to be a `Constant`")
        }
        Trait::Idempotent => {
            let fits = are_single(def.operands, 2) && are_single(def.results, 1);
            require(def, fits, "needs one or two operands and one result to be `Idempotent`")
        }
        Trait::Involution => {
            let fits = are_single(def.operands, 1) && are_single(def.results, 1);
            require(def, fits, "needs one operand and one result to be an `Involution`")
        }
        Trait::Function => require(def, has_region, "needs a region to be a `Function`"),
        Trait::SymbolTable => require(def, has_region, "needs a region to be a `SymbolTable`"),
        _ => Ok(()),
    }
}
