"""A probe calls an entry point on a case and returns evidence, never a verdict.

The same probe runs on the student's code, on the reference and on each mistake.
"""
