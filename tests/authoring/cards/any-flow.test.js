import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { blankApproval, blankDesign } from "../../../authoring/cards/blanks.ts";
import { cardsIn, isStep } from "../../../authoring/cards/design.ts";
import { problemsOf } from "../../../authoring/cards/problems.ts";
import { readDesign } from "../../../authoring/cards/read/read.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { outcomeNameOf } from "../../../engine/model/answers.ts";
import { descendants, parseXmlText } from "../../../engine/xml/document.ts";
import { attribute } from "../../../engine/xml/namespaces.ts";
import { useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { Story } from "../../support/office.js";
import { read } from "../../support/reading.js";
import { designs, entries, groups } from "./random-designs.js";

const seed = Number(process.env.SEED ?? 6);
const runs = (count) => ({ seed, numRuns: count * Number(process.env.TIMES ?? 1) });

test("any flow of cards passes the checks, and reopens to the same cards", () => {
  const property = fc.property(designs, (design) => {
    const xml = writeDesign(design);
    // Random rules can shadow each other, and a branch can approve beside a parallel vote. Both warnings are then true.
    expect(problemsOf(design).filter(({ kind }) => kind !== "cuts")).toEqual([]);
    expect(read(xml).findings.filter(({ rule }) => rule !== "flow-never-taken")).toEqual([]);
    expect(readDesign(xml)).toEqual({ design });
  });
  fc.assert(property, runs(100));
});

test("its diagram draws everything, and nothing lies on anything else", () => {
  const numbers = (element) => Object.fromEntries(element.attributes.map(({ name, value }) => [name, Number(value)]));
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const touches = ({ x, y }, box) => overlap({ x: x - 1, y: y - 1, width: 2, height: 2 }, box);
  const property = fc.property(designs, (design) => {
    const all = descendants(parseXmlText(writeDesign(design)).root);
    const named = (wanted) => all.filter(({ name }) => name === wanted);
    const drawn = new Map(
      [...named("BPMNShape"), ...named("BPMNEdge")].map((each) => [attribute(each, "bpmnElement"), each]),
    );
    const elements = named("process")[0].children.flatMap((each) => attribute(each, "id") ?? []);
    expect([...drawn.keys()].sort()).toEqual(elements.sort());

    const boxes = named("Bounds").map(numbers);
    const faults = boxes.filter((box) => box.y < 0 || boxes.some((other) => other !== box && overlap(box, other)));
    for (const flow of named("sequenceFlow")) {
      const points = drawn
        .get(attribute(flow, "id"))
        .children.filter(({ name }) => name === "waypoint")
        .map(numbers);
      const [from, to] = ["sourceRef", "targetRef"].map((end) => numbers(drawn.get(attribute(flow, end)).children[0]));
      const lines = points.slice(1).map(({ x, y }, index) => ({
        ...{ x: Math.min(x, points[index].x), width: Math.abs(x - points[index].x) },
        ...{ y: Math.min(y, points[index].y), height: Math.abs(y - points[index].y) },
      }));
      if (!touches(points[0], from) || !touches(points.at(-1), to)) faults.push(points);
      faults.push(...lines.filter((line) => (line.width && line.height) || boxes.some((box) => overlap(line, box))));
    }
    expect(faults).toEqual([]);
  });
  fc.assert(property, runs(40));
});

/** Whether a clause holds, worked out from the entries and not from its expression. */
function holds({ field, test, value }, form) {
  const entry = field === "period.days" ? Number(form.period.end.slice(-2)) : form[field];
  const difference = Number(entry) - Number(value);
  const [isEqual, has] = [entry === value, Boolean(entry?.includes?.(value))];
  return {
    ...{ "at-least": difference >= 0, above: difference > 0, "at-most": difference <= 0, below: difference < 0 },
    ...{ exactly: difference === 0, "other-than": difference !== 0, is: isEqual, "is-not": !isEqual },
    ...{ equals: isEqual, differs: !isEqual, contains: has, lacks: !has, from: entry >= value, before: entry < value },
    ...{ yes: entry === true, no: entry === false, filled: entry !== null, empty: entry === null },
  }[test];
}

/** The cards that a request should reach, and each way in which it should end early. */
function expectedOf(cards, form, choose, path = { reached: [], endings: [] }) {
  for (const card of cards) {
    path.reached.push(card);
    const fits = ({ rule }) => !rule.length || rule.some((group) => group.every((clause) => holds(clause, form)));
    const before = path.endings.length;
    if ((card.kind === "approval" || card.kind === "call") && choose.rejects(card)) path.endings.push("rejected");
    const taken = { parallel: card.branches, condition: [card.branches?.find(fits)], handling: [choose.outcome(card)] };
    for (const branch of (taken[card.kind] ?? []).filter(Boolean)) {
      const { length } = path.endings;
      expectedOf(branch.cards, form, choose, path);
      if (branch.ends && path.endings.length === length) path.endings.push(branch.ends);
    }
    if (path.endings.length > before) break;
  }
  return path;
}

onDatabase((database) => {
  const clock = movableClock();
  const groupsOf = (id) => Object.keys(groups).filter((group) => groups[group].includes(id));
  const people = Object.fromEntries(["ana", "ben", "cy"].map((id) => [id, { groups: groupsOf(id) }]));
  const api = useApi(database, { ...people, boss: { managerId: "ana" }, rita: { managerId: "boss" } }, { clock });
  const deploy = (design) => api.context.engine.deploy({ bytes: Buffer.from(writeDesign(design)) });
  beforeAll(() => {
    const cards = [{ ...blankApproval("Callee"), id: "inner", approvers: [{ kind: "person", id: "boss" }] }];
    return deploy({ ...blankDesign("Callee"), key: "callee", cards });
  });

  test("a request takes the way that its cards say, to the end that they say", async () => {
    const { engine } = api.context;
    const endings = new Set();
    const property = fc.asyncProperty(designs, entries, fc.nat(), async (design, form, luck) => {
      const all = cardsIn(design.cards);
      const choose = {
        rejects: (card) => luck % 3 === 0 && all.filter(({ kind }) => kind === "approval").at(luck % 2) === card,
        outcome: (card) => card.branches?.[(luck + all.indexOf(card)) % card.branches.length],
      };
      await deploy(design);
      const story = new Story(engine, (await engine.start({ process: "random", actor: { id: "rita" }, form })).id);
      for (let moves = 0; (await story.status()) === "running"; moves++) {
        expect(moves, "moves").toBeLessThan(300);
        const open = (await story.read()).tasks.filter(({ state }) => state === "open");
        const task = open[luck % open.length];
        if (!task) {
          clock.move("P2D");
          await engine.runDueJobs();
          continue;
        }
        const card = all.find(({ id }) => id === task.step) ?? { kind: "approval" };
        const { candidateUsers, candidateGroups } = await api.context.prisma.task.findUnique({
          where: { id: task.id },
        });
        const actor = {
          id: task.assignee ?? candidateUsers[0] ?? groups[candidateGroups[0]][0],
          groups: candidateGroups,
        };
        const outcome = choose.outcome(card);
        const action = card.kind === "handling" ? "complete" : choose.rejects(card) ? "reject" : "approve";
        await engine.decide({
          taskId: task.id,
          actor,
          action,
          form: outcome ? { [outcomeNameOf(card)]: outcome.id } : {},
        });
      }

      const { reached, endings: early } = expectedOf(design.cards, form, choose);
      const entered = new Set((await story.events("element-entered")).map(({ element }) => element));
      const [were, should] = [all.filter(({ id }) => entered.has(id)), reached].map((cards) =>
        cards.map(({ id }) => id),
      );
      // An early end cuts parallel branches short.
      expect(should).toEqual(early.length ? expect.arrayContaining(were) : were);
      const isVoted = reached.some(({ kind }) => kind === "approval" || kind === "call");
      expect(early.length ? early : [isVoted ? "approved" : "completed"]).toContain(await story.status());
      const { tasks } = await story.read();
      expect(tasks.filter(({ state }) => state === "open" || state === "waiting")).toEqual([]);
      for (const { step, name } of tasks)
        expect(name).toBe(all.filter(isStep).find(({ id }) => id === step)?.name ?? "Callee");
      endings.add(await story.status());
    });
    await fc.assert(property, runs(25));
    expect([...endings].sort()).toEqual(["approved", "completed", "rejected"]);
  });
});
