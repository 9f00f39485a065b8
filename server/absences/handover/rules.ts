import { isDeepStrictEqual } from "node:util";
import type { Sql } from "postgres";
import { withPeopleRenamed } from "../../../authoring/edits/people.ts";
import type { HandoverItem } from "../../../common/handover-item.ts";
import { grouped } from "../../../engine/base/grouped.ts";
import { isRefusal } from "../../../engine/base/refusal.ts";
import type { Change } from "../../../engine/host.ts";
import type { Binding } from "../../../engine/model/bindings.ts";
import { expressionsOf, listenersAt, type Placed } from "../../../engine/model/expressions-of.ts";
import { componentOf, type FlowNode, type ProcessModel } from "../../../engine/model/graph.ts";
import { type Rename, renameInPolicy } from "../../../engine/model/named-people.ts";
import { idsInValue, namingsIn, seatedBy } from "../../../engine/model/namings.ts";
import { readsOf } from "../../../engine/model/reads.ts";
import { translator } from "../../../engine/model/translated.ts";
import { Rule } from "../../../engine/policies/rule.ts";
import type { Context } from "../../platform/context.ts";
import type { Person } from "../../platform/database/generated/client.ts";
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
export function mayName(sql: Sql, { id, email }: Pick<Person, "id" | "email">) {
  if (!/^[\w.@-]+$/.test(id)) return sql`true`;
  // An address can be written in any letter case, so its sign is the one character that cannot.
  const signs = [id, "&#", "\\u", "\0", ...(email ? ["@"] : [])].map((sign) => Buffer.from(sign).toString("hex"));
  return sql`(strpos(bindings::text, ${id}) > 0 or exists (select from resource, unnest(${signs}::text[]) sign
    where resource.id = resource_id and position(decode(sign, 'hex') in bytes) > 0))`;
}

/** The latest version of each process that names the leaver gets a new one for each step, copy card or binding that does. */
export async function handOverRules(context: Context, handing: Handing): Promise<HandoverItem[]> {
  const processes = await context.sql<{ id: string; definitionId: string; name: string }[]>`
    select process.id, definition.id as "definitionId", name from process
    join definition on process_id = process.id and version = latest_version
    where tenant = ${handing.leaver.tenant} and ${mayName(context.sql, handing.leaver)} order by name, process.id`;
  const items: HandoverItem[] = [];
  for (const { id, name, definitionId } of processes) {
    let latest = definitionId;
    const translate = translator(
      (await context.engine.repository.compiled(definitionId)).model,
      handing.viewer.language,
    );
    for (const { change, ...mention } of await mentionsIn(context, handing, definitionId)) {
      const item: HandoverItem = {
        kind: "rule",
        id,
        name: translate(name),
        ...mention,
        detail: translate(mention.detail),
      };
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
  const namings = namingsIn(model).filter(({ person }) => person === leaver.id);
  for (const [node, here] of grouped(namings, (naming) => naming.node)) {
    const detail = node.name ?? node.id;
    const rewrite = (file: Uint8Array) => withPeopleRenamed(file, node, rename);
    if (here.some(({ as }) => as === "initial")) mentions.push({ detail, refused: "in-field" });
    // Otherwise a binding or an expression names them, and those are reported below.
    if (rewrite(bytes) === bytes) continue;
    const seated = seatedBy(node);
    const isMember = seated.groups.some((group) => groups.includes(group));
    mentions.push({
      detail,
      refused: merges([...seated.people, ...(isMember ? [to] : [])]),
      change: (file) => ({ step: node.id, bytes: rewrite(file) }),
    });
  }
  for (const [name, binding] of Object.entries(bindings)) {
    if (!model.hostCode.some((code) => code.name === name)) continue;
    const field = model.routeFields.find((each) => each.name === name)?.field;
    if (field && !readsOf(model).some(({ name, use }) => name === field.name && /^(person|people)$/.test(use)))
      continue;
    const renamed = renameInBinding(context, binding, rename);
    if (!renamed) continue;
    mentions.push({
      detail: field?.label ?? name,
      refused: merges(renamed.voters),
      change: () => ({ bindings: new Map([[name, renamed.binding]]) }),
    });
  }
  return [...mentions, ...quotedIn(model, leaver)];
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
  if (binding.kind === "value") {
    const voters = idsInValue(binding.value);
    if (voters.every((person) => rename(person) === person)) return undefined;
    const people = voters.map(rename);
    return { binding: { ...binding, value: Array.isArray(binding.value) ? people : people.join(",") }, voters };
  }
  const policy = binding.kind === "policy" && registry.policies.get(binding.policy);
  if (!policy) return undefined;
  const rule = new Rule(policy, binding.settings);
  const settings = renameInPolicy(rule, rename);
  return isDeepStrictEqual(settings, rule.settings)
    ? undefined
    : { binding: { ...binding, settings }, voters: rule.designated };
}

/** Only its author can tell whether a text in an expression or a script means a person, so it is reported and left alone. */
function quotedIn(model: ProcessModel, { id, email }: Person): Mention[] {
  const names = (source: string) =>
    ["'", '"', "`"].some((quote) => source.includes(quote + id + quote)) ||
    (email !== null &&
      source
        .toLowerCase()
        .split(/[^\w.+@-]+/)
        .includes(email.toLowerCase()));
  // As the value of a parameter or a component. A step's own people are rewritten, and its groups are no people.
  const isBareId = ({ expression, role, node }: Placed) =>
    role === "other" &&
    expression.fixedText === id &&
    !(node?.type === "userTask" && node.candidateGroups.includes(expression));
  const scriptsAt = (node: FlowNode) =>
    [...listenersAt(node), componentOf(node) ?? []].flat().flatMap((code) => ("source" in code ? code.source : []));
  const nodes = [
    ...expressionsOf(model)
      .filter((placed) => names(placed.expression.source) || isBareId(placed))
      .map(({ node }) => node),
    ...[...model.nodes.values()].filter((node) => scriptsAt(node).some(names)),
  ];
  const places = new Set(nodes.map((node) => node?.name ?? node?.id ?? model.name ?? model.id));
  return [...places].map((detail) => ({ detail, refused: "in-expression" }));
}
