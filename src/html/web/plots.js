// Charts, as SVG.

const PLOT = {width: 440, height: 240, left: 58, right: 22, top: 12, bottom: 42};

/** @typedef {{label: string, format?: (value: number) => string, isWhole?: boolean}} Axis */
/** @typedef {{x: number, y: number, title: string, href?: string, isMarked?: boolean}} Dot */

/**
 * Round numbers, from at most zero to beyond the values.
 * @param {number[]} values @param {Axis} axis
 */
function ticksFor(values, axis) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b), 0);
  const rough = Math.max((high - low || 1) / 5, axis.isWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({length: count}, (_, at) => Number(((first + at) * step).toPrecision(10)));
}

/** @param {string} caption @param {Axis} across @param {Axis} up @param {Dot[]} dots */
function scatterPlot(caption, across, up, dots) {
  if (dots.length === 0) return null;
  const {width, height, left, right, top, bottom} = PLOT;
  /** @param {number[]} ticks @param {number} from @param {number} to */
  const scale = (ticks, from, to) => (/** @type {number} */ value) =>
    from + (to - from) * (value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  const xTicks = ticksFor(dots.map((dot) => dot.x), across);
  const yTicks = ticksFor(dots.map((dot) => dot.y), up);
  const x = scale(xTicks, left, width - right);
  const y = scale(yTicks, height - bottom, top);
  const markedLast = [...dots].sort((a, b) => Number(a.isMarked ?? 0) - Number(b.isMarked ?? 0));
  const circles = markedLast.map((dot) => {
    const circle = svg("circle", {class: dot.isMarked ? "dot marked" : "dot", cx: x(dot.x),
      cy: y(dot.y), r: dot.isMarked ? 5 : 3.5}, svg("title", {}, dot.title));
    return dot.href ? svg("a", {href: dot.href, tabindex: -1}, circle) : circle;
  });
  return h("figure", {}, h("figcaption", {}, caption),
    svg("svg", {"viewBox": `0 0 ${width} ${height}`, "role": "img", "aria-label": caption},
      yTicks.map((tick) => [
        svg("line", {class: "grid", x1: left, x2: width - right, y1: y(tick), y2: y(tick)}),
        svg("text", {class: "end", x: left - 6, y: y(tick) + 4}, (up.format ?? number)(tick))]),
      xTicks.map((tick) =>
        svg("text", {x: x(tick), y: height - bottom + 16}, (across.format ?? number)(tick))),
      svg("text", {x: (left + width - right) / 2, y: height - 6}, across.label),
      svg("text", {transform: `translate(10 ${(top + height - bottom) / 2}) rotate(-90)`},
        up.label),
      circles));
}

/**
 * A bar of `part` within one of `whole`, on a scale that ends at `most`.
 * @param {number} part @param {number} whole @param {number} most
 */
function nestedBar(part, whole, most) {
  return h("div.bar", {style: `width:${100 * whole / Math.max(most, 1)}%`},
    h("div", {style: `width:${100 * part / Math.max(whole, 1)}%`}));
}
