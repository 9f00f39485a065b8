import type { Namer } from "../../../engine/base/named.ts";
import type { Run, Task } from "../../../engine/host.ts";
import { Scope, statusOf } from "../../../engine/host.ts";
import { type FlowNode, fieldsIn, handlersOf, implementationOf, triggerOf } from "../../../engine/model/graph.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { ruleView } from "../../processes/rule-view.ts";
import { formOf } from "../views/open-tasks.ts";
import { peopleIn, shownField } from "../views/shown.ts";
import { sampled } from "./disarm.ts";
import { waitsIn } from "./moves.ts";
import { peopleInStory, storyOf } from "./story.ts";
import type { Walk } from "./walk.ts";

const mostListed = 60;

export type TrialView = Awaited<ReturnType<typeof viewOf>>;

export async function viewOf(context: Context, walk: Walk) {
  const { run, events } = walk;
  const { tenant, state } = run.instance;
  const open = run.ledger.tasks.where((task) => task.state === "open").slice(0, mostListed);
  const fields = fieldsIn(run.model);
  const steering = ["nextSeqId", run.model.start?.initiator];
  const values = [...new Scope(run).all()].filter(([name, { value }]) => value !== null && !steering.includes(name));
  const fieldOf = (name: string) => fields.find((field) => field.name === name);
  const person = await peopleNamed(context, tenant, [
    ...peopleInStory(walk),
    ...open.flatMap(({ assignee, candidateUsers, heldFor }) => [assignee, heldFor, ...candidateUsers]),
    ...run.ledger.seats.where(() => true).map(({ holder }) => holder),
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
        run,
        open.filter((task) => task.tokenId === tokenId),
        { person, group },
      ),
    );
  const own = events.filter(({ instance }) => !instance);
  return {
    status: statusOf(run.instance),
    story: storyOf(walk, person),
    steps,
    waits: waitsOf(walk),
    values: values.map(([name, value]) => shownField(name, fieldOf(name), value, person)),
    path: {
      passed: [
        ...new Set(
          own.flatMap((event) =>
            event.type === "element-entered" || event.type === "flow-taken" ? event.element : [],
          ),
        ),
      ],
      active: run.tokens.all().flatMap(({ instanceId, elementId }) => (instanceId ? [] : elementId)),
      rejected: state.steps.flatMap(({ step, verdict, calls }) => (verdict === "rejected" && !calls ? step : [])),
    },
  };
}

async function stepView(
  context: Context,
  run: Run,
  tasks: Task[],
  { person, group }: Record<"person" | "group", Namer>,
) {
  const [first] = tasks as [Task];
  const step = run.stepOf(first);
  const rule = step.countersign?.rule;
  const round = first.roundId ? await run.ledger.round(first.roundId) : undefined;
  const seats = round ? await run.ledger.seatsOf(round.id) : [];
  const named = (id: string | null) => (id === null ? null : person(id));
  return {
    id: first.tokenId,
    name: first.name,
    isApproval: first.isApproval,
    sequential: step.multiInstance?.sequential ?? false,
    rule: rule && (await ruleView(context, run.instance.tenant, rule)),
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
    form: formOf(run, first, person),
    tasks: tasks.map(({ id, assignee, heldFor, candidateUsers, candidateGroups }) => ({
      id,
      assignee: named(assignee),
      heldFor: named(heldFor),
      candidates: [...candidateGroups.map(group), ...candidateUsers.map(person)],
    })),
  };
}

/** Of the timers only the next is offered, since none can fall due before it. */
function waitsOf({ run, jobs, now }: Walk) {
  const [next] = [...jobs.values()].sort((a, b) => +a.dueAt - +b.dueAt);
  const viewOf = ({ key, holder, wait: { id, kind, elementId, name } }: ReturnType<typeof waitsIn>[number]) => {
    const node = run.nodeOf(holder, elementId);
    const work = implementationOf(node);
    const timeout = id === next?.id && next.kind === "timer" ? next.data.timeout : undefined;
    const scopes = run.tokens.lineOf(holder);
    const catches = scopes
      .flatMap((token): FlowNode[] => (token.process ? handlersOf(run.modelOf(token)) : run.nodeOf(token).boundaries))
      .flatMap((event) => {
        const trigger = triggerOf(event);
        return trigger?.kind === "error" ? (trigger.code ?? "error") : [];
      });
    return {
      id: key,
      kind: timeout
        ? "isReminder" in timeout && timeout.isReminder
          ? ("reminder" as const)
          : ("deadline" as const)
        : kind,
      name: node.name ?? (kind === "timer" ? undefined : (name ?? node.id)),
      dueInMs: id === next?.id ? Math.max(0, +next.dueAt - +now) : undefined,
      /** The variables that the real work would set. */
      sets:
        work?.kind === "external" ? [...work.properties].flatMap(([name, mark]) => (mark === sampled ? name : [])) : [],
      /** The codes of the errors that something would catch. */
      errors: kind === "external-task" ? [...new Set(catches)] : [],
    };
  };
  return waitsIn(run)
    .filter(({ wait }) => !jobs.has(wait.id) || wait.id === next?.id)
    .slice(0, mostListed)
    .map(viewOf);
}
