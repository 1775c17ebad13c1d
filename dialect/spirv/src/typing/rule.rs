//! The words that signatures are written in.

use super::{Check, Id, Instance, Shape, Types};
use crate::{grammar, opcode as op};

/// A rule for the result, and then one for each input as far as there is anything to say.
pub(crate) type Signature = &'static [Rule];

/// A position in a [`Signature`].
pub(super) type At = u8;

pub(super) const RESULT: At = 0;
pub(super) const FIRST: At = 1;

/// What the type of a result or an input must be.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    kind: Kind,
    /// For numbers: the bits of each and how many there are, unless zero.
    width: u8,
    count: u8,
    relation: Relation,
}

#[derive(Clone, Copy)]
enum Kind {
    Any,
    /// Booleans or numbers, as a set of what they can be and of what they can be in.
    Numbers(u16),
    Pointer,
    /// A type that this opcode declares.
    Declared(u16),
}

/// How a type follows from the one at another position.
#[derive(Clone, Copy)]
enum Relation {
    None,
    Same(At),
    /// It has as many components.
    AsMany(At),
    /// It has as many components, and they are as wide.
    Like(At),
    Component(At),
    Pointee(At),
    PointerTo(At),
}

const BOOLEAN: u16 = 1;
const SIGNED: u16 = 1 << 1;
const UNSIGNED: u16 = 1 << 2;
const IEEE: u16 = 1 << 3;
const ENCODED: u16 = 1 << 4;

const SCALAR: u16 = 1 << 5;
const VECTOR: u16 = 1 << 6;
const MATRIX: u16 = 1 << 7;
const COOPERATIVE: u16 = 1 << 8;
const FORMS: u16 = SCALAR | VECTOR | MATRIX | COOPERATIVE;
/// No rule admits this.
const OTHER: u16 = 1 << 9;

/// Any type, or a literal.
pub(super) const ANY: Rule = Rule { kind: Kind::Any, width: 0, count: 0, relation: Relation::None };
/// A typed or an untyped pointer.
pub(super) const POINTER: Rule = Rule { kind: Kind::Pointer, ..ANY };

// A plural is a scalar or a vector.
pub(super) const BOOLS: Rule = numbers(BOOLEAN);
pub(super) const INTS: Rule = numbers(SIGNED | UNSIGNED);
pub(super) const UINTS: Rule = numbers(UNSIGNED);
pub(super) const FLOATS: Rule = numbers(IEEE);
/// Floats of any encoding, such as `bf16`.
pub(super) const ANY_FLOATS: Rule = numbers(IEEE | ENCODED);
pub(super) const NUMBERS: Rule = numbers(SIGNED | UNSIGNED | IEEE | ENCODED);
pub(super) const SCALARS: Rule = numbers(BOOLEAN | SIGNED | UNSIGNED | IEEE | ENCODED);
pub(super) const BOOL: Rule = BOOLS.scalar();
pub(super) const INT: Rule = INTS.scalar();
pub(super) const UINT: Rule = UINTS.scalar();
pub(super) const FLOAT: Rule = FLOATS.scalar();
pub(super) const INT32: Rule = INT.bits(32);
pub(super) const FLOAT32: Rule = FLOAT.bits(32);

/// The type of the result.
pub(super) const SAME: Rule = ANY.same_as(RESULT);

const fn numbers(scalars: u16) -> Rule {
    Rule { kind: Kind::Numbers(scalars | SCALAR | VECTOR), ..ANY }
}

/// A type that `opcode` declares.
pub(super) const fn declared(opcode: u32) -> Rule {
    Rule { kind: Kind::Declared(opcode as u16), ..ANY }
}

impl Rule {
    const fn with_forms(self, kept: u16, added: u16) -> Self {
        let Kind::Numbers(set) = self.kind else { panic!("only numbers have forms") };
        Self { kind: Kind::Numbers(set & (!FORMS | kept) | added), ..self }
    }

    pub(super) const fn scalar(self) -> Self {
        self.with_forms(0, SCALAR)
    }

    pub(super) const fn vector(self) -> Self {
        self.with_forms(0, VECTOR)
    }

    pub(super) const fn vector_of(self, count: u8) -> Self {
        Self { count, ..self.vector() }
    }

    pub(super) const fn matrix(self) -> Self {
        self.with_forms(0, MATRIX)
    }

    pub(super) const fn cooperative(self) -> Self {
        self.with_forms(0, COOPERATIVE)
    }

    pub(super) const fn or_cooperative(self) -> Self {
        self.with_forms(FORMS, COOPERATIVE)
    }

    pub(super) const fn bits(self, width: u8) -> Self {
        Self { width, ..self }
    }

    pub(super) const fn same_as(self, at: At) -> Self {
        Self { relation: Relation::Same(at), ..self }
    }

    pub(super) const fn as_many_as(self, at: At) -> Self {
        Self { relation: Relation::AsMany(at), ..self }
    }

    /// As many components as there are `at`, and as wide. Integers can still differ in signedness,
    /// and cooperative types in the specialization constants that size them.
    pub(super) const fn like(self, at: At) -> Self {
        Self { relation: Relation::Like(at), ..self }
    }

    pub(super) const fn component_of(self, at: At) -> Self {
        Self { relation: Relation::Component(at), ..self }
    }

    pub(super) const fn pointee_of(self, at: At) -> Self {
        Self { relation: Relation::Pointee(at), ..self }
    }

    pub(super) const fn pointing_to(self, at: At) -> Self {
        Self { relation: Relation::PointerTo(at), ..self }
    }

    /// Whether `shape` meets the rule, apart from its relation.
    #[inline(always)]
    pub(super) fn admits<T: Copy>(self, shape: &Shape<T>) -> bool {
        match self.kind {
            Kind::Any => true,
            Kind::Numbers(set) => {
                classify(shape) & !set == 0
                    && (self.width == 0 || shape.width == self.width.into())
                    && (self.count == 0 || shape.count == self.count.into())
            }
            Kind::Pointer => shape.is_pointer(),
            Kind::Declared(code) => shape.code == code.into(),
        }
    }

    /// Requires that `shape`, which messages call `role`, meets the rule apart from its relation.
    #[inline(always)]
    pub(super) fn check<T: Copy>(self, shape: &Shape<T>, role: &str) -> Check {
        require!(self.admits(shape), "needs {} as {role}", self.noun());
        Ok(())
    }

    /// "a vector of 3 32-bit floats"
    #[cold]
    fn noun(self) -> String {
        let set = match self.kind {
            Kind::Any => return "a value".into(),
            Kind::Pointer => return "a pointer".into(),
            Kind::Declared(code) => {
                let name = grammar::instruction(code.into()).map_or("", |it| it.name);
                return format!("a value of an {name}");
            }
            Kind::Numbers(set) => set,
        };
        let listed = |names: &[(u16, &str)]| {
            let names = names.iter().filter(|it| set & it.0 == it.0).map(|it| it.1);
            names.collect::<Vec<_>>().join(" or ")
        };
        let forms = listed(&[
            (SCALAR, "scalar"),
            (VECTOR, "vector"),
            (MATRIX, "matrix"),
            (COOPERATIVE, "cooperative matrix"),
        ]);
        let integers = if set & SIGNED == 0 { "integers without a sign" } else { "integers" };
        let floats = if set & ENCODED == 0 { "IEEE floats" } else { "floats" };
        let scalars = listed(&[(BOOLEAN, "booleans"), (UNSIGNED, integers), (IEEE, floats)]);
        let count = if self.count == 0 { String::new() } else { format!("{} ", self.count) };
        let width = if self.width == 0 { String::new() } else { format!("{}-bit ", self.width) };
        format!("a {forms} of {count}{width}{scalars}")
    }
}

#[inline(always)]
fn classify<T>(shape: &Shape<T>) -> u16 {
    let scalar = match shape.scalar {
        op::TypeInt if shape.is_signed => SIGNED,
        op::TypeInt => UNSIGNED,
        op::TypeFloat if shape.is_encoded => ENCODED,
        op::TypeFloat => IEEE,
        op::TypeBool => BOOLEAN,
        _ => OTHER,
    };
    let form = match shape.code {
        code if code == shape.scalar => SCALAR,
        op::TypeVector | op::TypeVectorIdEXT => VECTOR,
        op::TypeMatrix => MATRIX,
        _ => COOPERATIVE,
    };
    scalar | form
}

#[inline(always)]
fn shape_at<I: Instance>(it: &I, at: At) -> Shape<Id<I>> {
    if at == RESULT { it.result() } else { it.input(usize::from(at) - 1) }
}

#[inline(always)]
pub(super) fn check_signature(it: &impl Instance, signature: Signature) -> Check {
    for (&rule, at) in signature.iter().take(it.len() + 1).zip(0..) {
        if matches!(rule, Rule { kind: Kind::Any, relation: Relation::None, .. }) {
            continue;
        }
        let shape = shape_at(it, at);
        if !rule.admits(&shape) {
            return rule.check(&shape, &role(at));
        }
        if !rule.relation.holds(it, &shape) {
            return Err(rule.relation.complaint(at));
        }
    }
    Ok(())
}

impl Relation {
    /// A pointer that is untyped, or is none at all, is left to the rule for that pointer.
    #[inline(always)]
    fn holds<I: Instance>(self, it: &I, own: &Shape<Id<I>>) -> bool {
        match self {
            Self::None => true,
            Self::Same(at) => own.id == shape_at(it, at).id,
            Self::AsMany(at) => have_as_many(it, own, &shape_at(it, at)),
            Self::Like(at) => {
                let other = shape_at(it, at);
                own.id == other.id || own.width == other.width && have_as_many(it, own, &other)
            }
            Self::Component(at) => {
                let other = shape_at(it, at);
                let is_matrix = other.code == op::TypeMatrix;
                own.id
                    == if is_matrix { it.types().shape(other.element) } else { other }.component()
            }
            Self::Pointee(at) => shape_at(it, at).pointee().is_none_or(|ty| ty == own.id),
            Self::PointerTo(at) => own.pointee().is_none_or(|ty| ty == shape_at(it, at).id),
        }
    }

    #[cold]
    fn complaint(self, own: At) -> String {
        let (verb, other) = match self {
            Self::None => unreachable!("no relation always holds"),
            Self::Same(at) => ("have the type of", at),
            Self::AsMany(at) => ("have as many components as", at),
            Self::Like(at) => ("have components as many and as wide as those of", at),
            Self::Component(at) => ("have the type of a component of", at),
            Self::Pointee(at) => ("have the type that is pointed to by", at),
            Self::PointerTo(at) => ("point to the type of", at),
        };
        format!("needs {} to {verb} {}", role(own), role(other))
    }
}

#[inline(always)]
fn have_as_many<I: Instance>(it: &I, a: &Shape<Id<I>>, b: &Shape<Id<I>>) -> bool {
    if a.count != 0 && b.count != 0 {
        return a.count == b.count;
    }
    match (a.is_cooperative(), b.is_cooperative()) {
        (true, true) => {
            it.types().extent(a.id).into_iter().zip(it.types().extent(b.id)).all(can_be_equal)
        }
        (false, false) => a.is_vector() && b.is_vector(),
        _ => false,
    }
}

/// Whether two sizes, which specialization may still decide, can be the same.
pub(super) fn can_be_equal((a, b): (Option<u32>, Option<u32>)) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

#[cold]
fn role(at: At) -> String {
    if at == RESULT { "its result".into() } else { format!("operand #{}", at - 1) }
}
