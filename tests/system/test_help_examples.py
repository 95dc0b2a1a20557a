"""Each example in the help of a command works, in a project made of the repository's examples."""

import re
import shutil
import unittest

from harness import EXAMPLES, RING, SystemTest

FUZZER = """int LLVMFuzzerTestOneInput(const char *data, unsigned long size) {
  return size > 0 && data[0] == 'x';
}
int main(void) { return 0; }
"""
PROJECT = r"""
echo 'add_test(NAME failing COMMAND sh -c "./ring_test 7; false")' >> CMakeLists.txt
cmake -B build -G Ninja -DCMAKE_C_COMPILER=tacit-cc -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build build
tacit-cc ring.c ring_test.c -o ring_test
tacit-cc --tacit-inject ring.c ring_test.c -o injectable
tacit-cc fuzzer.c -o fuzzer
rm fuzzer.c
seq -f './ring_test %g' 2 > commands.txt
seq -f './injectable %g' 2 > injectable.txt
tacit learn --record values,order --each commands.txt
tacit save
tacit harden -- ./injectable
mkdir job-1 job-2 && cp -r .tacit job-1 && cp -r .tacit job-2
git init -b main && git add tacit.spec && git -c user.name=a -c user.email=a@example.org commit -m a
"""


class Examples(SystemTest):
    def examples(self) -> dict[str, list[str]]:
        manual = self.call("tacit", "manual", "--as", "markdown").stdout
        sections = re.findall(r"(?ms)^## tacit (\w+).*?^```sh\n(.*?)^```", manual)
        return {name: block.splitlines() for name, block in sections}

    def test_each_example_works(self) -> None:
        examples = self.examples()
        self.assertGreater(len(examples), 15)
        pristine, self.folder = self.folder / "pristine", self.folder / "ring"
        for folder in (RING, EXAMPLES / "traces"):
            shutil.copytree(folder, self.folder, dirs_exist_ok=True)
        for name in ("door.ops", "server.log"):
            shutil.copy(EXAMPLES / "order" / name, self.folder)
        (self.folder / "fuzzer.c").write_text(FUZZER)
        self.call("bash", "-ec", PROJECT)
        shutil.copytree(self.folder, pristine)
        for lines in examples.values():
            for line in lines:
                with self.subTest(line):
                    self.run_example(line)
            shutil.rmtree(self.folder)
            shutil.copytree(pristine, self.folder)

    def run_example(self, line: str) -> None:
        quick = line.replace("--faults 2000", "--faults 6")
        shell = ["fish", "--no-config"] if "fish" in line else ["bash", "-o", "pipefail"]
        result = self.call(*shell, "-c", quick, status=None)
        # One CTest test fails, for `localize`. A function may crash, or a line go unchecked.
        may_find = re.search(r"--ctest build$|--strict|^tacit refine", line)
        self.assertIn(result.returncode, (0, 1) if may_find else (0,), result.stderr)


if __name__ == "__main__":
    unittest.main()
