// One file, with each contract beside its code; and the coverage of all of them.

/** A longer file is built a piece at a time, as it scrolls into view. */
const MOST_LINES_BUILT_AT_ONCE = 5000;

/** More lines than this before the first card, such as a licence, are folded away. */
const LONGEST_OPEN_PREAMBLE = 15;

/** @typedef {{line: number, isInner?: boolean, render: () => HTMLElement}} Card */

/**
 * Where a function is now, in a file that was edited after it was compiled.
 * @param {string[]} lines @param {{name: string, line: number}} was
 */
function lineAfterEdits(lines, was) {
  const name = was.name.replace(/<.*>/, "").split("::").pop() ?? "";
  const escaped = name.replace(/[^\w\u0080-\uffff]/g, "\\$&");
  const heading = new RegExp(`(^|[^\\w.>])${escaped}\\s*(\\([^;]*$|\\(.*\\{|\\{|:[^:]|$)`);
  const distance = (/** @type {number} */ line) => Math.abs(line - was.line);
  const found = lines.flatMap((text, at) => (heading.test(text) ? [at + 1] : []));
  return found.sort((a, b) => distance(a) - distance(b))[0] ?? was.line;
}

/**
 * In order of line.
 * @param {number} file @returns {Card[]}
 */
function cardsOf(file) {
  const lines = linesOf(file);
  /** @param {{name: string, line: number}} was */
  const lineOf = (was) => (report.files[file].changed ? lineAfterEdits(lines, was) : was.line);
  /** @param {{name: string, line: number}} what @param {string} remark @returns {Card} */
  const remarkOn = (what, remark) => ({line: lineOf(what), render: () =>
    h("article.card.idle", {}, h("h3", {}, code(what.name)), h("p.tally", {}, remark))});
  let shift = 0;
  return [
    ...inFile(violations, file).map((violation) =>
      ({line: violation.line, isInner: violation.kind === "loop" || violation.kind === "rule",
        render: () => violationCard(violation, false)})),
    ...inFile(report.points, file).map((point) => {
      if (point.kind !== "loop") shift = lineOf(point) - point.line;
      const line = point.line + shift;
      return {line, isInner: point.kind === "loop",
        render: () => contractCard(point, point.kind === "loop" && `line ${line}`)};
    }),
    ...inFile(report.never_ran ?? [], file).map((idle) =>
      remarkOn(idle, "No passing run called it.")),
    ...inFile(report.skipped, file).map((skipped) =>
      remarkOn(skipped, `Not recorded in full: ${skipped.reason}.`)),
  ].map((card) => ({...card, line: Math.min(Math.max(card.line, 1), lines.length || Infinity)}))
    .sort((a, b) => a.line - b.line);
}

/**
 * Cuts the file where each function or type starts. A loop's card floats beside its function's
 * code, so that it leaves no gap in it.
 * @param {Card[]} cards @param {string[]} lines
 */
function piecesOf(cards, lines) {
  /** @type {{first: number, last: number, cards: Card[]}[]} */
  const pieces = [{first: 1, last: lines.length, cards: []}];
  for (const card of cards) {
    const current = pieces[pieces.length - 1];
    const floor = (current.cards[current.cards.length - 1]?.line ?? 0) + 1;
    // The comment and the return type above a function's name belong with it.
    let first = card.line;
    while (first > floor && !/^\s*$|^\s*#|[;{}]\s*(\/\/.*)?$/.test(lines[first - 2])) first--;
    if (card.isInner || card.line < floor || first === current.first) {
      current.cards.push(card);
    } else {
      current.last = first - 1;
      pieces.push({first, last: lines.length, cards: [card]});
    }
  }
  return pieces;
}

/**
 * In columns. A few very long lines are left to wrap.
 * @param {string[]} lines
 */
function usualWidthOf(lines) {
  const widths = lines.map((line) => line.replace(/\t/g, "    ").length).sort((a, b) => a - b);
  return Math.max(widths[Math.floor(0.99 * (widths.length - 1))], 60);
}

/** @param {number} file @param {Place} target Is built at once, whatever its place. */
function annotatedSource(file, target) {
  const cards = cardsOf(file);
  const lineCount = linesOf(file).length;
  if (lineCount === 0) return h("div.cards", {}, cards.map((card) => card.render()));

  const pieces = piecesOf(cards, linesOf(file));
  /** @type {Map<Element, () => void>} */
  const unbuilt = new Map();
  const watcher = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) unbuilt.get(entry.target)?.();
  }, {root: document.querySelector("main"), rootMargin: "200%"});

  const style = `--columns:${usualWidthOf(linesOf(file))}`;
  return h("div", {style}, pieces.map(({first, last, cards: own}) => {
    const piece = h("section.piece", {style: `--lines:${last - first + 1}`});
    const build = () => {
      watcher.unobserve(piece);
      /** @param {number} lines @param {Content} content */
      const slot = (lines, content) => h("div.slot", {style: `--lines:${lines}`}, content);
      fill(piece, [h("div.source", {}, sourceLines(file, first, last)),
        h("div", {}, own.map((card, at) =>
          slot((own[at + 1] ?? card).line - (at === 0 ? first : card.line), card.render())))]);
    };
    const isNearTarget = first <= target.line + 200 && last >= target.line - 200;
    if (lineCount <= MOST_LINES_BUILT_AT_ONCE || isNearTarget) {
      build();
    } else {
      unbuilt.set(piece, build);
      watcher.observe(piece);
    }
    const isIdle = own.length === 0 && pieces.length > 1 &&
      ![target.line, ...marksOf(file).heat.keys()].some((line) => line > 0 && line <= last);
    return isIdle && last > LONGEST_OPEN_PREAMBLE
      ? h("details.preamble", {}, h("summary", {}, `Lines 1 to ${number(last)}`), piece) : piece;
  }));
}

/** @param {number} file */
function coverageOf(file) {
  const points = inFile(report.points, file);
  const ran = points.filter((point) => point.kind === "function").length;
  const countable = points.filter(hasCountablePaths);
  const ways = report.files[file].branches.flatMap((branch) => branch.taken);
  return {
    functions: report.never_ran ?
      meter(ran, ran + inFile(report.never_ran, file).length) : number(ran),
    branches: meter(ways.filter(Boolean).length, ways.length),
    paths: meter(sum(countable, (point) => point.paths.seen),
      sum(countable, (point) => point.paths.possible ?? 0)),
    lines: sum(points, (point) => shownLines(point).length),
  };
}

/** @param {number} file @param {number} line */
function fileView(file, line) {
  const {problem, changed, branches} = report.files[file];
  const coverage = coverageOf(file);
  /** @param {string} state @param {string} words */
  const key = (state, words) => h("span", {}, h(`span.branch.${state}`), words);
  return [
    h("h1", {}, fileName(file)),
    inFile(report.points, file).length > 0 && h("p.figures", {},
      h("span", {}, "Functions run ", coverage.functions),
      h("span", {}, "Paths taken ", coverage.paths),
      !problem && !changed && branches.length > 0 && h("span.faint", {}, "Branches went",
        key("all", "every way"), key("some", "some ways"), key("none", "no way")),
      marksOf(file).heat.size > 0 &&
        h("span.faint", {}, "Shaded by ", h("a", {href: "#suspects"}, "suspicion"))),
    problem && notices([problem]),
    changed && notices(["this file changed after it was learned. The contracts are those of the " +
      "earlier code, and stand beside the functions of the same names."]),
    annotatedSource(file, {file, line}),
  ];
}

function coverageTable() {
  return [
    table(["File", "Functions run", "Branch ways taken", "Paths taken", "#Contract lines"],
      filesByName, (file) => {
        const {functions, branches, paths, lines} = coverageOf(file);
        return [placeLink({file, line: 0}), functions, branches, paths, number(lines)];
      }),
    h("p.faint", {}, "By passing runs. Branches and paths are those of the functions and loops " +
      "that ran. Some paths may be impossible, and a body with more than " +
      `${number(MOST_PATHS_WORTH_COUNTING)} is not counted.`),
  ];
}
