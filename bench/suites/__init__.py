"""The benchmarks. Each module here is one, named after its file.

It has a one-line docstring and a function `measure(session: Session) -> Table`.
"""
