import type { Namer } from "../../../engine/base/named.ts";
import type { TypedValue } from "../../../engine/base/value.ts";
import type { PlayedTrial, RequestView, Task } from "../../../engine/host.ts";
import { fieldsSeen, hiddenIn } from "../../../engine/model/sight.ts";
import { translator } from "../../../engine/model/translated.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { ruleView } from "../../processes/rule-view.ts";
import { internalVariables } from "../projection.ts";
import { type Place, placesOverseen } from "../sight/sight.ts";
import { formOf } from "../views/open-tasks.ts";
import { peopleIn } from "../views/shown.ts";
import { shownFields, shownVariables } from "../views/values.ts";
import { peopleInStory, storyOf } from "./story.ts";

const mostListed = 60;

export type TrialView = Awaited<ReturnType<typeof viewOf>>;

export async function viewOf(context: Context, trial: PlayedTrial) {
  const { request } = trial;
  const { tenant, status } = request.instance;
  const open = request.tasks.filter((task) => task.state === "open").slice(0, mostListed);
  const places = placesOverseen(request, null, trial.modelWith);
  const [{ fields }] = places as [Place];
  const hidden = hiddenIn(places.map(({ model }) => model));
  const filled = (variables: Iterable<[string, TypedValue | undefined]>) =>
    new Map([...variables].filter((entry): entry is [string, TypedValue] => (entry[1]?.value ?? null) !== null));
  const values = filled(request.variables());
  /** What a member who holds only this task would see. */
  const seenAt = (task: Task) => {
    const step = request.stepOf(task);
    const place = places.find(({ instanceId }) => instanceId === task.instanceId);
    const seen = place
      ? fieldsSeen(place.model, place.fields, new Set([...hidden, ...step.hidden]), {
          isRequester: false,
          steps: [step],
        })
      : [];
    return { fields: seen, values: filled(seen.map(({ name }) => [name, request.variableAt(task, name)])) };
  };
  const firstTasks = open.filter((task) => task === open.find(({ tokenId }) => tokenId === task.tokenId));
  const seen = new Map(firstTasks.map((task) => [task.tokenId, seenAt(task)]));
  const person = await peopleNamed(context, tenant, [
    ...peopleInStory(request.events),
    ...open.flatMap(({ assignee, candidateUsers, heldFor }) => [assignee, heldFor, ...candidateUsers]),
    ...request.seats.map(({ holder }) => holder),
    ...[{ fields, values }, ...seen.values()].flatMap((each) =>
      each.fields.flatMap((field) => peopleIn(field, each.values.get(field.name)?.value)),
    ),
  ]);
  const group = await groupsNamed(
    context,
    tenant,
    open.flatMap(({ candidateGroups }) => candidateGroups),
  );
  const steps = [];
  for (const [tokenId, own] of seen) {
    const tasks = open.filter((task) => task.tokenId === tokenId);
    const view = await stepView(context, request, tasks, { person, group });
    steps.push({ ...view, sees: shownFields(own.fields, own.values, person) });
  }

  return {
    status,
    story: storyOf(trial, person),
    steps,
    waits: trial.waits(mostListed),
    values: shownFields(fields, values, person),
    internal: shownVariables(filled(internalVariables(request)), person),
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
    name: translator(request.modelWith(first.definitionId), context.language)(first.name),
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
