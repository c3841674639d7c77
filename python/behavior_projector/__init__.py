"""The Python side of behavior-projector."""
