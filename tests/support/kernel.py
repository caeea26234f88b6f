"""A real IPython kernel, driven as Jupyter drives it."""

import os
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec


@dataclass
class Output:
    text: str = ""
    html: str = ""
    error: str = ""
    prompts: list = field(default_factory=list)
    # All that Jupyter would be sent, and could save.
    everything: str = ""

    def add(self, message):
        content = message["content"]
        data = content.get("data", {})
        self.text += content.get("text", "") + data.get("text/plain", "")
        self.html += data.get("text/html", "")
        self.error += content.get("ename", "")
        self.everything += repr(content)


class Kernel:
    def __init__(self, client):
        self._client = client

    def run(self, cell, typed=None):
        """`typed` answers any prompt. Without it, the kernel cannot ask."""
        output = Output()

        def answer(message):
            output.prompts.append(message["content"])
            self._client.input(typed)

        self._client.execute_interactive(
            cell,
            allow_stdin=typed is not None,
            stop_on_error=False,
            timeout=180,
            output_hook=output.add,
            stdin_hook=answer,
        )
        return output


class _ThisPython(KernelManager):
    @property
    def kernel_spec(self):
        return KernelSpec(argv=[sys.executable, "-m", "ipykernel", "-f", "{connection_file}"])


@contextmanager
def running_kernel(home):
    """What its %pip installs lands in `home`, and not in the tests' own environment."""
    packages = home / "packages"
    packages.mkdir()
    settings = {"HOME": home, "PIP_TARGET": packages, "PYTHONPATH": packages}
    manager = _ThisPython(connection_file=str(home / "kernel.json"))
    manager.start_kernel(cwd=home, env=os.environ | {k: str(v) for k, v in settings.items()})
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield Kernel(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
