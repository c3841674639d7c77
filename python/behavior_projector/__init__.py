"""Draws, runs and proves the behavior of tg-model and SysML v2 designs."""

from behavior_projector.command import NodeError
from behavior_projector.review import Check, Finding, ModelError, Picture, Verdict, check, draw

__all__ = ["Check", "Finding", "ModelError", "NodeError", "Picture", "Verdict", "check", "draw"]
