// What `tacit localize` finds: a heat map of the lines, and the paths that failing runs take.

const MOST_PATHS_STEPPED = 10;
const suspects = report.localize?.lines ?? [];

/**
 * From 0 to 1. The root keeps the runners-up in sight when one line has most of the score.
 * @param {number} score
 */
function warmthOf(score) {
  return suspects[0].score > 0 ? Math.sqrt(Math.max(score, 0) / suspects[0].score) : 0;
}

/**
 * By line.
 * @param {number} file
 */
function heatOf(file) {
  return new Map(inFile(suspects, file).reverse().map((it) => [it.line, warmthOf(it.score)]));
}

/** @param {Runs} runs */
function runsInWords({failed, passed}) {
  return `${number(failed)} failing and ${number(passed)} passing`;
}

/** @param {number} [limit] Without it, all are listed, a page at a time. */
function suspectTable(limit) {
  return suspects.length > 0 && table(["#Rank", "#Score", "Where", "Line, and why"],
    suspects.slice(0, limit), (line) => [
      line.last_rank > line.rank ? `${line.rank}–${line.last_rank}` : String(line.rank),
      h("span.score", {style: `--heat:${warmthOf(line.score)}`}, line.score.toFixed(3)),
      [placeLink(line), h("div.aside", {}, breakable(line.function))],
      [lineOfCode(line), (line.evidence.length > 0 ? line.evidence
        : [`reached by ${runsInWords(line)} runs`]).map((text) => h("div.aside", {}, prose(text)))],
    ], 5);
}

/** Each file as a strip, from its first line on the left to its last on the right. */
function heatMap() {
  const files = [...groupBy(suspects, (line) => line.file)];
  return paged(h("div.strips"), files, ([file, lines]) => {
    const length = lines.reduce((most, it) => Math.max(most, it.line), linesOf(file).length);
    // The hottest are drawn last, on top.
    const marks = [...lines].reverse().map((line) => h("a", {
      "href": `#file/${file}/${line.line}`, "tabindex": -1, "aria-hidden": "true",
      "title": `${placeText(line)}, score ${line.score.toFixed(2)}`,
      "style": `left:${100 * (line.line - 1) / length}%;width:${100 / length}%;` +
        `--heat:${warmthOf(line.score)}`}));
    return [placeLink(lines[0], breakable(fileName(file))), h("div.strip", {}, marks)];
  }, 12);
}

/**
 * Steps through the source with its buttons or the arrow keys.
 * @param {SuspectPath} path @param {number} at
 */
function pathStepper(path, at) {
  const source = h("div", {"aria-live": "polite"});
  const stepButtons = path.steps.map((step, index) => {
    const element = button("", () => show(index));
    append(element, [h(step.taken ? "span.taken" : "span.not-taken", {}, String(step.taken)),
      code(step.condition || placeText(step), KEYWORDS),
      h("span.faint", {}, step.function + (step.within_macro ? ", within the macro" : ""))]);
    return element;
  });
  let current = 0;
  /** @param {number} index */
  const show = (index) => {
    current = Math.min(Math.max(index, 0), path.steps.length - 1);
    stepButtons.forEach((it, own) =>
      it.setAttribute("aria-current", own === current ? "step" : "false"));
    const step = path.steps[current];
    fill(source, [h("p.tally", {}, `Step ${current + 1} of ${path.steps.length} · `,
      placeLink(step)),
      excerpt(step, 4, 6)]);
  };
  const card = h("article.card.path.stop", {tabindex: -1},
    h("div.beside", {}, h("div", {},
      h("h3", {}, `Path ${at + 1}`),
      h("p.tally", {}, `Importance ${path.importance.toFixed(3)} · increase `,
        `${path.increase.toFixed(3)} · taken by ${runsInWords(path.executed)} runs`),
      h("ol.steps", {}, stepButtons.map((element) => h("li", {}, element))),
      h("p", {}, button("← Previous", () => show(current - 1)), " ",
        button("Next →", () => show(current + 1))),
      path.invariants.length > 0 && h("div.aside", {},
        disclosure("What holds along it in passing runs", () => h("ul", {},
          path.invariants.map((it) => h("li", {}, `${it.function}: `, code(it.claim))))))),
    source));
  card.addEventListener("keydown", (event) => {
    if (event.altKey || (event.key !== "ArrowRight" && event.key !== "ArrowLeft")) return;
    event.preventDefault();
    show(current + (event.key === "ArrowRight" ? 1 : -1));
  });
  show(0);
  return card;
}

function needsFailingRuns() {
  return [absent("This takes the paths of passing and of failing runs. When a test fails:",
    "tacit learn --record all --ctest build", "tacit report"),
  report.why_no_suspects && h("p.faint", {}, `Here, ${report.why_no_suspects}.`)];
}

/** @type {View} */
const suspectsView = {
  name: "suspects",
  label: "Suspicious lines",
  count: () => report.localize && 0,
  render() {
    const {localize} = report;
    if (!localize) return needsFailingRuns();
    const paths = localize.paths.filter((path) => path.steps.length > 0);
    return [
      h("p", {}, `From ${runsInWords(localize.runs)} runs. The likeliest cause comes first.`),
      notices(localize.notes),
      digest("Heat map", null, suspects.length > 0 && heatMap()),
      digest("Lines", null, suspectTable()),
      digest("Paths that lead to failure", null, paths.length > 0 &&
        paths.slice(0, MOST_PATHS_STEPPED).map(pathStepper)),
      digest("Runs that failed", null, localize.failures.length > 0 && table(["Run", "Reason"],
        localize.failures, (run) => [h("code", {}, run.name), run.reason], 10)),
    ];
  },
};
