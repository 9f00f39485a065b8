import type { Sql } from "postgres";
import type { Expression } from "../../../engine/expressions/expression.ts";
import { variablesRead } from "../../../engine/expressions/variable-reads.ts";
import type { Field } from "../../../engine/forms/field.ts";
import {
  engineSql,
  type HistoryEvent,
  isPending,
  type RequestView,
  type Started,
  type Task,
} from "../../../engine/host.ts";
import { renamingsAt, withoutValues } from "../../../engine/model/derived.ts";
import { type FlowNode, type ProcessModel, userTasksOf } from "../../../engine/model/graph.ts";
import { counters } from "../../../engine/model/reads.ts";
import {
  fieldsOfCalled,
  fieldsOfRequest,
  fieldsSeen,
  fieldsShownBy,
  hiddenIn,
  type Part,
  steeringFields,
  withoutGiven,
} from "../../../engine/model/sight.ts";
import { overseen, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { type OwnStep, ownInstances, ownSteps } from "./parts.ts";

// The list of what one member is shown of one request. It holds names and labels, and no value.

/** A mail or a notification. It is forwarded and kept, so it has nothing that is hidden from anyone. */
export type Letter = { to: string };

/** A process instance that someone has a part in: the request's own, or one that it called. */
export interface Place {
  instanceId: string;
  model: ProcessModel;
  fields: Field[];
}

export type TaskPlace = Pick<Task, "instanceId" | "definitionId" | "step" | "kind">;

interface Known {
  requestId: string;
  models: Map<string, ProcessModel>;
  /** The request's own process first, if they have a part in it. */
  places: Place[];
  ownSteps: OwnStep[];
  /** By instance, and under "" for a called one that they have no part in. */
  names: Map<string, Set<string>>;
  hidesFields: boolean;
}

export class Sight {
  readonly places: Place[];
  /** Whether a field of the request's forms is kept from them, besides its internal variables. */
  readonly hidesFields: boolean;
  readonly #known: Known;

  constructor(known: Known) {
    this.#known = known;
    this.places = known.places;
    this.hidesFields = known.hidesFields;
  }

  shows(variable: string, instanceId = this.#known.requestId): boolean {
    const { names } = this.#known;
    return (names.get(instanceId) ?? names.get(""))?.has(variable) ?? false;
  }

  /** Whether they see all that an expression at this node reads. */
  reads(expression: Expression, node: FlowNode, instanceId?: string): boolean {
    const isSeen = (name: string) => {
      let around: FlowNode | undefined = node;
      while (around && around.multiInstance?.elementVariable !== name) around = around.parent;
      const items = around?.multiInstance?.collection;
      if (!items) return name === "loopCounter" || counters.includes(name) || this.shows(name, instanceId);
      const lists = items.fixedText ? [items.fixedText] : variablesRead(items.syntax);
      return lists?.every((list) => this.shows(list, instanceId)) ?? false;
    };
    return variablesRead(expression.syntax)?.every(isSeen) ?? false;
  }

  /** A model writes a task's name for its holders. Others get the values in it only if they see them. */
  taskName(task: TaskPlace & { name: string }): string {
    const step = this.#stepOf(task);
    if (!step || this.#holds(task)) return task.name;
    const isSeen = !renamingsAt(step).length && (!step.title || this.reads(step.title, step, task.instanceId));
    if (isSeen) return task.name;
    return step.title ? withoutValues(step.title) : step.id;
  }

  /** Likewise its due date, which not even its holders get if it comes from a field that is hidden from them. */
  dueAt(task: TaskPlace & { dueAt: Date | null }): Date | null {
    const step = this.#stepOf(task);
    if (!step?.dueDate || step.settings.deadline || this.reads(step.dueDate, step, task.instanceId)) return task.dueAt;
    const read = variablesRead(step.dueDate.syntax);
    const isHidden = read ? read.some((name) => step.hidden.has(name)) : step.hidden.size > 0;
    return this.#holds(task) && !isHidden ? task.dueAt : null;
  }

  /** That a value has changed is told only to those who see it. */
  event(event: HistoryEvent): HistoryEvent {
    const shows = (name: string) => this.shows(name, event.instance);
    if (event.type === "data-submitted") return { ...event, fields: event.fields.filter(({ name }) => shows(name)) };
    // An expression may have made the name, and no page shows it.
    if (event.type === "event-received") return { ...event, name: undefined };
    return "fields" in event ? { ...event, fields: event.fields.filter(shows) } : event;
  }

  /** A subtask's name is what a person typed. */
  #stepOf({ definitionId, step, kind }: TaskPlace) {
    const node = this.#known.models.get(definitionId)?.nodes.get(step);
    return node?.type === "userTask" && kind !== "subtask" ? node : undefined;
  }

  #holds({ instanceId, step }: TaskPlace): boolean {
    return this.#known.ownSteps.some((own) => own.instanceId === instanceId && own.step === step);
  }
}

interface Stored {
  id: string;
  definitionId: string;
  requester: string | null;
  startedWith: string[];
  calledVersions: string[];
  hasCalledTasks: boolean;
}

/** How a called instance came about. */
interface Call {
  instanceId: string;
  definitionId: string;
  element: string;
  /** Null where the request's own process called it. */
  callerVersion: string | null;
}

const callsOf = (sql: Sql, requestIds: string[], instanceIds: string[]) => sql<(Call & { requestId: string })[]>`
  select event.root_id as "requestId", body->>'called' as "instanceId", body->>'definition' as "definitionId",
    body->>'element' as element, (select definition_id from called_instance where id = body->>'instance') as "callerVersion"
  from unnest(${requestIds}::text[]) request (id) cross join ${sql.unsafe(engineSql.eventsBeyondTalk)} event
  cross join lateral (select text::jsonb) parsed (body)
  where type = 'call-started' and body->>'called' = any(${instanceIds}::text[])
  order by sequence`;

/** The first of `models` is the request's own. */
function calledPlace(call: Call, models: Map<string, ProcessModel>, startedWith: string[]): Place {
  const all = [...models.values()];
  const [root] = all as [ProcessModel];
  const [model, caller] = [models.get(call.definitionId) as ProcessModel, models.get(call.callerVersion ?? "") ?? root];
  const activity = caller.nodes.get(call.element);
  const hidden = hiddenIn(all);
  const open = [...fieldsOfRequest(root, startedWith), ...fieldsShownBy(caller)].filter(
    ({ name }) => !hidden.has(name),
  );
  const fields =
    activity?.type === "callActivity" ? fieldsOfCalled(model, activity, caller, open) : fieldsShownBy(model);
  return { instanceId: call.instanceId, model, fields: withoutGiven(fields, model, all) };
}

/** By request, except for those that the viewer oversees. It takes two queries, and more only where processes are called. */
export async function sightsOf(context: Context, audience: Viewer | Letter, requestIds: string[]) {
  const { sql } = context;
  const viewer = "to" in audience ? undefined : audience;
  const requests = await sql<Stored[]>`
    select id, definition_id as "definitionId", requester, ${sql.unsafe(engineSql.startedWith)} as "startedWith",
      array(select distinct definition_id from called_instance where root_id = instance.id) as "calledVersions",
      case when exists (select from called_instance where root_id = instance.id)
        then exists (select from task where root_id = instance.id and instance_id <> root_id) else false end as "hasCalledTasks"
    from instance where id = any(${requestIds}::text[]) and ${viewer ? sql`not ${overseen(sql, viewer)}` : sql`true`}`;
  return sightsFrom(context, audience, requests);
}

/** For requests that have been read already, and that the audience does not oversee. */
export async function sightsFrom({ sql, engine }: Context, audience: Viewer | Letter, requests: Stored[]) {
  const viewer = "to" in audience ? undefined : audience;
  const person = "to" in audience ? { id: audience.to } : audience;
  const ids = requests.map(({ id }) => id);
  const steps = viewer && ids.length ? await ownSteps(sql, [viewer], ids) : [];
  const divided = requests.filter(({ hasCalledTasks }) => hasCalledTasks).map(({ id }) => id);
  const instances = divided.length ? await ownInstances(sql, person, divided) : new Map<string, Set<string>>();
  const called = [...instances].flatMap(([requestId, own]) => [...own].filter((id) => id !== requestId));
  const calls = called.length ? await callsOf(sql, divided, called) : [];

  const sights = new Map<string, Sight>();
  for (const request of requests) {
    const models = new Map<string, ProcessModel>();
    for (const id of [request.definitionId, ...request.calledVersions])
      models.set(id, (await engine.repository.compiled(id)).model);
    const isOwn = ({ requestId }: { requestId: string }) => requestId === request.id;
    const isRequester = request.requester === person.id;
    const standing = {
      isRequester: isRequester && Boolean(viewer),
      isInRoot: isRequester || (instances.get(request.id)?.has(request.id) ?? true),
      ownSteps: steps.filter(isOwn),
      calls: calls.filter(isOwn),
    };
    sights.set(request.id, sightOf(request, models, standing));
  }
  return sights;
}

interface Standing {
  isRequester: boolean;
  /** Whether they have a part in the request's own process, and not only in one that it called. */
  isInRoot: boolean;
  ownSteps: OwnStep[];
  calls: Call[];
}

/** The first of `models` is the request's own. */
function sightOf(
  { id, startedWith }: Pick<Stored, "id" | "startedWith">,
  models: Map<string, ProcessModel>,
  { isRequester, isInRoot, ownSteps, calls }: Standing,
): Sight {
  const [root, ...others] = [...models.values()] as [ProcessModel, ...ProcessModel[]];
  const hidden = hiddenIn([root, ...others]);
  const partIn = ({ instanceId, model }: Place): Part => ({
    isRequester: isRequester && instanceId === id,
    steps: userTasksOf(model).filter((step) =>
      ownSteps.some((own) => own.instanceId === instanceId && own.step === step.id),
    ),
  });
  const seen = (place: Place, fields = place.fields) => fieldsSeen(place.model, fields, hidden, partIn(place));
  const namesOf = (fields: Field[]) => new Set(fields.map(({ name }) => name));

  const whole = { instanceId: id, model: root, fields: fieldsOfRequest(root, startedWith) };
  const offered = [...(isInRoot ? [whole] : []), ...calls.map((call) => calledPlace(call, models, startedWith))];
  const places = offered.map((place) => ({ ...place, fields: seen(place) }));
  const names = new Map(
    places.map((place) => [place.instanceId, namesOf([...place.fields, ...seen(place, steeringFields(place.model))])]),
  );
  if (isInRoot) {
    // What people enter in a called process is part of the request's record.
    const entered = others.flatMap(userTasksOf).flatMap(({ form }) => form.filter(({ editable }) => editable));
    names.set("", namesOf(entered.filter(({ name }) => isRequester || !hidden.has(name))));
  }
  const hidesFields = !isInRoot || whole.fields.some(({ name }) => !names.get(id)?.has(name));
  return new Sight({ requestId: id, models, places, ownSteps, names, hidesFields });
}

/** For the requester, just as the request has started. */
export function sightOfRequester(person: string, requestId: string, { models, startedWith, tasks }: Started): Sight {
  const held = tasks.filter(({ assignee }) => assignee === person).map((task) => ({ ...task, requestId, person }));
  return sightOf({ id: requestId, startedWith }, models, {
    isRequester: true,
    isInRoot: true,
    ownSteps: held,
    calls: [],
  });
}

const mostCalledShown = 20;

/** For someone who oversees a request: its own process, and the called ones in which they have acted or someone is asked. */
export function placesOverseen(
  view: RequestView,
  person: string | null,
  modelWith = (version: string) => view.modelWith(version),
): Place[] {
  const { id, definitionId, startedWith } = view.instance;
  const started = view.events.filter((event) => event.type === "call-started");
  const versions = new Map(started.map(({ called, definition }) => [called, definition]));
  const models = new Map([definitionId, ...versions.values()].map((version) => [version, modelWith(version)]));
  const own = view.tasks.filter(({ assignee, actor }) => person && [assignee, actor].includes(person));
  const instances = new Set([...own, ...view.tasks.filter(isPending)].map(({ instanceId }) => instanceId));
  const wanted = [...instances].filter((each) => each !== id).slice(0, mostCalledShown);
  const calls = started
    .filter(({ called }) => wanted.includes(called))
    .map(({ called, definition, element, instance = "" }) => ({
      instanceId: called,
      definitionId: definition,
      element,
      callerVersion: versions.get(instance) ?? null,
    }));
  const whole = { instanceId: id, model: view.model, fields: fieldsOfRequest(view.model, startedWith) };
  return [whole, ...calls.map((call) => calledPlace(call, models, startedWith))];
}
