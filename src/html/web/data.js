// The report's document, and the ways into it that several views need.

/** @type {Report} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** Beyond this, the paths that a body allows say nothing of how well it was tested. */
const MOST_PATHS_WORTH_COUNTING = 9999;

/**
 * @template T, K
 * @param {T[]} items @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** @template T @param {T[]} items @param {(item: T) => number} valueOf */
function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** @template {Place} T @param {T[]} items @param {number} file */
function inFile(items, file) {
  return items.filter((item) => item.file === file);
}

const violations = report.check?.violations ?? [];
const brokenIds = new Set(violations.map((violation) => violation.id));
const pointNumbers = new Map(report.points.map((point, at) => [point, at]));
const filesByName = report.files.map((_, at) => at)
  .sort((a, b) => fileName(a).localeCompare(fileName(b)));

/** @type {string[][]} */
const splitFiles = [];

/**
 * None if the report lacks the text.
 * @param {number} file
 */
function linesOf(file) {
  if (!splitFiles[file])
    splitFiles[file] = report.files[file].text?.replace(/\n$/, "").split("\n") ?? [];
  return splitFiles[file];
}

/** @param {number} file */
function fileName(file) {
  return report.files[file].path || "Imported traces";
}

/** @param {Place} place */
function placeText(place) {
  return fileName(place.file) + (place.line > 0 ? `:${place.line}` : "");
}

/** @param {Place} place @param {Content} [label] */
function placeLink(place, label = breakable(placeText(place))) {
  return h("a.stop", {href: `#file/${place.file}/${place.line}`}, label);
}

/** @param {Point} point @param {Content} label */
function pointLink(point, label) {
  return h("a.stop", {href: `#point/${pointNumbers.get(point)}`}, label);
}

/** @param {Point} point */
function shownLines(point) {
  return point.invariants.filter((line) => !line.suppressed);
}

/** @param {Point} point */
function hasCountablePaths({paths}) {
  return paths.possible !== null && paths.possible <= MOST_PATHS_WORTH_COUNTING;
}
