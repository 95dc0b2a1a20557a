"""Bad input gets one line that names the cause and the remedy, status 2, and costs no data."""

import ctypes
import os
import unittest
from pathlib import Path

from harness import INPUTS, SystemTest


def of_next_version(shard: bytes) -> bytes:
    """Follows the layout in src/profile/shard.h."""
    magic, rest = shard[:8], bytes([shard[16] + 1]) + shard[17:]
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    checksum.argtypes, checksum.restype = [ctypes.c_char_p, ctypes.c_size_t], ctypes.c_uint64
    return magic + checksum(rest, len(rest)).to_bytes(8, "little") + rest


class BadInput(SystemTest):
    def setUp(self) -> None:
        super().setUp()
        self.build_counter()
        self.call("tacit", "learn", "--", "./counter", "100")

    def profile_files(self) -> dict[Path, bytes]:
        files = (path for path in (self.folder / ".tacit").rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files}

    def shard(self) -> Path:
        return max(self.profile_files(), key=lambda path: path.stat().st_size)

    def refuses(self, command: str, *patterns: str, **options) -> None:
        before = self.profile_files()
        result = self.call(*command.split(), status=2, **options)
        self.assertEqual(result.stdout, "")
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        for pattern in patterns:
            self.assertRegex(result.stderr, pattern)
        self.assertEqual(self.profile_files(), before)

    def test_wrong_calls(self) -> None:
        self.write_lines("empty.txt", [])
        for command, *patterns in [
            ("tacit lern", "lern", "learn"),
            ("tacit show --formt json", "--formt", "--format|--help"),
            ("tacit show --format xml", "xml", "json"),
            ("tacit show stepp", "stepp", r"\bstep\b"),
            ("tacit show --profile nowhere", "nowhere", "tacit learn"),
            ("tacit show -o nowhere/out.txt", "nowhere/out.txt"),
            ("tacit why step x>", "x>|column|expected"),
            ("tacit learn --fresh", "--each"),
            ("tacit learn --fresh --", "--each|COMMAND"),
            ("tacit learn --fresh -j many -- ./counter 1", "many", "-j|--jobs"),
            ("tacit learn --fresh --timeout -1 -- ./counter 1", "--timeout"),
            ("tacit learn --fresh --each absent.txt", "absent.txt"),
            ("tacit learn --fresh --each empty.txt", "empty.txt"),
            ("tacit learn --fresh --ctest absent", "absent"),
            ("tacit learn --fresh -- ./absent", "absent"),
            ("tacit learn --profile counter -- ./counter 1", "counter"),
            ("tacit merge absent --profile .tacit", "absent"),
            ("tacit-cc --tacit-skp=x -c absent.c", "--tacit-skp", "--tacit-skip"),
        ]:
            with self.subTest(command):
                self.refuses(command, *patterns)

    def test_program_not_built_with_the_wrapper(self) -> None:
        self.call("clang-19", INPUTS / "counter.c", "-o", "plain")
        self.refuses("tacit learn -- ./plain 5", "tacit-cc")
        self.refuses("tacit learn --fresh -- ./plain 5", "tacit-cc")

    def test_damaged_profile(self) -> None:
        shard = self.shard()
        whole = shard.read_bytes()
        middle = len(whole) // 2
        flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
        for damaged in (b"", whole[:middle], whole[:-1], whole + b"\n", flipped):
            shard.write_bytes(damaged)
            for command in ("show", "learn -- ./counter 1", "merge .tacit --profile out"):
                with self.subTest(command=command, size=len(damaged)):
                    self.refuses(f"tacit {command}", shard.name, "damaged", "delete|remove|--fresh")
        self.call("tacit", "learn", "--fresh", "--", "./counter", "7")
        self.assertEqual(self.steps_recorded(), 7)

    def test_newer_profile(self) -> None:
        shard = self.shard()
        shard.write_bytes(of_next_version(shard.read_bytes()))
        for command in ("show", "learn -- ./counter 1", "merge .tacit --profile out"):
            with self.subTest(command):
                self.refuses(f"tacit {command}", shard.name, "newer", "(?i)upgrade|update")

    def test_full_disk(self) -> None:
        self.call("clang-19", "-shared", "-fPIC", INPUTS / "full_disk.c", "-o", "full_disk.so")
        self.call("tacit", "learn", "--profile", "other", "--", "./counter", "11")
        commands = ["learn -- ./counter 9", "learn --fresh -- ./counter 9", "merge other"]
        for room in (0, 1, self.shard().stat().st_size // 2):
            disk = {
                "LD_PRELOAD": str(self.folder / "full_disk.so"),
                "FULL_FOLDER": str(self.folder / ".tacit"),
                "FULL_AFTER": str(room),
            }
            for command in commands:
                with self.subTest(command=command, room=room):
                    self.refuses(f"tacit {command}", r"\.tacit", "space", env=os.environ | disk)
        self.assertEqual(self.steps_recorded(), 100)

    def test_full_standard_output(self) -> None:
        result = self.call("sh", "-c", "tacit show > /dev/full", status=2)
        self.assertRegex(result.stderr, r"\A.*space.*\n\Z")


if __name__ == "__main__":
    unittest.main()
