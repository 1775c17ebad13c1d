//! The words that the tables are written in.

use tessir_engine::EnumDef;

pub use crate::Capability as C;
pub use crate::Extension::*;
pub use crate::Version::*;
pub use crate::grammar::{Category, Class, Enumerant, Instruction, Kind as K, KindInfo};
use crate::grammar::{Needs, Operand, Quantifier};
pub use crate::opcode::{CL, GL};
use crate::{Extension, Version};

pub const TYPE: Operand = one(K::IdResultType);
pub const RESULT: Operand = one(K::IdResult);
pub const ID: Operand = one(K::IdRef);

pub const fn one(kind: K) -> Operand {
    Operand { kind, quantifier: Quantifier::One }
}

pub const fn optional(kind: K) -> Operand {
    Operand { kind, quantifier: Quantifier::Optional }
}

pub const fn many(kind: K) -> Operand {
    Operand { kind, quantifier: Quantifier::Many }
}

pub const fn instruction(
    opcode: u32,
    name: &'static str,
    class: Class,
    operands: &'static [Operand],
) -> Instruction {
    let has_type = matches!(operands, [TYPE, ..]);
    let has_result = has_type || matches!(operands, [RESULT, ..]);
    let (needs, aliases) = (Needs::NOTHING, &[]);
    Instruction { opcode, name, class, operands, has_type, has_result, needs, aliases }
}

pub const fn enumerant(value: u32, name: &'static str) -> Enumerant {
    Enumerant { value, name, parameters: &[], needs: Needs::NOTHING, aliases: &[] }
}

pub const fn kind(kind: K, name: &'static str, category: Category) -> KindInfo {
    KindInfo { kind, name, category, enumerants: &[], def: None, bases: &[] }
}

/// The optional columns that instructions and enumerants share.
macro_rules! columns {
    ($($row:ty),+) => {$(
        impl $row {
            pub(super) const fn not_core(mut self) -> Self {
                self.needs.since = None;
                self
            }

            pub(super) const fn since(mut self, version: Version) -> Self {
                self.needs.since = Some(version);
                self
            }

            pub(super) const fn until(mut self, version: Version) -> Self {
                self.needs.until = Some(version);
                self
            }

            pub(super) const fn capabilities(mut self, capabilities: &'static [C]) -> Self {
                self.needs.capabilities = capabilities;
                self
            }

            pub(super) const fn extensions(mut self, extensions: &'static [Extension]) -> Self {
                self.needs.extensions = extensions;
                self
            }

            pub(super) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
                Self { aliases, ..self }
            }
        }
    )+};
}
columns!(Instruction, Enumerant);

impl Enumerant {
    pub(super) const fn parameters(self, parameters: &'static [Operand]) -> Self {
        Self { parameters, ..self }
    }
}

impl KindInfo {
    pub(super) const fn values(
        self,
        enumerants: &'static [Enumerant],
        def: &'static EnumDef,
    ) -> Self {
        Self { enumerants, def: Some(def), ..self }
    }

    pub(super) const fn bases(self, bases: &'static [K]) -> Self {
        Self { bases, ..self }
    }
}
