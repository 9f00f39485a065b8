// Models of any size, in the shapes whose cost could grow faster than they do.
import { bpmn, chain, end, exclusive, flow, start, straight, userTask } from "./models.js";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A process of one step, with foreign markup in its extensions and `attributes` on its root. */
export const withMarkup = (markup, attributes = "") =>
  straight("marked", userTask("read", "ana"))
    .replace("</process>", () => `<extensionElements>${markup}</extensionElements></process>`)
    .replace("<definitions", () => `<definitions xmlns:x="urn:x" ${attributes}`);

/** Steps in a row. After each, a gateway takes the flow `turn(index)` gives, as `[target, condition]`, or else goes on. */
export function gated(count, turn, step = (id) => userTask(id, "ana")) {
  const steps = times(count, (index) => {
    const [id, gateway, next] = [`s${index}`, `g${index}`, index + 1 < count ? `s${index + 1}` : "end"];
    const ways = [flow(gateway, ...turn(index)), flow(gateway, next)];
    return [step(id, index), exclusive(gateway, `${gateway}-${next}`), flow(id, gateway), ways];
  });
  return bpmn("gated", start(), flow("start", "s0"), steps, end(), end("stopped"));
}

export const goingBack = (count) => gated(count, () => ["s0", "${!approved}"]);

/** A step, and then a gateway with this many conditional flows. */
export function forked(count, condition) {
  const flows = times(count, (index) => flow("fork", "end", condition(index)).replace("fork-end", `f${index}`));
  return bpmn(
    "forked",
    start(),
    userTask("read", "ana"),
    exclusive("fork"),
    end(),
    chain("start", "read", "fork"),
    flows,
  );
}
