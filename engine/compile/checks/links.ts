import { type Finding, flaw } from "../../model/finding.ts";
import { type ProcessModel, triggerOf } from "../../model/graph.ts";
import { linkTarget } from "../../model/paths.ts";

export function links(model: ProcessModel): Finding[] {
  const caught = new Set<string>();
  return [...model.nodes.values()].flatMap((node) => {
    const link = triggerOf(node);
    if (link?.kind !== "link") return [];
    if (node.type === "intermediateThrowEvent")
      return linkTarget(model, node) ? [] : flaw(node, `No catch event beside it has the link "${link.name}".`);
    const key = `${node.parent?.id} ${link.name}`;
    if (caught.has(key)) return flaw(node, `Another event catches the link "${link.name}" too.`);
    caught.add(key);
    return [];
  });
}
