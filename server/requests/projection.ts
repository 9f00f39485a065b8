import type { Sql } from "postgres";
import { isRefusal, Refusal } from "../../engine/base/refusal.ts";
import { decode, encode, type StoredValue } from "../../engine/base/stored-value.ts";
import type { TypedValue } from "../../engine/base/value.ts";
import {
  type ExcerptWanted,
  type HistoryEvent,
  type Request,
  type RequestView,
  type Started,
  type Task,
  taskSummaryOf,
} from "../../engine/host.ts";
import { fieldsIn, type ProcessModel, userTasksOf } from "../../engine/model/graph.ts";
import { fieldsOfRequest, hiddenIn, steeringFields } from "../../engine/model/sight.ts";
import { type Translate, translator } from "../../engine/model/translated.ts";
import { administers, overseen, oversees, requireVisible, type Viewer } from "../platform/access.ts";
import { isStuck, withoutCause } from "../platform/causes.ts";
import type { Context } from "../platform/context.ts";
import { rowsBy } from "../platform/database/by-index.ts";
import {
  type Letter,
  type Place,
  placesOverseen,
  type Sight,
  sightOfRequester,
  sightsFrom,
  sightsOf,
  type TaskPlace,
} from "./sight/sight.ts";
import { searchedText } from "./views/integration-files.ts";

// What an audience may see of a request. Pages, lists, search, mail, webhooks, exports and /api/v1 get its values from
// here and filter nothing themselves. A member gets only what `sight/` lists for them. Whether a viewer may see the
// request at all is `requireVisible`'s to say.

/**
 * Those who oversee the request. Only they get its internal variables, and what cannot be projected because it may hold
 * any value: its component runs and its audit pack. A process's admin counts once `requireVisible` has found that the
 * request is theirs.
 */
export const seesEverything = (viewer: Viewer) => oversees(viewer) || administers(viewer);

/** The error of a job or a worker is for admins only, because it may quote values or name systems. */
export const errorFor = (viewer: Viewer, error: string | null) => (administers(viewer) ? error : null);

/** One request, for one audience. It has no `places` for someone who oversees it. */
export type Projection = Pick<Sight, "shows" | "reads" | "taskName" | "dueAt" | "event"> &
  Partial<Pick<Sight, "places">>;

const everything: Projection = {
  shows: () => true,
  reads: () => true,
  taskName: ({ name }) => name,
  dueAt: ({ dueAt }) => dueAt,
  event: (event) => event,
};

/** A condition on `variable`: it is a process's own. Those of a called process stay as they were when it ended. */
const isOfProcess = (sql: Sql) => sql`scope_id = instance_id and (live or instance_id <> root_id and not deleted)`;

/** Several requests for one audience, as a list needs them. */
export class Projections {
  readonly requestIds: string[];
  readonly #sql: Sql;
  readonly #sights: Map<string, Sight>;
  readonly #wordsOf: WordsOf;

  constructor(sql: Sql, requestIds: string[], sights: Map<string, Sight>, wordsOf: WordsOf) {
    this.#wordsOf = wordsOf;
    this.requestIds = requestIds;
    this.#sql = sql;
    this.#sights = sights;
  }

  of(requestId: string): Projection {
    if (!this.requestIds.includes(requestId)) throw new Error(`The request ${requestId} was not projected.`);
    const sight: Projection = this.#sights.get(requestId) ?? everything;
    return {
      places: sight.places,
      shows: sight.shows.bind(sight),
      reads: sight.reads.bind(sight),
      dueAt: sight.dueAt.bind(sight),
      event: sight.event.bind(sight),
      taskName: (task) => translatedName(this.#wordsOf, task, sight.taskName(task)),
    };
  }

  /** Reads these variables of all the requests in one query, each from the first process that the audience has a part in. */
  async variables(names: string[]): Promise<(requestId: string, name: string) => TypedValue | undefined> {
    if (!names.length) return () => undefined;
    const scopes = this.requestIds.map((id) => this.of(id).places?.[0]?.instanceId ?? id);
    const stored = await this.#sql<(StoredValue & { id: string; scope: string; name: string })[]>`
      select root_id as id, scope_id as scope, name, type, text, declared
      from unnest(${this.requestIds}::text[], ${scopes}::text[]) wanted (request, scope)
      cross join lateral ${rowsBy(this.#sql, "variable", this.#sql`root_id = request and scope_id = scope`)}
      where ${isOfProcess(this.#sql)} and name = any(${names}::text[])`;
    const shown = stored.filter(({ id, scope, name }) => this.of(id).shows(name, scope));
    const values = new Map(shown.map((each) => [`${each.id} ${each.name}`, decode(each)]));
    return (requestId, name) => values.get(`${requestId} ${name}`);
  }

  /** As `overseenValues`, for one of these requests. Only what is shown is compared, so not even the time taken tells more. */
  searchedValues(viewer: Viewer) {
    const sql = this.#sql;
    const scopesOf = ({ places }: Sight) =>
      places.map(({ instanceId, fields }) => ({ scope: instanceId, names: fields.map(({ name }) => name) }));
    const shown = JSON.stringify(Object.fromEntries([...this.#sights].map(([id, sight]) => [id, scopesOf(sight)])));
    // The inner `select` has the JSON parsed once, and not for each request.
    return sql`${overseenValues(sql)} and ${overseen(sql, viewer)} union all
      select ${searched(sql)} from jsonb_to_recordset((select ${shown}::text::jsonb)->instance.id) shown (scope text, names text[])
      cross join lateral ${rowsBy(sql, "variable", sql`root_id = instance.id and scope_id = shown.scope`)}
      where name = any(shown.names) and ${isOfProcess(sql)}`;
  }
}

const searched = (sql: Sql) => sql`name, type, text as stored, ${searchedText(sql)} as text`;

/** For a search by someone who oversees the row `instance`: a query of its values, as `stored` and as searched `text`. */
export const overseenValues = (sql: Sql) => sql`select ${searched(sql)} from variable
  where root_id = instance.id and scope_id = root_id and live and name <> 'nextSeqId'`;

/** For the search index alone: the same of all values by which anyone can find it. */
export const searchableValues = (sql: Sql) =>
  sql`select ${searched(sql)} from variable where root_id = instance.id and ${isOfProcess(sql)}`;

type WordsOf = (definitionId: string) => Translate;

/** A subtask's name is a person's own words. */
const translatedName = (words: WordsOf, { kind, definitionId }: TaskPlace, name: string) =>
  kind === "subtask" ? name : words(definitionId)(name);

/** For the names that are stored with these requests' tasks. */
async function wordsOf({ sql, language }: Context, requestIds: string[]): Promise<WordsOf> {
  const versions =
    language && requestIds.length
      ? await sql<({ id: string } & Pick<ProcessModel, "translations">)[]>`
          select id, translations from definition where id = any(array(
            select definition_id from ${rowsBy(sql, "instance", sql`id = any(${requestIds}::text[])`)}
            union select definition_id from ${rowsBy(sql, "called_instance", sql`root_id = any(${requestIds}::text[])`)}))`
      : [];
  return (definitionId) => translator(versions.find(({ id }) => id === definitionId) ?? { translations: {} }, language);
}

/** It takes as many queries for one request as for all, and none for a program that sees everything. */
export async function project(context: Context, audience: Viewer | Letter, requestIds: string[]): Promise<Projections> {
  const ids = [...new Set(requestIds)];
  const isWhole = !ids.length || (!("to" in audience) && seesEverything(audience));
  const sights = isWhole ? new Map() : await sightsOf(context, audience, ids);
  return new Projections(context.sql, ids, sights, await wordsOf(context, ids));
}

/** A process instance, with the values of its fields. */
export type FilledPlace = Place & { variables: Map<string, TypedValue> };

/** `own` are the variables of the request's own process. Those of called processes take a query. */
async function filled({ sql }: Context, requestId: string, places: Place[], own: Map<string, TypedValue>) {
  const called = places.map(({ instanceId }) => instanceId).filter((id) => id !== requestId);
  const stored = called.length
    ? await sql<(StoredValue & { scope: string; name: string })[]>`
        select scope_id as scope, name, type, text, declared from variable
        where root_id = ${requestId} and scope_id = any(${called}::text[]) and ${isOfProcess(sql)}`
    : [];
  return places.map((place): FilledPlace => {
    const all =
      place.instanceId === requestId
        ? [...own]
        : stored.filter(({ scope }) => scope === place.instanceId).map((each) => [each.name, decode(each)] as const);
    return { ...place, variables: new Map(all.filter(([name]) => place.fields.some((field) => field.name === name))) };
  });
}

/** What a `RequestView` can still be asked once its values and its history come from the projection. */
type Questions = Omit<RequestView, "variables" | "variableAt" | "tasks" | "rounds" | "seats" | "events">;

/** All of a request as of one moment, for its record. `viewer` is the one that `requireVisible` gives back. */
export async function wholeRequestFor(context: Context, viewer: Viewer, requestId: string) {
  return projected(context, viewer, await context.engine.view(requestId));
}

/** The same for its page, with only some of its tasks, seats and events. */
export async function excerptFor(context: Context, viewer: Viewer, requestId: string, wanted: ExcerptWanted) {
  const { view, extent } = await context.engine.excerpt(requestId, wanted);
  return { ...(await projected(context, viewer, view)), extent };
}

export type ProjectedRequest = Awaited<ReturnType<typeof projected>>;

async function projected(context: Context, viewer: Viewer, view: RequestView) {
  const requestId = view.instance.id;
  // Asked second, so that it knows of every process that the view has called.
  const projections = await project(context, viewer, [requestId]);
  const projection = projections.of(requestId);
  const own = view.variables();
  const places = await filled(context, requestId, projection.places ?? placesOverseen(view, viewer.id), own);
  const events = view.events.map((event) => projection.event(event));
  const request: Questions = view;
  return {
    request,
    projections,
    instance: view.instance,
    tasks: view.tasks.map((task) => ({ ...task, name: projection.taskName(task), dueAt: projection.dueAt(task) })),
    rounds: view.rounds,
    seats: view.seats,
    events,
    /** The processes that the viewer has a part in, the request's own first. */
    places,
    /** To label a value by. */
    fields: [...places.flatMap(({ fields }) => fields), ...view.models.flatMap(fieldsIn)],
    /** Empty for a member. */
    internal: projection.places ? new Map<string, TypedValue>() : internalVariables(view),
    /** How many values a program started it with that its process neither shows nor hides on purpose. */
    unshown:
      projection.places?.[0]?.instanceId === requestId
        ? unshownAtStart(view).filter((name) => !projection.shows(name)).length
        : 0,
    /** For a form's input: as the request's own process has it, or as an open task's step sees it. */
    variable(name: string, task?: Task): TypedValue | undefined {
      if (!projection.shows(name, task?.instanceId)) return undefined;
      return task ? view.variableAt(task, name) : own.get(name);
    },
    async revisions() {
      const submitted = events.filter((event) => event.type === "data-submitted");
      const instances = new Map(submitted.map(({ revision, instance }) => [revision, instance]));
      return (await context.engine.revisions(view.instance)).map(({ number, fields }) => {
        const instanceId = instances.get(number) ?? requestId;
        const isShown = (name: string) => projection.shows(name, instanceId) && !steering(view.model).includes(name);
        return { number, instanceId, fields: fields.filter(({ name }) => isShown(name)) };
      });
    },
  };
}

/** A request's own variables that are no field. Those that only steer the engine would tell a person nothing. */
export function internalVariables(view: RequestView): Map<string, TypedValue> {
  const { model, instance } = view;
  const known = [...fieldsOfRequest(model, instance.startedWith).map(({ name }) => name), ...steering(model)];
  return new Map([...view.variables()].filter(([name]) => !known.includes(name)));
}

function unshownAtStart(view: RequestView): string[] {
  const [internal, hidden] = [internalVariables(view), hiddenIn(view.models)];
  return view.instance.startedWith.filter((name) => internal.has(name) && !hidden.has(name));
}

function steering(model: ProcessModel): string[] {
  // A count that nothing keeps any more would contradict the tally.
  const superseded = userTasksOf(model)
    .flatMap(({ countersign }) => countersign?.supersedes ?? [])
    .filter((name) => !fieldsIn(model).some((field) => field.name === name));
  return [...steeringFields(model).map(({ name }) => name), ...superseded];
}

/** A program chose the business key, and it is in no form. */
function narrowed(request: Request, projection: Projection): Request {
  const variables = Object.entries(request.variables).filter(([name]) => projection.shows(name));
  return { ...request, businessKey: null, variables: Object.fromEntries(variables) };
}

/** A request's variables and tasks, with its models. Far cheaper than `wholeRequestFor`, and it takes the same `viewer`. */
export async function requestFor(context: Context, viewer: Viewer, requestId: string) {
  const { request, models, tasks, origin } = await context.engine.requestWithModels(requestId);
  const words = await wordsOf(context, [requestId]);
  const summaries = (sight: Projection) =>
    tasks.map((task) => taskSummaryOf({ ...task, name: translatedName(words, task, sight.taskName(task)) }));
  if (seesEverything(viewer))
    return { request: { ...request, tasks: summaries(everything) }, fields: models.flatMap(fieldsIn) };
  const hasCalledTasks = tasks.some(({ instanceId }) => instanceId !== requestId);
  const projection = (await sightsFrom(context, viewer, [{ ...origin, hasCalledTasks }])).get(requestId) as Sight;
  const own = narrowed(request, projection);
  const called = await filled(context, requestId, projection.places, new Map());
  const passed = called.flatMap(({ variables }) => [...variables].map(([name, { value }]) => [name, value] as const));
  return {
    request: {
      ...own,
      variables: { ...Object.fromEntries(passed), ...own.variables },
      tasks: summaries(projection),
    },
    fields: projection.places.flatMap(({ fields }) => fields),
  };
}

/** What a member gets back from a start. It takes no query, because the answer is stored in the start's own transaction. */
export function startedFor(viewer: Viewer, request: Request, started: Started): Request {
  const sight = sightOfRequester(viewer.id, request.id, started);
  const tasks = started.tasks.map((task) => taskSummaryOf({ ...task, name: sight.taskName(task) }));
  return { ...narrowed(request, sight), tasks };
}

/** A file is seen with the field that it was sent in, or with a value that a call was given. */
export async function seesFile(
  context: Context,
  viewer: Viewer,
  id: string,
  file: { requestId: string; field: string },
) {
  if (seesEverything(viewer)) return true;
  const least = { person: { id: viewer.id, groups: [], standsInFor: [] }, commands: 1, places: 0, taskIds: [] };
  const { places, revisions } = await excerptFor(context, viewer, file.requestId, least);
  const sent = (await revisions()).flatMap(({ fields }) => fields.filter(({ name }) => name === file.field));
  const passed = places.flatMap(({ instanceId, variables }) =>
    instanceId === file.requestId ? [] : [...variables.values()],
  );
  return [...sent, ...passed.map(encode)].some(({ text }) => text.includes(`"id":"${id}"`));
}

/** Only as the model spells it: a name that an expression made can quote a hidden field. */
export const taskNameForAnyone = (model: ProcessModel, step: string, taskName: string | null) =>
  model.nodes.get(step)?.name === taskName ? taskName : null;

/** A list of what may leave, so that a field which history gains later does not leave by accident. */
const sentToWebhooks = new Set([
  "sequence",
  "actor",
  "status",
  "task",
  "assignee",
  "from",
  "to",
  "decision",
  "for",
  "override",
  "state",
  "people",
  "groups",
  "mentions",
  "comment",
  "automatic",
  "by",
]);

export const eventForWebhooks = (event: HistoryEvent): Record<string, unknown> =>
  Object.fromEntries(Object.entries(event).filter(([name]) => sentToWebhooks.has(name)));

/** Waits for a command, and rewords a refusal that would quote or name what the viewer is not shown. A success costs no query. */
export async function withoutHidden<T>(
  context: Context,
  viewer: Viewer,
  target: { requestId: string } | { taskId: string },
  command: Promise<T>,
): Promise<T> {
  try {
    return await command;
  } catch (error) {
    if (!isRefusal(error) || (!isStuck(error) && error.code !== "stale-revision")) throw error;
    const found = await requireVisible(context, viewer, target);
    const sight = seesEverything(found.viewer)
      ? undefined
      : (await sightsOf(context, viewer, [found.id])).get(found.id);
    if (!sight) throw error;
    if (isStuck(error)) throw withoutCause(error, sight);
    const isShown = (name: string) => sight.places.some(({ instanceId }) => sight.shows(name, instanceId));
    const changed = (error.details.changed as string[]).filter(isShown);
    const names = changed.join(", ") || "…";
    const { revision } = error.details;
    throw new Refusal(error.code, `Since you looked, this changed: ${names}.`, { changed, names, revision });
  }
}

/** For someone who oversees the row `instance`: a table with its value of that name, if it has one. */
export const overseenValue = (sql: Sql, name: string) =>
  sql`(select type, text, declared from ${rowsBy(sql, "variable", sql`root_id = instance.id and scope_id = instance.id and name = ${name}`)}
    where live) value`;

/** How much the values of the row `instance` take, for a reader that must hold only so much at once. */
export const bytesOfValues = (sql: Sql) =>
  sql`(select sum(octet_length(text)) from variable where root_id = instance.id)`;
