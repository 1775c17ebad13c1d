"""Shorthands for types, and decorators that fill regions."""
