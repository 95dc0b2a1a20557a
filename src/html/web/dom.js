// Builds elements. Every string becomes a text node, so nothing of the user's is ever markup.

/** Characters that would hide or reorder the text around them. */
// eslint-disable-next-line no-control-regex
const INVISIBLE = /[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** @param {Element} parent @param {Content} content */
function append(parent, content) {
  if (Array.isArray(content)) {
    for (const part of content) append(parent, part);
  } else if (typeof content === "string") {
    parent.append(content.replace(INVISIBLE, (character) =>
      "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0")));
  } else if (content) {
    parent.append(content);
  }
}

/** @param {Element} parent @param {Content} content */
function fill(parent, content) {
  parent.textContent = "";
  append(parent, content);
}

/** @typedef {Record<string, string | number | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Content} content
 */
function furnished(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  append(element, content);
  return element;
}

/**
 * @param {string} tag With any classes: `p.note.faint`.
 * @param {Attributes} attributes @param {Content[]} content
 */
function h(tag, attributes = {}, ...content) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length > 0) element.className = classes.join(" ");
  return furnished(element, attributes, content);
}

/** @param {string} tag @param {Attributes} attributes @param {Content[]} content */
function svg(tag, attributes, ...content) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return furnished(element, attributes, content);
}

/**
 * Its body is built when it is first opened.
 * @param {Content} summary @param {() => Content} body
 */
function disclosure(summary, body) {
  const details = h("details", {}, h("summary", {}, summary));
  details.addEventListener("toggle", () => append(details, body()), {once: true});
  return details;
}

/** @param {string} label @param {() => void} action */
function button(label, action) {
  const element = h("button", {type: "button"}, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * Adds the items to `parent` a page at a time, so that a long list opens as fast as a short one.
 * Each page doubles what is shown, so that its end is a few clicks away.
 * @template T
 * @param {HTMLElement} parent @param {T[]} items @param {(item: T, at: number) => Content} render
 * @returns {Content}
 */
function paged(parent, items, render, pageSize = 50) {
  let shown = 0;
  const more = button("", () => {
    const last = parent.lastElementChild;
    addPage();
    last?.nextElementSibling?.querySelector("a")?.focus();
  });
  const addPage = () => {
    const end = Math.max(2 * shown, pageSize);
    append(parent, items.slice(shown, end).map((it, at) => render(it, shown + at)));
    shown = end;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  addPage();
  return [parent, !more.hidden && more];
}

/**
 * @template T
 * @param {string[]} headings One that starts with `#` is that of a column of numbers.
 * @param {T[]} items @param {(item: T, at: number) => Content[]} cellsOf
 */
function table(headings, items, cellsOf, pageSize = 100) {
  /** @param {string} tag @param {number} column */
  const aligned = (tag, column) => (headings[column].startsWith("#") ? `${tag}.number` : tag);
  const body = h("tbody");
  const head = headings.map((text, at) => h(aligned("th", at), {}, text.replace(/^#/, "")));
  const whole = h("div.scroller", {}, h("table", {}, h("thead", {}, h("tr", {}, head))));
  const rows = paged(body, items, (item, at) => h("tr", {},
    cellsOf(item, at).map((cell, column) => h(aligned("td", column), {}, cell))), pageSize);
  append(whole, rows);
  whole.firstElementChild?.append(body);
  return whole;
}

/** @param {[string, Content][]} pairs Those with no content are left out. */
function facts(pairs) {
  return h("dl", {}, pairs.map(([term, content]) =>
    content && [h("dt", {}, term), h("dd", {}, content)]));
}

/**
 * A bar, with the figure in words beside it.
 * @param {number} part @param {number} whole
 */
function meter(part, whole) {
  if (whole === 0) return h("span.faint", {}, "none");
  return h("span.meter", {},
    h("span.track", {}, h("span", {style: `width:${100 * part / whole}%`})),
    `${number(part)} of ${number(whole)}`);
}

/**
 * Says how to get what the report lacks.
 * @param {string} why @param {string[]} commands
 */
function absent(why, ...commands) {
  return h("div.absent", {}, h("p", {}, why), h("pre", {}, commands.join("\n")));
}

/**
 * A text may start with a name of the user's, so it cannot be given a capital.
 * @param {string[]} texts
 */
function notices(texts) {
  return texts.map((text) => h("p.notice", {}, h("strong", {}, "Note: "), text));
}

/**
 * Lets a long name wrap between its parts, and not inside a word.
 * @param {string} text @returns {Content}
 */
function breakable(text) {
  return text.split(/(?<=::|\/)(?=.)/).map((part, at) => [at > 0 && h("wbr"), part]);
}

/** @param {number} value */
function number(value) {
  return value.toLocaleString("en-US");
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} share */
function percent(share) {
  // Rounding must not turn "nearly all" into "all", or "a few" into "none".
  const rounded = Math.round(100 * share);
  return `${share > 0 && share < 1 ? Math.min(Math.max(rounded, 1), 99) : rounded}%`;
}

/** @param {number} seconds Since 1970. */
function moment(seconds) {
  return new Date(1000 * seconds).toLocaleString();
}
