"""Grading. Knows no HTTP and no database; importing this package does not import torch."""
