// Colours C, C++ and the language of contracts. A mistake here changes a colour, never the text.

const KEYWORDS = new Set((
  "alignas alignof auto bool break case catch char class concept const consteval constexpr " +
  "continue decltype default delete do double else enum explicit extern float for friend goto " +
  "if inline int long mutable namespace new noexcept operator override private protected public " +
  "register requires restrict return short signed sizeof static static_assert struct switch " +
  "template this throw try typedef typename union unsigned using virtual void volatile while"
).split(" "));
const CONTRACT_WORDS = new Set(["old", "return", "forall", "exists", "len", "unchanged", "this"]);
const CONSTANTS = new Set(["NULL", "nullptr", "true", "false"]);

const TOKEN = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$(?![^])))/,
  /(?<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/,
  /(?<directive>^[ \t]*#[ \t]*\w+)/,
  /(?<arrow>->)/,
  /(?<constant>\b\d[\w.']*)/,
  /(?<word>[\w$\u0080-\uffff]+)/,
].map((part) => part.source).join("|"), "gm");

/** @typedef {{text: string, kind?: string}} Token */

/**
 * The tokens of each line.
 * @param {string} text @param {Set<string>} keywords
 */
function tokenize(text, keywords) {
  /** @type {Token[][]} */
  const lines = [[]];
  let done = 0;
  /** @param {number} end @param {string} [kind] */
  const emit = (end, kind) => {
    text.slice(done, end).split("\n").forEach((part, at) => {
      if (at > 0) lines.push([]);
      if (part) lines[lines.length - 1].push({text: part, kind});
    });
    done = end;
  };
  for (const {0: found, index = 0, groups = {}} of text.matchAll(TOKEN)) {
    let kind = Object.keys(groups).find((name) => groups[name]);
    if (kind === "word") {
      if (!keywords.has(found) && !CONSTANTS.has(found)) continue;
      kind = keywords.has(found) ? "keyword" : "constant";
    }
    emit(index);
    emit(index + found.length, kind);
  }
  emit(text.length);
  return lines;
}

/** @param {Token[]} tokens */
function coloured(tokens) {
  return tokens.map(({text, kind}) => (kind ? h(`span.${kind}`, {}, text) : text));
}

/** @param {string} text */
function code(text, keywords = CONTRACT_WORDS) {
  return h("code", {}, tokenize(text, keywords).flat().map((token) =>
    (token.kind ? coloured([token]) : breakable(token.text))));
}

/**
 * A sentence of Tacit's, in which code stands in backticks.
 * @param {string} text
 */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 0 ? part : code(part)));
}
