// The card of a function, loop or type: its lines, and the evidence for each.

const SAMPLE_NOUNS = {function: "call", loop: "iteration", type: "sample", rule: "time"};

/** @param {Point} point */
function titleOf(point) {
  if (point.kind === "loop") return `loop ${point.ordinal} of ${point.name}`;
  return point.kind === "type" ? `type ${point.name}` : point.signature || point.name;
}

/** @param {Point} point */
function tallyOf(point) {
  const {seen, possible} = point.paths;
  const parts = [counted(point.samples, SAMPLE_NOUNS[point.kind])];
  if (point.unfinished > 0) parts.push(`${number(point.unfinished)} unfinished`);
  if (hasCountablePaths(point) && possible !== null && possible > 1)
    parts.push(`${number(seen)} of ${counted(possible, "path")}`);
  else if (seen > 1) parts.push(counted(seen, "path"));
  return parts.join(" · ");
}

/**
 * At a loop's head `old` is the function's entry, which "unchanged" would not tell.
 * @param {Claim} claim
 */
function claimText({role, holds}) {
  return role === "invariant" ? holds : holds.replace(/^(.+) == old\(\1\)$/, "$1 unchanged");
}

/** @param {Claim} claim */
function wholeLine({when, role, holds}) {
  return `${when ? `when ${when}: ` : ""}${role} ${holds}`;
}

/** @param {{assumes?: string[]}} line */
function assumptionsOf({assumes = []}) {
  return assumes.length > 0 && `The proof assumes: ${assumes.join("; ")}.`;
}

/** @param {Point} point @param {Invariant} line */
function evidenceOf(point, line) {
  const {names, rows, ranges} = line.examples ?? {names: [], rows: [], ranges: []};
  const verdict = line.status === "proved" ? "Proved. It also held on" : "Held on";
  const hasRanges = ranges.some(Boolean);
  const headings = ["Value", ...rows.map((_, at) => (at === 0 ? "#Samples" : "#"))];
  return h("div.evidence", {},
    h("p", {}, `${verdict} ${counted(line.samples, SAMPLE_NOUNS[point.kind])} of `,
      `${number(point.samples)}, and was false on none. `, h("span.faint", {}, `id ${line.id}`)),
    assumptionsOf(line) && h("p", {}, assumptionsOf(line)),
    brokenIds.has(line.id) && h("p", {}, h("a", {href: "#violations"}, "The last check broke it.")),
    names.length > 0 && table(hasRanges ? [...headings, "#Range"] : headings, names, (name, at) =>
      [code(name), ...rows.map((row) => row[at]), ...(hasRanges ? [ranges[at]] : [])]));
}

/** @param {Point} point @param {Invariant} line */
function claimRow(point, line) {
  const isBroken = brokenIds.has(line.id);
  const row = disclosure([
    h("span.role", {}, line.role), code(claimText(line)),
    line.status === "proved" && h("span.badge.proved", {}, "proved"),
    isBroken && h("span.badge", {}, "broken"),
  ], () => evidenceOf(point, line));
  row.className = isBroken ? "claim broken" : "claim";
  return row;
}

/** @param {Point} point @param {string | null} guard @param {Invariant[]} lines */
function caseOf(point, guard, lines) {
  const rows = lines.map((line) => claimRow(point, line));
  if (guard === null) return rows;
  const samples = Math.max(...lines.map((line) => line.samples));
  return h("div.case", {}, h("div.guard", {}, h("span.role", {}, "when"), code(guard),
    h("span.faint", {}, counted(samples, SAMPLE_NOUNS[point.kind]))), rows);
}

/** @param {Point} point */
function leftOutOf(point) {
  const lines = point.invariants.filter((line) => line.suppressed);
  const rest = point.left_out - lines.length;
  const list = disclosure(`${counted(point.left_out, "weaker line")} left out`, () => [
    h("ul", {}, lines.map((line) => h("li", {},
      code(wholeLine(line)), " ",
      prose(line.reason || line.suppressed || "")))),
    rest > 0 && h("p", {}, h("code", {}, "tacit show --all"), ` prints ${number(rest)} more.`)]);
  list.className = "aside";
  return list;
}

/** @param {Point} point @param {Content} [place] Stands before the counts. */
function contractCard(point, place) {
  const shown = shownLines(point);
  const cases = [...groupBy(shown, (line) => line.when)]
    .sort(([a], [b]) => Number(a !== null) - Number(b !== null));
  const usedInternals = Object.entries(point.internals).filter(([name]) =>
    shown.some((line) => `${line.when} ${line.holds}`.includes(name)));
  return h(`article.card.stop.${point.kind}`,
    {"tabindex": -1, "data-point": pointNumbers.get(point)},
    h("h3", {}, code(titleOf(point), point.kind === "loop" ? new Set() : KEYWORDS)),
    h("p.tally", {}, place && [place, " · "], tallyOf(point)),
    cases.map(([guard, lines]) => caseOf(point, guard, lines)),
    usedInternals.map(([name, meaning]) => h("p.aside", {}, code(name), ` is ${meaning}`)),
    notices(point.notes),
    point.left_out > 0 && leftOutOf(point));
}
