"""The part of a derived pytest file that is the same for every model.

Such a file needs only pytest and tg-model, so the build joins `run.py` and the modules that it imports into one text.
They share one namespace there, and no two of them may define the same name.
"""
