// The measures of each point whose values a failing run took out of the ordinary.

/**
 * @param {ScreenedPoint[]} points @param {string} caption
 * @param {Axis} across @param {(point: ScreenedPoint, at: number) => number | null} xOf
 * @param {Axis} up @param {(point: ScreenedPoint) => number | null} yOf
 */
function screenerPlot(points, caption, across, xOf, up, yOf) {
  /** @type {Dot[]} */
  const dots = points.flatMap((point, at) => {
    const [x, y] = [xOf(point, at), yOf(point)];
    return x === null || y === null ? [] : [{x, y, isMarked: point.selected,
      title: `${placeText(point)}: ${point.what}`, href: `#file/${point.file}/${point.line}`}];
  });
  return scatterPlot(caption, across, up, dots);
}

/** @param {ScreenedPoint[]} points */
function screenerPlots(points) {
  const inOrder = [...points].sort((a, b) => a.file - b.file || a.line - b.line);
  const violated = {label: "failing runs that violate it", isWhole: true};
  const cost = {label: "lines to examine", format: percent};
  return h("div.plots", {},
    screenerPlot(inOrder, "Violations at each point",
      {label: "point, in the order of the source", isWhole: true}, (_, at) => at + 1,
      violated, (point) => point.violations),
    screenerPlot(points, "Cost of diagnosis, by violations",
      violated, (point) => point.violations, cost, (point) => point.cost),
    screenerPlot(points, "Cost of diagnosis, by distance",
      {label: "steps from the fault to the violation", isWhole: true}, (point) => point.distance,
      cost, (point) => point.cost));
}

/** @type {View} */
const screenersView = {
  name: "screeners",
  label: "Screeners",
  count: () => report.localize?.screeners.length,
  render() {
    if (!report.localize) return needsFailingRuns();
    const {screeners, fault} = report.localize;
    if (screeners.length === 0)
      return h("p", {}, "No failing run had a value that the passing runs made unusual.");
    return [
      h("p", {}, "A screener learns the values that a point has in passing runs. The cost is the " +
        "share of the lines to examine before the fault, were that point the only judge of a run. ",
      fault && ["The fault is taken to be ", placeLink(fault), ". "],
      "The large dots are the points selected for screening."),
      screenerPlots(screeners),
      table(["Where", "Value", "#Violations", "#Range", "#Bitmask", "#Bloom", "#Cost", "#Distance"],
        screeners, (point) => [placeLink(point), point.what + (point.selected ? " (selected)" : ""),
          ...[point.violations, point.range, point.bitmask, point.bloom].map(number),
          point.cost !== null && `${(100 * point.cost).toFixed(1)}%`,
          point.distance !== null && (point.distance < 0 ? "before" : point.distance.toFixed(1))],
        20),
    ];
  },
};
