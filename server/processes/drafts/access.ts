import { defaultSafeguards } from "../../../engine/model/safeguards.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { type Access, accessChanges, accessIn, adminsOnly } from "../access.ts";
import type { Draft } from "./find.ts";

const ofNewProcess: Access = { ...adminsOnly, admins: [], ...defaultSafeguards, category: {}, icon: "file" };

/** A draft holds only the settings that it changes, so that publishing it never undoes a change made beside it. */
export const changesOf = ({ access }: Draft) => accessChanges.parse(access);

/** What holds where the draft changes nothing. */
export const presentAccess = ({ process }: Draft): Access => (process ? accessIn(process) : ofNewProcess);

export const accessOf = (draft: Draft): Access => ({ ...presentAccess(draft), ...changesOf(draft) });

export async function namedIn(context: Context, tenant: string, all: Access[]) {
  const people = all.flatMap(({ starterPeople, admins }) => [...starterPeople, ...admins]);
  const groups = all.flatMap(({ starterGroups }) => starterGroups);
  return {
    people: [...new Set(people)].map(await peopleNamed(context, tenant, people)),
    groups: [...new Set(groups)].map(await groupsNamed(context, tenant, groups)),
  };
}
