// Rules on the order of events, each drawn as the machine that accepts the traces which keep it.

/**
 * The states stand in a row, and the first is the start. An arrow leads from each to the next.
 * In the strings, `P` is the rule's first event and `S` its second.
 * @typedef {{loops: string, accepts: boolean}} State
 * @typedef {{states: State[], back?: string, words: string}} Machine
 */

/**
 * The eight patterns in which each P awaits an S differ in three freedoms.
 * @param {{leadingS?: boolean, manyP?: boolean, manyS?: boolean}} freedoms @param {string} words
 * @returns {Machine}
 */
function responseMachine({leadingS = false, manyP = false, manyS = false}, words) {
  const start = {loops: leadingS ? "S" : "", accepts: true};
  const waiting = {loops: manyP ? "P" : "", accepts: false};
  if (leadingS === manyS) return {states: [start, waiting], back: "S", words};
  return {states: [start, waiting, {loops: manyS ? "S" : "", accepts: true}], back: "P", words};
}

/** @type {Record<string, Machine | undefined>} */
const MACHINES = {
  Alternating: responseMachine({}, "P and S take turns."),
  MultiEffect: responseMachine({manyS: true}, "Each P is followed by one or more S."),
  MultiCause: responseMachine({manyP: true}, "One or more P are followed by one S."),
  EffectFirst: responseMachine({leadingS: true}, "From the first P on, it takes turns with S."),
  CauseFirst: responseMachine({manyP: true, manyS: true}, "P comes first, and S follows each."),
  OneCause: responseMachine({leadingS: true, manyS: true}, "S follows each P before the next."),
  OneEffect: responseMachine({leadingS: true, manyP: true}, "One S follows each series of P."),
  Response: responseMachine({leadingS: true, manyP: true, manyS: true}, "S follows each P."),
  AlwaysPrecedes: {states: [{loops: "", accepts: true}, {loops: "PS", accepts: true}],
    words: "No S comes before the first P."},
  NeverFollowedBy: {states: [{loops: "S", accepts: true}, {loops: "P", accepts: true}],
    words: "No S comes after P."},
};

const MOST_BREACHES_LISTED = 5;
const FAULT_WORDS = {
  unanswered: "no S follows",
  repeated: "P comes again too soon",
  early: "no P came before",
  doubled: "S comes twice",
  follows: "S follows P",
};

const DIAGRAM = {width: 440, height: 118, middle: 74, radius: 12, letterWidth: 8};

/**
 * The names of a rule's events without their classes, where that still tells them apart.
 * @param {EventPair} rule @returns {Record<string, string>}
 */
function shortEventNames({first, second}) {
  const [P, S] = [first, second].map((name) => name.replace(/^.*::/, ""));
  return P && S && P !== S ? {P, S} : {P: first, S: second};
}

/** @param {EventPair} rule @param {Machine} machine */
function stateDiagram(rule, {states, back}) {
  const {width, height, middle, radius, letterWidth} = DIAGRAM;
  const gap = states.length === 2 ? 240 : 150;
  const longestLabel = Math.floor((gap - radius) / letterWidth);
  /** @param {number} state */
  const x = (state) => width / 2 + gap * (state - (states.length - 1) / 2);
  /** @param {string} event @param {number} across @param {number} down */
  const label = (event, across, down) => {
    const letters = [...shortEventNames(rule)[event]];
    // Long names differ at their start or at their end.
    if (letters.length > longestLabel)
      letters.splice(Math.floor(longestLabel / 2), letters.length - longestLabel + 1, "…");
    return svg("text", {class: `event-${event}`, x: across, y: down}, letters.join(""));
  };
  /** @param {string} path @param {number[]} tip Its place, and its direction in degrees. */
  const arrow = (path, [across, down, angle]) => [svg("path", {class: "edge", d: path}),
    svg("path", {class: "tip", d: "M0 0l-7 -3.5v7z",
      transform: `translate(${across} ${down}) rotate(${angle})`})];
  /** @param {number} from @param {number} to @param {number} down */
  const straight = (from, to, down) =>
    arrow(`M${from} ${down}H${to}`, [to, down, to > from ? 0 : 180]);
  const last = states.length - 1;
  const shapes = states.map(({loops, accepts}, at) => [
    at > 0 && [straight(x(at - 1) + radius, x(at) - radius, middle - (back && at === last ? 4 : 0)),
      label(at === 1 ? "P" : "S", x(at) - gap / 2, middle - 11)],
    loops && arrow(`M${x(at) - 7} ${middle - 10}c-14 -32 28 -32 14 0`,
      [x(at) + 7, middle - 10, 110]),
    [...loops].map((event, row) => label(event, x(at), middle - 40 - 14 * row)),
    svg("circle", {class: "state", cx: x(at), cy: middle, r: radius}),
    accepts && svg("circle", {class: "state", cx: x(at), cy: middle, r: radius - 3.5}),
  ]);
  return svg("svg", {"class": "machine", "viewBox": `0 8 ${width} ${height - 16}`, "role": "img",
    "aria-label": `${rule.pattern}: ${ruleTitle(rule)}`},
  straight(x(0) - radius - 22, x(0) - radius, middle), shapes,
  back && [straight(x(last) - radius, x(last - 1) + radius, middle + 4),
    label(back, x(last) - gap / 2, middle + 20)]);
}

/** @param {EventPair} rule */
function ruleTitle({first, second}) {
  return `${first} → ${second}`;
}

/** @param {EventPlace} place */
function eventPlace({file, log, line}) {
  if (typeof file === "number" && line !== null) return placeLink({file, line});
  return log ? `${log}:${line}` : "At an unknown place";
}

/**
 * `words`, with the events' names for P and S.
 * @param {EventPair} rule @param {string} words @param {Record<string, string>} [names]
 */
function withEvents(rule, words, names = {P: rule.first, S: rule.second}) {
  return words.split(/\b([PS])\b/).map((part, at) =>
    (at % 2 === 0 ? part : h(`code.event-${part}`, {}, breakable(names[part]))));
}

/** @param {EventPair} rule */
function ruleDrawing(rule) {
  const machine = MACHINES[rule.pattern];
  return machine && [stateDiagram(rule, machine),
    h("p.aside", {}, withEvents(rule, machine.words, shortEventNames(rule)))];
}

/**
 * What happens least is the likeliest to be a mistake, and comes first.
 * @param {EventPair} rule @param {Breach[]} breaches
 */
function breachList(rule, breaches) {
  const rarestFirst = [...breaches].sort((a, b) => a.count - b.count);
  return paged(h("ul.breaches"), rarestFirst, (breach) => h("li", {}, eventPlace(breach), ": ",
    withEvents(rule, FAULT_WORDS[breach.fault], shortEventNames(rule)),
    breach.count > 1 && ` (${counted(breach.count, "time")})`), MOST_BREACHES_LISTED);
}

/** @param {Rule} rule */
function ruleCard(rule) {
  const isBroken = violations.some((it) => it.kind === "rule" && it.first === rule.first &&
    it.second === rule.second && it.scope === rule.scope);
  return h("article.card.stop", {tabindex: -1},
    h("h3", {}, withEvents(rule, "P → S")),
    h("p.tally", {}, `${rule.pattern} · per ${rule.scope} · support ${number(rule.support)} `,
      rule.satisfaction < 1 && h("mark", {}, `kept ${percent(rule.satisfaction)} of the time`),
      isBroken && [" ", h("a.badge", {href: "#violations"}, "broken")]),
    ruleDrawing(rule),
    rule.violations && breachList(rule, rule.violations));
}

/** @param {number} [limit] Without it, all are drawn, a page at a time. */
function ruleCards(limit) {
  const rules = report.rules?.rules.slice(0, limit) ?? [];
  return rules.length > 0 && paged(h("div.grid"), rules, ruleCard, 24);
}

/** @type {View} */
const rulesView = {
  name: "rules",
  label: "Rules",
  count: () => report.rules?.rules.length,
  render() {
    if (!report.rules) {
      return absent("The profile holds no events. To learn in what order functions are called:",
        "tacit learn --record values,order --ctest build", "tacit report");
    }
    const {events, total, rules, nearly, chains} = report.rules;
    return [
      h("p", {}, rules.length < total && `The best ${number(rules.length)} of `,
        `${counted(total, "rule")}, from `,
        `${counted(events, "event")}. A run keeps a rule if each of the two events finds an ` +
        "arrow, and it ends in a double circle."),
      digest("Nearly kept: the exceptions may be bugs", null,
        nearly.length > 0 && paged(h("div.grid"), nearly, ruleCard, 6)),
      digest("Chains", null, chains.length > 0 && table(["Events", "On each", "#Support"], chains,
        (it) => [code(it.events.join(" → ")), it.scope, number(it.support)], 5)),
      digest("Always kept", null, ruleCards()),
    ];
  },
};
