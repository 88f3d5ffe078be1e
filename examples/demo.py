"""The post-editing loop on two small English-German files, in a folder that is thrown away."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lxml import etree

EXAMPLES = Path(__file__).resolve().parent
MODEL = "google-t5/t5-small"
XLIFF = "urn:oasis:names:tc:xliff:document:1.2"


def tashih(folder: Path, *arguments: str) -> None:
    print("\n$ tashih", *arguments, flush=True)
    environment = os.environ | {"TASHIH_HOME": str(folder / "home"), "TASHIH_DATABASE_URL": ""}
    command = [sys.executable, "-P", "-m", "server", *arguments]
    if status := subprocess.run(command, cwd=folder, env=environment).returncode:
        sys.exit(status)


def post_edit(path: Path) -> None:
    """Do what an editor's tool does: replace each target, and confirm it."""
    rows = (EXAMPLES / "simulated-post-edits.tsv").read_text(encoding="utf-8").splitlines()[1:]
    corrections = dict(row.split("\t") for row in rows)
    tree = etree.parse(path)
    for unit in tree.iter(f"{{{XLIFF}}}trans-unit"):
        corrected = f'<target xmlns="{XLIFF}" state="translated">{corrections[unit.get("id")]}</target>'
        unit.replace(unit.find(f"{{{XLIFF}}}target"), etree.fromstring(corrected))
    tree.write(path, encoding="utf-8", xml_declaration=True)


def show(path: Path, most: int | None = None) -> None:
    for target in etree.parse(path).findall(f".//{{{XLIFF}}}trans-unit/{{{XLIFF}}}target")[:most]:
        print(f"  {target.get('state-qualifier', ''):14} {''.join(target.itertext())}")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="tashih-demo-") as name:
        folder = Path(name)
        for paper in EXAMPLES.glob("*.xlf"):
            shutil.copy(paper, folder)

        tashih(folder, "translate", "first-paper.xlf", "-o", "first-paper.de.xlf", "--model", MODEL)
        show(folder / "first-paper.de.xlf")

        print("\nApplying simulated post-edits to first-paper.de.xlf")
        post_edit(folder / "first-paper.de.xlf")
        tashih(folder, "learn", "first-paper.de.xlf")
        tashih(folder, "report", "--segments")

        tashih(folder, "translate", "second-paper.xlf", "-o", "second-paper.de.xlf", "--model", MODEL)
        show(folder / "second-paper.de.xlf")
        print("\nThe first sentence is new. This is how the model translates it without the corrections:")
        tashih(folder, "translate", "second-paper.xlf", "-o", "plain.de.xlf", "--model", MODEL, "--plain")
        show(folder / "plain.de.xlf", most=1)


if __name__ == "__main__":
    main()
