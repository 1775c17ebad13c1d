//! Which dimensions of an expanded shape make up each one of a collapsed shape: `[[0, 1], [2]]`.

use std::ops::Range;

use smallvec::SmallVec;
use tessir_engine::constraints::{I64Attr, array_of};
use tessir_engine::{Attr, Context, DYNAMIC, Shape, Type, attr_constraints};

use super::static_product;

attr_constraints! {
    /// An array of arrays of `i64`. See [`Reassociation::of`].
    pub struct ReassociationAttr(Attr) {
        summary: "Array of 64-bit integer array attributes",
        read: |cx, attr| {
            attr.as_array(cx)?.iter().all(|&it| array_of::<I64Attr>(cx, it).is_some()).then_some(attr)
        },
    }
}

/// Consecutive groups of dimensions. There are none if the collapsed shape has no dimensions.
///
/// ```
/// use tessir_dialect_kernel::views::Reassociation;
///
/// let groups = Reassociation::from_sizes([2, 1]);
/// assert_eq!(groups.collapse(&[2, 3, 4])[..], [6, 4]);
/// ```
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Reassociation {
    groups: SmallVec<[Range<usize>; 4]>,
}

fn lists(cx: &Context, attr: Attr) -> impl ExactSizeIterator<Item = &[Attr]> {
    attr.as_array(cx).unwrap_or_default().iter().map(|it| it.as_array(cx).unwrap_or_default())
}

impl Reassociation {
    /// Groups of these many dimensions.
    pub fn from_sizes(sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut end = 0;
        let next = |size| {
            end += size;
            end - size..end
        };
        Self { groups: sizes.into_iter().map(next).collect() }
    }

    /// The groups in `attr`, which has passed [`check`](Self::check).
    pub fn of(cx: &Context, attr: Attr) -> Self {
        Self::from_sizes(lists(cx, attr).map(<[Attr]>::len))
    }

    /// The attribute for the groups.
    pub fn to_attr(&self, cx: &Context) -> Attr {
        let list = |group: Range<usize>| {
            let dims = group.map(|dim| Attr::int(cx, Type::I64, dim as i64));
            Attr::array(cx, &dims.collect::<SmallVec<[_; 4]>>())
        };
        Attr::array(cx, &self.groups().map(list).collect::<SmallVec<[_; 4]>>())
    }

    /// The expanded dimensions of each collapsed one.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = Range<usize>> + DoubleEndedIterator {
        self.groups.iter().cloned()
    }

    /// The expanded dimensions of the collapsed dimension `dim`.
    pub fn group(&self, dim: usize) -> Range<usize> {
        self.groups[dim].clone()
    }

    /// The shape that `expanded` collapses to.
    pub fn collapse(&self, expanded: &[i64]) -> Shape {
        self.groups().map(|group| group_size(&expanded[group])).collect()
    }

    /// The groups of collapsing by `self` and then by `outer`.
    pub fn then(&self, outer: &Self) -> Self {
        Self::from_sizes(outer.groups().map(|it| self.groups[it].iter().map(Range::len).sum()))
    }

    /// The groups that take what `self` collapses to on to what `coarse` does, if each group of
    /// `coarse` is made of whole groups of `self`.
    pub fn within(&self, coarse: &Self) -> Option<Self> {
        let mut fine = self.groups();
        let count = |group: Range<usize>| Some(fine.position(|it| it.end == group.end)? + 1);
        Some(Self::from_sizes(coarse.groups().map(count).collect::<Option<Vec<_>>>()?))
    }

    /// The groups that collapse `expanded` to `collapsed`, if the shapes decide them. Both must have
    /// the same number of elements.
    pub fn infer(expanded: &[i64], collapsed: &[i64]) -> Option<Self> {
        /// How many of `sizes` multiply to `target`.
        fn take<'a>(mut sizes: impl Iterator<Item = &'a i64>, target: i64) -> Option<usize> {
            let mut product = 1;
            let count = sizes.position(|&size| {
                product = static_product(product, size);
                product == target
            });
            count.filter(|_| target > 0).map(|last| last + 1)
        }
        let dynamic = collapsed.iter().position(|&size| size == DYNAMIC).unwrap_or(collapsed.len());
        let (mut sizes, mut rest) = (vec![0; collapsed.len()], expanded);
        for dim in 0..dynamic {
            sizes[dim] = take(rest.iter(), collapsed[dim])?;
            rest = &rest[sizes[dim]..];
        }
        for dim in (dynamic + 1..collapsed.len()).rev() {
            sizes[dim] = take(rest.iter().rev(), collapsed[dim])?;
            rest = &rest[..rest.len() - sizes[dim]];
        }
        match sizes.get_mut(dynamic) {
            Some(size) if rest.contains(&DYNAMIC) => *size = rest.len(),
            None if rest.iter().all(|&size| size == 1) => {
                if let Some(last) = sizes.last_mut() {
                    *last += rest.len();
                }
            }
            _ => return None,
        }
        Some(Self::from_sizes(sizes))
    }

    /// The groups that collapse the shape of `fine` to that of `coarse`, if the shapes decide them.
    /// Each comes with the groups that collapse it to one that both have in common.
    pub fn between(fine: (&[i64], Self), coarse: (&[i64], Self)) -> Option<Self> {
        if fine.1.groups.is_empty() {
            return Self::infer(fine.0, coarse.0);
        }
        let mut sizes = Vec::new();
        for (a, b) in fine.1.groups().zip(coarse.1.groups()) {
            sizes.extend(Self::infer(&fine.0[a], &coarse.0[b])?.groups().map(|it| it.len()));
        }
        Some(Self::from_sizes(sizes))
    }

    /// Whether expanding by `self` restores the dynamic sizes of the `shape` that `collapse` took.
    pub fn expansion_undoes(&self, collapse: &Self, shape: &[i64]) -> bool {
        is_decided(shape)
            || self == collapse && self.groups().all(|it| it.len() == 1 || is_decided(&shape[it]))
    }

    /// Whether collapsing by `self` restores the dynamic sizes of the `shape` that `expansion` took.
    pub fn collapse_undoes(&self, expansion: &Self, shape: &[i64]) -> bool {
        self == expansion || is_decided(shape)
    }

    /// Checks that `attr` groups the dimensions of `expanded` into those of `collapsed`.
    pub fn check(
        cx: &Context,
        attr: Attr,
        collapsed: &[i64],
        expanded: &[i64],
    ) -> Result<Self, String> {
        let (found, expected) = (lists(cx, attr).len(), collapsed.len());
        if found != expected {
            return Err(format!(
                "invalid number of reassociation groups: found {found}, expected {expected}"
            ));
        }
        let mut next = 0;
        for (at, (group, &size)) in lists(cx, attr).zip(collapsed).enumerate() {
            for dim in group {
                if dim.as_i64(cx) != Some(next as i64) {
                    return Err("reassociation indices must be contiguous".into());
                }
                if next >= expanded.len() {
                    return Err(format!("reassociation index {next} is out of bounds"));
                }
                next += 1;
            }
            let total = group_size(&expanded[next - group.len()..next]);
            if (size == DYNAMIC) != (total == DYNAMIC) {
                return Err(format!(
                    "collapsed dim ({at}) must be dynamic if and only if reassociation group is \
                     dynamic"
                ));
            }
            if size != total {
                return Err(format!(
                    "collapsed dim size ({size}) must equal reassociation group size ({total})"
                ));
            }
            if group.is_empty() {
                return Err(format!("reassociation group {at} is empty"));
            }
        }
        if collapsed.is_empty() && expanded.iter().any(|&size| size != 1) {
            return Err("rank 0 memrefs can only be extended/collapsed with/from ones".into());
        }
        if !collapsed.is_empty() && next != expanded.len() {
            return Err(format!(
                "expanded rank ({}) inconsistent with number of reassociation indices ({next})",
                expanded.len()
            ));
        }
        Ok(Self::of(cx, attr))
    }
}

/// Whether the number of elements decides every size.
fn is_decided(sizes: &[i64]) -> bool {
    sizes.iter().filter(|&&size| size == DYNAMIC).count() < 2 && !sizes.contains(&0)
}

fn group_size(sizes: &[i64]) -> i64 {
    if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, static_product) }
}
