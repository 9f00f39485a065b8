// Silence from the checker means something only if it notices what is wrong. Each of these spoils one true record.
import { problemsOf, problemsOfRun } from "./check.js";

const tenMinutes = 600_000;
const voted = ({ tasks }) => tasks.find(({ acknowledged }) => acknowledged);
const eventAt = ({ events }, type, element) => events.find((each) => each.type === type && each.element === element);
const shift = (event, ms) => Object.assign(event, { at: new Date(Date.parse(event.at) + ms).toISOString() });

/** By the words that the checker must say. */
const ofApproved = [
  ["was told", (record) => Object.assign(voted(record), { acknowledged: undefined })],
  [
    "history has []",
    (record) => record.events.splice(record.events.indexOf(eventAt(record, "task-decided", "vote")), 1),
  ],
  // As if a frozen node had committed its vote after all.
  ["history has", (record) => record.events.push(eventAt(record, "task-decided", "vote"))],
  ["is rejected with 3 for", (record) => Object.assign(record, { status: "rejected" })],
  ["is stranded", (record) => Object.assign(record, { status: "running" })],
  ["not what was sealed", (record) => Object.assign(record, { isSealed: false })],
  ["work was done twice", (record) => record.events.push(eventAt(record, "element-entered", "pause"))],
  ["has a wrong time", (record) => shift(record.events[1], tenMinutes)],
  ["has a wrong time", (record) => shift(record.events[1], -tenMinutes)],
  [
    "timer fired early",
    (record) =>
      Object.assign(eventAt(record, "element-left", "pause"), { at: eventAt(record, "element-entered", "pause").at }),
  ],
  ["timer fired early", (record) => Object.assign(record, { votedAt: Math.max(...record.calls.map(({ at }) => at)) })],
  ["signed with a wrong time", ({ calls: [call] }) => Object.assign(call, { signedAt: call.at + tenMinutes })],
  ["no webhook", (record) => Object.assign(record, { calls: record.calls.filter(({ sequence }) => sequence > 1) })],
  ["two webhooks", ({ calls }) => calls.push({ ...calls[0], id: "another" })],
  ["no mail", ({ mails }) => mails.splice(0)],
  ["two mails", ({ mails }) => mails.push("another")],
  ["a mail too many", ({ approvalMails }) => approvalMails.push("one", "another")],
];

const ofKiller = [
  ["is no incident", ({ incidents }) => incidents.splice(0)],
  ["has killed 7 nodes", (record) => Object.assign(record, { deaths: 7 })],
];

const ofRun = [
  ["starts were acknowledged", (run) => run.stored++],
  ["others waited", (run) => run.waits.push({ fault: "a false one", ms: run.mostWaitMs + 1 })],
  ["did not log", (run) => run.jumps.push({ isLogged: false })],
];

/** Answers with those that it misses. A short run may have had no `killer`. */
export function unnoticedFalsehoods({ approved, killer, run }) {
  if (!approved) return ["no approved request was sound enough to spoil"];
  const missed = (truth, spoilings, check) =>
    spoilings.flatMap(([words, spoil]) => {
      const spoilt = structuredClone(truth);
      spoil(spoilt);
      const count = (record) => check(record).filter((problem) => problem.includes(words)).length;
      return count(spoilt) > count(truth) ? [] : `the checker never says "${words}"`;
    });
  return [
    ...missed(approved, ofApproved, problemsOf),
    ...(killer ? missed(killer, ofKiller, problemsOf) : []),
    ...missed(run, ofRun, problemsOfRun),
  ];
}
