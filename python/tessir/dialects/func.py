"""Functions and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .. import ir
from ._declared import func as _declared
from ._declared.func import *
from ._functions import Function
from ._ods_common import get_default_loc_context, get_op_results_or_values


@ir.register_operation(_declared._Dialect, replace=True)
class ConstantOp(_declared.ConstantOp):
    @property
    def type(self) -> ir.Type:
        return self.result.type


@ir.register_operation(_declared._Dialect, replace=True)
class FuncOp(Function, _declared.FuncOp):
    """A function, whose `type` can be a pair of lists. It has a body if `body_builder` fills one."""

    def __init__(
        self,
        name: str,
        type: ir.Type | tuple[Sequence[ir.Type], Sequence[ir.Type]],
        *,
        visibility: str | None = None,
        body_builder: Callable[[FuncOp], object] | None = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        if isinstance(type, tuple):
            type = ir.FunctionType.get(type[0], type[1], get_default_loc_context(loc))
        super().__init__(str(name), type, sym_visibility=visibility, loc=loc, ip=ip)
        self._build_body(body_builder)

    @property
    def visibility(self) -> ir.Attribute:
        return self.attributes["sym_visibility"]

    @property
    def arg_attrs(self) -> ir.ArrayAttr:
        return self._dictionaries("arg_attrs", len(self.type.inputs))

    @arg_attrs.setter
    def arg_attrs(self, attribute: ir.ArrayAttr | list[ir.Attribute]) -> None:
        self.attributes["arg_attrs"] = ir.ArrayAttr.get(attribute, self.context)

    @property
    def result_attrs(self) -> ir.ArrayAttr:
        return self._dictionaries("res_attrs", len(self.type.results))

    @result_attrs.setter
    def result_attrs(self, attribute: ir.ArrayAttr | list[ir.Attribute]) -> None:
        self.attributes["res_attrs"] = ir.ArrayAttr.get(attribute, self.context)

    def _dictionaries(self, name: str, count: int) -> ir.ArrayAttr:
        empty = ir.ArrayAttr.get([ir.DictAttr.get({}, self.context)] * count, self.context)
        return self.attributes.get(name, empty)

    @classmethod
    def from_py_func(
        cls, *inputs: ir.Type, results: Sequence[ir.Type] | None = None, name: str | None = None
    ) -> Callable[[Callable[..., Any]], Any]:
        """A decorator that makes a function of what a Python function builds and returns.

        With `results`, that must build its own terminator. It gets the op as `func_op` if it takes
        such a keyword. In its place comes a function that builds a call, and has `func_op` too.
        """

        def define(body: Callable[..., Any]) -> Any:
            op = cls(name or body.__name__, (inputs, results or []))
            with ir.InsertionPoint(op.add_entry_block()):
                keywords = {"func_op": op} if _takes_func_op(body) else {}
                returned = body(*op.arguments, **keywords)
                if results is None:
                    values = [returned] if isinstance(returned, ir.Value) else returned
                    types = [it.type for it in ReturnOp(get_op_results_or_values(values)).operands]
                    op.function_type = ir.FunctionType.get(inputs, types)
                elif returned is not None:
                    raise ValueError("a function with explicit results must return None")

            def emit_call(*arguments: Any) -> Any:
                values = CallOp(op, list(arguments)).results
                return values[0] if len(values) == 1 else values or None

            emit_call.__name__ = body.__name__
            vars(emit_call)["func_op"] = op
            return emit_call

        return define


def _takes_func_op(function: Callable[..., Any]) -> bool:
    import inspect

    parameters = inspect.signature(function).parameters.values()
    return any(it.name == "func_op" or it.kind is it.VAR_KEYWORD for it in parameters)


func = FuncOp.from_py_func


@ir.register_operation(_declared._Dialect, replace=True)
class CallOp(_declared.CallOp):
    """`CallOp(function, arguments)`, or `CallOp(result_types, name, arguments)`."""

    def __init__(
        self,
        calleeOrResults: FuncOp | Sequence[ir.Type],
        argumentsOrCallee: Any,
        arguments: Sequence[Any] | None = None,
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        if isinstance(calleeOrResults, FuncOp):
            if arguments is not None or isinstance(argumentsOrCallee, str | ir.Attribute):
                raise ValueError("a call of a function takes only the list of its arguments")
            types, callee = calleeOrResults.type.results, calleeOrResults.name.value
            super().__init__(types, callee, argumentsOrCallee, loc=loc, ip=ip)
        elif isinstance(argumentsOrCallee, str | ir.FlatSymbolRefAttr):
            super().__init__(calleeOrResults, argumentsOrCallee, arguments or [], loc=loc, ip=ip)
        else:
            raise ValueError("a call with result types takes the name of a function next")
