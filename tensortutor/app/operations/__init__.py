"""Serving, health, backups and personal data."""
