"use server";

import type { GroupInput } from "@/server/directory/groups.ts";
import type { PersonInput } from "@/server/directory/people.ts";
import { services } from "@/server/running.ts";
import { answer, read, write } from "../_lib/action.ts";

export async function searchDirectory(kinds: ("person" | "group")[], search: string, tenant: string) {
  return read(async (viewer) => {
    const find = async (kind: "person" | "group") =>
      kinds.includes(kind)
        ? (await services().searchDirectory(viewer, { kind, search, tenant })).map((named) => ({ kind, ...named }))
        : [];
    return [...(await find("group")), ...(await find("person"))];
  });
}

export async function createPerson(input: PersonInput) {
  return write((viewer) => services().createPerson(viewer, input));
}

export async function updatePerson(input: PersonInput) {
  return write((viewer) => services().updatePerson(viewer, input));
}

export async function saveGroup(input: GroupInput) {
  return write((viewer) => services().saveGroup(viewer, input));
}

/** Authorized by the one-time link's token: nobody can be signed in yet. */
export async function setUp(token: string, admin: { id: string; name: string; password: string }) {
  return answer(() => services().setUp(token, admin));
}
