import { branchesOf, cardsIn, type Design } from "../../../authoring/cards/design.ts";
import { ownerOf } from "../../../authoring/cards/problems.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import { parseXml } from "../../../engine/xml/document.ts";
import type { Context } from "../../platform/context.ts";
import { drawingOf } from "../diagram.ts";
import { cardsDrawingOf } from "../drawing.ts";
import type { Difference } from "./differences.ts";

type Mark = Difference["change"];

interface Version {
  bytes: Uint8Array;
  model: ProcessModel;
}

const idsOn = ({ cards }: Design) => [
  "",
  ...cardsIn(cards).flatMap((card) => [card, ...branchesOf(card)].map(({ id }) => id)),
];

/** `unshared` is the mark of what the other version lacks. */
function marksOf(own: string[], other: string[], changed: string[], unshared: Mark): Record<string, Mark> {
  const [inOther, isChanged] = [new Set(other), new Set(changed)];
  return Object.fromEntries(
    own.flatMap((id) => (inOther.has(id) && !isChanged.has(id) ? [] : [[id, inOther.has(id) ? "changed" : unshared]])),
  );
}

/** Both versions with their changes marked: as cards if both can be, and otherwise as diagrams. */
export async function picturesOf(context: Context, tenant: string, before: Version, after: Version, changed: string[]) {
  const cardsOf = async ({ bytes }: Version) => {
    const { design } = readDesign(parseXml(bytes, { isStored: true }).text);
    const drawing = design && (await cardsDrawingOf(context, tenant, design));
    // Untranslated, as the differences are.
    return drawing && { ...drawing, design };
  };
  const [old, now] = [await cardsOf(before), await cardsOf(after)];
  if (old && now) {
    const owners = changed.flatMap((id) => {
      const isStart = id === before.model.start?.id || id === after.model.start?.id;
      return isStart ? "" : ownerOf(now.design, id) || ownerOf(old.design, id) || [];
    });
    const [a, b] = [idsOn(old.design), idsOn(now.design)];
    return {
      before: { cards: old, marks: marksOf(a, b, owners, "removed") },
      after: { cards: now, marks: marksOf(b, a, owners, "added") },
    };
  }
  const idsIn = ({ model }: Version) => [...model.nodes.keys(), ...changed.filter((id) => isFlowOf(model, id))];
  const [a, b] = [idsIn(before), idsIn(after)];
  const diagramOf = ({ bytes, model }: Version) => drawingOf(bytes, model, { withNotes: true });
  return {
    before: { diagram: await diagramOf(before), marks: marksOf(a, b, changed, "removed") },
    after: { diagram: await diagramOf(after), marks: marksOf(b, a, changed, "added") },
  };
}

const isFlowOf = ({ flows }: ProcessModel, id: string) => flows.some((flow) => flow.id === id);
