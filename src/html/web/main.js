// Chooses the view from the address, and handles the keys.

const VIEWS = [overview, violationsView, suspectsView, screenersView, rulesView, refinementView,
  faultsView];
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const navigation = /** @type {HTMLElement} */ (document.querySelector("nav"));
const searchBox = /** @type {HTMLInputElement} */ (document.getElementById("search"));

function buildNavigation() {
  const folders = groupBy(filesByName, (file) => fileName(file).replace(/[^/]*$/, ""));
  /** @param {number | undefined} count @param {boolean} isBad */
  const badge = (count, isBad) => Boolean(count) &&
    h(isBad ? "span.badge" : "span.faint", {}, number(count ?? 0));
  fill(navigation, [
    VIEWS.map((view) => h(view.count() === undefined ? "a.faint" : "a", {href: `#${view.name}`},
      h("span", {}, view.label), badge(view.count(), view === violationsView))),
    h("div", {}, [...folders].sort(([a], [b]) => a.localeCompare(b)).map(([folder, files]) => [
      h("h2", {}, breakable(folder || "Files")),
      files.map((file) => h("a", {href: `#file/${file}`, title: fileName(file)},
        h("span", {}, fileName(file).slice(folder.length)),
        badge(inFile(violations, file).length, true)))])),
  ]);
}

/**
 * @param {string} address That of the link to mark. @param {string} title @param {Content} content
 */
function present(address, title, content) {
  document.title = `${title} · ${report.title} · Tacit`;
  fill(main, content);
  for (const link of navigation.querySelectorAll("a")) {
    link.setAttribute("aria-current", link.hash === address ? "page" : "false");
    if (link.hash === address) link.scrollIntoView({block: "nearest"});
  }
  // In a narrow window it is the whole page that scrolls.
  for (const scroller of [main, window]) scroller.scrollTo(0, 0);
}

/** @param {Place} place @param {string} selector Of what to bring into view. */
function presentFile({file, line}, selector) {
  present(`#file/${file}`, fileName(file), fileView(file, line));
  const target = /** @type {HTMLElement | null} */ (main.querySelector(selector));
  if (!target) return main.focus({preventScroll: true});
  target.classList.add("target");
  target.tabIndex = -1;
  target.scrollIntoView({block: "start"});
  target.focus({preventScroll: true});
}

function route() {
  const [name, ...rest] = location.hash.slice(1).split("/");
  const [first, second = 0] = rest.map(Number);
  const query = name === "search" ? new URLSearchParams(rest.join("/")).get("q") ?? "" : "";
  if (searchBox.value !== query) searchBox.value = query;
  if (query.trim()) return present("", "Search", searchView(query));
  if (name === "file" && report.files[first])
    return presentFile({file: first, line: second}, `[data-line="${second}"]`);
  if (name === "point" && report.points[first])
    return presentFile(report.points[first], `[data-point="${first}"]`);
  const view = VIEWS.find((each) => each.name === name) ?? overview;
  present(`#${view.name}`, view.label,
    [view !== overview && h("h1", {}, view.label), view.render()]);
  if (document.activeElement !== searchBox) main.focus({preventScroll: true});
}

/** One search takes one place in the history, however many keys it took. */
function search() {
  const address = `#search/${new URLSearchParams({q: searchBox.value})}`;
  if (location.hash.startsWith("#search/")) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  route();
}

/**
 * Moves to the next or the previous card, row or result.
 * @param {1 | -1} direction
 */
function moveFocus(direction) {
  const stops = /** @type {HTMLElement[]} */ ([...main.querySelectorAll(".stop:not(.stop .stop)")]);
  const current = stops.findIndex((stop) => stop.contains(document.activeElement));
  const firstInView = stops.findIndex((stop) =>
    stop.getBoundingClientRect().top >= main.getBoundingClientRect().top);
  const next = stops[current >= 0 ? current + direction : firstInView + Math.min(direction, 0)];
  next?.focus({preventScroll: true});
  next?.scrollIntoView({block: "nearest"});
}

/**
 * What a key does where the focus now is.
 * @param {string} key @returns {(() => void) | undefined}
 */
function actionOf(key) {
  /** @type {Record<string, () => void>} */
  const inSearchBox = {
    Enter: () => /** @type {HTMLElement | null} */ (main.querySelector("a.stop"))?.click(),
    ArrowDown: () => moveFocus(1),
    Escape: () => {
      if (location.hash.startsWith("#search/")) history.back();
      main.focus();
    },
  };
  /** @type {Record<string, () => void>} */
  const elsewhere = {
    "/": () => { searchBox.focus(); searchBox.select(); },
    "j": () => moveFocus(1),
    "k": () => moveFocus(-1),
  };
  if (location.hash.startsWith("#search/"))
    Object.assign(elsewhere, {ArrowDown: elsewhere.j, ArrowUp: elsewhere.k});
  return (document.activeElement === searchBox ? inSearchBox : elsewhere)[key];
}

document.addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionOf(event.key);
  if (!action) return;
  event.preventDefault();
  action();
});
searchBox.addEventListener("input", search);
document.getElementById("skip")?.addEventListener("click", () => main.focus());
window.addEventListener("hashchange", route);

append(/** @type {HTMLElement} */ (document.getElementById("title")), report.title);
buildNavigation();
route();
