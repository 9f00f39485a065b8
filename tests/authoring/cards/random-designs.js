import fc from "fast-check";
import { blankApproval, blankDesign, blankHandling } from "../../../authoring/cards/blanks.ts";
import { mapBranches, mapCards } from "../../../authoring/cards/edits.ts";
import { defaultStepSettings } from "../../../engine/model/step-settings.ts";

export const groups = { legal: ["ana", "ben"], "r&d ${x}": ["cy"] };

/** Pieces that mean something in XML, in JUEL, or to the engine's guess at an approver's answer. */
const pieces = [
  "a",
  "审批",
  "😀",
  " ",
  "'",
  '"',
  "\\",
  "${amount}",
  "#{",
  "}",
  "<b>",
  "&amp;",
  "]]>",
  "\uFFFD",
  "$&",
  "||",
];
export const text = fc.oneof(
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((parts) => parts.join("").trim() || "x"),
  fc.constantFrom("approve", "同意", "true"),
);

const fields = [
  { name: "amount", label: "Amount <&>", type: "money", currency: "USD", required: true },
  { name: "note", label: "${note}", type: "text" },
  {
    name: "kind",
    label: "Kind",
    type: "choice",
    required: true,
    options: ["a", "b'\\"].map((value) => ({ value, label: value })),
  },
  { name: "urgent", label: "Urgent", type: "boolean", required: true },
  { name: "period", label: "Dates", type: "date-range", required: true },
  { name: "day", label: "Day", type: "date", required: true },
  { name: "buyers", label: "Buyers", type: "people" },
];

const amounts = ["-1", "99999.99", "100000", "100000.01"];
const days = ["2030-01-01", "2030-01-09", "2030-01-10"];

export const entries = fc.record({
  amount: fc.constantFrom(...amounts),
  note: fc.option(text),
  kind: fc.constantFrom("a", "b'\\"),
  urgent: fc.boolean(),
  period: fc.constantFrom(...days).map((end) => ({ start: days[0], end })),
  day: fc.constantFrom(...days),
  buyers: fc.constantFrom(["ana"], ["cy", "ben"]),
});

const one = (values) => (Array.isArray(values) ? fc.constantFrom(...values) : values);
const clauseOn = (field, tests, value) => fc.record({ field: fc.constant(field), test: one(tests), value: one(value) });
const comparisons = ["at-least", "above", "at-most", "below", "exactly", "other-than"];
const clause = fc.oneof(
  clauseOn("amount", comparisons, amounts),
  clauseOn("period.days", comparisons, ["1", "9"]),
  clauseOn("note", ["equals", "differs", "contains", "lacks"], text),
  clauseOn("note", ["filled", "empty"], [""]),
  clauseOn("kind", ["is", "is-not"], ["a", "b'\\"]),
  clauseOn("urgent", ["yes", "no"], [""]),
  clauseOn("day", ["from", "before"], days),
  clauseOn("buyers", ["contains", "lacks"], ["ana", "ben"]),
);
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength });
const rule = some(some(clause, 1, 2), 1, 2);

const named = [
  { kind: "manager" },
  { kind: "person", id: "cy" },
  { kind: "field", id: "buyers" },
  ...Object.keys(groups).map((id) => ({ kind: "group", id })),
];
const sources = fc.subarray([{ kind: "managers", levels: 2 }, ...named], { minLength: 1, maxLength: 3 });
const policies = [
  { policy: "all-pass", policySettings: {} },
  { policy: "first-response", policySettings: {} },
  { policy: "count", policySettings: { count: 1 } },
  { policy: "percentage", policySettings: { share: "2/3", comparison: "more-than" } },
  { policy: "percentage-and-designated", policySettings: { share: "50%", people: ["ben"] } },
];
const settings = fc
  .constantFrom({}, { keepsVotes: true, guards: ["amount"] }, { fields: [{ name: "note", access: "hidden" }] })
  .map((changes) => ({ ...defaultStepSettings, ...changes }));

const card = (base, parts) => fc.record(parts, { noNullPrototype: true }).map((made) => ({ ...base, ...made }));
const ends = fc.constantFrom({}, {}, { ends: "rejected" }, { ends: "completed" }, { ends: "approved" });
const optional = fc.oneof(fc.constant(""), text);
const delays = [{ length: 90, unit: "minutes" }, { length: 2, unit: "days" }, { until: "day" }];

function cards(depth) {
  const leaves = [
    fc
      .tuple(
        one(policies),
        card(blankApproval(""), {
          name: text,
          instructions: optional,
          approvers: sources,
          settings,
          sequential: fc.boolean(),
        }),
      )
      .map(([policy, approval]) => ({ ...approval, ...policy })),
    handling({}),
    card({ kind: "copy" }, { name: text, people: sources }),
    card(
      { kind: "component", settings: { type: "assign", outputs: [{ name: "twice", value: "${amount * 2}" }] } },
      { name: text },
    ),
    card({ kind: "delay" }, { name: text, wait: one(delays) }),
    card(
      {
        kind: "call",
        process: "callee",
        inputs: [
          { target: "sum", source: "amount" },
          { target: "why", source: "note" },
          { target: "when", source: "" },
        ],
      },
      { name: text },
    ),
  ];
  if (!depth) return some(fc.oneof(leaves[0], ...leaves), 0, 2);
  const inner = cards(depth - 1);
  const branch = (parts) => card({ rule: [] }, { name: optional, cards: inner, ...parts });
  const mayEnd = (parts) => fc.tuple(branch(parts), ends).map(([made, ending]) => ({ ...made, ...ending }));
  const outcomes = fc
    .tuple(branch({}), some(mayEnd({}), 1, 2), text)
    .map(([first, others, name]) => [first, ...others].map((each, index) => ({ ...each, name: `${name} ${index}` })));
  const splits = [
    card(
      { kind: "condition" },
      { name: optional, branches: fc.tuple(some(mayEnd({ rule }), 1, 2), branch({})).map((all) => all.flat()) },
    ),
    card({ kind: "parallel" }, { name: optional, branches: some(branch({}), 2, 3) }),
    handling({ question: text, branches: outcomes }),
  ];
  return some(fc.oneof(leaves[0], fc.oneof(...leaves), ...splits), depth > 1 ? 1 : 0, 3);
}

function handling(parts) {
  const holders = fc.subarray([{ kind: "requester" }, ...named], { minLength: 1, maxLength: 2 });
  return card(blankHandling(""), { name: text, instructions: optional, holders, settings, ...parts });
}

/** Any flow of cards on one form. Ids are numbered, so that a seed always gives the same file. */
export const designs = fc.tuple(cards(2), text, optional).map(([made, name, description]) => {
  let count = 0;
  const design = {
    ...blankDesign(name),
    key: "random",
    description,
    fields,
    cards: made,
    shown: [{ name: "budget", label: "Budget left", currency: "EUR", to: "holders" }],
    titleField: "note",
    summaryFields: ["amount"],
  };
  return mapBranches(
    mapCards(design, (each) => ({ ...each, id: `${each.kind}${count++}` })),
    (branch) => ({ ...branch, id: `branch${count++}` }),
  );
});
