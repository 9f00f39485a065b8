import { z } from "zod";
import { portable } from "../../../engine/base/json.ts";
import { notFound } from "../../../engine/base/not-found.ts";
import { isMap, type Value, type ValueMap } from "../../../engine/base/value.ts";
import { isAttachment } from "../../../engine/forms/types/files.ts";
import { requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { startForm } from "../../processes/catalogue.ts";
import { excerptFor } from "../projection.ts";
import { copyOwnFiles, forgetUploads } from "../uploads.ts";
import { isFile } from "../views/integration-files.ts";
import { type Entries, entriesFor, filesAmong } from "./entries.ts";

const asking = z.strictObject({ processId: reference, requestId: reference });

/** The newest form of a process, filled in from one of the viewer's own requests, as far as they are shown it. It stores nothing. */
export async function entriesToFileAgain(
  context: Context,
  asker: Viewer,
  input: z.input<typeof asking>,
): Promise<Entries & { number: string }> {
  const { processId, requestId } = parseInput(asking, input);
  const { viewer } = await requireVisible(context, asker, { requestId });
  const where = { id: requestId, requester: viewer.id, definition: { processId } };
  const own = await context.prisma.instance.findFirst({ where, select: { number: true } });
  if (!own) throw notFound({ requestId });
  const form = await startForm(context, viewer, processId);

  const least = { person: { id: viewer.id, groups: [], standsInFor: [] }, commands: 1, places: 0, taskIds: [] };
  const { request, variable } = await excerptFor(context, viewer, requestId, least);
  const fields = request.model.start?.form ?? [];
  const values = fields.flatMap(({ name }) => {
    const shown = variable(name);
    // No input can hold an integration's file.
    return shown && !isFile(shown.declared) ? [[name, portable(shown.value)]] : [];
  });
  const entries = await entriesFor(context, form, { fields, values: Object.fromEntries(values) });
  return { ...entries, number: own.number.toString() };
}

/**
 * A file belongs to one request, whose readers see it. So those that come from an earlier request are copied as the new
 * one is sent, and `send` gets the values with the copies in their place.
 */
export async function withOwnCopies<Result>(
  context: Context,
  viewer: Viewer,
  variables: ValueMap,
  send: (variables: ValueMap) => Promise<Result>,
): Promise<Result> {
  const ids = filesAmong(variables).map(({ id }) => id);
  const copies = ids.length ? await copyOwnFiles(context, viewer, ids) : undefined;
  if (!copies?.size) return send(variables);
  const swapped = (value: Value): Value => {
    if (isAttachment(value)) return { ...value, id: copies.get(value.id) ?? value.id };
    if (Array.isArray(value)) return value.map(swapped);
    return isMap(value)
      ? Object.fromEntries(Object.entries(value).map(([name, part]) => [name, swapped(part)]))
      : value;
  };
  try {
    return await send(swapped(variables) as ValueMap);
  } catch (error) {
    await forgetUploads(context, [...copies.values()]);
    throw error;
  }
}
