import type { Markup } from "../../../engine/xml/markup.ts";

// Draws the cards from left to right. A split's first path stays on its line, and each other one runs below the last.

export interface Node {
  id: string;
  markup: Markup;
}

export interface Path {
  id: string;
  label: string;
  condition?: string;
  blocks: Block[];
  /** In place of the way to the join. */
  end?: Node;
}

export type Block = Node | { split: Node; join: Node; paths: Path[] };

type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };

export interface Drawing {
  shapes: { node: Node; box: Box; label?: Box }[];
  edges: { source: Node; target: Node; path?: Path; points: Point[]; label?: Box }[];
}

const gap = 60;
/** bpmn-js wraps a label at this width. */
const labelWidth = 90;
const lineHeight = 14;
const rowGap = 30;

function sizeOf({ markup: { tag } }: Node) {
  if (tag.endsWith("Event")) return { width: 36, height: 36 };
  return tag.endsWith("Gateway") ? { width: 50, height: 50 } : { width: 120, height: 80 };
}

/** An estimate that errs on the tall side. A Chinese character is as wide as two letters. */
function heightOf(text: string): number {
  const letters = [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 2 : 1), 0);
  return Math.ceil(letters / 12) * lineHeight;
}

/** Only activities have their names inside. */
const captionOf = ({ markup }: Node) =>
  (/(Event|Gateway)$/.test(markup.tag) && String(markup.attributes.name ?? "")) || "";

/** How far something reaches to the right of its start, and above and below its line. */
interface Extent {
  width: number;
  above: number;
  below: number;
}

function extentOf(blocks: Block[]): Extent {
  const extents = blocks.map((block): Extent => {
    if ("paths" in block) return splitOf(block).extent;
    const { width, height } = sizeOf(block);
    return { width, above: height / 2 + heightOf(captionOf(block)) + 6, below: height / 2 };
  });
  return {
    width: extents.reduce((sum, { width }) => sum + width + gap, 0),
    above: Math.max(0, ...extents.map(({ above }) => above)),
    below: Math.max(0, ...extents.map(({ below }) => below)),
  };
}

const contentOf = ({ blocks, end }: Path) => (end ? [...blocks, end] : blocks);

function splitOf({ split, join, paths }: Extract<Block, { paths: Path[] }>) {
  const lead = paths.some(({ label }) => label) ? labelWidth + 60 : gap;
  const gateway = extentOf([split]);
  let bottom = 0;
  const rows = paths.map((path, index) => {
    const inner = extentOf(contentOf(path));
    const above = Math.max(inner.above, heightOf(path.label) + 6);
    const offset = index ? bottom + rowGap + above : 0;
    bottom = offset + Math.max(inner.below, gateway.below);
    return { path, offset, above, width: inner.width };
  });
  const width = sizeOf(split).width + lead + Math.max(...rows.map((row) => row.width)) + sizeOf(join).width;
  return { lead, rows, extent: { width, above: Math.max(gateway.above, rows[0]?.above ?? 0), below: bottom } };
}

/** Where a flow leaves from. */
interface Tail {
  source: Node;
  points: Point[];
  path?: Path;
  label?: Box;
}

export function layOut(blocks: Block[]): Drawing {
  const drawing: Drawing = { shapes: [], edges: [] };

  function place(node: Node, x: number, y: number): Tail {
    const { width, height } = sizeOf(node);
    const box = { x, y: y - height / 2, width, height };
    const tall = heightOf(captionOf(node));
    const label = { x: x + (width - labelWidth) / 2, y: box.y - tall - 6, width: labelWidth, height: tall };
    drawing.shapes.push({ node, box, label: tall ? label : undefined });
    return { source: node, points: [{ x: x + width, y }] };
  }

  const connect = (tail: Tail | undefined, target: Node, ...points: Point[]) =>
    tail && drawing.edges.push({ ...tail, target, points: [...tail.points, ...points] });

  function placeAll(sequence: Block[], left: number, y: number, from?: Tail): Tail | undefined {
    let [x, tail] = [left, from];
    for (const block of sequence) {
      connect(tail, "paths" in block ? block.split : block, { x, y });
      tail = "paths" in block ? placeSplit(block, x, y) : place(block, x, y);
      x += extentOf([block]).width;
    }
    return tail;
  }

  function placeSplit(block: Extract<Block, { paths: Path[] }>, x: number, y: number): Tail {
    const { split, join } = block;
    const { lead, rows, extent } = splitOf(block);
    const { width: size } = sizeOf(split);
    const joinX = x + extent.width - size;
    const straight = place(split, x, y);
    for (const { path, offset } of rows) {
      const line = y + offset;
      const down = [y + size / 2, line].map((to) => ({ x: x + size / 2, y: to }));
      const height = heightOf(path.label);
      const label = height ? { x: x + size + 20, y: line - height - 6, width: labelWidth, height } : undefined;
      const from = { source: split, points: offset ? down : straight.points, path, label };
      const tail = placeAll(contentOf(path), x + size + lead, line, from);
      const up = [line, y + size / 2].map((to) => ({ x: joinX + size / 2, y: to }));
      if (!path.end) connect(tail, join, ...(offset ? up : [{ x: joinX, y }]));
    }
    return place(join, joinX, y);
  }

  placeAll(blocks, 60, extentOf(blocks).above + 60);
  return drawing;
}
