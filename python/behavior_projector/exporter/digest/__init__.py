"""Tells whether opaque code has been edited."""
