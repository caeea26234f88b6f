"""Submissions: taking them in, having them graded, and reading them back."""
