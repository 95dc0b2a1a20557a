// The first page: what needs attention, then what was learned.

const HIGHLIGHTS = 6;

/** Well-tested functions whose short, exact cases a reader takes in at a glance. */
function highlights() {
  /** @param {Point} point */
  const appeal = (point) => {
    const lines = shownLines(point);
    const plain = lines.filter(({when, holds}) => !`${when}${holds}`.includes("$") &&
      (when ?? "").length + holds.length < 100);
    const cases = new Set(plain.map((line) => line.when)).size;
    const exact = plain.filter((line) => line.role === "ensures" && line.holds.includes(" == "));
    return Math.min(cases, 3) + Math.min(exact.length, 5) + Math.log10(point.samples + 1) / 2 -
      (lines.length - plain.length) - Math.max(lines.length - 10, 0);
  };
  return report.points.filter((point) => point.kind !== "loop" && shownLines(point).length > 0)
    .map((point) => ({point, score: appeal(point)}))
    .sort((a, b) => b.score - a.score).slice(0, HIGHLIGHTS).map(({point}) => point);
}

/** @param {string} figure @param {string} label @param {string} [view] @param {boolean} [isBad] */
function tile(figure, label, view, isBad) {
  return h(`${view ? "a" : "div"}.tile${isBad ? ".bad" : ""}`, {href: view && `#${view}`},
    h("strong", {}, figure), label);
}

function tiles() {
  const {runs, points, check, rules, never_ran: idle} = report;
  const functions = points.filter((point) => point.kind === "function").length;
  return h("div.tiles", {},
    check && tile(number(violations.length), `of ${counted(check.checked, "checked line")} broken`,
      "violations", violations.length > 0),
    runs.passed + runs.failed > 0 && tile(number(runs.passed),
      `passing ${runs.passed === 1 ? "run" : "runs"} learned from`),
    runs.failed > 0 && tile(number(runs.failed), runs.failed === 1 ? "failing run" : "failing runs",
      "suspects", true),
    points.length > 0 && [
      tile(number(functions),
        idle ? `of ${counted(functions + idle.length, "function")} ran` : "functions ran"),
      tile(number(sum(points, (point) => shownLines(point).length)),
        `contract lines, from ${counted(report.samples, "sample")}`)],
    rules && tile(number(rules.rules.length), "rules on the order of events", "rules"));
}

/** @param {string} title @param {string | null} view @param {Content} content */
function digest(title, view, content) {
  return content && h("section", {},
    h("h2", {}, title, view && h("a", {href: `#${view}`}, "See all")), content);
}

/** @type {View} */
const overview = {
  name: "overview",
  label: "Overview",
  count: () => 0,
  render() {
    const best = highlights();
    return [
      h("h1", {}, report.title),
      tiles(),
      notices(report.notes),
      digest("Violations", "violations", violations.length > 0 &&
        violationsWithSource(violations.slice(0, 3))),
      digest("Most suspicious lines", "suspects", suspectTable(3)),
      digest("Some of the contracts", null, best.length > 0
        ? h("div.cards", {}, best.map((it) => contractCard(it, pointLink(it, placeText(it)))))
        : absent(report.points.length > 0
          ? "No function ran often enough, on varied enough values, to get a contract."
          : "The profile holds no values from passing runs, so there are no contracts.",
        "tacit learn --ctest build")),
      digest("Best rules", "rules", ruleCards(3)),
      digest("Fault injection", "faults", report.inject && outcomeChart(report.inject)),
      digest("Path coverage by file", null, report.points.length > 0 && coverageTable()),
    ];
  },
};
