import { isDeepStrictEqual } from "node:util";
import type { Sql } from "postgres";
import { withPeopleRenamed } from "../../../authoring/edits/people.ts";
import type { HandoverItem } from "../../../common/handover-item.ts";
import { isRefusal } from "../../../engine/base/refusal.ts";
import type { Change } from "../../../engine/host.ts";
import type { Binding } from "../../../engine/model/bindings.ts";
import { expressionsOf } from "../../../engine/model/expressions-of.ts";
import { type ProcessModel, type UserTask, userTasksOf } from "../../../engine/model/graph.ts";
import { type Rename, renameInPolicy } from "../../../engine/model/named-people.ts";
import { Rule } from "../../../engine/policies/rule.ts";
import type { Context } from "../../platform/context.ts";
import { publishChange } from "../../processes/publish.ts";
import { type Handing, successorId } from "./handing.ts";

/** One place where a process names the leaver. */
interface Mention {
  detail: string;
  refused?: HandoverItem["refused"];
  /** Names the successor there. `bytes` is the file as earlier changes have left it. */
  change?(bytes: Uint8Array): Change;
}

/**
 * A condition on `definition` that spares compiling most processes. A plain id is spelt as it is, unless the file
 * escapes characters or is in UTF-16.
 */
function mayName(sql: Sql, id: string) {
  if (!/^[\w.@-]+$/.test(id)) return sql`true`;
  const signs = [id, "&#", "\\u", "\0"].map((sign) => Buffer.from(sign).toString("hex"));
  return sql`(strpos(bindings::text, ${id}) > 0 or exists (select from resource, unnest(${signs}::text[]) sign
    where resource.id = resource_id and position(decode(sign, 'hex') in bytes) > 0))`;
}

/** The latest version of each process that names the leaver gets a new one for each step or binding that does. */
export async function handOverRules(context: Context, handing: Handing): Promise<HandoverItem[]> {
  const processes = await context.sql<{ id: string; definitionId: string; name: string }[]>`
    select process.id, definition.id as "definitionId", name from process
    join definition on process_id = process.id and version = latest_version
    where tenant = ${handing.leaver.tenant} and ${mayName(context.sql, handing.leaver.id)} order by name, process.id`;
  const items: HandoverItem[] = [];
  for (const { id, name, definitionId } of processes) {
    let latest = definitionId;
    for (const { change, ...mention } of await mentionsIn(context, handing, definitionId)) {
      const item: HandoverItem = { kind: "rule", id, name, ...mention };
      items.push(item);
      if (handing.isPreview || item.refused || !change) continue;
      try {
        const { bytes } = await context.engine.repository.source(latest);
        latest = (await publishChange(context, handing.viewer, latest, change(bytes))).definitionId;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        item.refused = error.code;
      }
    }
  }
  return items;
}

async function mentionsIn(context: Context, handing: Handing, definitionId: string): Promise<Mention[]> {
  const { repository } = context.engine;
  const { leaver } = handing;
  const { model } = await repository.compiled(definitionId);
  const { bytes, bindings } = await repository.source(definitionId);
  const to = successorId(handing);
  const rename: Rename = (person) => (person === leaver.id ? to : person);
  const groups = (await context.prisma.membership.findMany({ where: { personId: to } })).map(({ groupId }) => groupId);
  // Two seats would become one, and the step would pass with fewer people than its author wanted.
  const merges = (voters: string[]) =>
    voters.includes(leaver.id) && voters.includes(to) ? "already-seated" : undefined;

  const mentions: Mention[] = [];
  for (const step of userTasksOf(model)) {
    const rewrite = (file: Uint8Array) => withPeopleRenamed(file, step, rename);
    if (rewrite(bytes) === bytes) continue;
    const isMember = step.countersign?.approvers?.some((each) => each.kind === "group" && groups.includes(each.id));
    mentions.push({
      detail: step.name ?? step.id,
      refused: merges(listedAt(step, isMember ? [to] : [])),
      change: (file) => ({ step: step.id, bytes: rewrite(file) }),
    });
  }
  for (const [name, binding] of Object.entries(bindings)) {
    const renamed = renameInBinding(context, binding, rename);
    if (!renamed || !model.hostCode.some((code) => code.name === name)) continue;
    mentions.push({
      detail: name,
      refused: merges(renamed.voters),
      change: () => ({ bindings: new Map([[name, renamed.binding]]) }),
    });
  }
  return [...mentions, ...quotedIn(model, leaver.id)];
}

/** Those whom a step seats by name. */
function listedAt({ countersign }: UserTask, others: string[]): string[] {
  const people = countersign?.approvers?.flatMap((each) => (each.kind === "person" ? each.id : [])) ?? [];
  return [...people, ...(countersign?.rule?.designated ?? []), ...others];
}

function renameInBinding(
  { engine: { registry } }: Context,
  binding: Binding,
  rename: Rename,
): { binding: Binding; voters: string[] } | undefined {
  if (binding.kind === "people") {
    const people = binding.people.map(rename);
    return isDeepStrictEqual(people, binding.people)
      ? undefined
      : { binding: { ...binding, people }, voters: binding.people };
  }
  const policy = binding.kind === "policy" && registry.policies.get(binding.policy);
  if (!policy) return undefined;
  const rule = new Rule(policy, binding.settings);
  const settings = renameInPolicy(rule, rename);
  return isDeepStrictEqual(settings, rule.settings)
    ? undefined
    : { binding: { ...binding, settings }, voters: rule.designated };
}

/** Only its author can tell whether a text in an expression means a person, so it is reported and left alone. */
function quotedIn(model: ProcessModel, person: string): Mention[] {
  const places = expressionsOf(model)
    .filter(({ expression: { source } }) => source.includes(`'${person}'`) || source.includes(`"${person}"`))
    .map(({ node }) => node?.name ?? node?.id ?? model.id);
  return [...new Set(places)].map((detail) => ({ detail, refused: "in-expression" }));
}
