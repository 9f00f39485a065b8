import { type Finding, warning } from "../../../engine/model/finding.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { isOpen } from "../access.ts";
import { labelsOf, unsettledIn } from "../route-fields.ts";
import type { Directory } from "./people.ts";

/** A process that is open to others, who cannot start it yet. */
export async function findingsAboutRouteFields(model: ProcessModel, directory: Directory): Promise<Finding[]> {
  const unsettled = model.executable ? await unsettledIn(directory.context, directory.tenant, model) : [];
  if (!unsettled.length || !isOpen(await directory.startersOf(model.id))) return [];
  return unsettled.map(({ model: { id, name = id }, call, fields }) => {
    if (call) {
      const message = `Members cannot start this process yet: "${name}" asks the requester for fields that pick its route. Say who fills them in, under Access on that process's page.`;
      return warning(call, "unsettled-call", message, name);
    }
    const message = `Members cannot start it yet: these fields pick its route, and no form declares them: ${labelsOf(fields)}. Under Access on the process's page, say for each whether the requester fills it in, or give its value.`;
    return warning(model, "unsettled-fields", message, labelsOf(fields));
  });
}
