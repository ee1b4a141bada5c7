"""Fit and export models. PyTorch is imported here and nowhere else."""
