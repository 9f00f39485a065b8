import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { fieldsIn, type ProcessModel } from "../../engine/model/graph.ts";
import { translator } from "../../engine/model/translated.ts";
import { peopleNamed } from "../directory/names.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference } from "../platform/input.ts";
import { inLanguage } from "../platform/language.ts";

const id = reference.nullish().catch(null);
const subject = z.object({ taskId: id, requestId: id, processId: id }).catch({});

/** The version that a call was about, if its input says. */
async function modelAbout({ sql, engine }: Context, input: unknown): Promise<ProcessModel | undefined> {
  const { taskId = null, requestId = null, processId = null } = subject.parse(input);
  const [version] = await sql<[{ id: string | null }]>`select coalesce(
    (select definition_id from task where id = ${taskId}),
    (select definition_id from instance where id = ${requestId}),
    (select id from definition where process_id = ${processId} and not deleted order by version desc limit 1)) as id`;
  return version.id ? (await engine.repository.compiled(version.id)).model : undefined;
}

/** As `label` in engine/model/graph.ts writes an element. */
const labelled = /"([^"]+)" \([^\s()"]+\)/g;

/**
 * A refusal for a person to read. The engine knows people by their ids, fields by their keys and steps as they are
 * written, so this gives them their names, in the viewer's language. `input` is that of the refused call.
 */
export async function withNames(written: Context, viewer: Viewer, refusal: Refusal, input: unknown): Promise<Refusal> {
  const context = inLanguage(written, viewer.language);
  const details = { ...refusal.details };
  let { message } = refusal;
  if (typeof details.person === "string")
    details.person = (await peopleNamed(context, tenantOf(viewer), [details.person]))(details.person).name;

  if (["step", "task", "work", "element", "changed"].some((key) => details[key])) {
    const model = await modelAbout(context, input);
    const translate = translator(model ?? { translations: {} }, viewer.language);
    const withoutIds = (text: string) => text.replace(labelled, (_, name: string) => `“${translate(name)}”`);
    for (const key of ["step", "task", "work", "element"])
      if (typeof details[key] === "string") details[key] = withoutIds(translate(details[key]));
    message = withoutIds(message);
    const labelOf = (name: string) => (model && fieldsIn(model).find((field) => field.name === name)?.label) ?? name;
    if (Array.isArray(details.changed) && details.changed.length)
      details.names = details.changed.map(labelOf).join(viewer.language === "zh-CN" ? "、" : ", ");
  }
  return new Refusal(refusal.code, message, details);
}
