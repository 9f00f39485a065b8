import type { Sql } from "postgres";
import { isRefusal, Refusal, refusalKinds } from "../../engine/base/refusal.ts";
import { decode, type StoredValue } from "../../engine/base/stored-value.ts";
import type { TypedValue } from "../../engine/base/value.ts";
import { hiddenIn } from "../../engine/compile/infer/step-access.ts";
import type { Expression } from "../../engine/expressions/expression.ts";
import type { Field } from "../../engine/forms/field.ts";
import type { HistoryEvent, RequestView, Task } from "../../engine/host.ts";
import { mayRead } from "../../engine/model/derived.ts";
import { type ProcessModel, userTasksOf } from "../../engine/model/graph.ts";
import { administers, overseen, oversees, requireVisible, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { searchedText } from "./views/integration-files.ts";

// What an audience may see of a request. Pages, lists, search, mail, webhooks, exports and /api/v1 get its values from
// here and filter nothing themselves. Whether a viewer may see the request at all is `requireVisible`'s to say.

/** Mail is forwarded and kept, so it is written for `anyone`, whoever it is sent to. */
export type Audience = Viewer | "anyone";

/**
 * Those who oversee the request. Only they get what cannot be projected because it may hold any value: its component
 * runs and its audit pack. A process's admin counts once `requireVisible` has found that the request is theirs.
 */
export const seesEverything = (viewer: Viewer) => oversees(viewer) || administers(viewer);

/** The error of a job or a worker is for admins only, because it may quote values or name systems. */
export const errorFor = (viewer: Viewer, error: string | null) => (administers(viewer) ? error : null);

/** One request, for one audience. */
export class Projection {
  readonly #hidden: Set<string>;

  constructor(hidden: Iterable<string> = []) {
    this.#hidden = new Set(hidden);
  }

  get hidesAnything(): boolean {
    return this.#hidden.size > 0;
  }

  shows(variable: string): boolean {
    return !this.#hidden.has(variable);
  }

  without(variables: string[]): Projection {
    return new Projection([...this.#hidden, ...variables]);
  }

  /** A text that `source` made, unless that may have read a hidden variable. */
  text(text: string, source: Expression): string {
    return this.hidesAnything && mayRead(source.syntax, this.#hidden) ? "…" : text;
  }

  /** That a hidden field has changed is hidden too. */
  event(event: HistoryEvent): HistoryEvent {
    if (!this.hidesAnything) return event;
    switch (event.type) {
      case "data-submitted":
        return { ...event, fields: event.fields.filter(({ name }) => this.shows(name)) };
      case "data-corrected":
      case "round-outdated":
      case "changed-after-approval":
        return { ...event, fields: event.fields.filter((name) => this.shows(name)) };
      case "event-received":
        // An expression may have made the name, and no page shows it.
        return { ...event, name: undefined };
      default:
        return event;
    }
  }
}

/** Several requests for one audience, as a list needs them. */
export class Projections {
  readonly #sql: Sql;
  readonly #byRequest: Map<string, Projection>;

  constructor(sql: Sql, byRequest: Map<string, Projection>) {
    this.#sql = sql;
    this.#byRequest = byRequest;
  }

  get requestIds(): string[] {
    return [...this.#byRequest.keys()];
  }

  of(requestId: string): Projection {
    const projection = this.#byRequest.get(requestId);
    if (!projection) throw new Error(`The request ${requestId} was not projected.`);
    return projection;
  }

  /** Reads these variables of all the requests in one query. A hidden one is absent. */
  async variables(names: string[]): Promise<(requestId: string, name: string) => TypedValue | undefined> {
    if (!names.length) return () => undefined;
    const stored = await this.#sql<(StoredValue & { id: string; name: string })[]>`
      select root_id as id, name, type, text, declared from variable
      where root_id = any(${this.requestIds}::text[]) and scope_id = root_id and live and name = any(${names}::text[])`;
    const shown = stored.filter(({ id, name }) => this.of(id).shows(name));
    const values = new Map(shown.map((each) => [`${each.id} ${each.name}`, decode(each)]));
    return (requestId, name) => values.get(`${requestId} ${name}`);
  }
}

/** It takes no query for those who see everything, and otherwise two at most, however many the requests are. */
export async function project(context: Context, audience: Audience, requestIds: string[]): Promise<Projections> {
  const hidden = await hiddenVariables(context, audience, [...new Set(requestIds)]);
  return new Projections(context.sql, new Map(requestIds.map((id) => [id, new Projection(hidden.get(id))])));
}

const projectOne = async (context: Context, viewer: Viewer, requestId: string) =>
  (await project(context, viewer, [requestId])).of(requestId);

/** A condition on `instance`: the viewer made it or oversees it, so none of its variables is hidden from them. */
const seesEveryVariable = (sql: Sql, viewer: Viewer) =>
  sql`(requester is not distinct from ${viewer.id} or ${overseen(sql, viewer)})`;

/** By request. A variable that some step hides is shown only to those who have a step of their own that shows it. */
async function hiddenVariables(context: Context, audience: Audience, requestIds: string[]) {
  const { sql, engine } = context;
  const hidden = new Map<string, string[]>();
  if (audience !== "anyone" && seesEverything(audience)) return hidden;
  const versions = await sql<{ requestId: string; definitionId: string }[]>`
    select id as "requestId", unnest(definition_id || array(
      select distinct definition_id from called_instance where root_id = instance.id)) as "definitionId"
    from instance where id = any(${requestIds}::text[])
    and ${audience === "anyone" ? sql`true` : sql`not ${seesEveryVariable(sql, audience)}`}`;
  for (const { requestId, definitionId } of versions) {
    const names = hiddenIn((await engine.repository.compiled(definitionId)).model);
    if (names.length) hidden.set(requestId, [...(hidden.get(requestId) ?? []), ...names]);
  }
  if (audience === "anyone" || !hidden.size) return hidden;

  for (const { requestId, definitionId, step } of await ownSteps(sql, audience, [...hidden.keys()])) {
    const node = (await engine.repository.compiled(definitionId)).model.nodes.get(step);
    if (node?.type !== "userTask") continue;
    hidden.set(requestId, hidden.get(requestId)?.filter((name) => node.hidden.has(name)) ?? []);
  }
  return hidden;
}

/** The steps whose tasks the viewer holds, is offered, stands in at or has decided. Only history knows those passed on. */
function ownSteps(sql: Sql, { id, groups, standsInFor = [] }: Viewer, requestIds: string[]) {
  return sql<{ requestId: string; definitionId: string; step: string }[]>`
    select distinct root_id as "requestId", definition_id as "definitionId", step from task
    where root_id = any(${requestIds}::text[])
    and (${id} in (assignee, actor) or ${id} = any(candidate_users) or candidate_groups && ${groups}::text[]
      or state = 'open' and assignee = any(${standsInFor}::text[])
      or id in (select text::jsonb->>'task' from event where root_id = any(${requestIds}::text[])
                and type in ('task-released', 'task-transferred', 'task-delegated', 'task-resolved')
                and ${id} in (text::jsonb->>'from', text::jsonb->>'to')))`;
}

/** What a `RequestView` can still be asked once its values and its history come from the projection. */
type Questions = Omit<RequestView, "variables" | "variableAt" | "tasks" | "rounds" | "seats" | "events">;

/** All of a request as of one moment, for its page and its record. `viewer` is the one that `requireVisible` gives back. */
export async function wholeRequestFor(context: Context, viewer: Viewer, requestId: string) {
  const view = await context.engine.view(requestId);
  // Asked second, so that it knows of every process that the view has called.
  const projections = await project(context, viewer, [requestId]);
  const projection = projections.of(requestId);
  const fields = view.models.flatMap((model) => [
    ...(model.start?.form ?? []),
    ...userTasksOf(model).flatMap(({ form }) => form),
  ]);
  const onPage = projection.without(steeringVariables(view.model, fields));
  const variables = view.variables();
  const request: Questions = view;
  return {
    request,
    projections,
    instance: view.instance,
    tasks: view.tasks,
    rounds: view.rounds,
    seats: view.seats,
    events: view.events.map((event) => onPage.event(event)),
    /** Those of all its forms, with or without a value. */
    fields,
    /** Those that a page lists. */
    variables: new Map([...variables].filter(([name]) => onPage.shows(name))),
    /** For a form's input: as the request's own process has it, or as an open task's step sees it. */
    variable(name: string, task?: Task): TypedValue | undefined {
      if (!projection.shows(name)) return undefined;
      return task ? view.variableAt(task, name) : variables.get(name);
    },
    async revisions() {
      const revisions = await context.engine.revisions(view.instance);
      return revisions.map(({ number, fields }) => ({
        number,
        fields: fields.filter(({ name }) => onPage.shows(name)),
      }));
    },
  };
}

/** They only steer the engine. They are no secret, so a program gets them, but they would tell a person nothing. */
function steeringVariables(model: ProcessModel, fields: Field[]): string[] {
  const steps = userTasksOf(model);
  // A count that nothing keeps any more would contradict the tally.
  const superseded = steps
    .flatMap(({ countersign }) => countersign?.supersedes ?? [])
    .filter((name) => !fields.some((field) => field.name === name));
  const outcomes = steps.map(({ outcome }) => outcome?.variable);
  return ["nextSeqId", model.start?.initiator, ...outcomes, ...superseded].filter((name) => name !== undefined);
}

/** A request's variables and tasks, with its models. Far cheaper than `wholeRequestFor`. */
export async function requestFor(context: Context, viewer: Viewer, requestId: string) {
  const { request, models } = await context.engine.requestWithModels(requestId);
  const hides = models.some((model) => hiddenIn(model).length);
  const projection = hides ? await projectOne(context, viewer, requestId) : new Projection();
  const variables = Object.entries(request.variables).filter(([name]) => projection.shows(name));
  return { request: { ...request, variables: Object.fromEntries(variables) }, models };
}

/** A file is seen with the field that it was sent in. */
export async function seesFile(context: Context, viewer: Viewer, file: { requestId: string; field: string }) {
  return (await projectOne(context, viewer, file.requestId)).shows(file.field);
}

/**
 * A condition on `instance`: one of its values is like the pattern. A match would tell the value, so a variable that any
 * step hides is searched only for those who see every variable.
 */
export function hasValueLike(sql: Sql, viewer: Viewer, pattern: string) {
  const isHidden = sql`exists (
    select from definition where variable.name = any(hidden_fields) and definition.id = any(instance.definition_id
      || array(select definition_id from called_instance where root_id = instance.id)))`;
  const isSearched = oversees(viewer) ? sql`true` : sql`(${seesEveryVariable(sql, viewer)} or not ${isHidden})`;
  return sql`exists (select from variable where root_id = instance.id and scope_id = root_id and live
    and name <> 'nextSeqId' and ${searchedText(sql)} ilike ${pattern} and ${isSearched})`;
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

/** Waits for a command, and rewords a refusal that would quote or name a hidden field. A success costs no query. */
export async function withoutHidden<T>(
  context: Context,
  viewer: Viewer,
  target: { requestId: string } | { taskId: string },
  command: Promise<T>,
): Promise<T> {
  try {
    return await command;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { code, details } = error;
    const isStuck = refusalKinds[code] === "cannot-continue";
    if (!isStuck && code !== "stale-revision") throw error;
    const projection = await projectOne(context, viewer, (await requireVisible(context, viewer, target)).id);
    if (!projection.hidesAnything) throw error;
    // The reason can quote any variable, and so can a plugin's.
    if (isStuck)
      throw new Refusal(
        "cause-withheld",
        "The process could not continue. The cause may quote a hidden field, so ask an admin.",
      );
    const changed = (details.changed as string[]).filter((name) => projection.shows(name));
    const names = changed.join(", ") || "…";
    throw new Refusal(code, `Since you looked, this changed: ${names}.`, {
      changed,
      names,
      revision: details.revision,
    });
  }
}
