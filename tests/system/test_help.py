"""What `tacit` says of itself: the help, the manual page, and completion in real shells."""

import os
import re
import unittest

from harness import ROOT, SystemTest

BASH = """source <(tacit completion bash)
COMP_WORDS=(tacit "$@") COMP_CWORD=$#; _tacit; printf '%s\\n' "${COMPREPLY[@]}" """
# Completion runs only in the line editor, so this types into a shell on a terminal of its own.
ZSH = r"""zmodload zsh/zpty; zpty inner zsh -f
zpty -w inner 'autoload compinit; compinit -D -u; source <(tacit completion zsh)'
zpty -w inner 'tacit() { print -r "<$*>" }'
zpty -w inner "tacit $1"$'\t'
zpty -w inner 'print the${:-end}'
zpty -r inner screen '*theend*'; print -r $screen"""


class Help(SystemTest):
    def commands(self) -> list[str]:
        listing = self.call("tacit", "--help").stdout.split("\n\n")[2]
        return re.findall(r"^  (\w+)", listing, re.MULTILINE)

    def test_the_version_is_the_project_s(self) -> None:
        version = re.search(r"Tacit VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertEqual(self.call("tacit", "--version").stdout, f"tacit {version}\n")

    def test_the_compilers_list_their_own_flags_before_clang_s(self) -> None:
        printed = self.call("tacit-cc", "--help").stdout
        self.assertRegex(printed, "(?s)--tacit-only=GLOB.*-fsanitize")

    def test_each_command_has_an_example_and_its_options_in_the_manual(self) -> None:
        self.call("tacit", "manual", "-o", "tacit.1")
        rendered = self.call("man", "--warnings=w", "--local-file", "tacit.1")
        self.assertEqual(rendered.stderr, "")
        self.assertIn("--tacit-only=GLOB", rendered.stdout)
        self.assertGreater(len(self.commands()), 10)
        sections = dict(re.findall(r"(?ms)^(\S[^\n]*)\n(.*?)^(?=\S)", rendered.stdout))
        for command in self.commands():
            options, examples = self.call("tacit", command, "--help").stdout.split("Examples:")
            self.assertIn(f"tacit {command}", examples)
            section = sections[f"TACIT {command.upper()}"]
            section += sections["RUNS"] if "RUNS" in section.split() else ""
            for option in set(re.findall(r"--[a-z-]+", options)) - {"--profile"}:
                self.assertIn(option, section)

    def test_bash_completes_commands_options_and_values(self) -> None:
        for words, expected in [
            ([""], [*self.commands(), "help", "--help", "--version"]),
            (["check", "--str"], ["--strict"]),
            (["check", "--format", "j"], ["json", "junit"]),
            (["check", "--format", "=", "s"], ["sarif"]),
            (["completion", "z"], ["zsh"]),
            (["learn", "--", "./test", "--f"], []),
        ]:
            self.assertEqual(self.call("bash", "-c", BASH, "bash", *words).stdout.split(), expected)

    def test_zsh_and_fish_do_too(self) -> None:
        home = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "TERM": "dumb"}
        for typed, word in [("doc", "doctor"), ("check --format sa", "sarif")]:
            script = f"tacit completion fish | source; complete -C 'tacit {typed}'"
            offered = self.call("fish", "--no-config", "-c", script, env=home).stdout
            self.assertEqual(re.findall(r"(?m)^\w+", offered), [word])
            self.assertIn(f"{word}>", self.call("zsh", "-fc", ZSH, "zsh", typed, env=home).stdout)


if __name__ == "__main__":
    unittest.main()
