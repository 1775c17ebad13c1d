//! The bodies of named ops, which follow from a formula and the types of the operands' elements.

use tessir_dialect_core::{arith, math};
use tessir_engine::number::{Float, FloatKind};
use tessir_engine::{
    Attr, Builder, Diagnostic, Error, InsertPoint, Ir, Location, OpDef, OpKind, OpState, Region,
    Severity, Type, TypeKind, Value, Values,
};

use super::{ElementwiseKind as Kind, Index, TypeFn, Yield};

/// What a named op yields, given an element of each input and then one of its init.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Formula {
    /// `x`
    Input,
    /// `x`, converted to the type of the init.
    Conversion,
    /// A function of the inputs.
    Function(Kind),
    /// `init + x * y`, in the type of the init.
    MultiplyAdd,
    /// `init + (x - x_zero) * (y - y_zero)`, in the type of the init.
    Quantized,
    /// A function of `init` and `x`, in the type of the init. The second input is not used.
    Pool(Kind),
    /// A linear congruential hash of the position and a seed, scaled to lie between two bounds.
    Random,
}

/// Why a formula does not apply to some types.
pub(super) struct Unsupported {
    pub message: String,
    /// About the conversions that were left out before that.
    pub warnings: Option<Error>,
}

type Made = Result<Value, String>;

impl Formula {
    /// The number of inputs.
    pub const fn arity(self) -> usize {
        match self {
            Self::Input | Self::Conversion => 1,
            Self::Function(kind) => kind.arity(),
            Self::MultiplyAdd | Self::Pool(_) => 2,
            Self::Random => 3,
            Self::Quantized => 4,
        }
    }

    /// Gives `region` a block with arguments of these `types`, one more than the formula's arity.
    pub(super) fn build(
        self,
        ir: &mut Ir,
        location: Location,
        region: Region,
        types: &[Type],
        conversion: TypeFn,
    ) -> Result<(), Unsupported> {
        let block = ir.append_block(region);
        let arguments: Values =
            types.iter().map(|&ty| ir.add_argument(block, ty, location)).collect();
        let mut b = Builder::new(ir, InsertPoint::End(block));
        b.location = location;
        let is_unsigned = conversion == TypeFn::CastUnsigned
            || matches!(self, Self::Pool(Kind::MaxUnsigned | Kind::MinUnsigned));
        let mut scalars = Scalars { b, is_unsigned, warnings: None };
        match scalars.evaluate(self, &arguments) {
            Ok(value) => {
                Yield::build(&mut scalars.b, &[value]);
                Ok(())
            }
            Err(message) => Err(Unsupported { message, warnings: scalars.warnings }),
        }
    }
}

struct Scalars<'a> {
    b: Builder<'a>,
    /// Whether conversions take integers for unsigned.
    is_unsigned: bool,
    warnings: Option<Error>,
}

impl Scalars<'_> {
    fn evaluate(&mut self, formula: Formula, arguments: &[Value]) -> Made {
        let (&init, inputs) = arguments.split_last().expect("a named op has an init");
        let ty = init.ty(&self.b);
        match formula {
            Formula::Input => Ok(inputs[0]),
            Formula::Conversion => Ok(self.convert(inputs[0], ty)),
            Formula::Function(Kind::Select) => {
                Ok(self.make(arith::Select::def(), inputs, inputs[1].ty(&self.b)))
            }
            Formula::Function(kind) if kind.arity() == 1 => self.unary(kind, inputs[0]),
            Formula::Function(kind) => self.binary(kind, inputs[0], inputs[1]),
            Formula::MultiplyAdd | Formula::Quantized => {
                let mut factor = |at: usize| {
                    let value = self.convert(inputs[at], ty);
                    let Some(&zero) = inputs.get(at + 2) else { return Ok(value) };
                    let zero = self.convert(zero, ty);
                    self.binary(Kind::Sub, value, zero)
                };
                let (x, y) = (factor(0)?, factor(1)?);
                let product = self.binary(Kind::Mul, x, y)?;
                self.binary(Kind::Add, init, product)
            }
            Formula::Pool(kind) => {
                let value = self.convert(inputs[0], ty);
                self.binary(kind, init, value)
            }
            Formula::Random => {
                let value = self.random(inputs[0], inputs[1], inputs[2])?;
                Ok(self.convert(value, ty))
            }
        }
    }

    fn make(&mut self, def: &'static OpDef, operands: &[Value], ty: Type) -> Value {
        self.b.create_plain(def, operands, Some(ty)).result(&self.b, 0)
    }

    fn constant(&mut self, value: Attr) -> Value {
        arith::Constant::build(&mut self.b, value).result(&self.b)
    }

    fn float(&mut self, kind: FloatKind, value: f64) -> Value {
        self.constant(Attr::float(&self.b, Float::from_f64(kind, value)))
    }

    /// An `i64`, converted to `ty`.
    fn integer(&mut self, value: i64, ty: Type) -> Value {
        let value = self.constant(Attr::int(&self.b, Type::I64, value));
        self.convert(value, ty)
    }

    /// `value` as a `to`, or as it is if no op converts it. Later checks then find the mismatch.
    fn convert(&mut self, value: Value, to: Type) -> Value {
        use TypeKind::{Float, Index, Integer};
        let (cx, from) = (self.b.context(), value.ty(&self.b));
        if from == to {
            return value;
        }
        let (widens, narrows) = (from.width(cx) < to.width(cx), from.width(cx) > to.width(cx));
        let def = match (from.kind(cx), to.kind(cx), self.is_unsigned) {
            (Float(_), Integer { .. }, false) => arith::FPToSI::def(),
            (Float(_), Integer { .. }, true) => arith::FPToUI::def(),
            (Index, Integer { .. }, _) => arith::IndexCast::def(),
            (Integer { .. }, Integer { .. }, false) if widens => arith::ExtSI::def(),
            (Integer { .. }, Integer { .. }, true) if widens => arith::ExtUI::def(),
            (Integer { .. }, Integer { .. }, _) if narrows => arith::TruncI::def(),
            (Integer { .. }, Float(_), false) => arith::SIToFP::def(),
            (Integer { .. }, Float(_), true) => arith::UIToFP::def(),
            (Float(_), Float(_), _) if widens => arith::ExtF::def(),
            (Float(_), Float(_), _) if narrows => arith::TruncF::def(),
            _ => {
                let [from, to] = [from, to].map(|ty| ty.display(cx));
                let message = format_args!("could not cast operand of type '{from}' to '{to}'");
                let warning = Diagnostic::new(cx, Severity::Warning, Location::UNKNOWN, message);
                self.warnings = Some(match self.warnings.take() {
                    Some(earlier) => earlier.and(warning.into()),
                    None => warning.into(),
                });
                return value;
            }
        };
        self.make(def, &[value], to)
    }

    fn unary(&mut self, kind: Kind, x: Value) -> Made {
        let ty = x.ty(&self.b);
        let float = ty.as_float(&self.b).ok_or("unsupported non numeric type")?;
        let def = match kind {
            Kind::Reciprocal => {
                let one = self.float(float, 1.0);
                return self.binary(Kind::Div, one, x);
            }
            Kind::Square => return self.binary(Kind::Mul, x, x),
            Kind::Exp => math::Exp::def(),
            Kind::Log => math::Log::def(),
            Kind::Abs => math::AbsF::def(),
            Kind::Ceil => math::Ceil::def(),
            Kind::Floor => math::Floor::def(),
            Kind::NegF => arith::NegF::def(),
            Kind::Round => math::Round::def(),
            Kind::Sqrt => math::Sqrt::def(),
            Kind::Rsqrt => math::Rsqrt::def(),
            Kind::Tanh => math::Tanh::def(),
            Kind::Erf => math::Erf::def(),
            _ => unreachable!("{kind:?} has more than one operand"),
        };
        Ok(self.make(def, &[x], ty))
    }

    fn binary(&mut self, kind: Kind, x: Value, y: Value) -> Made {
        let (cx, [ty, other]) = (self.b.context(), [x, y].map(|it| it.ty(&self.b)));
        let unsupported = |what: &str| Err(format!("unsupported operation: {what}"));
        let (is_float, is_complex) = match (ty.kind(cx), other.kind(cx)) {
            (TypeKind::Float(_), TypeKind::Float(_)) => (true, false),
            (TypeKind::Integer { .. }, TypeKind::Integer { .. }) => (false, false),
            (TypeKind::Complex(_), TypeKind::Complex(_)) => (false, true),
            _ => {
                return Err(format!(
                    "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, \
                     or allInteger, got '{}' and '{}'",
                    ty.display(cx),
                    other.display(cx)
                ));
            }
        };
        if is_complex {
            return self.complex(kind, x, y);
        }
        let is_bool = !is_float && ty.width(cx) == Some(1) && other.width(cx) == Some(1);
        let def = match kind {
            Kind::DivUnsigned if is_float || is_bool => {
                return unsupported("unsigned div not on uint");
            }
            Kind::MaxUnsigned if is_float || is_bool => {
                return unsupported("unsigned max not on uint");
            }
            Kind::MinUnsigned if is_float || is_bool => {
                return unsupported("unsigned min not on uint");
            }
            Kind::Sub if is_bool => return unsupported("sub with bools"),
            Kind::Div if is_bool => return unsupported("div with bools"),
            Kind::Add if is_bool => arith::OrI::def(),
            Kind::Mul if is_bool => arith::AndI::def(),
            Kind::Add if is_float => arith::AddF::def(),
            Kind::Sub if is_float => arith::SubF::def(),
            Kind::Mul if is_float => arith::MulF::def(),
            Kind::Div if is_float => arith::DivF::def(),
            Kind::MaxSigned if is_float => arith::MaximumF::def(),
            Kind::MinSigned if is_float => arith::MinimumF::def(),
            Kind::Add => arith::AddI::def(),
            Kind::Sub => arith::SubI::def(),
            Kind::Mul => arith::MulI::def(),
            Kind::Div => arith::DivSI::def(),
            Kind::DivUnsigned => arith::DivUI::def(),
            Kind::MaxSigned => arith::MaxSI::def(),
            Kind::MinSigned => arith::MinSI::def(),
            Kind::MaxUnsigned => arith::MaxUI::def(),
            Kind::MinUnsigned => arith::MinUI::def(),
            Kind::PowF => math::PowF::def(),
            _ => unreachable!("{kind:?} does not have two operands"),
        };
        Ok(self.make(def, &[x, y], ty))
    }

    /// An op of the dialect `complex`, which need not be registered.
    fn complex(&mut self, kind: Kind, x: Value, y: Value) -> Made {
        let name = match kind {
            Kind::Add => "complex.add",
            Kind::Sub => "complex.sub",
            Kind::Mul => "complex.mul",
            Kind::Div => "complex.div",
            _ => return Err("unsupported operation on complex numbers".into()),
        };
        let mut state = OpState::named(&self.b, name, self.b.location);
        state.operands.extend([x, y]);
        state.result_types.push(x.ty(&self.b));
        Ok(self.b.create(&state).result(&self.b, 0))
    }

    fn random(&mut self, least: Value, greatest: Value, seed: Value) -> Made {
        let double = Type::float(FloatKind::F64);
        let offset = self.integer(i32::MAX.into(), double);
        let [column, row] = [1, 0].map(|dim| {
            let counter = Index::build(&mut self.b, dim).result(&self.b);
            self.convert(counter, Type::I32)
        });
        let hash = self.scramble(row, seed)?;
        let hash = self.scramble(column, hash)?;
        let hash = self.convert(hash, double);
        let unsigned = self.binary(Kind::Add, offset, hash)?;
        let range = self.binary(Kind::Sub, greatest, least)?;
        let inverse = self.float(FloatKind::F64, 2.328_306_4e-10);
        let scale = self.binary(Kind::Mul, range, inverse)?;
        let scaled = self.binary(Kind::Mul, unsigned, scale)?;
        self.binary(Kind::Add, scaled, least)
    }

    /// One step of the generator, from the state `x + y`.
    fn scramble(&mut self, x: Value, y: Value) -> Made {
        let state = self.binary(Kind::Add, x, y)?;
        let multiplier = self.integer(1_103_515_245, Type::I32);
        let product = self.binary(Kind::Mul, state, multiplier)?;
        let increment = self.integer(12_345, Type::I32);
        self.binary(Kind::Add, product, increment)
    }
}
