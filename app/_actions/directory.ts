"use server";

import { services } from "@/server/boot/running.ts";
import type { DepartmentChange, DepartmentInput } from "@/server/directory/departments.ts";
import type { GroupInput, GroupKey } from "@/server/directory/groups.ts";
import type { ImportOptions } from "@/server/directory/import/import.ts";
import type { PersonChange, PersonInput } from "@/server/directory/people.ts";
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

export async function updatePerson(input: PersonChange) {
  return write((viewer) => services().updatePerson(viewer, input));
}

export async function saveGroup(input: GroupInput) {
  return write((viewer) => services().saveGroup(viewer, input));
}

export async function deleteGroup(group: GroupKey) {
  return write((viewer) => services().deleteGroup(viewer, group));
}

export async function readPerson(id: string) {
  return read((viewer) => services().readPerson(viewer, id));
}

export async function deactivatePerson(id: string) {
  return write((viewer) => services().deactivatePerson(viewer, id));
}

export async function reactivatePerson(id: string) {
  return write((viewer) => services().reactivatePerson(viewer, id));
}

export async function unlinkProvider(id: string) {
  return write((viewer) => services().unlinkProvider(viewer, id));
}

export async function createDepartment(input: DepartmentInput) {
  return write((viewer) => services().createDepartment(viewer, input));
}

export async function updateDepartment(input: DepartmentChange) {
  return write((viewer) => services().updateDepartment(viewer, input));
}

export async function deleteDepartment(id: string) {
  return write((viewer) => services().deleteDepartment(viewer, id));
}

const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

export async function previewImport(file: Blob, options: ImportOptions) {
  return read(async (viewer) => services().previewImport(viewer, { ...options, bytes: await bytesOf(file) }));
}

export async function importPeople(file: Blob, options: ImportOptions) {
  return write(async (viewer) => services().importPeople(viewer, { ...options, bytes: await bytesOf(file) }));
}

/** Authorized by the one-time link's token: nobody can be signed in yet. */
export async function setUp(token: string, admin: { id: string; name: string; password: string }) {
  return answer(() => services().setUp(token, admin));
}
