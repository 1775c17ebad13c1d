//! Between arrays and the values of a function's arguments and results.

use super::array::{bits_of, byte_count};
use super::datum::{Datum, Element, Scalar};
use super::device::LazyDevice;
use super::memory::zeros;
use super::view::View;
use super::{Array, ElementType, fault};
use crate::interfaces::FunctionLike;
use crate::number::{Float, FloatKind, Int, Rounding};
use crate::{Context, DYNAMIC, Error, Ir, Place, Result, Shape, Signedness, Type};

/// How the values of a type are arrays.
struct Form {
    element: Element,
    /// The type of the arrays that it becomes.
    array: ElementType,
    /// Whether the sign of an integer is up to the ops on it.
    is_signless: bool,
    /// The last dimensions of an array, which are those of a vector.
    lanes: Vec<usize>,
}

impl Form {
    fn of(cx: &Context, ty: Type) -> Option<Self> {
        let stored = if ty.is_memref(cx) { ty.element_or_self(cx) } else { ty };
        let element = Element::of(cx, stored).ok()?;
        let signedness =
            stored.element_or_self(cx).as_integer(cx).map_or(Signedness::Signless, |it| it.1);
        let size = element.scalar_bits.div_ceil(8) as u8;
        let array = match element.scalar {
            Scalar::Int(1) => ElementType::Bool,
            Scalar::Int(..=64) if signedness == Signedness::Unsigned => ElementType::Unsigned(size),
            Scalar::Int(..=64) => ElementType::Int(size),
            Scalar::Float(FloatKind::F16 | FloatKind::F64) => ElementType::Float(size),
            Scalar::Float(kind) if kind.width() <= 32 => ElementType::Float(4),
            _ => return None,
        };
        let lanes = stored.shape(cx).unwrap_or_default().iter().map(|&it| it as usize).collect();
        Some(Self { element, array, is_signless: signedness == Signedness::Signless, lanes })
    }

    fn takes(&self, given: ElementType) -> bool {
        given == self.array
            || self.is_signless
                && matches!((self.array, given), (ElementType::Int(a), ElementType::Unsigned(b)) if a == b)
    }

    /// Whether memory has the bytes of an array, if its elements are packed.
    fn is_native(&self) -> bool {
        let Element { scalar, scalar_bits, lanes, bits } = self.element;
        let is_same = match scalar {
            Scalar::Int(width) => width == 1 || width as usize == 8 * self.array.size(),
            Scalar::Float(kind) => self.array.float_kind() == Some(kind),
        };
        is_same && bits == scalar_bits * lanes.unwrap_or(1)
    }

    /// The bits that an element of an array is stored as.
    fn import(&self, given: ElementType, bytes: &[u8]) -> Result<u128> {
        match (self.element.scalar, given.float_kind()) {
            (Scalar::Float(kind), Some(own)) => Ok(Float::from_bits(own, bits_of(bytes))
                .convert(kind, Rounding::NearestEven)
                .0
                .bits()),
            (scalar, _) => {
                let (number, width) =
                    (Int::from_le_bytes(8 * bytes.len() as u32, bytes), scalar.width());
                let is_signed = matches!(given, ElementType::Int(_));
                if !number.fits(width, is_signed) {
                    return Err(fault(format_args!(
                        "has a number that does not fit in {width} bits"
                    )));
                }
                Ok(Datum::Int(number.resize(width, is_signed)).bits())
            }
        }
    }

    fn export(&self, number: &Datum, bytes: &mut [u8]) {
        let bits = match (number, self.array.float_kind()) {
            (Datum::Float(number), Some(kind)) => {
                number.convert(kind, Rounding::NearestEven).0.bits()
            }
            (Datum::Int(number), _) => {
                Datum::Int(number.resize(64, matches!(self.array, ElementType::Int(_)))).bits()
            }
            _ => unreachable!("a value has the type that its form is of"),
        };
        bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
    }
}

/// Checks that a function can take `arrays` and that its results can be arrays, and copies those.
pub fn arguments(ir: &Ir, function: FunctionLike, arrays: &[Array]) -> Result<Vec<Datum>> {
    let (types, results) = function.signature(ir);
    let name = function.symbol_name(ir).and_then(|it| it.as_text(ir)).unwrap_or_default();
    if let Some(ty) = types.iter().chain(results).find(|&&ty| Form::of(ir, ty).is_none()) {
        let message =
            format!("@{name} takes or gives a '{}', which cannot be an array", ty.display(ir));
        return Err(function.bare_error(ir, message));
    }
    if types.len() != arrays.len() {
        let (expected, found) = (types.len(), arrays.len());
        let noun = if expected == 1 { "argument" } else { "arguments" };
        return Err(function
            .bare_error(ir, format!("@{name} takes {expected} {noun}, but was given {found}")));
    }
    let convert = |(position, (argument, array)): (usize, (crate::Value, _))| {
        let ty = argument.ty(ir);
        from_array(ir, ty, array).map_err(|error| {
            let (problem, ty) = (&error.diagnostics()[0].message, ty.display(ir));
            let message =
                format!("argument #{position} of @{name} is a '{ty}', but its input {problem}");
            Error::new(ir, argument.location(ir), message)
                .or_at(&Place::of(ir, function.location(ir)))
        })
    };
    function.body(ir).arguments(ir).zip(arrays).enumerate().map(convert).collect()
}

fn from_array(cx: &Context, ty: Type, array: &Array) -> Result<Datum> {
    let (form, given) =
        (Form::of(cx, ty).expect("the type has been checked"), array.element_type());
    if !form.takes(given) {
        return Err(fault(format_args!("has elements of {given}, and not {}", form.array)));
    }
    let stated = if ty.is_memref(cx) { ty.shape(cx) } else { Some(&[][..]) };
    let sizes = array
        .shape()
        .strip_suffix(&form.lanes[..])
        .map(|it| it.iter().map(|&it| it as i64).collect::<Shape>());
    let fits = |sizes: &Shape| {
        stated.is_none_or(|it| {
            it.len() == sizes.len() && it.iter().zip(sizes).all(|(&a, &b)| a == DYNAMIC || a == b)
        })
    };
    let sizes = sizes
        .filter(fits)
        .ok_or_else(|| fault(format_args!("has the shape {:?}", array.shape())))?;

    let (element, numbers) =
        (form.element, array.elements().map(|bytes| form.import(given, bytes)));
    if !ty.is_memref(cx) {
        let lanes: Vec<Datum> =
            numbers.map(|it| Ok(element.scalar.with_bits(it?))).collect::<Result<_>>()?;
        return Ok(if element.lanes.is_some() {
            Datum::Vector(lanes.into())
        } else {
            lanes[0].clone()
        });
    }
    let view = View::allocate(cx, ty, sizes, &[])?;
    let starts = view.starts()?.flat_map(|start| element.scalar_starts(start));
    let is_copy = form.is_native() && view.offset == 0 && view.outer_rank() == 0;
    view.memory.write(&mut LazyDevice::new(None), |bytes| {
        if is_copy {
            bytes.copy_from_slice(array.bytes());
            return Ok(());
        }
        starts
            .zip(numbers)
            .try_for_each(|(at, bits)| bits.map(|it| element.write_scalar(bytes, at, it)))
    })??;
    Ok(view.into())
}

/// The arrays for what a function has returned.
pub fn results(
    ir: &Ir,
    function: FunctionLike,
    values: &[Datum],
    device: &mut LazyDevice,
) -> Result<Vec<Array>> {
    let convert = |(position, (&ty, value))| {
        to_array(ir, ty, value, device).map_err(|error| {
            let problem = &error.diagnostics()[0].message;
            function.bare_error(ir, format!("cannot get result #{position}: {problem}"))
        })
    };
    function.result_types(ir).iter().zip(values).enumerate().map(convert).collect()
}

/// The array that has the numbers of a value of type `ty`.
pub fn to_array(cx: &Context, ty: Type, value: &Datum, device: &mut LazyDevice) -> Result<Array> {
    let form = Form::of(cx, ty).ok_or_else(|| fault("has numbers that an array cannot hold"))?;
    let sizes = if let Datum::Buffer(view) = value { &view.sizes[..] } else { &[] };
    let shape: Vec<usize> =
        sizes.iter().map(|&it| it as usize).chain(form.lanes.iter().copied()).collect();
    let mut out = zeros(byte_count(form.array, &shape).unwrap_or(usize::MAX))?;
    let slots = out.chunks_exact_mut(form.array.size());
    match value {
        Datum::Buffer(view) if view.is_empty() => {}
        Datum::Buffer(view) if form.is_native() && view.outer_rank() == 0 => {
            let end = view.span()?.end;
            let start = end - out.len();
            view.memory.read(device, |bytes| out.copy_from_slice(&bytes[start..end]))?;
        }
        Datum::Buffer(view) => {
            let pairs =
                view.starts()?.flat_map(|start| form.element.scalar_starts(start)).zip(slots);
            view.memory.read(device, |bytes| {
                pairs.for_each(|(at, slot)| form.export(&form.element.read_scalar(bytes, at), slot))
            })?;
        }
        _ => value.lanes().iter().zip(slots).for_each(|(lane, slot)| form.export(lane, slot)),
    }
    Array::new(form.array, &shape, out)
}
