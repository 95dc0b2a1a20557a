"""`find_package(Tacit)`, which finds the build tree through PATH."""

import unittest

from checking import SHOP, edited
from harness import SystemTest

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(shop C)
find_package(Tacit 0.1 REQUIRED)
enable_testing()
add_executable(shop shop.c)
tacit_instrument(shop SKIP between)
"""


class Package(SystemTest):
    def configure(self, lines: str, status: int = 0) -> str:
        self.source = self.folder / "a shop"
        self.source.mkdir()
        (self.source / "CMakeLists.txt").write_text(PROJECT + lines)
        (self.source / "shop.c").write_text(SHOP)
        cmake = ["cmake", "-GNinja", "-DCMAKE_C_COMPILER=clang-19"]
        return self.call(*cmake, "-S", self.source, "-B", "a build", status=status).stderr

    def build(self, target: str, status: int = 0) -> str:
        return self.call("ninja", "-C", "a build", target, status=status).stdout

    def slip(self) -> None:
        (self.source / "shop.c").write_text(edited(SHOP, ("pay + 10", "pay + 11")))

    def test_targets_learn_check_and_accept_the_ctest_tests(self) -> None:
        self.configure("add_test(NAME sale COMMAND shop)\ntacit_add_targets(STRICT DEPENDS shop)")
        self.build("tacit-save")
        spec = (self.source / "tacit.spec").read_text()
        self.assertIn("file shop.c", spec)
        self.assertNotIn("function between", spec)
        self.build("tacit-check")
        self.slip()
        self.assertRegex(self.build("tacit-check", status=1), r"(?s)bonus breaks.*run +sale")
        self.build("tacit-accept")
        self.build("tacit-check")

    def test_a_test_fails_when_the_spec_is_broken(self) -> None:
        self.configure("""tacit_add_targets(PREFIX sale SPEC sale.spec COMMAND shop "a b")
                          tacit_add_test(NAME contracts SPEC sale.spec COMMAND shop "a b")""")
        self.build("sale-save")
        ctest = ["ctest", "--test-dir", "a build", "--no-tests=error", "--output-on-failure"]
        self.call(*ctest)
        self.slip()
        self.build("shop")
        self.assertIn("bonus breaks", self.call(*ctest, status=8).stdout)

    def test_a_wrong_call_is_explained(self) -> None:
        self.assertIn("needs a NAME", self.configure("tacit_add_test(COMMAND shop)", status=1))


if __name__ == "__main__":
    unittest.main()
