import type { NamedValue } from "../../../engine/host.ts";
import { type Finding, findingAt } from "../../../engine/model/finding.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { isAdmin, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { findVersion } from "../find.ts";
import type { Draft } from "./find.ts";

/**
 * Calls and schedules fill in a start form by its variables' names, and a draft cannot rewrite them. After a rename
 * their requests would arrive without the value.
 */
export async function findingsAboutDependents(
  context: Context,
  viewer: Viewer,
  { process }: Draft,
  { start }: ProcessModel,
): Promise<Finding[]> {
  if (!process?.latestVersion || !start?.declaresForm) return [];
  const before = (await findVersion(context, process, process.latestVersion)).model.start?.form ?? [];
  const added = start.form.filter(({ name }) => !before.some((each) => each.name === name));
  const gone = before.filter(({ name }) => !start.form.some((each) => each.name === name));
  const renamed = gone.filter(({ label, type }) => added.some((each) => each.label === label && each.type === type));
  if (!renamed.length) return [];

  const triggers = await context.prisma.flowTrigger.findMany({ where: { processId: process.id } });
  const scheduled = triggers.flatMap(({ variables }) => (variables as unknown as NamedValue[]).map(({ name }) => name));
  const calls = await callsTo(context, process);
  return renamed.flatMap(({ name, label }) => {
    const callers = [...new Set(calls.filter(({ names }) => names.includes(name)).map(({ caller }) => caller))];
    // A process's own admin does not see the tenant's other processes.
    const subject = isAdmin(viewer) ? `${name} (${callers.join(", ")})` : name;
    const error = (rule: Finding["rule"], subject: string, message: string) =>
      findingAt(start, { rule, severity: "error", subject, message });
    const remedy = `Give "${label}" its old variable name back`;
    return [
      ...(callers.length
        ? [error("renamed-for-caller", subject, `Another process still passes ${subject}. ${remedy}.`)]
        : []),
      ...(scheduled.includes(name)
        ? [error("renamed-for-trigger", name, `A schedule or an event still gives ${name}. ${remedy}, or remove that.`)]
        : []),
    ];
  });
}

/** The calls to it in the newest versions of the tenant's other processes, with the variables that they name in it. */
async function callsTo({ sql, engine: { repository } }: Context, { id, tenant, key }: NonNullable<Draft["process"]>) {
  const latest = await sql<{ name: string; definitionId: string }[]>`
    select name, definition.id as "definitionId" from process
    join definition on process_id = process.id and version = latest_version
    where tenant = ${tenant} and executable and process.id <> ${id} order by name`;
  const ids = latest.map(({ definitionId }) => definitionId);
  const summaryOf = await repository.summaries("summary", ids);
  const calls: { caller: string; names: (string | undefined)[] }[] = [];
  for (const { name: caller, definitionId } of latest) {
    if (!summaryOf(definitionId).calls.some((call) => call.key === key)) continue;
    for (const node of (await repository.compiled(definitionId)).model.nodes.values()) {
      if (node.type !== "callActivity" || node.called.fixedText !== key || node.binding.by !== "latest") continue;
      const given = node.ins.map((each) => (each.kind === "all" ? undefined : each.target.fixedText));
      const taken = node.outs.map((each) => (each.kind === "variable" ? each.source : undefined));
      calls.push({ caller, names: [...given, ...taken] });
    }
  }
  return calls;
}
