"""Whatever can fit and predict."""
