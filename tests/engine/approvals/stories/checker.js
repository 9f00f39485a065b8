// Judges an ended request from the tree that its model was drawn from. It is written from the manual and imports nothing
// of the engine. `record` has the final `data`, the stored `events`, `tasks`, `rounds` and `seats`, and what the player
// noted: `votes` with the values on the voter's page, who was `brought` into a step or `removed` from it, and the `writes`.
import { fields, nodesIn } from "./random-models.js";

const same = (a, b) => String(a) === String(b);

function holds({ on, atLeast, is, isNegated, and }, values) {
  if (atLeast) return Number(values[on]) >= atLeast;
  return is ? values[on] === is : values[on] !== isNegated && (!and || holds(and, values));
}

/** The route that the final data takes. Each of its steps and choices has the approvals that come `after` it. */
export function routeOf(model, data) {
  const route = { steps: [], choices: [], values: Object.fromEntries(fields.map((name) => [name, data[name]])) };

  /** `before` are the steps that lead here. The answer is those that lead on. */
  const all = (nodes, before, values) =>
    nodes.reduce((past, node) => (route.isOver ? past : walk(node, past, values)), before);

  function walk(node, before, values) {
    const { type, branches } = node;
    const together = (runs, past = before) => [...new Set(runs.flatMap((nodes) => all(nodes, past, values)))];
    const stop = (ends) => Object.assign(route, { isOver: true, ends });
    if (type === "derive") values[node.target] = holds(node.rule, values);
    if (type === "subprocess") return all(node.nodes, before, values);
    if (type === "call") return all(node.nodes, before, { ...values });
    if (type === "rework") return all([...node.nodes, node.judge], before, values);
    if (type === "parallel") return together(branches.map(({ nodes }) => nodes));
    if (type === "inclusive" || type === "exclusive") {
      const taken = branches.filter(({ rule }) => holds(rule, values)).slice(0, type === "exclusive" ? 1 : undefined);
      const choice = { node, after: [] };
      route.choices.push(choice);
      const past = together(taken.length ? taken.map(({ nodes }) => nodes) : [node.otherwise], [...before, choice]);
      if (taken[0]?.ends && !route.isOver) stop(taken[0].ends);
      return past;
    }
    const step = { node, after: [] };
    route.steps.push(step);
    if (type === "question" && !data[`${node.id}Fine`]) stop("declined");
    if (type === "approval") {
      const { by, list, rule, otherwise } = node.who;
      step.people = by === "buyers" ? values.buyers : by === "list" || holds(rule, values) ? list : otherwise;
      for (const earlier of before) earlier.after.push(step);
    }
    return [...before, step];
  }
  all(model.nodes, [], route.values);
  return { ends: model.ends, ...route };
}

/** The seats of the last time that a step was asked, each with the person whom it was `for` at first and its tasks. */
function seatsOf({ id, style }, { events, tasks, rounds, seats }) {
  if (style === "policy") {
    const opened = events.findLast(({ type, element }) => type === "round-opened" && element === id);
    const round = rounds.filter(({ step, number }) => step === id && number === opened.round).at(-1);
    const own = tasks.filter(({ roundId }) => round && roundId === round.id);
    return seats
      .filter(({ roundId }) => roundId === round?.id)
      .map((seat) => {
        const held = own.filter(({ seatId, kind }) => seatId === seat.id && kind === "step");
        const signing = own.filter(({ parentId }) => held.some((task) => task.id === parentId));
        return {
          for: seat.firstHolder ?? seat.holder,
          isRemoved: seat.state === "removed",
          tasks: [...held, ...signing],
        };
      });
  }
  const entered = events.findLast(
    ({ type, element, kind }) =>
      type === "element-entered" && element === id && (style === "plain" || kind === "multiInstanceBody"),
  );
  const opened = events.filter(
    ({ type, element, sequence }) => type === "task-opened" && element === id && sequence > entered.sequence,
  );
  const firstHolders = new Map(
    opened.toReversed().map(({ task, assignee }) => [tasks.find(({ id }) => id === task).tokenId, assignee]),
  );
  return [...firstHolders].map(([token, person]) => ({
    for: person,
    tasks: tasks.filter(({ tokenId }) => tokenId === token),
  }));
}

/** The holder's task and those of the added signers, if all of them approved. */
function approvalsIn({ tasks }) {
  const own = tasks.findLast(({ kind }) => kind === "step");
  const signers = tasks.filter(
    ({ kind, state }) => kind === "signer" && !["removed", "outdated", "taken-back"].includes(state),
  );
  return own && [own, ...signers].every(({ state }) => state === "approved") ? [own, ...signers] : undefined;
}

const standsRejected = (node, record) =>
  seatsOf(node, record).some(({ tasks }) => tasks.some(({ state }) => state === "rejected"));

/** A removal holds until the model's own loop begins another try. */
function bars({ person, move }, vote, { votes }) {
  const isNewTry = votes.some((each) => each.step.endsWith("Amend") && each.move > move && each.move < vote.move);
  return person === vote.by && move < vote.move && !isNewTry;
}

/** Why this step cannot be said to have accepted the final data. */
function objectionsTo({ node, people }, record) {
  const { id, needs, guards = fields.filter((name) => name !== "buyers" || node.who.by !== "buyers") } = node;
  const at = (list) => list.filter(({ step }) => step === id);
  const [brought, removed] = [at(record.brought).map(({ person }) => person), at(record.removed)];
  const seats = seatsOf(node, record);
  const found = [];

  const unasked = people.filter((person) => person !== "rita" && !seats.some((seat) => seat.for === person));
  if (unasked.length > removed.length) found.push(`${unasked} not asked`);
  const counted = seats.filter(({ isRemoved }) => !isRemoved);
  const approved = counted.map(approvalsIn).filter(Boolean);
  const needed = Math.max(1, { all: counted.length, one: 1, half: counted.length / 2 }[needs]);
  if (approved.length < needed) found.push(`${approved.length} of ${counted.length} approved`);

  const isCurrent = ({ saw }) => guards.every((name) => same(saw[name], record.data[name]));
  const voters = approved.flat().map((task) => {
    const isCarried = task.automatic === "carried-over" && node.keepsVotes;
    const isIts = (vote) =>
      isCarried ? vote.holder === task.assignee || vote.by === task.assignee : vote.task === task.id;
    const vote = at(record.votes).findLast((each) => each.action === "approve" && isIts(each) && isCurrent(each));
    if (!vote) return void found.push(`${task.assignee} did not approve the final values`);
    if (vote.by === "rita" || ![...people, ...brought].includes(vote.by)) found.push(`${vote.by} could not vote`);
    if (removed.some((removal) => bars(removal, vote, record))) found.push(`${vote.by} was removed`);
    return vote.by;
  });
  if (new Set(voters.filter(Boolean)).size < voters.filter(Boolean).length) found.push("someone voted twice");
  return found.map((objection) => `${id}: ${objection}`);
}

const looping = (model) => nodesIn(nodesIn(model.nodes).filter(({ type }) => type === "rework"));

/** What is wrong with calling this request approved. */
export function objectionsToApproval(model, record) {
  const { steps, ends, values } = routeOf(model, record.data);
  const found = [];
  const isDeclared = ends === "approved";
  const approvals = steps.filter(({ node }) => node.type === "approval");
  if (ends && !isDeclared) found.push(`the route ends as ${ends}`);
  if (!isDeclared && !approvals.length) found.push("the route has no approval");
  for (const [name, value] of Object.entries(values))
    if (!same(value, record.data[name])) found.push(`${name} is ${record.data[name]}, and works out as ${value}`);

  for (const { id, onReject } of nodesIn(model.nodes)) {
    const hasRejected = record.events.some(({ element, verdict }) => element === id && verdict === "rejected");
    if (hasRejected && ["ends", "unsaid", "gateway"].includes(onReject)) found.push(`${id} has rejected for good`);
  }

  const isAccepted = (step) => !objectionsTo(step, record).length;
  for (const step of steps) {
    const { id, type, onReject, otherEnd, readsAmount } = step.node;
    const isAppealed = () =>
      isDeclared && onReject === "advice" && standsRejected(step.node, record) && step.after.some(isAccepted);
    if (type === "approval" && !isAppealed()) found.push(...objectionsTo(step, record));
    if (type === "question" && !isDeclared && !otherEnd && !step.after.length)
      found.push(`${id} chose the route unread`);
    const written = record.writes.findLast(({ step }) => step === id);
    if (type === "write" && (!written || (readsAmount && !same(written.amount, record.data.amount))))
      found.push(`${id} has not written the final amount`);
  }
  const mayStray = (node) => node.isRepeatable || looping(model).includes(node);
  for (const node of nodesIn(model.nodes))
    if (
      record.writes.some(({ step }) => step === node.id) &&
      !mayStray(node) &&
      !steps.some((step) => step.node === node)
    )
      found.push(`${node.id} wrote, and is not on the route`);
  return found;
}

/** Whether anything accounts for an end other than `approved`. */
export function hasCauseAgainst(model, record) {
  const { steps, choices, ends } = routeOf(model, record.data);
  const approvals = nodesIn(model.nodes).filter(({ type }) => type === "approval");
  const isUnread = ({ node, after }) => node.type === "question" && !after.length;
  // A condition on a sum is one on a step's own answer, so it needs an approval behind it.
  const hasSum = record.votes.some(({ step }) => step.startsWith("sum"));
  const isUnreadSum = ({ node, after }) => !after.length && node.branches.some(({ rule }) => rule.on !== "kind");
  return (
    (record.status === "completed" && !ends && hasSum && choices.some(isUnreadSum)) ||
    approvals.some((node) => standsRejected(node, record)) ||
    (ends ? ends !== "approved" : steps.some(isUnread) || !steps.some(({ node }) => node.type === "approval"))
  );
}

/** The outside writes that were made twice, though the model neither loops there nor allows it. */
export const repeatedWrites = (model, { writes }) =>
  nodesIn(model.nodes)
    .filter((node) => !node.isRepeatable && !looping(model).includes(node))
    .flatMap(({ id }) => (writes.filter(({ step }) => step === id).length > 1 ? `${id} wrote twice` : []));
