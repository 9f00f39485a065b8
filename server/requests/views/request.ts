import { withDecimals } from "../../../engine/forms/decimals.ts";
import type { Request } from "../../../engine/host.ts";
import { requireVisible, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, reference } from "../../platform/input.ts";
import { requestFor } from "../projection.ts";

export async function readRequest(context: Context, viewer: Viewer, id: string): Promise<Request> {
  const requestId = parseInput(reference, id);
  const found = await requireVisible(context, viewer, { requestId });
  const { request, fields } = await requestFor(context, found.viewer, requestId);
  const fieldOf = new Map(fields.toReversed().map((field) => [field.name, field]));
  const variables = Object.entries(request.variables).map(([name, value]) => [
    name,
    withDecimals(fieldOf.get(name), value),
  ]);
  return { ...request, variables: Object.fromEntries(variables) };
}
