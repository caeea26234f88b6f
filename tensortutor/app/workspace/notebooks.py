"""A problem and a student's code as a Jupyter notebook."""

from nbformat import v4

from tensortutor.app.catalog.models import Problem

MEDIA_TYPE = "application/x-ipynb+json"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def as_notebook(problem: Problem, code: str) -> str:
    statement = f"# {problem.title}\n\n{problem.version.package.statement}"
    cells = [v4.new_markdown_cell(statement), v4.new_code_cell(code)]
    return str(v4.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})))
