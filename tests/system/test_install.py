"""The installed tree and the Debian package, both made from the build that is under test."""

import os
import re
import shutil
import unittest
from pathlib import Path

from harness import ROOT, SystemTest

BUILD = Path(shutil.which("tacit")).resolve().parents[1]


class Installation(SystemTest):
    def install(self, prefix: str) -> Path:
        # Naming the component leaves the manifest of a real installation alone.
        self.call("cmake", "--install", BUILD, "--component", "Unspecified", "--prefix", prefix)
        return self.folder / prefix

    def diagnoses(self, prefix: Path, status: int, limit: str = ":", path: str = "") -> str:
        path = path or f"{prefix}/bin:{os.defpath}"
        script = ["sh", "-c", f'{limit}; exec "$0" doctor', prefix / "bin" / "tacit"]
        return " ".join(self.call(*script, env={"PATH": path}, status=status).stdout.split())

    def assert_stands_alone(self, prefix: Path) -> None:
        for file in prefix.rglob("*"):
            if file.is_file():
                self.assertFalse(os.fsencode(BUILD) in file.read_bytes(), f"{file} names the build")
        self.call(ROOT / "scripts" / "try-installation.sh", prefix)

    def test_a_moved_tree_learns_shows_checks_and_reports(self) -> None:
        moved = self.install("first").rename(self.folder / "a new home")
        self.assert_stands_alone(moved)
        for folder in ("lib/tacit", "lib/cmake/Tacit", "include/tacit"):
            self.assertEqual(sorted(os.listdir(moved / folder)), sorted(os.listdir(BUILD / folder)))

    def test_the_package_declares_what_it_needs_and_works(self) -> None:
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("tacit_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        needed = set(re.findall(r"(?:^|, )([^ ,\n]+)", depends))
        self.assertLessEqual({"clang-19", "libclang1-19", "libz3-4", "libc6"}, needed)
        self.call("dpkg-deb", "--extract", package, "root")
        self.assert_stands_alone(self.folder / "root" / "usr")

    def test_doctor_says_what_to_fix(self) -> None:
        prefix = self.install("tree")
        self.assertRegex(self.diagnoses(prefix, 1, "ulimit -f 2000"), "problem recording: .*ulimit")
        (prefix / "lib" / "tacit" / "tacit-pass.so").unlink()
        said = self.diagnoses(prefix, 1, path=f"{BUILD}/bin:{os.defpath}")
        self.assertRegex(said, "problem C: .*tacit-pass.so is missing To fix it, build or install")
        self.assertRegex(said, f"problem PATH: .* To fix it, put {prefix}/bin first")


if __name__ == "__main__":
    unittest.main()
