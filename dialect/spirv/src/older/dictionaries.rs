//! The attributes that MLIR 14 kept as dictionaries.

use tessir_engine::constraints::{AttrConstraint, I32Attr};
use tessir_engine::text::OlderDictionary;
use tessir_engine::{Attr, Context, Enum, NamedAttr, Type};

use crate::Scope;
use crate::attributes::{CooperativeMatrixPropertiesNV, EntryPointAbi, ResourceLimits};

/// `{local_size = dense<[64, 1, 1]> : vector<3xi32>}`
pub(super) const ENTRY_POINT_ABI: OlderDictionary = OlderDictionary {
    def: EntryPointAbi::DEF,
    read: |cx, dictionary| {
        let [size] = values(cx, dictionary, ["local_size"])?;
        let workgroup_size = Some(Attr::i32_array(cx, &elements(cx, size?)?));
        Some(EntryPointAbi { workgroup_size, ..EntryPointAbi::default() }.to_attr(cx))
    },
    write: |cx, attr| {
        let abi = EntryPointAbi::of(cx, attr)?;
        let sizes =
            abi.workgroup_size?.as_dense_array(cx)?.iter().map(|it| Attr::int(cx, Type::I32, it));
        let size = vector(cx, &sizes.collect::<Vec<_>>())?;
        let is_all = abi.subgroup_size.is_none() && abi.target_width.is_none();
        is_all.then(|| dictionary(cx, ["local_size"], [Some(size)]))
    },
    malformed: None,
};

/// `{subgroup_size = 64 : i32}`
pub(super) const LIMITS: OlderDictionary = OlderDictionary {
    def: ResourceLimits::DEF,
    read: read_limits,
    write: write_limits,
    malformed: Some(
        "limits must be a dictionary attribute containing two 32-bit integer attributes \
         'max_compute_workgroup_invocations' and 'max_compute_workgroup_size'",
    ),
};

const LIMIT_KEYS: [&str; 5] = [
    "max_compute_shared_memory_size",
    "max_compute_workgroup_invocations",
    "max_compute_workgroup_size",
    "subgroup_size",
    "cooperative_matrix_properties_nv",
];
const MATRIX_KEYS: [&str; 8] =
    ["m_size", "n_size", "k_size", "scope", "a_type", "b_type", "c_type", "result_type"];

fn read_limits(cx: &Context, dictionary: Attr) -> Option<Attr> {
    let [memory, invocations, size, subgroup, matrices] = values(cx, dictionary, LIMIT_KEYS)?;
    let mut limits = ResourceLimits::minimal(cx);
    for (limit, given) in [
        (&mut limits.max_compute_shared_memory_size, memory),
        (&mut limits.max_compute_workgroup_invocations, invocations),
        (&mut limits.subgroup_size, subgroup),
    ] {
        *limit = given.map_or(Some(*limit), |it| I32Attr::read(cx, it))?;
    }
    if let Some(size) = size {
        let sizes: Vec<_> = elements(cx, size)?.into_iter().map(|it| int(cx, it)).collect();
        limits.max_compute_workgroup_size = Attr::array(cx, &sizes);
    }
    if let Some(matrices) = matrices {
        limits.cooperative_matrix_properties_nv = Some(map_array(cx, matrices, read_matrix)?);
    }
    Some(limits.to_attr(cx))
}

/// Leaves out what has its default, but the two limits on a workgroup go together.
fn write_limits(cx: &Context, attr: Attr) -> Option<Attr> {
    let (limits, minimal) = (ResourceLimits::of(cx, attr)?, ResourceLimits::minimal(cx));
    let changed = |get: fn(ResourceLimits) -> i32| {
        (get(limits) != get(minimal)).then(|| int(cx, get(limits)))
    };
    let workgroup =
        |it: ResourceLimits| (it.max_compute_workgroup_invocations, it.max_compute_workgroup_size);
    let (invocations, size) = workgroup(limits);
    let has_workgroup = workgroup(limits) != workgroup(minimal);
    let values = [
        changed(|it| it.max_compute_shared_memory_size),
        has_workgroup.then(|| int(cx, invocations)),
        vector(cx, size.as_array(cx)?).filter(|_| has_workgroup),
        changed(|it| it.subgroup_size),
        limits.cooperative_matrix_properties_nv.and_then(|it| map_array(cx, it, write_matrix)),
    ];
    Some(dictionary(cx, LIMIT_KEYS, values)).filter(|&it| read_limits(cx, it) == Some(attr))
}

fn read_matrix(cx: &Context, dictionary: Attr) -> Option<Attr> {
    let [m, n, k, scope, a, b, c, result] = values(cx, dictionary, MATRIX_KEYS)?;
    let number = |attr: Option<Attr>| I32Attr::read(cx, attr?);
    let properties = CooperativeMatrixPropertiesNV {
        m_size: number(m)?,
        n_size: number(n)?,
        k_size: number(k)?,
        scope: Scope::from_bits(number(scope)? as u32)?,
        a_type: a?.as_type(cx)?,
        b_type: b?.as_type(cx)?,
        c_type: c?.as_type(cx)?,
        result_type: result?.as_type(cx)?,
    };
    Some(properties.to_attr(cx))
}

fn write_matrix(cx: &Context, attr: Attr) -> Option<Attr> {
    let it = CooperativeMatrixPropertiesNV::of(cx, attr)?;
    let [m, n, k, scope] =
        [it.m_size, it.n_size, it.k_size, it.scope.bits() as i32].map(|it| int(cx, it));
    let [a, b, c, result] =
        [it.a_type, it.b_type, it.c_type, it.result_type].map(|ty| Attr::from_type(cx, ty));
    Some(dictionary(cx, MATRIX_KEYS, [m, n, k, scope, a, b, c, result].map(Some)))
}

/// The value of each of `keys`, if the dictionary has no others.
fn values<const N: usize>(
    cx: &Context,
    dictionary: Attr,
    keys: [&str; N],
) -> Option<[Option<Attr>; N]> {
    let values = keys.map(|key| dictionary.entry(cx, key));
    (values.iter().flatten().count() == dictionary.as_dictionary(cx)?.len()).then_some(values)
}

fn dictionary<const N: usize>(cx: &Context, keys: [&str; N], values: [Option<Attr>; N]) -> Attr {
    let entries =
        keys.iter().zip(values).filter_map(|(key, value)| Some(NamedAttr::new(cx, key, value?)));
    Attr::dictionary(cx, &entries.collect::<Vec<_>>())
}

fn map_array(cx: &Context, array: Attr, map: fn(&Context, Attr) -> Option<Attr>) -> Option<Attr> {
    let mapped: Option<Vec<_>> = array.as_array(cx)?.iter().map(|&it| map(cx, it)).collect();
    Some(Attr::array(cx, &mapped?))
}

fn int(cx: &Context, value: i32) -> Attr {
    Attr::int(cx, Type::I32, value.into())
}

/// The sizes of a workgroup, from a dense constant.
fn elements(cx: &Context, dense: Attr) -> Option<Vec<i32>> {
    dense.as_dense(cx).filter(|it| it.len() <= 3)?.iter().map(|it| I32Attr::read(cx, it)).collect()
}

/// The dense constant that [`elements`] reads.
fn vector(cx: &Context, sizes: &[Attr]) -> Option<Attr> {
    let ty = Type::vector(cx, &[sizes.len() as i64], Type::I32).ok()?;
    let fits = sizes.len() <= 3 && sizes.iter().all(|&it| I32Attr::read(cx, it).is_some());
    fits.then(|| Attr::dense(cx, ty, sizes))
}
