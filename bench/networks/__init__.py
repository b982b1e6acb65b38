"""Plain `nn.Module`s: RGB in 0..1 of shape (B, 3, S, S) in, logits of shape (B, classes) out."""
