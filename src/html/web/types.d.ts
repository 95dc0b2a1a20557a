// The document in the page. It is that of `tacit show --all --format json`, with each `file`
// replaced by an index into `files`, and with the documents of other commands beside it.

interface Report {
  title: string;
  runs: {passed: number; failed: number};
  samples: number;
  notes: string[];
  files: SourceFile[];
  points: Point[];
  skipped: (Place & {name: string; reason: string})[];
  /** Null if the profile does not list its functions. */
  never_ran: (Place & {name: string})[] | null;
  check?: Check;
  localize?: Localization;
  why_no_suspects: string;
  rules?: Rules;
  refine?: Refinement;
  inject?: Campaign;
}

interface Place {
  file: number;
  line: number;
}

interface SourceFile {
  path: string;
  text: string | null;
  /** Why there is no text. */
  problem: string;
  /** Whether the text differs from what was compiled. */
  changed: boolean;
  branches: Branch[];
}

interface Branch {
  line: number;
  switch: boolean;
  /** False then true; or the default, then each case. */
  taken: number[];
}

interface Point extends Place {
  kind: "function" | "loop" | "type";
  name: string;
  signature: string;
  ordinal: number;
  samples: number;
  unfinished: number;
  paths: {seen: number; possible: number | null};
  internals: Record<string, string>;
  invariants: Invariant[];
  /** How many lines are suppressed. `invariants` has only the first few. */
  left_out: number;
  notes: string[];
}

interface Claim {
  id: string;
  role: string;
  when: string | null;
  holds: string;
}

interface Invariant extends Claim {
  samples: number;
  status: string;
  /** What a proof takes for granted. */
  assumes?: string[];
  suppressed?: string;
  reason?: string;
  examples?: {names: string[]; rows: string[][]; ranges: string[]};
}

interface Check {
  /** In seconds since 1970. */
  time: number;
  runs: number;
  runs_violating: number;
  runs_failed: {run: string; reason: string}[];
  checked: number;
  unchecked: (Claim & {name: string; why: string})[];
  violations: Violation[];
  notes: string[];
}

type Violation = BrokenClaim | BrokenRule;

interface BrokenClaim extends Finding {
  kind: Point["kind"];
}

interface BrokenRule extends Finding, EventPair {
  kind: "rule";
  places: Breach[];
}

interface Finding extends Claim, Place {
  name: string;
  type: string | null;
  expected: string | null;
  actual: string | null;
  count: number;
  runs: number;
  run: string;
  values_text?: string;
  stack: string[];
  spec_line: number;
}

/** How many runs did something. */
interface Runs {
  passed: number;
  failed: number;
}

interface Localization {
  runs: Runs;
  lines: (Place & Runs & {
    function: string; score: number; rank: number; last_rank: number; evidence: string[];
  })[];
  paths: SuspectPath[];
  screeners: ScreenedPoint[];
  /** What costs and distances refer to. */
  fault: Place | null;
  failures: {name: string; reason: string}[];
  notes: string[];
}

interface SuspectPath {
  importance: number;
  increase: number;
  executed: Runs;
  steps: (Place & {function: string; condition: string; taken: boolean;
    within_macro: boolean})[];
  invariants: {function: string; claim: string}[];
}

interface ScreenedPoint extends Place {
  what: string;
  violations: number;
  range: number;
  bitmask: number;
  bloom: number;
  cost: number | null;
  distance: number | null;
  selected: boolean;
}

interface Rules {
  events: number;
  total: number;
  rules: Rule[];
  nearly: Rule[];
  chains: {events: string[]; scope: string; support: number}[];
}

/** In the source or in a log, whose text the page does not hold. */
interface EventPlace {
  file?: number | null;
  log?: string;
  line: number | null;
}

interface Breach extends EventPlace {
  fault: "unanswered" | "repeated" | "early" | "doubled" | "follows";
  count: number;
}

interface EventPair {
  pattern: string;
  first: string;
  second: string;
  scope: "trace" | "thread" | "object";
}

interface Rule extends EventPair {
  support: number;
  satisfaction: number;
  violations?: Breach[];
}

interface Refinement {
  time: number;
  entry: string;
  stopped_by: string | null;
  proved: number;
  refuted: number;
  likely: number;
  invariants: (Claim & Place & {
    name: string; status: string; assumes?: string[]; reason?: string; input?: string;
  })[];
  findings: {input: string; fault: string | null; replay: string | null; place: string | null}[];
  notes: string[];
}

/** A share, with its 95% confidence interval. */
interface Rate {
  rate: number | null;
  low: number;
  high: number;
}

type Outcome = "silent" | "crash" | "hang" | "masked";
type Outcomes = Record<Outcome, Rate & {faults: number; detected: number}>;

interface Campaign {
  time: number;
  faults: number;
  outcomes: Outcomes;
  false_alarms: {runs: number; alarmed: number};
  overhead: number | null;
  /** Of the build that has these detectors. */
  flags?: string[];
  /** The same faults without `--tacit-harden`. */
  plain?: {outcomes: Outcomes} | null;
  functions: (Place & {name: string; outcomes: Outcomes})[];
  detectors: {
    name: string; holds: string; detected: number; false_alarms: number;
    path_coverage: number | null;
  }[];
  notes: string[];
}

/** What may stand in an element. */
type Content = Node | string | null | undefined | false | Content[];

interface View {
  name: string;
  label: string;
  /** For the navigation. Undefined if the report has no data of this kind. */
  count(): number | undefined;
  render(): Content;
}
