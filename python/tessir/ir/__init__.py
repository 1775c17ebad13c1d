"""The IR: contexts, locations, types, attributes, ops, regions, blocks and values."""

# ruff: noqa: F401

from . import _callbacks
from .._native import AsmState, Attribute, Block, BlockArgument, BlockArgumentList, BlockList, BlockPredecessors, BlockSuccessors, InsertionPoint, OpAttributeMap, OpOperand, OpOperandList, OpOperands, OpResult, OpResultList, OpSuccessors, OpView, Operation, OperationList, Region, RegionSequence, Type, Value, WalkOrder, WalkResult, _OperationBase
from ._affine import AffineAddExpr, AffineBinaryExpr, AffineCeilDivExpr, AffineConstantExpr, AffineDimExpr, AffineExpr, AffineExprList, AffineFloorDivExpr, AffineMap, AffineModExpr, AffineMulExpr, AffineSymbolExpr, IntegerSet, IntegerSetConstraint, IntegerSetConstraintList
from ._attributes import AffineMapAttr, ArrayAttr, BoolAttr, DictAttr, DynamicAttr, FlatSymbolRefAttr, FloatAttr, IntegerAttr, IntegerSetAttr, NamedAttribute, OpaqueAttr, StridedLayoutAttr, StringAttr, SymbolRefAttr, TypeAttr, UnitAttr
from ._context import Context, Dialect, DialectDescriptor, DialectRegistry, Dialects, ThreadPool, append_load_on_create_dialect, get_dialect_registry, get_load_on_create_dialects
from ._dense import DenseBoolArrayAttr, DenseElementsAttr, DenseF32ArrayAttr, DenseF64ArrayAttr, DenseFPElementsAttr, DenseI16ArrayAttr, DenseI32ArrayAttr, DenseI64ArrayAttr, DenseI8ArrayAttr, DenseIntElementsAttr, DenseResourceElementsAttr
from ._diagnostics import Diagnostic, DiagnosticHandler, DiagnosticInfo, DiagnosticSeverity, MLIRError
from ._interfaces import InferShapedTypeOpInterface, InferTypeOpInterface, ShapedTypeComponents
from ._locations import CallSiteLoc, CurrentLocAction, FileLineColLoc, FusedLoc, Location, NameLoc, UnknownLoc, loc_tracebacks
from ._module import Module, get_ops_of_type, get_parent_of_type
from ._registry import AttrBuilder, TypeID, register_attribute_builder, register_dialect, register_operation, register_type_caster, register_value_caster
from ._shaped import MemRefType, RankedTensorType, ShapedType, UnrankedMemRefType, UnrankedTensorType, VectorType
from ._symbols import SymbolTable
from ._types import BF16Type, ComplexType, DynamicType, F128Type, F16Type, F32Type, F64Type, F80Type, Float4E2M1FNType, Float6E2M3FNType, Float6E3M2FNType, Float8E3M4Type, Float8E4M3B11FNUZType, Float8E4M3FNType, Float8E4M3FNUZType, Float8E4M3Type, Float8E5M2FNUZType, Float8E5M2Type, Float8E8M0FNUType, FloatTF32Type, FloatType, FunctionType, IndexType, IntegerType, NoneType, OpaqueType, TupleType
