import assert from "node:assert/strict";
import type { Row } from "../row.ts";
import { onEachSide } from "../sides/each.ts";
import { resendingVotes, type Side } from "../sides/side.ts";
import { Refused } from "../support/http.ts";
import { table } from "../support/output.ts";
import { type Motion, membersOf } from "../workload.ts";

const seats = 50;
/** Everyone must approve, so no vote comes too late. */
const motion: Motion = { key: "assembly", members: membersOf(seats), percent: 100 };

async function measure(side: Side) {
  const approveInTurn = resendingVotes(side);
  // A first request, voted on in turn, shows that the model works and opens the side's connections.
  const first = await side.start(motion);
  for (const task of first.tasks) await approveInTurn(task);
  await side.followUp(first.id);

  const { id, tasks } = await side.start(motion);
  assert.equal(tasks.length, seats);
  const outcomes = await Promise.allSettled(tasks.map(side.approve));
  const errors = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
  const conflicts = errors.filter((error) => error instanceof Refused && side.isConflict(error)).length;
  const counted = (await side.countVotes()) - seats;
  assert.equal(counted, seats - errors.length, `${side.name} did not count the votes that it acknowledged.`);

  // A caller's only remedy is to send it again.
  for (const [index, task] of tasks.entries()) if (outcomes[index]?.status === "rejected") await approveInTurn(task);
  await side.followUp(id);
  await side.catchUp();
  assert.equal(await side.countApproved(), 2, `Not every request ended approved in ${side.name}.`);
  return { counted, conflicts, others: errors.length - conflicts };
}

export const simultaneous: Row = async (bench) => {
  const { ours, peers, absent } = await onEachSide(bench, motion, measure);
  const sides = table(
    [`${seats} votes at once`, "Counted", "Conflict errors", "Other errors"],
    [ours, ...peers].map(({ name, counted, conflicts, others }) => [name, ...[counted, conflicts, others].map(String)]),
  );
  const theirs = peers.map(({ name, conflicts }) => `${name.split(" ")[0]} ${conflicts}`).join(", ");
  const figure = {
    measure: `Conflict errors in ${seats} simultaneous votes on one request`,
    result: `**${ours.conflicts}** (${theirs || "no peer was run"})`,
    target: "none",
    isMet: ours.counted === seats,
  };
  return { figures: [figure], details: [sides, ...absent].join("\n\n") };
};
