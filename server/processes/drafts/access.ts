import { z } from "zod";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { reference } from "../../platform/input.ts";
import type { Draft } from "./find.ts";

const settings = z.strictObject({
  everyoneMayStart: z.boolean(),
  starterPeople: z.array(reference).max(1000),
  starterGroups: z.array(reference).max(1000),
  admins: z.array(reference).max(100),
  recuseRequester: z.boolean(),
  allowOverride: z.boolean(),
});
export type DraftAccess = z.output<typeof settings>;

/** A draft holds only the settings that it changes, so that publishing it never undoes a change made beside it. */
export const accessChanges = settings.partial();
export type AccessChanges = z.output<typeof accessChanges>;

const ofNewProcess: DraftAccess = {
  everyoneMayStart: false,
  starterPeople: [],
  starterGroups: [],
  admins: [],
  recuseRequester: true,
  allowOverride: true,
};

export const changesOf = ({ access }: Draft) => accessChanges.parse(access);

/** What holds where the draft changes nothing. */
export const presentAccess = ({ process }: Draft): DraftAccess =>
  process ? z.object(settings.shape).parse(process) : ofNewProcess;

export const accessOf = (draft: Draft): DraftAccess => ({ ...presentAccess(draft), ...changesOf(draft) });

export async function namedIn(context: Context, tenant: string, all: DraftAccess[]) {
  const people = all.flatMap(({ starterPeople, admins }) => [...starterPeople, ...admins]);
  const groups = all.flatMap(({ starterGroups }) => starterGroups);
  return {
    people: [...new Set(people)].map(await peopleNamed(context, tenant, people)),
    groups: [...new Set(groups)].map(await groupsNamed(context, tenant, groups)),
  };
}
