"""Products with frozen weights in 8 bits, forwards and backwards, for processors that have no bfloat16."""

from __future__ import annotations

from typing import Any

import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from anaphora.encoder import FUSED, graph_bytes, open_session, quantised

_OUTLIERS = 16


class _Multiplier:
    """Multiplies by one matrix with the kernel that resolving uses."""

    def __init__(self, matrix: Tensor) -> None:
        constants = map(numpy_helper.from_array, quantised(matrix.numpy()), ("matrix", "scale"))
        node = helper.make_node("DynamicQuantizeMatMul", ["x", "matrix", "scale"], ["y"], domain=FUSED)
        x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
        self._session = open_session(graph_bytes([node], [x], [y], list(constants)), torch.get_num_threads())
        self._matrix = matrix

    def __call__(self, x: Tensor) -> Tensor:
        """The few largest columns of `x` stay in floating point, as they would use up the range."""
        columns = torch.maximum(x.amax(0), -x.amin(0)).topk(min(_OUTLIERS, x.shape[1])).indices
        outliers = x.index_select(1, columns)
        y = x.new_empty(len(x), self._matrix.shape[1])
        # They are blanked and put back through NumPy, which spares a copy and which autograd does not see.
        values = x.numpy()
        values[:, columns.numpy()] = 0
        binding = self._session.io_binding()
        binding.bind_cpu_input("x", values)
        binding.bind_output("y", "cpu", 0, TensorProto.FLOAT, y.shape, y.data_ptr())
        self._session.run_with_iobinding(binding)
        values[:, columns.numpy()] = outliers.numpy()
        return y.addmm_(outliers, self._matrix.index_select(0, columns))


class IntegerProduct:
    """x @ weight.T, with a gradient for x. Copies of a network share it."""

    def __init__(self, weight: Tensor) -> None:
        self.forwards, self.backwards = _Multiplier(weight.T), _Multiplier(weight)

    def __call__(self, x: Tensor) -> Tensor:
        y: Tensor = _Function.apply(x, self)
        return y

    def __deepcopy__(self, _: object) -> IntegerProduct:
        return self


class _Function(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, product: IntegerProduct) -> Tensor:
        context.product = product
        return product.forwards(x.detach().contiguous())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        # Most words have next to no gradient, so each gets a range of its own.
        sizes = gradient.norm(dim=1, keepdim=True).clamp_(min=1e-20)
        return context.product.backwards((gradient / sizes).contiguous()).mul_(sizes), None
