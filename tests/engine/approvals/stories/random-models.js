// Random models as trees of plain data. `drawn.js` writes a tree as BPMN or as cards, and `checker.js` walks it.
import fc from "fast-check";

export const people = ["ana", "ben", "cy", "dee", "eve", "fay"];
export const fields = ["amount", "kind", "note", "buyers"];

export function diceOf(seed) {
  const [stream] = fc.sample(fc.infiniteStream(fc.nat(999_999)), { seed, numRuns: 1, unbiased: true });
  const below = (count) => stream.next().value % count;
  const one = (list) => list[below(list.length)];
  return {
    below,
    one,
    chance: (percent) => below(100) < percent,
    /** One of the keys, by its weight. */
    weighted: (weights) => one(Object.entries(weights).flatMap(([key, weight]) => Array(Number(weight)).fill(key))),
    some: (list, most) => [...new Set(Array.from({ length: 1 + below(most) }, () => one(list)))],
  };
}

export function randomValue(dice, name) {
  if (name === "buyers") return dice.some([...people, "rita"], 2);
  return dice.one({ amount: [50, 900, 950, 1000, 5000, 900_000], kind: ["a", "b"], note: ["x", "y", "z"] }[name]);
}

/** Cards can say less than BPMN, so a tree for them has fewer kinds of node. */
export function randomModel(dice, { isCards }) {
  const { chance, one, some, weighted } = dice;
  let count = 0;
  const rich = (weight) => (isCards ? 0 : weight);

  function ruleIn({ derived }) {
    if (derived.length && !isCards && chance(70))
      return { on: one(derived), isNegated: chance(50), and: chance(60) ? ruleIn({ derived: [] }) : undefined };
    const read = isCards ? "name" : one(["name", "name", "getVariable"]);
    return chance(70) ? { on: "amount", atLeast: one([100, 1000, 1000, 10_000]), read } : { on: "kind", is: "a", read };
  }

  function approval(place, onReject) {
    const style = weighted({ policy: 6, plain: rich(2), shared: rich(3) });
    const voters = () => some([...people, ...people, "rita"], style === "plain" ? 1 : 3);
    const ways = { ends: 4, unsaid: rich(2), advice: rich(2), gateway: rich(place.mayEnd ? 3 : 0) };
    const by = weighted({ list: 4, rule: rich(2), buyers: style === "plain" ? 0 : 1 });
    return {
      type: "approval",
      id: `approval${count++}`,
      style,
      who: { by, list: voters(), ...(by === "rule" && { rule: ruleIn(place), otherwise: voters() }) },
      needs: style === "policy" ? weighted({ all: 3, one: 1, half: 1 }) : "all",
      sequential: chance(30),
      onReject: onReject ?? (style === "policy" ? weighted(ways) : place.mayEnd ? "gateway" : "advice"),
      guards: one([undefined, undefined, ["amount"], ["note"], ["kind", "note"]]),
      keepsVotes: chance(30),
      editable: chance(70) ? place.editable : [],
      isAsync: !isCards && chance(10),
    };
  }

  function sequence(place, most) {
    const here = { ...place, derived: [...place.derived] };
    return Array.from({ length: 1 + dice.below(most) }, () => node(here));
  }

  function node(place, wanted) {
    const nests = (weight) => (place.depth < 2 ? weight : 0);
    const inner = (more) => ({ ...place, depth: place.depth + 1, ...more });
    const apart = { mayEnd: false, mayReplace: false };
    const type =
      wanted ??
      weighted({
        ...{ approval: 9, handling: 2, derive: isCards ? 1 : 4, write: rich(2), question: rich(place.mayEnd ? 1 : 0) },
        ...{ exclusive: nests(6), inclusive: nests(rich(2)), parallel: nests(3), subprocess: nests(rich(2)) },
        ...{
          call: nests(rich(2)),
          rework: nests(rich(3)),
          sum: rich(place.editable.length && !place.isCalled ? 2 : 0),
        },
      });
    if (type === "approval") return approval(place);
    const made = { type, id: `${type}${count++}` };
    const branch = (more) => (chance(15) ? [] : sequence(inner(more), 2));
    switch (type) {
      case "handling":
        return { ...made, holder: one(people), editable: place.editable };
      case "derive": {
        const rule = ruleIn(place);
        const target = place.mayReplace && place.derived.length && chance(60) ? one(place.derived) : `${made.id}Holds`;
        if (!place.derived.includes(target)) place.derived.push(target);
        const by = isCards ? "assignment" : one(["expression", "listener", "assignment", "script", "mapping"]);
        return { ...made, rule, target, by, isAsync: !isCards && chance(15) };
      }
      case "sum": {
        const by = one(["expression", "listener", "assignment", "assignment", "mapping"]);
        return { ...made, holder: one(people), extra: one([60, 100, 9000]), by };
      }
      case "write":
        return { ...made, readsAmount: chance(30), isAsync: chance(30), isRepeatable: chance(30) };
      case "question":
        return { ...made, holder: one(people), otherEnd: one([undefined, "rejected"]) };
      case "exclusive":
      case "inclusive": {
        const more = type === "inclusive" ? apart : {};
        const mayEnd = place.mayEnd && type === "exclusive";
        const branches = Array.from({ length: 1 + dice.below(2) }, () => ({
          rule: ruleIn(place),
          nodes: branch(more),
          ends: mayEnd && chance(12) ? one(["approved", "approved", "rejected", "completed"]) : undefined,
        }));
        return { ...made, branches, otherwise: branch(more) };
      }
      case "parallel":
        return { ...made, branches: [{ nodes: sequence(inner(apart), 2) }, { nodes: branch(apart) }] };
      case "subprocess":
        return { ...made, nodes: sequence(inner({ mayEnd: false }), 2) };
      case "call": {
        const givesAmount = place.editable.length > 0 && chance(50);
        const called = inner({ ...apart, isCalled: true, derived: [], editable: givesAmount ? ["amount"] : [] });
        return { ...made, givesAmount, nodes: sequence(called, 2) };
      }
      case "rework": {
        const nodes = chance(40) ? [] : sequence(inner(apart), 2);
        return { ...made, nodes, judge: approval(place, "rework"), editable: place.editable, mayGiveUp: place.mayEnd };
      }
    }
  }

  const top = { depth: 0, derived: [], editable: fields, mayEnd: true, mayReplace: true };
  const nodes = [...sequence(top, 3), ...(chance(70) ? [approval(top)] : [])];
  if (!isCards && chance(20)) nodes.push(node(top, "question"));
  return { isCards, nodes, ends: !isCards && chance(40) ? "approved" : undefined };
}

const childrenOf = (node) => [
  ...(node.branches ?? []).flatMap(({ nodes }) => nodes),
  ...[node.otherwise ?? [], node.nodes ?? [], node.judge ?? []].flat(),
];

/** At any depth. */
export const nodesIn = (nodes) => nodes.flatMap((node) => [node, ...nodesIn(childrenOf(node))]);
