import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_compose_passes_on_every_variable_that_the_guide_lists():
    guide = (ROOT / "docs/serving.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"^\| (`.+?) \|", guide, re.MULTILINE)
    listed = set(re.findall(r"`([A-Z_]+)`", " ".join(first_cells)))
    compose = (ROOT / "deploy/compose.yaml").read_text(encoding="utf-8")
    shared = compose.partition("\nservices:")[0]
    passed = set(re.findall(r"^    (\w+): \$\{\1:-", shared, re.MULTILINE))
    assert "REFEREE_DB" in listed
    assert passed == listed
