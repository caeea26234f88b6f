"""The one probe that returns a verdict, which is why its problems are for practice only."""

import linecache
import traceback

from tensortutor.grader.jail.importer import compile_text
from tensortutor.grader.probes.call import Call, Entry, Evidence
from tensortutor.grader.student.failures import FILENAME

_TEST_FILE = "test.py"


def failed_assert(entry: Entry, call: Call) -> Evidence:
    """What the test objected to, which is empty if it passed."""
    name, script = call.args
    try:
        exec(compile_text(script, _TEST_FILE), {name: entry})
    except AssertionError as error:
        lines = {f.f_code.co_filename: line for f, line in traceback.walk_tb(error.__traceback__)}
        if FILENAME in lines:
            # An assert of the student's own is an error in their code, with its line.
            raise
        statement = linecache.getline(_TEST_FILE, lines[_TEST_FILE]).strip()
        return {"objection": str(error) or f"This does not hold: {statement}"}
    return {"objection": ""}
