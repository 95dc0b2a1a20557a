// Lines of source, with what is known of each in the margin.

/**
 * @typedef {{tokens: Token[][], branches: Map<number, Branch[]>, heat: Map<number, number>}} Marks
 */

/** @type {Marks[]} */
const markedFiles = [];

/** @param {number} file */
function marksOf(file) {
  if (!markedFiles[file]) {
    const {text, changed, branches} = report.files[file];
    // The line numbers of another version would put the marks on the wrong code.
    markedFiles[file] = {
      tokens: tokenize(text ?? "", KEYWORDS),
      branches: groupBy(changed ? [] : branches, (branch) => branch.line),
      heat: changed ? new Map() : heatOf(file),
    };
  }
  return markedFiles[file];
}

/** @param {Branch} branch */
function branchInWords({switch: isSwitch, taken}) {
  if (!isSwitch) return `true ${counted(taken[1], "time")}, false ${counted(taken[0], "time")}`;
  return `${taken.filter(Boolean).length} of ${taken.length} ways of the switch taken`;
}

/**
 * The shape says as much as the colour.
 * @param {Branch[] | undefined} branches
 */
function branchMark(branches) {
  if (!branches) return h("span.branch");
  const ways = branches.flatMap((branch) => branch.taken);
  const state = ways.every(Boolean) ? "all" : ways.some(Boolean) ? "some" : "none";
  const words = branches.map(branchInWords).join("; ");
  return h(`span.branch.${state}`, {"title": words, "role": "img", "aria-label": words});
}

/**
 * Lines `first` to `last`, both included.
 * @param {number} file @param {number} first @param {number} last
 */
function sourceLines(file, first, last) {
  const {tokens, branches, heat} = marksOf(file);
  const rows = [];
  for (let line = Math.max(first, 1); line <= Math.min(last, linesOf(file).length); line++) {
    const warmth = heat.get(line);
    rows.push(h(warmth === undefined ? "div.line" : "div.line.warm",
      {"data-line": line, "style": warmth === undefined ? undefined : `--heat:${warmth}`},
      branchMark(branches.get(line)), h("code", {}, coloured(tokens[line - 1]))));
  }
  return rows;
}

/**
 * A few lines around a place.
 * @param {Place} place @param {number} before @param {number} after
 */
function excerpt({file, line}, before, after) {
  const rows = sourceLines(file, line - before, line + after);
  rows.find((row) => row.dataset.line === String(line))?.classList.add("target");
  return rows.length > 0 && h("div.source.excerpt", {}, rows);
}

/**
 * How many more lines the block takes that opens at the place or just after it, up to `most`.
 * @param {Place} place @param {number} most
 */
function restOfBlock({file, line}, most) {
  let depth = 0;
  const end = marksOf(file).tokens.slice(line - 1, line - 1 + most).findIndex((tokens) =>
    tokens.some(({text, kind}) => !kind && [...text].some((character) => {
      if (character === "{") depth++;
      return character === "}" && --depth <= 0;
    })));
  return end < 0 ? most : end;
}

/** @param {Place} place */
function lineOfCode({file, line}) {
  const text = report.files[file].changed ? "" : linesOf(file)[line - 1] ?? "";
  return code(text.trim().slice(0, 160), KEYWORDS);
}
