// What came of the last `tacit inject`.

/** @type {[Outcome, string][]} */
const OUTCOMES = [["silent", "Wrong output"], ["crash", "Crash"], ["hang", "Hang"],
  ["masked", "No effect"]];

/** @param {Campaign} campaign */
function outcomeChart({outcomes, plain}) {
  const most = Math.max(...OUTCOMES.map(([kind]) => outcomes[kind].faults));
  return h("div.outcomes", {}, table(
    ["Outcome", "Faults, and in colour those detected", "#Detected", "#Rate", "#95% interval",
      ...(plain ? ["#Without --tacit-harden"] : [])],
    OUTCOMES, ([kind, label]) => {
      const {faults, detected, rate, low, high} = outcomes[kind];
      return [label, nestedBar(detected, faults, most), `${number(detected)} of ${number(faults)}`,
        rate !== null && percent(rate), rate !== null && `${percent(low)} to ${percent(high)}`,
        ...(plain ? [`${number(plain.outcomes[kind].detected)} of ${number(faults)}`] : [])];
    }));
}

/** @param {Campaign} campaign */
function detectorFigures({detectors}) {
  const dots = detectors.flatMap(({path_coverage: x, detected: y, name, holds}) =>
    (x === null ? [] : [{x, y, title: `${name}: ${holds}`}]));
  const fired = detectors.filter((it) => it.detected + it.false_alarms > 0);
  return [
    h("div.plots", {}, scatterPlot("Does path coverage predict detection?",
      {label: "the detector's path coverage", format: percent},
      {label: "faults detected", isWhole: true}, dots)),
    fired.length > 0 && table(["Of", "Line", "#Faults detected", "#Runs with a false alarm"], fired,
      (it) => [code(it.name), code(it.holds), number(it.detected), number(it.false_alarms)], 15),
    fired.length < detectors.length && h("p.faint", {},
      `${number(detectors.length - fired.length)} of ${counted(detectors.length, "detector")} `,
      "had no false alarm and detected no harmful fault."),
  ];
}

/** @type {View} */
const faultsView = {
  name: "faults",
  label: "Fault injection",
  count: () => report.inject?.faults,
  render() {
    const {inject} = report;
    if (!inject) {
      return absent("No campaign has run with this profile folder. To see how many flipped bits " +
        "the spec detects, build with --tacit-inject, then:",
      "tacit inject --faults 1000 --ctest build", "tacit report");
    }
    const {false_alarms: alarms, overhead, functions, detectors} = inject;
    return [
      h("p", {}, `The campaign of ${moment(inject.time)} flipped `,
        `${counted(inject.faults, "bit")}. Without a fault, ${number(alarms.alarmed)} of `,
        `${counted(alarms.runs, "run")} raised an alarm. `,
        inject.flags && ["The results are for a build with ",
          h("code", {}, inject.flags.join(" ")), ". "],
        overhead !== null &&
          `The detectors are estimated to cost ${overhead.toFixed(2)}× the time.`),
      notices(inject.notes),
      outcomeChart(inject),
      digest("Detected, by the function that was hit", null, functions.length > 0 &&
        table(["Function", ...OUTCOMES.map(([, label]) => label)], functions, (it) =>
          [placeLink(it, code(it.name)), ...OUTCOMES.map(([kind]) =>
            meter(it.outcomes[kind].detected, it.outcomes[kind].faults))], 15)),
      digest("Detectors", null, detectors.length > 0 && detectorFigures(inject)),
    ];
  },
};
