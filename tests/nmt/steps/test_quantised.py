import numpy as np
import torch

from nmt.engine.graphs import Graphs
from nmt.steps.export import write_graph
from nmt.steps.quantised import ByteLinear


def test_the_largest_bytes_are_multiplied_without_clipping(tmp_path):
    """On x86 without VNNI, two full weights beside each other would overflow."""
    weight = torch.cat(
        [torch.ones(1, 64), -torch.ones(1, 64), torch.linspace(-1, 1, 14 * 64).reshape(14, 64)]
    )
    rows = torch.tensor([[1.0], [-1.0], [0.0], [300.0]]).expand(4, 64)
    write_graph(ByteLinear(weight), {"rows": (rows, None)}, ["product"], tmp_path / "product.onnx")
    (product,) = Graphs(tmp_path).open("product.onnx")(rows.numpy())
    np.testing.assert_allclose(product, rows @ weight.T, rtol=0.02)
