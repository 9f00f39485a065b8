import { grouped } from "../../engine/base/grouped.ts";
import { type Holding, keyOf, type Locals, type Reference } from "./reference.ts";

const isSame = (a: Holding, b: Holding | undefined) => b && keyOf(a.path) === keyOf(b.path) && a.isLine === b.isLine;

/** The variables that are only ever set to one other's value, and so have its columns and options. */
export function copiesAmong(references: Reference[]): Locals {
  const givers = references.filter(({ role, path }) => (role === "sets" || role === "declares") && path.length === 1);
  const direct = new Map<string, Holding>();
  for (const [name, all] of grouped(givers, ({ path }) => path[0] ?? "")) {
    const held = all[0]?.copies;
    if (held?.path.length && all.every(({ copies }) => isSame(held, copies))) direct.set(name, held);
  }
  const copies = new Map<string, Holding>();
  for (let [name, held] of direct) {
    const passed = new Set([name]);
    for (let [from = ""] = held.path; !passed.has(from); [from = ""] = held.path) {
      const source = direct.get(from);
      passed.add(from);
      if (source) held = { path: [...source.path, ...held.path.slice(1)], isLine: held.isLine || source.isLine };
    }
    copies.set(name, held);
  }
  return copies;
}
