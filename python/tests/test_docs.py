import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = (ROOT / "README.md").read_text() + (ROOT / "docs/python.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGES, re.DOTALL)


@pytest.mark.parametrize("number", range(9))
def test_an_example_runs(number, tmp_path):
    assert len(EXAMPLES) == 9
    (tmp_path / "example.py").write_text(EXAMPLES[number])
    assert subprocess.run([sys.executable, "example.py"], cwd=tmp_path).returncode == 0
