// Plays one request through the engine's public calls: random moves first, and then everyone approves.
import { expect } from "vitest";
import { isRefusal } from "../../../../engine/index.ts";
import { admin } from "../support.js";
import { drawn } from "./drawn.js";
import { fields, nodesIn, people, randomValue } from "./random-models.js";

/** What the models' outside writes have written, until the player takes it. */
const written = [];

export const plugins = [
  ({ registerListener, registerFunction }) => {
    const pay = ({ elementId, getVariable }) => void written.push({ step: elementId, amount: getVariable("amount") });
    registerListener({ name: "Pay", notify: pay });
    registerListener({ name: "Book", notify: ({ elementId }) => void written.push({ step: elementId }) });
    registerFunction({ name: "staff.named", call: (_, names) => names.split(" ") });
  },
];

const weights = {
  ...{ approve: 14, edit: 12, correct: 5, reject: 3, "reject with an edit": 1, return: 3, "take back": 2, transfer: 2 },
  ...{ "add a signer": 2, remove: 2, "stand in": 2, "vote as the requester": 1, suspend: 1, "run jobs": 1 },
};
export const moveKinds = Object.keys(weights).filter((kind) => kind !== "vote as the requester");

/** Refusals that mean that the engine could not go on, and not that the actor may not. */
const breakdowns = ["policy-failed", "limit-reached", "no-route", "expression-failed", "listener-failed"];

const outcomeOf = (call) =>
  call.then(
    (result) => ({ result }),
    (error) => (isRefusal(error) ? { refusal: error } : Promise.reject(error)),
  );

/** `log` is given each move in words, to read when a story fails. */
export async function play(office, { key, model, dice, log }) {
  const { engine, integration, previews, reader } = office;
  const { chance, one, some } = dice;
  const nodes = nodesIn(model.nodes);
  const nodeOf = ({ step }) => nodes.find(({ id }) => id === step || `${id}Amend` === step);
  const valuesOf = (names) => Object.fromEntries(names.map((name) => [name, randomValue(dice, name)]));
  const editOf = (names) => (names.length ? valuesOf(some([...names, names[0], names[0]], 2)) : {});
  const noted = { votes: [], brought: [], removed: [], writes: [], done: [], refusals: [] };

  await engine.deploy({ bytes: Buffer.from(drawn(key, model)) });
  const first = valuesOf(fields);
  log.push(`start ${JSON.stringify(first)}`);
  const { id: requestId } = await engine.start({ process: key, actor: { id: "rita" }, form: first });
  noted.writes.push(...written.splice(0));
  let now = await reader.whole(requestId);
  const inState = (...states) => now.tasks.filter(({ state }) => states.includes(state));

  /** Answers whether the call was taken. */
  async function attempt(words, call, preview) {
    const foreseen = preview && (await outcomeOf(preview()));
    expect(written, "what a preview wrote").toEqual([]);
    const before = now;
    log.push(words);
    const { refusal } = await outcomeOf(call());
    now = await reader.whole(requestId);
    const events = now.events.slice(before.events.length);
    const happened = (wanted) => events.filter(({ type }) => type === wanted).map(({ element }) => element ?? "start");
    log.push(
      `    ${refusal?.code ?? `back to [${happened("request-rerouted")}] open [${inState("open").map(({ step, assignee }) => `${step}:${assignee}`)}]`}`,
    );
    const writes = written.splice(0);
    if (foreseen) expect(foreseen.refusal?.code, "the refusal that was previewed").toBe(refusal?.code);
    if (refusal) {
      expect(refusal.code, refusal.message).not.toBeOneOf(breakdowns);
      expect({ ...now, run: null }, "the request after a refusal").toEqual({ ...before, run: null });
      noted.refusals.push(refusal.code);
      return false;
    }
    noted.writes.push(...writes);
    if (foreseen) {
      const { reroute, restarts } = foreseen.result;
      if (!reroute?.isLater)
        expect(Boolean(reroute), "whether going back was previewed").toBe(happened("request-rerouted").length > 0);
      if (!reroute)
        expect(happened("round-outdated"), "the rounds that start again").toEqual(expect.arrayContaining(restarts));
    }
    return true;
  }

  async function decide(task, { isNo = false, edits = false, actor = { id: task.assignee }, extra }) {
    const node = nodeOf(task);
    if (!task.assignee) return transfer(task, admin);
    const form = edits ? editOf(task.kind === "resubmit" ? fields : (node.editable ?? [])) : {};
    const isVote = task.kind !== "resubmit" && node.type === "approval";
    if (task.kind === "step" && node.type === "question") form[`${node.id}Fine`] = !isNo;
    if (task.kind === "step" && node.mayGiveUp) form[`${node.id}Again`] = !isNo;
    const isSum = task.kind === "step" && node.type === "sum";
    if (isSum) form[`${node.id}Extra`] = extra ?? node.extra;
    const action = isVote ? (isNo ? "reject" : "approve") : "complete";
    const shown = isVote ? await integration.variables({ requestId, taskId: task.id }) : [];
    const saw = { ...Object.fromEntries([...shown].map(([name, { value }]) => [name, value])), ...form };
    const call = { taskId: task.id, actor, action, form, comment: "Why", revision: now.instance.state.revision };
    const words = `${actor.id} ${action} ${task.step}:${task.assignee} ${JSON.stringify(form)}`;
    // A preview ends at the step, and so knows nothing of the sum behind it. One that is refused is tried with nothing added.
    if (!(await attempt(words, () => engine.decide(call), edits && !isSum && (() => previews.decision(call)))))
      return isSum && extra === undefined && decide(task, { actor, extra: 0 });
    noted.votes.push({
      step: task.step,
      task: task.id,
      holder: task.assignee,
      by: actor.id,
      action,
      saw,
      move: log.length,
    });
    return true;
  }

  const act = (task, action, { actor = { id: task.assignee ?? "nobody" }, ...more } = {}) =>
    attempt(`${actor.id} ${action} ${task.step}:${task.assignee} ${JSON.stringify(more)}`, () =>
      engine.actOnTask({ taskId: task.id, actor, action, comment: "Why", ...more }),
    );

  async function bringing(task, person, call) {
    const isTaken = await call;
    if (isTaken) noted.brought.push({ step: task.step, person });
    return isTaken;
  }

  function transfer(task, actor) {
    const to = task.assignee ? one([...people, "rita"]) : `spare${log.length}`;
    return bringing(task, to, act(task, "transfer", { to, actor }));
  }

  const runJobs = () => attempt("run jobs", () => engine.runDueJobs());
  const switchSuspension = () => {
    const call = now.instance.suspended ? "resume" : "suspend";
    return attempt(call, () => engine[call]({ requestId }));
  };

  function move(kind) {
    const task = one(inState("open"));
    const other = one([...people, "rita"]);
    if (kind === "correct") {
      const call = { requestId, actor: admin, form: editOf(fields), comment: "Typo" };
      return attempt(
        `correct ${JSON.stringify(call.form)}`,
        () => integration.correct(call),
        () => previews.correction(call),
      );
    }
    if (kind === "suspend" || (now.instance.suspended && chance(70))) return switchSuspension();
    if (kind === "run jobs" || !task) return runJobs();
    const moves = {
      approve: () => decide(task, { edits: task.kind === "resubmit" || task.step?.endsWith("Amend") }),
      edit: () => decide(task, { edits: true }),
      reject: () => decide(task, { isNo: true }),
      "reject with an edit": () => decide(task, { isNo: true, edits: true }),
      return: () => act(task, "return", { to: one(["requester", one(now.tasks).step]) }),
      "take back": () => act(inState("approved", "rejected").at(-1) ?? task, "take-back"),
      transfer: () => transfer(task, chance(50) ? admin : undefined),
      "add a signer": () =>
        bringing(
          task,
          other,
          act(task, "add-signers", { position: one(["parallel", "before", "after"]), people: [other] }),
        ),
      async remove() {
        const isTaken = await act(task, "remove", { actor: admin });
        if (isTaken) noted.removed.push({ step: task.step, person: task.assignee, move: log.length });
        return isTaken;
      },
      "stand in": () =>
        bringing(task, other, decide(task, { edits: chance(30), actor: { id: other, standsInFor: people } })),
      "vote as the requester": () => decide(task, { actor: { ...admin, id: "rita", standsInFor: people } }),
    };
    return moves[kind]();
  }

  const isRunning = () => now.instance.status === "running";
  for (let left = 3 + dice.below(14); left > 0 && isRunning(); left--) {
    const kind = dice.weighted(weights);
    if (await move(kind)) noted.done.push(kind);
  }

  log.push("everyone approves from here on");
  if (isRunning() && now.instance.suspended) expect(await switchSuspension(), "whether it resumed").toBe(true);
  for (let moves = 0; isRunning(); moves++) {
    expect(moves, "moves without an end").toBeLessThan(150);
    const task = one(inState("open"));
    const { length } = now.events;
    if (task && (await decide(task, {}))) continue;
    await runJobs();
    expect(now.events.length, "events, while the request is to go on").toBeGreaterThan(length);
  }
  const { status, variables } = await engine.request(requestId);
  return { ...now, ...noted, status, data: variables };
}
