import { isDeepStrictEqual } from "node:util";
import { decode } from "../../../engine/base/stored-value.ts";
import type { Shown } from "../../../engine/forms/shown.ts";
import type { Revision } from "../../../engine/host.ts";
import { peopleNamed } from "../../directory/names.ts";
import type { Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import type { Inspection } from "./inspection.ts";
import type { OpenTask } from "./open-tasks.ts";
import { peopleIn, shownField } from "./shown.ts";

export interface Change {
  name: string;
  label: string;
  before: Shown;
  after: Shown;
}

const empty = { value: null };

/** For someone who is being asked: what differs from the data that they last acted on, or were first asked about. */
export async function changesFor(
  context: Context,
  viewer: Viewer,
  inspection: Inspection,
  openTasks: OpenTask[],
): Promise<Change[]> {
  const { instance, tasks, fields, places } = inspection;
  const asked = openTasks.filter(({ may }) => may.decide || may.resolve);
  // A requester is shown what was corrected since the return.
  const resubmission = asked.find(({ kind }) => kind === "resubmit");
  const last =
    tasks.find(({ id }) => id === resubmission?.id) ??
    tasks.findLast(({ actor }) => actor === viewer.id) ??
    tasks.find(({ id, assignee }) => assignee === viewer.id || asked.some((task) => task.id === id));
  if (!asked.length || !last || last.revision === instance.revision) return [];

  const askedIn = tasks.find(({ id }) => id === asked[0]?.id)?.instanceId;
  const place = places.find(({ instanceId }) => instanceId === askedIn);
  if (!place) return [];
  const { model, variables } = place;
  const revisions = (await inspection.revisions()).filter(({ instanceId }) => instanceId === askedIn);
  const submitted = (some: Revision[]) =>
    new Map(some.flatMap(({ fields }) => fields.map((each) => [each.name, each])));
  const earlier = submitted(revisions.filter(({ number }) => number <= last.revision));
  const later = submitted(revisions.filter(({ number }) => number > last.revision));
  // What a later step asks for the first time is not a change to the request.
  const isChange = (name: string) =>
    later.has(name) &&
    (earlier.has(name) || (askedIn === instance.id && model.start?.form.some((field) => field.name === name)));

  const pairs = [...new Set([...fields.map(({ name }) => name), ...later.keys()])]
    .filter(isChange)
    .map((name) => {
      const stored = earlier.get(name);
      return {
        name,
        field: fields.find((field) => field.name === name),
        before: stored && stored.type !== "Deleted" ? decode(stored) : empty,
        after: variables.get(name) ?? inspection.internal.get(name) ?? empty,
      };
    })
    .filter(({ field, before, after }) => !field?.isAnswer && !isDeepStrictEqual(before.value, after.value));
  const person = await peopleNamed(
    context,
    instance.tenant,
    pairs.flatMap(({ field, before, after }) => [...peopleIn(field, before.value), ...peopleIn(field, after.value)]),
  );
  return pairs.map(({ name, field, before, after }) => {
    const { label, value } = shownField(name, field, after, person);
    return { name, label, before: shownField(name, field, before, person).value, after: value };
  });
}
