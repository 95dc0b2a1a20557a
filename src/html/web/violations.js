// What the last `tacit check` found.

/** @param {Violation} violation */
function headlineOf({kind, name, role, type}) {
  if (kind === "rule") return [code(name), " breaks a rule on the order of events"];
  if (type) return [code(name), " breaks an invariant of ", code(type)];
  if (role === "requires") return ["A call breaks a precondition of ", code(name)];
  if (role === "ensures") return [code(name), " breaks a postcondition"];
  return ["A loop of ", code(name), ` breaks ${role === "step" ? "a step" : "an invariant"}`];
}

/** @param {BrokenClaim} violation */
function brokenClaimFacts({when, role, holds, expected, actual, values_text: values, run, stack}) {
  return facts([
    ["when", when && code(when)],
    [role, code(holds)],
    ["expected", expected !== holds && expected && code(expected)],
    ["actual", actual && h("mark", {}, code(actual))],
    ["values", values && code(values)],
    ["run", h("code", {}, run)],
    ["stack", stack.length > 0 && stack.map((name, at) =>
      [h("code.frame", {}, at > 0 && "← ", breakable(name)), " "])],
  ]);
}

/** @param {BrokenRule} broken */
function brokenRuleFacts(broken) {
  return [
    facts([
      ["rule", [withEvents(broken, "P → S"), ` · ${broken.pattern} · per ${broken.scope}`]],
      ["actual", h("mark", {}, broken.actual)],
      ["at", breachList(broken, broken.places)],
      ["run", h("code", {}, broken.run)],
    ]),
    ruleDrawing(broken),
  ];
}

/** @param {Violation} violation @param {boolean} withPlace */
function violationCard(violation, withPlace) {
  const {count, runs, kind, spec_line: specLine} = violation;
  return h("article.card.violation.stop", {tabindex: -1},
    h("h3", {}, headlineOf(violation)),
    h("p.tally", {}, withPlace && [placeLink(violation), " · "],
      `${counted(count, SAMPLE_NOUNS[kind])} in ${counted(runs, "run")} · `,
      `line ${specLine} of the spec`),
    violation.kind === "rule" ? brokenRuleFacts(violation) : brokenClaimFacts(violation));
}

/**
 * Those of one function or loop share its source.
 * @param {Violation[]} list
 */
function violationsWithSource(list) {
  return paged(h("div"), [...groupBy(list, placeText).values()], (group) => {
    const [first] = group;
    return h("div.beside", {}, h("div", {}, group.map((it) => violationCard(it, true))),
      first.kind === "rule" ? excerpt(first, 4, 8)
        : excerpt(first, 0, restOfBlock(first, 16 * group.length)));
  }, 20);
}

/** @type {View} */
const violationsView = {
  name: "violations",
  label: "Violations",
  count: () => report.check?.violations.length,
  render() {
    const {check} = report;
    if (!check) {
      return absent("No check has run with this profile folder. Save a spec, and hold later code " +
        "to it:", "tacit save", "tacit check --ctest build", "tacit report");
    }
    const outcome = violations.length === 0 ? "None was broken."
      : `${counted(check.runs_violating, "run")} broke ${number(violations.length)} of them. ` +
        "The first is usually the cause.";
    return [
      h("p", {}, `The check of ${moment(check.time)} put ${counted(check.checked, "line")} to `,
        `the test in ${counted(check.runs, "run")}. ${outcome}`),
      notices(check.notes),
      violationsWithSource(violations),
      digest("Runs that failed", null, check.runs_failed.length > 0 &&
        table(["Run", "Reason"], check.runs_failed, (it) => [h("code", {}, it.run), it.reason],
          10)),
      digest("Lines that were not checked", null, check.unchecked.length > 0 &&
        table(["Of", "Line", "Why"], check.unchecked, (line) =>
          [code(line.name), code(wholeLine(line)), line.why], 20)),
    ];
  },
};
