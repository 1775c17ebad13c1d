import pytest
from mlir import ir


def test_expressions() -> None:
    d0, s0 = ir.AffineDimExpr.get(0), ir.AffineSymbolExpr.get(0)
    assert [str(it) for it in (d0 + s0, 2 * d0, d0 - 3, 3 - d0, d0 % 4)] == [
        "d0 + s0",
        "d0 * 2",
        "d0 - 3",
        "-d0 + 3",
        "d0 mod 4",
    ]
    assert str(ir.AffineExpr.get_floor_div(d0, 2)) == "d0 floordiv 2"
    assert str(ir.AffineExpr.get_ceil_div(d0, s0)) == "d0 ceildiv s0"
    total = ir.AffineAddExpr(d0 + s0)
    assert (total.lhs, total.rhs) == (d0, s0)
    assert ir.AffineConstantExpr(ir.AffineConstantExpr.get(2) + 3).value == 5
    assert (d0.position, len({d0, ir.AffineExpr.get_dim(0)})) == (0, 1)
    with pytest.raises(ValueError):
        ir.AffineMulExpr(d0)


def test_maps() -> None:
    d0, d1, s0 = ir.AffineDimExpr.get(0), ir.AffineDimExpr.get(1), ir.AffineSymbolExpr.get(0)
    map = ir.AffineMap.get(2, 1, [d1, d0 + s0, d0])
    assert str(map) == "(d0, d1)[s0] -> (d1, d0 + s0, d0)"
    assert (map.n_dims, map.n_symbols, map.n_inputs, len(map.results)) == (2, 1, 3, 3)
    assert str(map.get_submap([2, 0])) == "(d0, d1)[s0] -> (d0, d1)"
    assert str(map.get_major_submap(1)) == "(d0, d1)[s0] -> (d1)"
    assert (
        str(map.replace(s0, ir.AffineConstantExpr.get(4), 2, 0)) == "(d0, d1) -> (d1, d0 + 4, d0)"
    )
    assert ir.AffineMapAttr.get(map).value == map
    assert not map.is_permutation


def test_common_maps() -> None:
    assert str(ir.AffineMap.get_empty()) == "() -> ()"
    assert str(ir.AffineMap.get_constant(7)) == "() -> (7)"
    minor = ir.AffineMap.get_minor_identity(3, 2)
    assert (str(minor), minor.is_projected_permutation) == ("(d0, d1, d2) -> (d1, d2)", True)
    assert ir.AffineMap.get_permutation([1, 0]).is_permutation
    with pytest.raises(RuntimeError, match="Invalid permutation"):
        ir.AffineMap.get_permutation([1, 1])


def test_sets() -> None:
    d0, s0 = ir.AffineDimExpr.get(0), ir.AffineSymbolExpr.get(0)
    set = ir.IntegerSet.get(1, 1, [d0 - s0, d0 - 2], [True, False])
    assert str(set) == "(d0)[s0] : (d0 - s0 == 0, d0 - 2 >= 0)"
    assert (set.n_inputs, set.n_equalities, set.n_inequalities) == (2, 1, 1)
    assert [(it.expr, it.is_eq) for it in set.constraints] == [(d0 - s0, True), (d0 - 2, False)]
    assert ir.IntegerSet.get_empty(1, 0).is_canonical_empty
