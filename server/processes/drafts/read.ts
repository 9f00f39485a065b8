import type { Context } from "../../platform/context.ts";
import type { Publication } from "../publish.ts";
import { accessOf, changesOf } from "./access.ts";
import { bytesOf } from "./file.ts";
import type { Draft } from "./find.ts";

/** The draft's file as publishing would read it. `model` is the process that the draft is of. */
export async function readDraft(context: Context, draft: Draft) {
  const { tenant, process } = draft;
  const resource = { bytes: bytesOf(draft.xml), isModel: true };
  const bindingsFrom = draft.restoredVersion ?? undefined;
  const bundle = { tenant, source: "draft", only: process?.key, bindingsFrom, resources: [resource] };
  const [file] = await context.engine.deployments.read(bundle);
  if (!file) throw new Error(`The file of draft ${draft.id} was not read.`);
  const { models, processes, findings } = file;
  const model = models.find(({ executable }) => executable) ?? models[0];
  const publication: Publication = {
    ...bundle,
    // A draft begins with them, and a file that is put into it is checked then.
    discardSettings: true,
    resources: [{ ...resource, name: model && `${model.id}.bpmn` }],
    access: model && { key: model.id, changes: process ? changesOf(draft) : accessOf(draft) },
  };
  return { model, models, processes, findings, publication };
}
