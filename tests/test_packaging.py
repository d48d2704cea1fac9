import os
import subprocess
import sys
import zipfile

from conftest import ROOT


def test_a_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = """
import data_gen.download, lightning_calc
from lightning_calc.training import recipes
question = "Two letters picked without replacement from aab. Give prob of sequence ab."
print(data_gen.__file__)
print(recipes.find("quickstart"))
print(lightning_calc.Solver.load().solve(question)[0].answer)
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    *paths, answer = subprocess.check_output(
        [sys.executable, "-c", code], env=environment, text=True
    ).splitlines()
    assert all(path.startswith(str(tmp_path / "site")) for path in paths)
    assert answer == "1/3"
