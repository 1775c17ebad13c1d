"""What the native module calls, by these names."""

from ._attributes import NamedAttribute
from ._builders import build_attribute
from ._locations import locate_caller
from ._registry import TypeID, attribute_typeid, op_class
from ._views import build_generic, operation_of_view, parse_view, signature

__all__ = [
    "NamedAttribute",
    "TypeID",
    "attribute_typeid",
    "build_attribute",
    "build_generic",
    "locate_caller",
    "op_class",
    "operation_of_view",
    "parse_view",
    "signature",
]
