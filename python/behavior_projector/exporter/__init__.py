"""Turns a tg-model model into a behavior bundle."""
