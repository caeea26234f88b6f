"""A self-hosted PyTorch exercise platform."""
