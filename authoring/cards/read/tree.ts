import { outcomeNameOf } from "../../../engine/model/answers.ts";
import { outcomeCodec } from "../../../engine/model/extensions/attributes.ts";
import type { XmlElement } from "../../../engine/xml/document.ts";
import { attribute, children, isVendor } from "../../../engine/xml/namespaces.ts";
import { expressionOf, ruleOf } from "../conditions.ts";
import { type Branch, type Card, type Condition, designLimits, type Handling } from "../design.ts";
import { formOf } from "../subjects.ts";
import { readCard } from "./cards.ts";
import { Obstructed, type Source } from "./source.ts";

/** Where a run of cards stops: at a node that other sequence flows reach too, at a join, or at an end. */
interface Stop {
  node: XmlElement;
  /** How many of the node's incoming sequence flows come from this run. Hand-written files merge with no gateway. */
  flows: number;
}

const isGateway = ({ name }: XmlElement) => name.endsWith("Gateway");
const isTerminate = (node: XmlElement) => children(node, "terminateEventDefinition").length > 0;
const isEnd = ({ name }: XmlElement) => name === "endEvent";

/** Finds the tree of cards in a process whose splits each come together again, in the order that they were made. */
export class TreeReader {
  readonly #source: Source;
  readonly #nodes: Map<string, XmlElement>;
  readonly #flows = { sourceRef: new Map<string, XmlElement[]>(), targetRef: new Map<string, XmlElement[]>() };
  readonly #visited = new Set<XmlElement>();

  constructor(source: Source, process: XmlElement) {
    this.#source = source;
    this.#nodes = new Map(process.children.map((node) => [attribute(node, "id") ?? "", node]));
    for (const flow of children(process, "sequenceFlow")) {
      for (const [end, flows] of Object.entries(this.#flows)) {
        const id = source.text(flow, end);
        const here = flows.get(id) ?? [];
        here.push(flow);
        flows.set(id, here);
      }
    }
  }

  read(start: XmlElement): Card[] {
    const { cards, stop } = this.#run(this.#after(this.#source.take(start)), 0);
    if (!isEnd(stop.node) || isTerminate(stop.node)) throw new Obstructed("shape", stop.node);
    return cards;
  }

  #at(end: "sourceRef" | "targetRef", node: XmlElement): XmlElement[] {
    return this.#flows[end].get(attribute(node, "id") ?? "") ?? [];
  }

  #follow(flow: XmlElement): Stop {
    const node = this.#nodes.get(attribute(this.#source.take(flow), "targetRef") ?? "");
    if (!node) throw new Obstructed("shape", flow);
    return { node, flows: 1 };
  }

  #after(node: XmlElement): Stop {
    const [flow, second] = this.#at("sourceRef", node);
    if (!flow || second) throw new Obstructed("shape", node);
    return this.#follow(flow);
  }

  #isJoin(node: XmlElement): boolean {
    return isGateway(node) && this.#at("sourceRef", node).length === 1;
  }

  #visit(node: XmlElement): void {
    if (this.#visited.has(node)) throw new Obstructed("shape", node);
    this.#visited.add(this.#source.take(node));
  }

  #run(first: Stop, depth: number): { cards: Card[]; stop: Stop } {
    const cards: Card[] = [];
    let stop = first;
    for (;;) {
      const { node, flows } = stop;
      if (isEnd(node)) this.#source.take(node);
      if (isEnd(node) || this.#isJoin(node) || flows < this.#at("targetRef", node).length) return { cards, stop };
      this.#visit(node);
      if (isGateway(node)) {
        const split = this.#split(node, depth);
        const previous = cards.at(-1);
        const merged =
          previous?.kind === "handling" && split.card.kind === "condition" && withOutcomes(previous, split.card);
        cards.splice(merged ? -1 : cards.length, 1, merged || split.card);
        stop = split.stop;
      } else {
        cards.push(readCard(this.#source, node));
        stop = this.#after(node);
      }
    }
  }

  #split(gateway: XmlElement, depth: number): { card: Card; stop: Stop } {
    const flows = this.#at("sourceRef", gateway);
    if (depth >= designLimits.depth || flows.length > designLimits.branches) throw new Obstructed("size", gateway);
    const isParallel = gateway.name === "parallelGateway";
    const fallback = isParallel ? undefined : this.#source.text(gateway, "default");
    const isDefault = (flow: XmlElement) => attribute(flow, "id") === fallback;
    if (!flows.length) throw new Obstructed("shape", gateway);
    if (!isParallel && !flows.some(isDefault)) throw new Obstructed("default", gateway);
    const ordered = isParallel ? flows : [...flows.filter((flow) => !isDefault(flow)), ...flows.filter(isDefault)];
    const paths = ordered.map((flow) => this.#branch(flow, !isParallel && !isDefault(flow), depth));

    const stops = paths.flatMap(({ branch, stop }) => (branch.ends ? [] : stop));
    const [{ node } = { node: gateway }] = stops;
    const meet = (stop: Stop) => !isTerminate(stop.node) && (stop.node === node || (isEnd(stop.node) && isEnd(node)));
    const arrived = stops.reduce((sum, stop) => sum + stop.flows, 0);
    const isOwnJoin =
      this.#isJoin(node) && node.name === gateway.name && arrived === this.#at("targetRef", node).length;
    // A parallel join counts tokens against its flows, so each branch must reach it by exactly one.
    if (!stops.every(meet) || (isParallel && !(isOwnJoin && arrived === stops.length)))
      throw new Obstructed("shape", gateway);
    if (isOwnJoin) this.#visit(node);
    const titled = { id: this.#source.text(gateway, "id"), name: this.#source.text(gateway, "name") };
    return {
      card: { kind: isParallel ? "parallel" : "condition", ...titled, branches: paths.map(({ branch }) => branch) },
      stop: isOwnJoin ? this.#after(node) : { node, flows: arrived },
    };
  }

  #branch(flow: XmlElement, isConditional: boolean, depth: number): { branch: Branch; stop: Stop } {
    const source = this.#source;
    const condition = isConditional ? (source.child(flow, "conditionExpression")?.text ?? "") : undefined;
    const rule = condition === undefined ? [] : ruleOf(condition);
    if (!rule || rule.flat().length > designLimits.clauses) throw new Obstructed("condition", flow, condition?.trim());
    const id = source.text(flow, "id");
    if (!id) throw new Obstructed("setting", flow, "id");
    const { cards, stop } = this.#run(this.#follow(flow), depth + 1);
    const ends = isConditional && isTerminate(stop.node) ? this.#ending(stop.node) : undefined;
    return { branch: { id, name: source.text(flow, "name"), rule, cards, ...(ends && { ends }) }, stop };
  }

  #ending(end: XmlElement): Branch["ends"] {
    const source = this.#source;
    const outcome = source.ownAttribute(end, outcomeCodec);
    const endsAll = source.has(source.child(end, "terminateEventDefinition"), "terminateAll", "true", isVendor);
    if (endsAll ? outcome === "rejected" : outcome === "approved" || outcome === "completed")
      return outcome as Branch["ends"];
    throw new Obstructed("element", end, "terminateEventDefinition");
  }
}

/** The handling with this condition as its outcomes, if writing that gives the same form and the same routes. */
function withOutcomes(handling: Handling, { name, branches }: Condition): Handling | undefined {
  const [first, ...fields] = handling.fields;
  const others = branches.slice(0, -1);
  const outcomes = [...branches.slice(-1), ...others].map((branch, index) => ({
    ...branch,
    rule: [],
    name: first?.options?.[index]?.label ?? "",
  }));
  const merged = { ...handling, fields, question: first?.label ?? "", branches: outcomes };
  const isRoute = ({ id, rule }: Branch) =>
    expressionOf(rule) === expressionOf([[{ field: outcomeNameOf(handling), test: "is", value: id }]]);
  const isSame = !handling.branches.length && JSON.stringify(formOf(merged)[0]) === JSON.stringify(first);
  // Whitespace, and what XML cannot hold, differ between an attribute and the form's JSON.
  const bare = (text = "") => text.toWellFormed().replace(/[\s\p{C}]/gu, "");
  const labels = [name, ...[...branches.slice(-1), ...others].map((branch) => branch.name)];
  const isWorded = [merged.question, ...outcomes.map((each) => each.name)].every(
    (text, index) => bare(text) === bare(labels[index]),
  );
  return isSame && isWorded && others.every(isRoute) ? merged : undefined;
}
