import type { Instance } from "../runtime/records.ts";
import type { Ports } from "../runtime/run.ts";
import type { Connection } from "../store/table.ts";
import type { ReadTogether } from "../store/together.ts";
import type { Directory } from "./dependencies.ts";

/** What one command can ask the directory, on that command's connection. */
export function directoryPorts(
  directory: Directory | undefined,
  connection: Connection,
  { tenant, requester }: Instance,
  now: Date,
  together?: ReadTogether,
) {
  let calendar: Promise<Map<string, boolean>> | undefined;
  return {
    membersOf: async (group) => (await directory?.membersOf(connection, tenant, group)) ?? [],
    managerOf: async (person) => (await directory?.managerOf(connection, tenant, person)) ?? null,
    departmentHeadOf: async (person) => (await directory?.departmentHeadOf?.(connection, tenant, person)) ?? null,
    activeAmong: async (people) => (await directory?.activeAmong?.(connection, tenant, people)) ?? [...people],
    substitutesFor: async (people) =>
      (await directory?.substitutesFor?.(connection, tenant, people, { requester, now, together })) ?? new Map(),
    calendar: () => (calendar ??= directory?.calendarOf?.(connection, tenant) ?? Promise.resolve(new Map())),
  } satisfies Partial<Ports>;
}
