//! Setting and freezing specialization constants.

use tessir_dialect::spirv::binary::{self, SerializeOptions};
use tessir_dialect::spirv::{Module, SpecConstant, debug_info};
use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, Ir, Result, Signedness, Type};

use super::constants::{Constants, redeclare_as};
use super::references::TypeReferences;
use super::{Freeze, Key, Setting};

/// Gives the specialization constants of `module` new default values.
pub(super) fn set(ir: &mut Ir, module: Module, settings: &[Setting]) -> Result {
    for Setting { key, value } in settings {
        for constant in find(ir, module, key)? {
            let ty = type_of(ir, constant);
            let Some(value) = parse(ir, ty, value) else {
                let ty = describe(ir, ty);
                let message = format!(
                    "the specialization constant with {key} is {ty}, which '{value}' is not"
                );
                return Err(module.bare_error(ir, message));
            };
            constant.set_default_value(ir, value);
        }
    }
    Ok(())
}

/// Makes specialization constants of `module` plain, with their default values.
pub(super) fn freeze(ir: &mut Ir, module: Module, freeze: &Freeze) -> Result {
    let constants = match freeze {
        Freeze::None => Vec::new(),
        Freeze::All => all(ir, module).collect(),
        Freeze::Only(keys) => {
            keys.iter().map(|key| find(ir, module, key)).collect::<Result<Vec<_>>>()?.concat()
        }
    };
    for constant in constants {
        // Two keys can name one constant.
        if ir.contains(*constant) {
            let (ty, value) = (type_of(ir, constant), constant.default_value(ir));
            ir.set_attr(constant, SpecConstant::ID, None);
            redeclare_as(ir, *constant, ty, value);
        }
    }
    Ok(())
}

/// Gives the types that depend on `constants` their values, so that an array has a plain length and two
/// types that have become equal are one.
///
/// A struct with a name cannot change, and the reader is what chooses the type for a declaration. So the
/// module is written and read again, which is needed only after freezing.
pub(super) fn update_types(ir: &mut Ir, module: Module, constants: &Constants) -> Result {
    let (mut types, mut is_outdated) = (TypeReferences::default(), false);
    for op in module.walk(ir) {
        types.search(ir, op, &mut |name| is_outdated |= constants.get(name).is_some());
    }
    if !is_outdated || module.vce_triple(ir).is_none() {
        return Ok(());
    }
    let words =
        binary::serialize(ir, *module, &SerializeOptions { validate: false, debug_info: false })?;
    let updated = super::read(ir, &words)?;
    super::replace_contents(ir, module, &updated, updated.root());
    Ok(())
}

fn all(ir: &Ir, module: Module) -> impl Iterator<Item = SpecConstant> {
    module.body(ir).ops(ir).filter_map(|op| op.cast(ir))
}

/// The constants that `key` names, of which there must be one.
fn find(ir: &Ir, module: Module, key: &Key) -> Result<Vec<SpecConstant>> {
    let is_named = |constant: &SpecConstant| match key {
        Key::Id(id) => constant.id(ir) == Some((*id).into()),
        Key::Name(name) => {
            debug_info::source_name(**constant, ir).and_then(|it| it.as_bytes(ir))
                == Some(name.as_bytes())
        }
    };
    let found: Vec<SpecConstant> = all(ir, module).filter(is_named).collect();
    if found.is_empty() {
        return Err(module.bare_error(ir, format!("no specialization constant has {key}")));
    }
    Ok(found)
}

fn type_of(ir: &Ir, constant: SpecConstant) -> Type {
    constant.default_value(ir).ty(ir).expect("a default value is a scalar")
}

fn describe(ir: &Ir, ty: Type) -> String {
    match (ty.width(ir).unwrap_or_default(), ty.as_integer(ir)) {
        (1, _) => "a boolean".into(),
        (width, Some((_, Signedness::Signed))) => format!("a signed integer of {width} bits"),
        (width, Some(_)) => format!("an unsigned integer of {width} bits"),
        (width, None) => format!("a float of {width} bits"),
    }
}

/// The scalar of type `ty` that `text` spells. After `0x` come its bits.
fn parse(ir: &Ir, ty: Type, text: &str) -> Option<Attr> {
    let width = ty.width(ir)?;
    let bits = text.strip_prefix("0x").map(|digits| Int::parse_hex(width, digits.as_bytes()));
    if let Some(kind) = ty.as_float(ir) {
        let value = match bits {
            Some(bits) => Float::from_bits(kind, bits?.to_u128()?),
            None => {
                let number = text.parse::<f64>().ok()?;
                Some(Float::from_f64(kind, number))
                    .filter(|it| it.is_finite() == number.is_finite())?
            }
        };
        return Some(Attr::float(ir, value));
    }
    let value = match (bits, text) {
        (Some(bits), _) => bits?,
        (None, "true" | "false") if width == 1 => Int::from_bool(text == "true"),
        (None, _) => {
            let (number, limit) = (text.parse::<i128>().ok()?, 1 << width);
            let is_signed = matches!(ty.as_integer(ir), Some((_, Signedness::Signed)));
            let range = if is_signed { -limit / 2..limit / 2 } else { 0..limit };
            Int::new(width, Some(number).filter(|it| range.contains(it))? as u64)
        }
    };
    Some(Attr::integer(ir, ty, &value))
}
