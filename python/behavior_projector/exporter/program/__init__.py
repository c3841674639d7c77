"""The expressions and statements of a bundle: how they are built, shortened and printed."""
