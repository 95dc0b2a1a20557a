#include "cli/commands.h"

namespace tacit::cli {

const std::vector<CommandEntry>& commands() {
  static const std::vector<CommandEntry> table = {
      // Gather.
      {"learn", makeLearn,
       "Watch runs of a program built with tacit-cc, and add them to the profile",
       "tacit learn -- ./ring_test 1\ntacit learn --fresh -j 4 --ctest build\n"
       "tacit learn --timeout 10 --each commands.txt"},
      {"import", makeImport,
       "Add logs of events, or traces from Daikon's front ends or from PRECIS",
       "tacit import Account.decls Account.dtrace\ntacit import --as csv - < calls.csv\n"
       "tacit import --event-regex '(?P<event>\\w+) fd=(?P<object>\\d+)' server.log"},
      {"merge", makeMerge, "Combine profiles from other jobs or machines",
       "tacit merge job-1/.tacit job-2/.tacit --profile .tacit"},
      {"harness", makeHarness, "Write a test that runs every short sequence of some operations",
       "tacit harness door.ops --length 4 --threads 2 -o harness.c"},
      {"refine", makeRefine, "Refute or prove the contracts by symbolic execution, and learn more",
       "tacit refine ./ring_test --entry ring_space\n"
       "tacit refine ./ring_test --entry ring_drop --assume 'n >= 0' --assume-learned\n"
       "tacit refine ./fuzzer --time-limit 300 --tests refined_test.c"},

      // Read.
      {"show", makeShow, "Print the contracts that the runs kept",
       "tacit show\ntacit show ring_push 'ring_d*' ring.c:17\n"
       "tacit show --all --format json -o contracts.json"},
      {"why", makeWhy, "Say whether a claim held, and why it is not shown",
       "tacit why ring_push 'requires r != NULL'\n"
       "tacit why ring_push 'when return == -1: r->count unchanged'"},
      {"rules", makeRules, "Print the rules that the order of events kept",
       "tacit learn --record order -- ./ring_test && tacit rules\n"
       "tacit rules --pattern Alternating --min-satisfaction 0.95 --all"},
      {"export", makeExport, "Write the contracts for another tool",
       "tacit export --as precis -o invariants.txt\ntacit export --as promela -o rules.pml\n"
       "tacit export --as rom -o rom -- ./ring_test 1"},
      {"report", makeReport, "Write one web page with the source, its contracts and all findings",
       "tacit report -o report.html\ntacit report --profile job-1/.tacit --source ../ring"},

      // Hold code to the contracts.
      {"save", makeSave, "Write the contracts to a spec, to review and commit",
       "tacit save && git add tacit.spec\ntacit save -o ring.spec"},
      {"check", makeCheck, "Report the lines of the spec that the runs break",
       "tacit check --ctest build\ntacit check --accept -- ./ring_test\n"
       "tacit check --strict --format sarif -o tacit.sarif --each commands.txt"},
      {"diff", makeDiff, "Compare two specs or profiles by meaning",
       "tacit diff tacit.spec .tacit\ntacit diff <(git show main:tacit.spec) tacit.spec"},
      {"localize", makeLocalize, "Rank the likely causes of the failing runs",
       "tacit learn --record all --ctest build; tacit localize\n"
       "tacit localize --by spectrum --formula dstar --top 20\n"
       "tacit localize --format csv -o spectra.csv"},
      {"annotate", makeAnnotate, "Write the spec into the source, as assertions or ACSL",
       "tacit annotate --as assert ring.c -- -Iinclude\ntacit annotate --write -p build *.c\n"
       "tacit annotate --as acsl --write ring.c\ntacit annotate --remove --write *.c"},

      // Notice faults of the hardware.
      {"harden", makeHarden, "Add checks against flipped bits to a spec",
       "tacit harden --each injectable.txt\ntacit harden -o safe.spec -- ./injectable"},
      {"inject", makeInject, "Flip bits in a --tacit-inject build, and count what the spec detects",
       "tacit inject --faults 2000 -j 4 --each injectable.txt\n"
       "tacit inject --replay 17 -- ./injectable\n"
       "tacit inject --spec hardened.spec --faults 2000 --budget 1.3 --select cheap.spec -- "
       "./injectable"},

      // About Tacit itself.
      {"doctor", makeDoctor, "Try the toolchain on a small program, and say what to fix",
       "tacit doctor"},
      {"manual", makeManual, "Print the manual page", "tacit manual | man -l -"},
      {"completion", makeCompletion, "Print a script that completes commands in a shell",
       "source <(tacit completion bash)\ntacit completion fish | source"},
  };
  return table;
}

} // namespace tacit::cli
