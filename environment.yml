# In a clone: conda env create --file environment.yml && conda activate behavior-projector
name: behavior-projector
channels: [conda-forge, nodefaults]
dependencies:
  - python >=3.11
  - nodejs >=20.20
  # Only `serve` needs these two, for its private Neo4j.
  - openjdk =21
  - maven
  - pip
  - pip: [./python]
