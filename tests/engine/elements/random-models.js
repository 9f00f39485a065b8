// Random well-formed models: a tree of blocks, each with one way in and one way out, so what it must do is known.

import fc from "fast-check";
import {
  approvers,
  boundary,
  catchEvent,
  element,
  errorEvent,
  exclusive,
  extensions,
  externalTask,
  flow,
  parallel,
  policy,
  serviceTask,
  timeDuration,
  userTask,
} from "../../support/models.js";
import {
  call,
  compensate,
  complex,
  endAt,
  escalation,
  file,
  handler,
  inclusive,
  link,
  message,
  node,
  path,
  process,
  signal,
  startAt,
  subProcess,
  task,
  terminate,
  text,
  throwEvent,
  times,
  undone,
} from "./drawing.js";

// An element's id tells whoever plays the model what to do with it.
export const isLeftAlone = (id) => id.startsWith("never");
export const isToBeRejected = (id) => id.startsWith("no");

/** Draws one scope. `runs` is how often the block in hand must run, and `expected` collects that for each element. */
class Sheet {
  parts = [];

  constructor(drawing) {
    this.drawing = drawing;
  }

  id = (prefix) => `${prefix}${this.drawing.ids++}`;

  /** Adds an element that must be entered `runs` times, and answers with it as a block. */
  add(prefix, runs, draw) {
    const id = this.id(prefix);
    this.parts.push(draw(id));
    this.drawing.expected[id] = runs;
    return { first: id, last: id };
  }

  connect = (from, to, condition) => this.parts.push(flow(from.last, to.first, condition));

  row(...blocks) {
    for (const [index, block] of blocks.slice(1).entries()) this.connect(blocks[index], block);
    return { first: blocks[0].first, last: blocks.at(-1).last };
  }

  draw = (block, runs) => kinds[block.kind](this, block, runs);
  mark = (runs) => this.add("mark", runs, (id) => node("task", id));

  /** The content of a scope of its own. `fill` answers with the block between its start and its end. */
  inner(runs, fill, ending) {
    const sheet = new Sheet(this.drawing);
    sheet.row(
      sheet.add("start", runs, startAt),
      fill(sheet),
      sheet.add("end", runs, (id) => endAt(id, ending)),
    );
    return sheet.parts;
  }

  scope = (block, runs, ending) => this.inner(runs, (sheet) => sheet.draw(block, runs), ending);

  /** An activity whose own visits are not counted, because a multi-instance activity has one more as a whole. */
  uncounted(draw) {
    const block = this.add("activity", 0, draw);
    delete this.drawing.expected[block.first];
    return block;
  }

  /** A split, branches and a join. Only the visits behind the join are counted. */
  branch(runs, split, join, branches) {
    const [from, to] = [this.add("split", runs, split), this.uncounted(join)];
    for (const { block, condition } of branches) {
      this.connect(from, block, condition);
      this.connect(block, to);
    }
    return this.row({ first: from.first, last: to.last }, this.mark(runs));
  }

  /** Goes on from a boundary event of `activity`, whose own way out is never taken. */
  leaveBy(activity, runs, definition) {
    this.row(
      activity,
      this.add("end", 0, (id) => element("endEvent", { id, "countersign:outcome": "completed" })),
    );
    const event = this.add("boundary", runs, (id) => boundary(id, activity.first, definition(id)));
    return { first: activity.first, last: event.last };
  }
}

const guarded = (sheet, { branches }, runs, isTaken) =>
  branches.map((each, index) => ({
    block: sheet.draw(each, isTaken(index) ? runs : 0),
    condition: `\${${isTaken(index)}}`,
  }));

const unguarded = (sheet, { branches }, runs) => branches.map((each) => ({ block: sheet.draw(each, runs) }));

const loopOf = ({ pick, flag }) => ({ count: pick % 3, loop: times(pick % 3, { sequential: flag }) });
const pause = ({ pick }) => ({ [`flowable:${["async", "asyncAfter", "asyncLeave"][pick % 3]}`]: true });

const leaves = {
  task: (sheet, _, runs) => sheet.add("task", runs, task),
  pausedTask: (sheet, block, runs) => sheet.add("task", runs, (id) => userTask(id, "ana", pause(block))),
  job: (sheet, block, runs) => sheet.add("job", runs, (id) => serviceTask(id, "${true}", pause(block))),
  external: (sheet, _, runs) => sheet.add("external", runs, (id) => externalTask(id, "work")),
  message: (sheet, _, runs) => sheet.add("message", runs, (id) => catchEvent(id, message(`${id}Name`))),
  timer: (sheet, _, runs) => sheet.add("timer", runs, (id) => catchEvent(id, timeDuration("P1D"))),
  vote: (sheet, { pick }, runs) =>
    sheet.add(pick % 3 ? "yes" : "no", runs, (id) =>
      node(
        "userTask",
        id,
        extensions(policy("all-pass", {}, { rejectionEndsRequest: false }), approvers("ana", "ben")),
      ),
    ),
  link(sheet, _, runs) {
    const from = sheet.add("link", runs, (id) => throwEvent(id, link(id)));
    return { first: from.first, last: sheet.add("link", runs, (id) => catchEvent(id, link(from.first))).last };
  },
  interrupted: (sheet, { flag }, runs) =>
    sheet.leaveBy(sheet.add("never", runs, task), runs, (id) => (flag ? message(`${id}Name`) : timeDuration("P1D"))),
};

const nests = {
  sequence: (sheet, { branches }, runs) => sheet.row(...branches.map((each) => sheet.draw(each, runs))),
  parallel: (sheet, block, runs) => sheet.branch(runs, parallel, parallel, unguarded(sheet, block, runs)),
  exclusive(sheet, block, runs) {
    const isTaken = (index) => index === block.pick % block.branches.length;
    return sheet.branch(runs, exclusive, exclusive, guarded(sheet, block, runs, isTaken));
  },
  inclusive(sheet, block, runs) {
    const mask = (block.pick % (2 ** block.branches.length - 1)) + 1;
    const isTaken = (index) => Boolean(mask & (1 << index));
    return sheet.branch(runs, inclusive, inclusive, guarded(sheet, block, runs, isTaken));
  },
  // A late branch may still run when a loop comes round again, so each is a scope that keeps its tokens apart.
  complex(sheet, { branches, pick }, runs) {
    const join = (id) => complex(id, `\${activationCount >= ${(pick % branches.length) + 1}}`);
    const apart = (each) => ({ block: sheet.add("sub", runs, (id) => subProcess(id, sheet.scope(each, runs))) });
    return sheet.branch(runs, parallel, join, branches.map(apart));
  },
  eventGateway(sheet, { branches }, runs) {
    const ways = branches.map((each, index) => {
      const event = sheet.add(index ? "never" : "message", index ? 0 : runs, (id) =>
        catchEvent(id, index === 1 ? timeDuration("P1D") : message(`${id}Name`)),
      );
      return { block: sheet.row(event, sheet.draw(each, index ? 0 : runs)) };
    });
    return sheet.branch(runs, (id) => node("eventBasedGateway", id), exclusive, ways);
  },
  subProcess(sheet, { branches: [body] }, runs) {
    const listening = sheet.id("handler");
    const unheard = handler("never", signal(`${listening}Name`), [endAt(`${listening}End`)]);
    const activity = sheet.add("sub", runs, (id) =>
      subProcess(id, sheet.scope(body, runs), unheard.replaceAll('"never', `"never${listening}`)),
    );
    sheet.row(
      sheet.add("never", 0, (id) => boundary(id, activity.first, timeDuration("P9D"))),
      sheet.add("end", 0, endAt),
    );
    return activity;
  },
  multiInstance(sheet, block, runs) {
    const { count, loop } = loopOf(block);
    return sheet.uncounted((id) => subProcess(id, loop, sheet.scope(block.branches[0], runs * count)));
  },
  call(sheet, block, runs) {
    const { count, loop } = block.pick > 3 ? loopOf(block) : { count: 1 };
    const key = sheet.id("called");
    const called = process(key, sheet.scope(block.branches[0], runs * count));
    sheet.drawing.called.push(called);
    return sheet.uncounted((id) => call(id, key, {}, loop));
  },
  standardLoop(sheet, { branches: [body] }, runs) {
    const loop = element("standardLoopCharacteristics", {}, text("loopCondition", "${loopCounter < 2}"));
    return sheet.uncounted((id) => subProcess(id, loop, sheet.scope(body, runs * 2)));
  },
  loop(sheet, { branches: [body] }, runs) {
    const name = sheet.id("passes");
    const set = (value) => (id) => serviceTask(id, `\${${value}}`, { "flowable:resultVariable": name });
    sheet.parts.push(element("dataObject", { id: name, name, itemSubjectRef: "long" }));
    const again = sheet.add("again", runs * 2, exclusive);
    const row = sheet.row(
      sheet.add("reset", runs, set("0")),
      again,
      sheet.draw(body, runs * 2),
      sheet.add("count", runs * 2, set(`${name} + 1`)),
      sheet.add("choice", runs * 2, exclusive),
    );
    const out = sheet.mark(runs);
    sheet.connect(row, again, `\${${name} < 2}`);
    sheet.connect(row, out, `\${${name} >= 2}`);
    return { first: row.first, last: out.last };
  },
  // These two cut short whatever still runs in their scope, so the body has a scope of its own to finish in.
  error(sheet, { branches: [body] }, runs) {
    const content = sheet.inner(runs, (inner) => besideIdleTask(inner, body, runs), errorEvent("failed"));
    const activity = sheet.add("sub", runs, (id) => subProcess(id, content));
    return sheet.leaveBy(activity, runs, () => errorEvent("failed"));
  },
  terminate(sheet, { branches: [body] }, runs) {
    const content = sheet.inner(runs, (inner) => besideIdleTask(inner, body, runs), terminate());
    return sheet.add("sub", runs, (id) => subProcess(id, content));
  },
  escalation(sheet, { branches: [body, side] }, runs) {
    const activity = sheet.add("sub", runs, (id) => subProcess(id, sheet.scope(body, runs, escalation(`${id}Code`))));
    const definition = escalation(`${activity.first}Code`);
    sheet.row(
      sheet.add("boundary", runs, (id) => boundary(id, activity.first, definition, { interrupting: false })),
      sheet.add("sub", runs, (id) => subProcess(id, sheet.scope(side, runs))),
      sheet.add("end", runs, endAt),
    );
    return activity;
  },
  compensation(sheet, { branches: [body] }, runs) {
    const fill = (inner) => {
      const done = inner.add("task", runs, task);
      inner.add("undo", runs, (id) => undone(done.first, task(id)));
      const undo = inner.add("throw", runs, (id) => throwEvent(id, compensate(done.first)));
      return inner.row(done, inner.draw(body, runs), undo);
    };
    return sheet.add("sub", runs, (id) => subProcess(id, sheet.inner(runs, fill)));
  },
};

function besideIdleTask(sheet, body, runs) {
  const fork = sheet.add("split", runs, parallel);
  // Whether it has opened by the time it is cut short depends on the dialect's order of work.
  const idle = sheet.id("never");
  sheet.parts.push(path(fork.first, task(idle)));
  return sheet.row(
    fork,
    sheet.add("sub", runs, (id) => subProcess(id, sheet.scope(body, runs))),
  );
}

const kinds = { ...leaves, ...nests };

function blocks(depth) {
  const of = (table, more) =>
    fc.record({ kind: fc.constantFrom(...Object.keys(table)), pick: fc.nat(6), flag: fc.boolean(), ...more });
  if (!depth) return of(leaves);
  const nest = of(nests, { branches: fc.array(blocks(depth - 1), { minLength: 2, maxLength: 3 }) });
  return depth > 2 ? nest : fc.oneof({ arbitrary: of(leaves), weight: 1 }, { arbitrary: nest, weight: 3 });
}

export const trees = blocks(3);

/** The file, and how often a request must enter each of its elements. */
export function drawTree(key, tree) {
  const drawing = { ids: 0, expected: {}, called: [] };
  const main = process(key, new Sheet(drawing).scope(tree, 1));
  return { xml: file(main, ...drawing.called), expected: drawing.expected };
}
