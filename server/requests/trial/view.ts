import type { Namer } from "../../../engine/base/named.ts";
import type { PlayedTrial, RequestView, Task } from "../../../engine/host.ts";
import { fieldsIn } from "../../../engine/model/graph.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { ruleView } from "../../processes/rule-view.ts";
import { formOf } from "../views/open-tasks.ts";
import { peopleIn, shownField } from "../views/shown.ts";
import { peopleInStory, storyOf } from "./story.ts";

const mostListed = 60;

export type TrialView = Awaited<ReturnType<typeof viewOf>>;

export async function viewOf(context: Context, trial: PlayedTrial) {
  const { request } = trial;
  const { tenant, status } = request.instance;
  const open = request.tasks.filter((task) => task.state === "open").slice(0, mostListed);
  const fields = fieldsIn(request.model);
  const steering = ["nextSeqId", request.model.start?.initiator];
  const values = [...request.variables()].filter(([name, { value }]) => value !== null && !steering.includes(name));
  const fieldOf = (name: string) => fields.find((field) => field.name === name);
  const person = await peopleNamed(context, tenant, [
    ...peopleInStory(request.events),
    ...open.flatMap(({ assignee, candidateUsers, heldFor }) => [assignee, heldFor, ...candidateUsers]),
    ...request.seats.map(({ holder }) => holder),
    ...values.flatMap(([name, { value }]) => peopleIn(fieldOf(name), value)),
  ]);
  const group = await groupsNamed(
    context,
    tenant,
    open.flatMap(({ candidateGroups }) => candidateGroups),
  );
  const steps = [];
  for (const tokenId of new Set(open.map((task) => task.tokenId)))
    steps.push(
      await stepView(
        context,
        request,
        open.filter((task) => task.tokenId === tokenId),
        { person, group },
      ),
    );

  return {
    status,
    story: storyOf(trial, person),
    steps,
    waits: trial.waits(mostListed),
    values: values.map(([name, value]) => shownField(name, fieldOf(name), value, person)),
    path: request.path(),
  };
}

async function stepView(
  context: Context,
  request: RequestView,
  tasks: Task[],
  { person, group }: Record<"person" | "group", Namer>,
) {
  const [first] = tasks as [Task];
  const step = request.stepOf(first);
  const rule = step.countersign?.rule;
  const round = request.rounds.find(({ id }) => id === first.roundId);
  const seats = request.seats.filter(({ roundId }) => roundId === first.roundId);
  const named = (id: string | null) => (id === null ? null : person(id));
  return {
    id: first.tokenId,
    name: first.name,
    isApproval: first.isApproval,
    sequential: step.multiInstance?.sequential ?? false,
    rule: rule && (await ruleView(context, request.instance.tenant, rule)),
    round: round && {
      tally: round.tally,
      standing: round.standing,
      designated: seats
        .filter((seat) => seat.designated)
        .map(({ holder, state }) => ({ name: named(holder)?.name ?? "", state })),
    },
    /** Those whose turn has not come. */
    queued: seats
      .filter((seat) => seat.state === "waiting")
      .slice(0, mostListed)
      .map(({ holder }) => named(holder)),
    form: formOf(request.stepOf(first), first, (name) => request.variableAt(first, name), person),
    tasks: tasks.map(({ id, assignee, heldFor, candidateUsers, candidateGroups }) => ({
      id,
      assignee: named(assignee),
      heldFor: named(heldFor),
      candidates: [...candidateGroups.map(group), ...candidateUsers.map(person)],
    })),
  };
}
