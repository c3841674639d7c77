"""Calls guards and effects with stand-ins, once for each of their paths."""
