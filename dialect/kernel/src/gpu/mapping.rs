//! Attributes that say which of a GPU's processors run the iterations of a parallel loop.

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{
    Attr, AttrDef, AttrKind, Context, Enum, EnumDef, EnumStorage, Param, Result, define_enum,
};

const fn ids(attr_name: &'static str) -> EnumDef {
    EnumDef {
        name: "::mlir::gpu::MappingId",
        cases: &[
            ("x", 0),
            ("y", 1),
            ("z", 2),
            ("linear_dim_0", 3),
            ("linear_dim_1", 4),
            ("linear_dim_2", 5),
            ("linear_dim_3", 6),
            ("linear_dim_4", 7),
            ("linear_dim_5", 8),
            ("linear_dim_6", 9),
            ("linear_dim_7", 10),
            ("linear_dim_8", 11),
            ("linear_dim_9", 12),
        ],
        storage: EnumStorage::Named(attr_name),
        ..EnumDef::EMPTY
    }
}

pub(super) static BLOCK: EnumDef = ids("gpu.block");
pub(super) static WARPGROUP: EnumDef = ids("gpu.warpgroup");
pub(super) static WARP: EnumDef = ids("gpu.warp");
pub(super) static THREAD: EnumDef = ids("gpu.thread");
pub(super) static LANE: EnumDef = ids("gpu.lane");

/// The parts of an entry in the `mapping` of an `scf.forall`, such as `#gpu.thread<y>`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ForallMapping {
    /// Whether the iterations go to blocks, and not to parts of one.
    pub is_block: bool,
    /// The number of the id. Of two ids in one mapping, the lower changes more often.
    pub axis: u32,
}

impl ForallMapping {
    /// The parts of `attr`, if it maps a loop.
    pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let block = BLOCK.value(cx, attr);
        let part = || [&WARPGROUP, &WARP, &THREAD, &LANE].iter().find_map(|it| it.value(cx, attr));
        Some(Self { is_block: block.is_some(), axis: block.or_else(part)? })
    }
}

pub(super) static MEMORY_SPACE: EnumDef = EnumDef {
    name: "::mlir::gpu::AddressSpace",
    cases: &[("global", 1), ("workgroup", 2), ("private", 3)],
    storage: EnumStorage::Named("gpu.memory_space"),
    ..EnumDef::EMPTY
};

/// `#gpu.mask<18>`: a bit for each processor that takes part.
pub(super) static MASK: AttrDef =
    AttrDef { name: "gpu.mask", parse: parse_mask, print: print_mask };

fn parse_mask(p: &mut Parser<'_>) -> Result<Attr> {
    p.expect("<")?;
    let bits: u64 = p.integer()?;
    p.expect(">")?;
    Ok(MASK.get(p.context(), &[Param::Int(bits as i64)]))
}

fn print_mask(attr: Attr, p: &mut Printer<'_>) {
    if let Some(&[Param::Int(bits)]) = MASK.params(p.context(), attr) {
        p.write("<");
        p.number(bits as u64);
        p.write(">");
    }
}

define_enum! {
    /// What runs the iterations of one loop of an `scf.parallel`.
    pub enum Processor {
        BlockX = 0 as "block_x",
        BlockY = 1 as "block_y",
        BlockZ = 2 as "block_z",
        ThreadX = 3 as "thread_x",
        ThreadY = 4 as "thread_y",
        ThreadZ = 5 as "thread_z",
        Sequential = 6 as "sequential",
    }
    name: "::mlir::gpu::Processor",
    summary: "processor for loop mapping",
}

/// The parts of a `#gpu.loop_dim_map`. An `scf.parallel` has one for each loop, in an array under
/// the name [`ATTRIBUTE`](Self::ATTRIBUTE).
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LoopMapping {
    /// What runs the iterations.
    pub processor: Processor,
    /// The affine map from a processor's id to its iteration.
    pub map: Attr,
    /// The affine map from the number of iterations to that of processors.
    pub bound: Attr,
}

impl LoopMapping {
    /// The attribute of a loop that has its mappings.
    pub const ATTRIBUTE: &str = "mapping";

    /// The parts of `attr`, if it is such a mapping.
    pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
        let &[Param::Int(processor), Param::Attr(map), Param::Attr(bound)] =
            LOOP_DIMENSION.params(cx, attr)?
        else {
            return None;
        };
        let parse =
            |text: Attr| Attr::parse(cx, &format!("affine_map<{}>", text.as_text(cx)?)).ok();
        let processor = Processor::from_bits(processor as u32)?;
        Some(Self { processor, map: parse(map)?, bound: parse(bound)? })
    }

    /// The mapping that gives each iteration to one `processor`.
    pub fn one_to_one(cx: &Context, processor: Processor) -> Attr {
        let identity = Param::Attr(Attr::string(cx, "(d0) -> (d0)"));
        LOOP_DIMENSION.get(cx, &[Param::Int(processor.bits().into()), identity, identity])
    }
}

/// `#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>`
pub(super) static LOOP_DIMENSION: AttrDef =
    AttrDef { name: "gpu.loop_dim_map", parse: parse_loop_dimension, print: print_loop_dimension };

const FIELDS: [&str; 3] = ["processor", "map", "bound"];

fn parse_loop_dimension(p: &mut Parser<'_>) -> Result<Attr> {
    let mut params = [Param::Absent; FIELDS.len()];
    p.expect("<")?;
    for count in 0..FIELDS.len() {
        if count > 0 {
            p.expect(",")?;
        }
        let field =
            (0..FIELDS.len()).find(|&it| params[it] == Param::Absent && p.eat_keyword(FIELDS[it]));
        let field = field.ok_or_else(|| p.error("duplicate or unknown struct parameter name"))?;
        p.expect("=")?;
        params[field] = match field {
            0 => Param::Int(p.enum_value(Processor::DEF)?.into()),
            _ => Param::Attr(parse_map(p)?),
        };
    }
    p.expect(">")?;
    Ok(LOOP_DIMENSION.get(p.context(), &params))
}

/// A map is kept as its text, since any map in an attribute is given an alias.
fn parse_map(p: &mut Parser<'_>) -> Result<Attr> {
    let cx = p.context();
    let AttrKind::AffineMap(map) = p.bare_affine_map()?.kind(cx) else {
        unreachable!("it is a map")
    };
    Ok(Attr::string(cx, map.to_string()))
}

fn print_loop_dimension(attr: Attr, p: &mut Printer<'_>) {
    let cx = p.context();
    p.write("<");
    let params = LOOP_DIMENSION.params(cx, attr).unwrap_or_default();
    p.comma_separated(FIELDS.iter().zip(params), |p, (field, &param)| {
        p.write(field);
        p.write(" = ");
        match param {
            Param::Int(processor) => p.enum_value(Processor::DEF, processor as u32),
            Param::Attr(map) => p.write(map.as_bytes(cx).unwrap_or_default()),
            _ => {}
        }
    });
    p.write(">");
}
