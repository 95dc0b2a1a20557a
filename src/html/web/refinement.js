// What the last `tacit refine` proved and refuted.

/** @type {View} */
const refinementView = {
  name: "refinement",
  label: "Refinement",
  count: () => report.refine?.invariants.length,
  render() {
    const {refine} = report;
    if (!refine) {
      return absent("No function has been refined. To hunt for inputs that break its contract:",
        "tacit refine PROGRAM --entry FUNCTION", "tacit report");
    }
    const {entry, proved, refuted, likely, invariants, findings} = refine;
    const assumptions = [...new Set(invariants.flatMap((line) => line.assumes ?? []))];
    /** @param {{assumes?: string[]}} line */
    const premisesOf = ({assumes = []}) => assumes.length > 0 &&
      `assumes ${assumes.map((text) => assumptions.indexOf(text) + 1).join(", ")} below`;
    return [
      h("p", {}, "The refinement of ", code(entry), ` on ${moment(refine.time)} refuted `,
        `${counted(refuted, "line")}, proved ${number(proved)} and left ${number(likely)} likely.`),
      notices(refine.stopped_by ? [`it stopped early: ${refine.stopped_by}`] : []),
      notices(refine.notes),
      table(["Verdict", "Of", "Line", "Grounds"], invariants, (line) => [
        h(`span.badge.${line.status}`, {}, line.status), placeLink(line, code(line.name)),
        code(wholeLine(line)), line.input ? code(line.input) : line.reason ?? premisesOf(line)]),
      digest("What the proofs assume", null, assumptions.length > 0 &&
        h("ol", {}, assumptions.map((text) => h("li", {}, text)))),
      digest("Inputs on which the program fails", null, findings.length > 0 &&
        table(["Input", "Fault", "Where"], findings, (it) =>
          [code(it.input), it.fault ?? it.replay, it.place])),
    ];
  },
};
