"""Turning the step modules into int8 ONNX graphs."""

import logging
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx_ir
import torch
from torch import Tensor, nn
from torch.export import Dim

from nmt.engine.network import StepOutput
from nmt.steps.output import Output
from nmt.steps.quantised import ByteLinear, ScreenedOutput
from nmt.steps.transformer import DecoderStep, Embedding, EncoderStep


def export_encoder(step: EncoderStep, path: Path) -> None:
    rows, grid = {0: Dim("rows")}, {0: Dim("sentences"), 1: Dim("cells")}
    inputs = {
        "tokens": (_indexes(7), rows),
        "positions": (_indexes(3, 5), grid),
        "cell_of_row": (_indexes(7), rows),
        "row_of_cell": (_indexes(3, 5), grid),
    }
    _export(step, inputs, ["source"], path)


def export_decoder(step: DecoderStep, few_rows: Path, many_rows: Path) -> None:
    """Two graphs over one file of weights, which differ only in their output layer."""
    any_size = Dim.DYNAMIC
    rows, grid = {0: any_size}, {0: any_size, 1: any_size}

    def layers(length: int) -> tuple[list[Tensor], list[dict[int, Any]]]:
        count, heads, size = step.shape
        shapes = [(3, heads, size, length), (3, heads, length, size)] * count
        return list(map(torch.zeros, shapes)), [
            {0: any_size, 3: any_size},
            {0: any_size, 2: any_size},
        ] * count

    inputs = {
        "tokens": (_indexes(7), rows),
        "positions": (_indexes(3, 5), grid),
        "cell_of_row": (_indexes(7), rows),
        "row_of_cell": (_indexes(3, 5), grid),
        "seen": (_indexes(3, 5, 11 + 5), grid | {2: any_size}),
        "source_bias": (torch.zeros(3, 1, 1, 13), {0: any_size, 3: any_size}),
        "predicting": (_indexes(6), rows),
        "past": layers(11),
        "source": layers(13),
    }
    names = list(StepOutput._fields)
    shared, predictions = names[: names.index("logits")], names[names.index("logits") :]
    others = [f"other_{name}" for name in predictions]
    _export(step, inputs, shared + predictions + others, few_rows)
    both = onnx.load(few_rows, load_external_data=False)
    for path, outputs in (few_rows, predictions), (many_rows, others):
        graph = onnx.utils.Extractor(both).extract_model(
            [given.name for given in both.graph.input], shared + outputs
        )
        path.write_bytes(graph.SerializeToString())


def replace_matrices(step: nn.Module, *graphs: Path) -> None:
    """Put the step's matrices into graphs that were exported from another of the same shape."""
    models = {path: onnx.load(path, load_external_data=False) for path in graphs}
    places = [{tensor.name: tensor for tensor in model.graph.initializer} for model in models.values()]
    for name, matrix in step.named_modules():
        if isinstance(matrix, nn.Linear):
            small = ByteLinear(matrix.weight.data, matrix.bias)
            for part in "weight", "scale":
                for tensors in places:
                    _overwrite(tensors[f"{name}.{part}"], small.get_buffer(part), graphs[0].parent)
    for path, model in models.items():
        path.write_bytes(model.SerializeToString())


def _overwrite(tensor: onnx.TensorProto, values: Tensor, folder: Path) -> None:
    if tensor.data_location != onnx.TensorProto.EXTERNAL:
        tensor.raw_data = values.numpy().tobytes()
        return
    place = onnx.external_data_helper.ExternalDataInfo(tensor)
    with (folder / place.location).open("r+b") as file:
        file.seek(place.offset or 0)
        file.write(values.numpy().tobytes())


def _indexes(*shape: int) -> Tensor:
    return torch.zeros(shape, dtype=torch.int64)


def _export(step: nn.Module, inputs: dict[str, Any], outputs: list[str], path: Path) -> None:
    """Quantises `step` in place."""
    for parent in list(step.requires_grad_(False).modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, ByteLinear(child.weight.data, child.bias))
            elif isinstance(child, Output):
                setattr(parent, name, ScreenedOutput(child))
            elif isinstance(child, Embedding):
                child.tokens = nn.Buffer(child.tokens.half())
    write_graph(step, inputs, outputs, path)


def write_graph(step: nn.Module, inputs: dict[str, Any], outputs: list[str], path: Path) -> None:
    """`inputs` gives each argument an example and its free dimensions."""
    examples, free = zip(*inputs.values(), strict=True)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            step.eval(), examples, dynamic_shapes=free, output_names=outputs, opset_version=23, verbose=False
        )
    assert program
    _make_tables_inputs(program.model.graph, path.parent)
    program.save(path, external_data=True)


def _make_tables_inputs(graph: onnx_ir.Graph, folder: Path) -> None:
    """Move each 16-bit table of tokens to a file that its input is named after, so that all the graphs
    that read it share one copy in memory."""
    for name, table in list(graph.initializers.items()):
        if table.const_value is not None and table.dtype == onnx_ir.DataType.FLOAT16:
            values = table.const_value.numpy()
            del graph.initializers[name]
            table.name, table.const_value = f"table-{zlib.crc32(values.tobytes()):08x}.npy", None
            graph.inputs.append(table)
            np.save(folder / table.name, values)
