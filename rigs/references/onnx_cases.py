"""onnx's own tests of DFT and STFT, then random nodes: `onnx_cases.py SEED`.

The reference evaluator computes in double precision, from the very values that we are given.
"""

import random
import sys
import warnings
from typing import Any

import ml_dtypes
import numpy as np
import onnx
from onnx import helper
from onnx.backend.test.case.node import collect_testcases
from onnx.reference import ReferenceEvaluator

from cases import Array, emit

CONFIGURATIONS = 500
INPUTS = {
    "DFT": ["input", "dft_length", "axis"],
    "STFT": ["signal", "frame_step", "window", "frame_length"],
}
TENSORS = ["input", "signal", "window"]


def record(node: onnx.NodeProto, opset: int, values: list[Array], **fields: Any) -> None:
    """`values` are those of the inputs that the node has."""
    present = [role for role, name in zip(INPUTS[node.op_type], node.input, strict=False) if name]
    inputs = dict(zip(present, values, strict=True))
    tensors = [np.array(value, order="C") for role, value in inputs.items() if role in TENSORS]
    emit(
        node.op_type,
        tensors[0].dtype.name,
        tensors,
        opset=opset,
        attributes={it.name: it.i for it in node.attribute},
        integers={
            role: {value.dtype.name: int(value)}
            for role, value in inputs.items()
            if role not in TENSORS
        },
        **fields,
    )


def backend_tests() -> None:
    with warnings.catch_warnings(action="ignore"):
        tests: list[Any] = collect_testcases("")
    graphs = [(test, test.model.graph.node) for test in tests]
    ours = [
        (test, nodes[0]) for test, nodes in graphs if len(nodes) == 1 and nodes[0].op_type in INPUTS
    ]
    if {node.op_type for _, node in ours} != INPUTS.keys():
        sys.exit("onnx's tests of DFT or of STFT were not found")
    for test, node in ours:
        for inputs, (expected,) in test.data_sets:
            opset = test.model.opset_import[0].version
            record(node, opset, inputs, group="backend tests", expected=expected, tolerance=1e-6)


def maybe(value: Any) -> Any:
    return random.choice([None, value])


def integer(value: int | None) -> Array | None:
    return None if value is None else np.array(value, random.choice([np.int32, np.int64]))


def noise(shape: list[int], dtype: Any) -> Array:
    return np.random.default_rng(random.getrandbits(64)).normal(size=shape).astype(dtype)


def evaluate(operator: str, opset: int, inputs: list[Array | None], **attributes: Any) -> None:
    while inputs[-1] is None:
        inputs.pop()
    names = [role * (it is not None) for role, it in zip(INPUTS[operator], inputs, strict=False)]
    node = helper.make_node(operator, names, ["output"], **attributes)
    values = {name: it for name, it in zip(names, inputs, strict=True) if it is not None}
    wide = {name: it.astype(np.float64) if name in TENSORS else it for name, it in values.items()}
    declare = helper.make_empty_tensor_value_info
    graph = helper.make_graph([node], operator, [*map(declare, wide)], [declare("output")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])
    (expected,) = ReferenceEvaluator(model).run(None, wide)
    record(node, opset, list(values.values()), expected=np.array(expected, order="C"))


def random_dft(opset: int, dtype: Any) -> None:
    inverse, onesided = maybe(random.randint(0, 1)), maybe(random.randint(0, 1))
    if random.random() < 0.2:
        inverse, onesided = 1, 1
    rank = random.randint(2, 5)
    axis = random.randrange(rank - 1) - random.choice([0, rank])
    # Before opset 20 the default axis needs three dimensions.
    named_axis = maybe(axis) if opset >= 20 or rank > 2 else axis
    index = axis if named_axis is not None else -2 if opset >= 20 else 1
    shape = [random.randint(1, 4) for _ in range(rank)]
    shape[-1] = 1 + (inverse or 0) if onesided else random.randint(1, 2)
    shape[index] = random.randint(2 if inverse and onesided else 1, random.choice([9, 130]))
    inputs = [noise(shape, dtype), integer(maybe(random.randint(1, 2 * shape[index] + 3)))]
    if opset < 20:
        evaluate("DFT", opset, inputs, inverse=inverse, onesided=onesided, axis=named_axis)
    else:
        inputs.append(None if named_axis is None else np.array(named_axis, np.int64))
        evaluate("DFT", opset, inputs, inverse=inverse, onesided=onesided)


def random_stft(opset: int, dtype: Any) -> None:
    onesided, samples = random.choice([None, 0, 0, 1]), random.randint(1, 200)
    length, parts = random.randint(1, min(samples, 70)), random.randint(1, 1 + (onesided == 0))
    inputs = [
        noise([random.randint(1, 3), samples, parts], dtype),
        integer(random.randint(1, 2 * length)),
        maybe(noise([length], dtype)),
        integer(random.choice([None, length, length])),
    ]
    evaluate("STFT", opset, inputs, onesided=onesided)


def main() -> None:
    backend_tests()
    random.seed(int(sys.argv[1]))
    for _ in range(CONFIGURATIONS):
        make = random.choice([random_dft, random_dft, random_stft])
        dtype = random.choice([np.float16, ml_dtypes.bfloat16, np.float32, np.float64])
        make(random.choice([17, 18, 19, 20, 21, onnx.defs.onnx_opset_version()]), dtype)


if __name__ == "__main__":
    main()
