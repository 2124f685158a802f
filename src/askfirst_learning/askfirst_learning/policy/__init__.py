"""MOKA's distillation: successful episodes as a dataset, and a policy cloned from them."""
