"""A fitted model as one ONNX graph, from pixels to probabilities."""
