import { Expression } from "../../../engine/expressions/expression.ts";
import { Rule } from "../../../engine/policies/rule.ts";

/** They point along the graph, or say where in the file something is. */
const placing = new Set(["line", "nodes", "flows", "children", "incoming", "boundaries"]);
const naming = new Set(["source", "target", "parent", "attachedTo", "compensation", "defaultFlow", "start"]);

/** Part of a compiled model as text. Two are equal if the engine reads the same in both, however the files are written. */
export function plainText(part: unknown): string {
  return JSON.stringify(part ?? null, (key, value) => {
    if (value instanceof Expression) return value.source;
    if (value instanceof Rule) return [value.policy.name, value.settings];
    if (value instanceof Map || value instanceof Set) return [...value];
    if (typeof value === "bigint") return String(value);
    if (!value || typeof value !== "object" || Array.isArray(value)) return value;
    if (naming.has(key) && "executionListeners" in value) return value.id;
    const entries = Object.entries(value).filter(([name]) => !("executionListeners" in value && placing.has(name)));
    return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b, "en")));
  });
}
