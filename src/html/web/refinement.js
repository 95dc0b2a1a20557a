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
    return [
      h("p", {}, "The refinement of ", code(entry), ` on ${moment(refine.time)} refuted `,
        `${counted(refuted, "line")}, proved ${number(proved)} and left ${number(likely)} likely.`),
      notices(refine.stopped_by ? [`It stopped early: ${refine.stopped_by}`] : []),
      notices(refine.notes),
      table(["Verdict", "Of", "Line", "Grounds"], invariants, (line) => [
        h(`span.badge.${line.status}`, {}, line.status), placeLink(line, code(line.name)),
        code(wholeLine(line)),
        line.input ? code(line.input) : line.reason ?? assumptionsOf(line)]),
      digest("Inputs on which the program fails", null, findings.length > 0 &&
        table(["Input", "Fault", "Where"], findings, (it) =>
          [code(it.input), it.fault ?? it.replay, it.place])),
    ];
  },
};
