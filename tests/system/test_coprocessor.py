"""The Verilog checker, simulated and synthesized, gives the software check's verdicts."""

import csv
import re
import unittest

from harness import INPUTS, ROOT, SystemTest

HARDWARE = ROOT / "hardware"
SPEC = """tacit spec 1
function mix(state, input)
  ensures return == (uint64_t)(3 * state + input)
  ensures return != 1099511627776 * state
  ensures 5 * return != 7 * state - 2 * input + 1 && 3 * return > 2 * input - 9 * state - 2
function nudge(value, step)
  ensures when value < 0: return == (int8_t)(value - step)
  ensures when value >= 0: return == (int8_t)(value + step)
function drain(gauge, amount)
  requires amount >= 0 && amount < 100
  ensures gauge->level == max(0, old(gauge->level) - amount)
  ensures gauge->flags == (old(gauge->flags) & 0xb5)
  ensures when amount > 50: return < 50 || gauge->level == 77
  ensures (return == -1) == (gauge == NULL)
function skip(items, kind, count)
  ensures when kind == 2: return == items + 2 * count
  ensures when kind == 3: return == NULL
  ensures (2 * count) % 2 == 0 && !(kind > 3)
function area(width, height)
  ensures return == width * height
function half(value)
  ensures return <= value
function total(items, count)
  requires forall(k, 0, count, items[k] > 0)
  loop 1
    invariant i <= count
    step i == old(i) + 1
function absent(n)
  ensures return > n
"""


class Coprocessor(SystemTest):
    def setUp(self) -> None:
        super().setUp()
        self.call("tacit-cc", INPUTS / "gauges.c", "--tacit-skip=main", "-o", "gauges")
        self.call("tacit", "learn", "--", "./gauges", "200")
        (self.folder / "written.spec").write_text(SPEC)

    def export(self, *arguments, status: int = 0) -> str:
        command = ["tacit", "export", "--as", "rom", "-o", "rom", *arguments]
        return self.call(*command, status=status).stderr

    def table(self, name: str) -> list[dict]:
        with (self.folder / "rom" / name).open() as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def alarms(self) -> set[int]:
        """Simulates the stream, on which the verdicts must agree. Gives the broken invariants."""
        self.call(HARDWARE / "simulate.sh", "rom")
        lines = (self.folder / "rom" / "simulated.txt").read_text().splitlines()
        return {int(line.split()[1]) for line in lines}

    def test_learned_lines_are_silent_on_clean_rows_and_agree_on_corrupted_ones(self) -> None:
        self.export("--", "./gauges", "100")
        self.assertEqual(self.alarms(), set())
        self.export("--corrupt", "0.5", "--", "./gauges", "200")
        self.assertGreater(len(self.alarms()), 10)

    def test_each_written_line_fires_or_is_listed(self) -> None:
        self.export("--spec", "written.spec", "--corrupt", "0.7", "--", "./gauges", "300")
        self.assertEqual(self.alarms(), set(range(14)))
        self.assertEqual(
            {line["point"]: line["reason"] for line in self.table("left_out.tsv")[:4]},
            {
                "mix": "a coefficient or constant is too large",
                "area": "it is not linear",
                "half": "it computes with floats",
                "total": "it reads the elements of an array or string",
            },
        )
        self.assertEqual([line["point"] for line in self.table("left_out.tsv")[4:]], ["absent"])

    def test_other_program_counters_are_ignored_and_a_wrong_rom_shows(self) -> None:
        self.export("--spec", "written.spec", "--corrupt", "0.5", "--", "./gauges", "20")
        stream = self.folder / "rom" / "stream.hex"
        # Each intruder falls on the same entry of the ROM as the site before it.
        lines = stream.read_text().splitlines()
        stream.write_text("".join(f"{it}\n5{it[1:8]} 7b 1\n" for it in lines))
        self.assertTrue(self.alarms())
        rom = self.folder / "rom" / "invariants.hex"
        rom.write_text(re.sub("_00000003(_|$)", r"_00000004\1", rom.read_text(), flags=re.M))
        self.assertIn("differ", self.call(HARDWARE / "simulate.sh", "rom", status=1).stdout)

    def test_a_small_checker_works_as_gates(self) -> None:
        shape = ["--spec", "written.spec", "--inputs", "4", "--width", "8"]
        self.export(*shape, "--rows", "12", "--corrupt", "0.6", "--", "./gauges", "20")
        reasons = {line["reason"] for line in self.table("left_out.tsv")}
        self.assertIn("a value is wider than a word", reasons)
        self.assertTrue(self.alarms())
        self.assertIn("flip-flops", self.call(HARDWARE / "synthesize.sh", "rom").stdout)
        (self.folder / "rom" / "simulated.txt").unlink()
        bench = ["-Ptacit_testbench.WIDTH=8", HARDWARE / "tacit_testbench.v"]
        self.call("iverilog", "-o", "gates.vvp", *bench, "rom/netlist.v")
        self.call("env", "-C", "rom", "vvp", "-N", "../gates.vvp")
        self.call("cmp", "rom/simulated.txt", "rom/verdicts.txt")

    def test_bad_input(self) -> None:
        self.assertIn("--width must be", self.export("--width", "12", status=2))
        self.assertIn("--corrupt needs a stream", self.export("--corrupt", "0.1", status=2))
        self.assertIn("there is no stream", self.export("--", "true", status=2))
        self.assertIn("no stream.hex", self.call(HARDWARE / "simulate.sh", "rom", status=2).stderr)
        self.assertIn("-o FOLDER", self.call("tacit", "export", "--as", "rom", status=2).stderr)
        self.export("--spec", "written.spec", "--inputs", "1")
        reasons = {line["reason"] for line in self.table("left_out.tsv")}
        self.assertIn("its function or loop has no input register left", reasons)
        self.write_lines("none.spec", ["tacit spec 1", "function area", "ensures return % 7 < 7"])
        self.assertIn("no line of the spec fits", self.export("--spec", "none.spec", status=2))


if __name__ == "__main__":
    unittest.main()
