// Finds names, contracts, rules and source that hold all the words of a query, in any case.

const MOST_SOURCE_HITS = 1000;

/** @param {string} text @param {string[]} words */
function withHits(text, words) {
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return h("code", {}, text.split(new RegExp(`(${escaped.join("|")})`, "i"))
    .map((part, at) => (at % 2 === 1 ? h("mark", {}, part) : part)));
}

/** @param {(text: string) => boolean} matches */
function sourceHits(matches) {
  /** @type {Place[]} */
  const hits = [];
  for (const file of filesByName) {
    for (const [at, text] of linesOf(file).entries())
      if (matches(text) && hits.push({file, line: at + 1}) === MOST_SOURCE_HITS) return hits;
  }
  return hits;
}

/** @param {string} query Not blank. */
function searchView(query) {
  const words = query.toLowerCase().trim().split(/\s+/);
  /** @param {string} text */
  const matches = (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
  /** @param {string} text */
  const hasPhrase = (text) => text.toLowerCase().includes(words.join(" "));
  /**
   * @template T
   * @param {string} title @param {T[]} hits @param {(hit: T) => [Content, Content]} render
   */
  const group = (title, hits, render) => hits.length > 0 && h("section", {},
    h("h2", {}, title, h("span.faint", {}, number(hits.length) +
      (hits.length === MOST_SOURCE_HITS ? " or more" : ""))),
    paged(h("ul.hits"), hits, (hit) => {
      const [link, detail] = render(hit);
      return h("li", {}, link, h("span.faint", {}, detail));
    }, 12));

  // The shortest name that matches is the likeliest to be the one meant.
  const points = report.points.filter((point) => point.kind !== "loop" && matches(titleOf(point)))
    .sort((a, b) => Number(matches(b.name)) - Number(matches(a.name)) ||
      a.name.length - b.name.length);
  const lines = report.points.flatMap((point) => shownLines(point).map((line) =>
    ({point, id: line.id, text: wholeLine(line)})))
    .filter(({text, id}) => matches(text) || id === words[0])
    .sort((a, b) => Number(hasPhrase(b.text)) - Number(hasPhrase(a.text)));
  const groups = [
    group("Functions and types", points, (point) =>
      [pointLink(point, withHits(titleOf(point), words)), placeText(point)]),
    group("Files", filesByName.filter((file) => matches(fileName(file))), (file) =>
      [placeLink({file, line: 0}, withHits(fileName(file), words)), ""]),
    group("Violations", violations.filter((it) => matches(`${it.name} ${it.holds} ${it.run}`)),
      (it) => [placeLink(it, withHits(`${it.name}: ${it.holds}`, words)), withHits(it.run, words)]),
    group("Contracts", lines, ({point, text}) =>
      [pointLink(point, withHits(text, words)), point.name]),
    group("Rules", (report.rules?.rules ?? []).filter((rule) => matches(ruleTitle(rule))), (rule) =>
      [h("a.stop", {href: "#rules"}, withHits(ruleTitle(rule), words)), rule.pattern]),
    group("Source", sourceHits(matches), (place) =>
      [placeLink(place, withHits(linesOf(place.file)[place.line - 1].trim().slice(0, 200), words)),
        placeText(place)]),
  ];
  return [h("h1", {}, "Search"),
    groups.some(Boolean) ? groups : h("p", {role: "status"}, `Nothing matches “${query}”.`)];
}
