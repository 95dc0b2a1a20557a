"""End-to-end tests: each is one file, with its commands and expected output in comments."""

import os
import shlex
from pathlib import Path

import lit.formats

# lit runs this file with these two in scope.
config = globals()["config"]
lit_config = globals()["lit_config"]

if "build" not in lit_config.params:
    lit_config.fatal("run these tests through build/lit, which says where the programs are")

here = Path(__file__).resolve().parent
build = Path(lit_config.params["build"])
shared = here.parents[2] / "shared"

config.name = "tacit"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "tests" / "lit")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), f"{lit_config.params['llvm']}/bin", os.environ["PATH"]]
)

if shared.is_dir():
    config.available_features.add("shared")
else:
    lit_config.note(f"{shared} is absent, so the tests that read it are skipped")

observe = shlex.quote(str(here / "observe.sh"))
# The longer of two names with one beginning must come first.
config.substitutions += [
    ("%clangxx", "clang++-19"),
    ("%clang", "clang-19"),
    ("%shared", shlex.quote(str(shared))),
    ("%contracts", f"{observe} show %t %s"),
    ("%learn", f"{observe} learn %t %s"),
    ("%profile", "--profile %t.profile"),
]
