"""The real projects. Each is built unchanged, by its own build system."""

import shlex
from pathlib import Path

from bench.inputs import json_documents, sql, text, xml_documents
from bench.process import Command, Usage, run, shell_line
from bench.project import HERE, ParserProject, Project


class JsonParser(ParserProject):
    def document(self, seed: str) -> bytes:
        return json_documents.small(seed)

    def large_document(self, seed: str, size: float) -> bytes:
        return json_documents.large(seed, records=round(12_000 * size))


class CJson(JsonParser):
    package = "cjson"
    own_files = ("cJSON*",)
    options = ("ENABLE_CJSON_UTILS=ON",)
    libraries = ("cjson", "cjson_utils")
    driver_source = "cjson.c"


class JsonC(JsonParser):
    package = "json-c"
    own_files = ("json_[copt]*", "json_util.c", "json_visit.c", "arraylist.c", "linkhash.*",
                 "printbuf.c", "random_seed.c")
    options = ("BUILD_STATIC_LIBS=OFF", "DISABLE_WERROR=ON", "DISABLE_EXTRA_LIBS=ON")
    libraries = ("json-c",)
    driver_source = "json_c.c"

    def tests(self) -> Command:
        super().tests()
        # The scripts would otherwise run each program under Valgrind, which CTest cannot prevent.
        folder = self.binaries / "tests"
        scripts = sorted(it.with_suffix(".test") for it in self.tree.glob("tests/test*.c"))
        enter = f"cd {shlex.quote(str(folder))} && USE_VALGRIND=0"
        return self.each("tests", (f"{enter} {shell_line([script])}" for script in scripts))


class TinyXml2(ParserProject):
    package = "tinyxml2"
    own_files = ("tinyxml2.*",)
    libraries = ("tinyxml2",)
    driver_source = "tinyxml2.cpp"

    def document(self, seed: str) -> bytes:
        return xml_documents.small(seed)

    def large_document(self, seed: str, size: float) -> bytes:
        return xml_documents.large(seed, records=round(20_000 * size))


class Bzip2(Project):
    package = "bzip2"
    own_files = ("*.c",)

    def compile(self) -> Usage:
        # Without the run path, the program would load the system's copy of the library.
        flags = [f"CFLAGS={self.flags} -D_FILE_OFFSET_BITS=64", r"LDFLAGS=-Wl,-rpath,\$$ORIGIN"]
        return self.make("bzip2", f"CC={self.toolchain.cc}", *flags)

    def tests(self) -> Command:
        return ["--", "make", "--silent", "-C", self.tree, "test"]

    def workload(self, size: float = 1, length: int = 1) -> Command:
        prose = text.prose("bzip2", round(1_400_000 * size) * length)
        return [self.tree / "bzip2", "--stdout", self.write_input("prose", prose)]


class Lua(Project):
    package = "lua5.4"
    own_files = ("l*.[ch]",)

    def configure(self) -> None:
        # debian/rules writes this header, for a search path of modules that we do not use.
        (self.tree / "src/lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "any"\n')

    def compile(self) -> Usage:
        # Debian's makefile compiles each file four times, through libtool; dpkg keeps Lua's own.
        makefile = min(self.tree.glob(".pc/*/src/Makefile"))
        settings = [f"CC={self.toolchain.cc} -std=gnu99", f"CFLAGS={self.flags} -DLUA_USE_LINUX"]
        return self.make("-C", "src", "-f", makefile, "lua", "SYSLIBS=-Wl,-E -ldl", *settings)

    def tests(self) -> Command:
        scripts = sorted((HERE / "lua").glob("test_*.lua"))
        # Lua keeps its own path in a string, whose length moves every figure of its collector.
        enter = shell_line(["cd", self.tree])
        return self.each("tests", (f"{enter} && {shell_line(['src/lua', it])}" for it in scripts))

    def workload(self, size: float = 1, length: int = 1) -> Command:
        return [self.interpreter, HERE / "lua/sort.lua", str(round(200_000 * size)), str(length)]

    @property
    def interpreter(self) -> Path:
        return self.tree / "src" / "lua"


class LibCsv(Project):
    package = "libcsv"
    own_files = ("libcsv.c",)

    def configure(self) -> None:
        run(["autoreconf", "--force", "--install"], cwd=self.tree)
        run(["./configure", f"CC={self.toolchain.cc}", f"CFLAGS={self.flags}"], cwd=self.tree)

    def compile(self) -> Usage:
        return self.make()

    def tests(self) -> Command:
        self.make("check_csv")
        return ["--", "make", "--silent", "-C", self.tree, "check"]


class Sqlite(Project):
    package = "sqlite3"
    own_files = ("sqlite3.c",)

    def configure(self) -> None:
        run(["./configure", "--disable-tcl", "CC=clang-19", "CFLAGS=-O0"], cwd=self.tree)
        self.make("sqlite3.c", "shell.c")

    def compile(self) -> Usage:
        # The amalgamation is meant to be compiled as it is, so make's built-in rule does it.
        settings = [f"CC={self.toolchain.cc}", f"CFLAGS={self.flags}", "LDLIBS=-lm -lpthread -ldl"]
        return self.make("-f", "/dev/null", "--eval=shell: sqlite3.o", "shell", *settings)

    def tests(self) -> Command:
        return ["--", *self.workload(size=0.05)]

    def workload(self, size: float = 1, length: int = 1) -> Command:
        scripts = (sql.mixed(f"sql {index}", rows=round(20_000 * size)) for index in range(length))
        script = self.write_input("workload.sql", "".join(scripts).encode())
        return [self.tree / "shell", "-bail", ":memory:", f".read '{script}'"]


PROJECTS: dict[str, type[Project]] = {
    "bzip2": Bzip2,
    "cjson": CJson,
    "json-c": JsonC,
    "libcsv": LibCsv,
    "lua": Lua,
    "sqlite": Sqlite,
    "tinyxml2": TinyXml2,
}
