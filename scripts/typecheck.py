"""Run mypy on all the source, the built-in problems included.

Their folders have hyphens in their names and files of equal names, so mypy cannot read them in
place. Each problem's files are staged as one package, which is how a judge imports them.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tensortutor.grader.package import BUILT_IN_ROOT, FOLDER_OF, slugs_in

SOURCE = ("tensortutor", "scripts", "bench")


def stage_problems(stage: Path) -> dict[str, str]:
    """Returns the real path of each staged one."""
    origins = {}
    for slug in slugs_in(BUILT_IN_ROOT):
        package = stage / f"problem_{slug.replace('-', '_')}"
        package.mkdir()
        (package / "__init__.py").touch()
        for name, folder in FOLDER_OF.items():
            origin = BUILT_IN_ROOT / folder / slug / name
            if origin.suffix == ".py" and origin.exists():
                (package / name).write_bytes(origin.read_bytes())
                origins[str(package / name)] = str(origin.relative_to(BUILT_IN_ROOT.parent))
    return origins


def main() -> int:
    with TemporaryDirectory() as stage:
        origins = stage_problems(Path(stage))
        command = [sys.executable, "-m", "mypy", *SOURCE, *map(str, Path(stage).iterdir())]
        mypy = subprocess.run(command, stdout=subprocess.PIPE, text=True, cwd=BUILT_IN_ROOT.parent)
    print(re.sub(r"(?m)^[^:\n]+", lambda path: origins.get(path[0], path[0]), mypy.stdout), end="")
    return mypy.returncode


if __name__ == "__main__":
    sys.exit(main())
