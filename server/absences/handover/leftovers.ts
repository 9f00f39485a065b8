import type { HandoverItem } from "../../../common/handover-item.ts";
import { idsInValue } from "../../../engine/model/namings.ts";
import type { Context } from "../../platform/context.ts";
import type { Handing } from "./handing.ts";

/** What no handover can move: schedules and events that start a process with the leaver's id, and tokens that they saw. */
export async function leftoversOf({ sql }: Context, { leaver }: Handing): Promise<HandoverItem[]> {
  const triggers = await sql<{ id: string; name: string; detail: string; variables: unknown }[]>`
    select process.id, name, "on" as detail, variables from flow_trigger join process on process.id = flow_trigger.process_id
    join definition on definition.process_id = process.id and version = latest_version
    where process.tenant = ${leaver.tenant} order by name, flow_trigger.id`;
  const tokens = await sql<{ id: string; name: string; detail: string }[]>`
    select api_token.id, api_token.name, person.name as detail from api_token join person on person.id = person_id
    where created_by = ${leaver.id} and revoked_at is null order by person.name, api_token.name`;
  return [
    ...triggers.flatMap(({ variables, ...trigger }): HandoverItem | [] =>
      idsInValue(variables).includes(leaver.id) ? { kind: "trigger", ...trigger, refused: "in-trigger" } : [],
    ),
    ...tokens.map((token): HandoverItem => ({ kind: "token", ...token, refused: "seen-secret" })),
  ];
}
