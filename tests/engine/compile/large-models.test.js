import { expect, test } from "vitest";
import { limits } from "../../../engine/base/limits.ts";
import { createHost } from "../../../engine/host.ts";
import { onDatabase } from "../../support/databases.js";
import { forked, gated, goingBack, times, withMarkup } from "../../support/large-models.js";
import { element, extensions, field, form, start, stepSettings, straight, userTask } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { errorsIn } from "../../support/reading.js";

/** Reads with so much effort allowed, in place of the usual. */
function errorsWithin(effort, file) {
  const usual = limits.analysisEffort;
  limits.analysisEffort = effort;
  try {
    return errorsIn(file);
  } finally {
    limits.analysisEffort = usual;
  }
}

const steps = 600;
const asking = (id, index) =>
  userTask(id, "ana", {}, extensions(index % 2 ? field("approved", "boolean") : field("colour")));

test.each([
  ["steps that can go back", goingBack(steps)],
  ["steps that each have a yes of their own", gated(steps, (index) => ["stopped", `\${!ok${index}}`])],
  ["steps that each ask something else", gated(steps, (index) => ["stopped", `\${colour${index} == 'red'}`])],
  [
    "answers between approvals",
    gated(steps, (index) => ["s0", index % 2 ? "${!approved}" : "${colour == 'red'}"], asking),
  ],
  ["flows on one variable", forked(steps, (index) => `\${amount == ${index}}`)],
  ["flows on a variable each", forked(steps, (index) => `\${flag${index}}`)],
  ["steps of the requester's", straight("own", ...times(steps, (index) => userTask(`s${index}`, "${initiator}")))],
  [
    "steps that hide a field",
    straight(
      "hiding",
      ...times(steps, (index) =>
        userTask(`s${index}`, "ana", {}, extensions(stepSettings({ fields: [{ name: "pay", access: "hidden" }] }))),
      ),
    ).replace(start(), start(form({ name: "pay", type: "text" }))),
  ],
])("600 %s are read with less effort for each than one search of the model takes", (_, file) => {
  expect(errorsWithin(steps * 900, file)).toEqual([]);
});

test("a file that takes more effort than is allowed is refused", () => {
  expect(errorsWithin(100, goingBack(5))).toMatchObject([
    { rule: "too-large", message: expect.stringMatching("Split it") },
  ]);
});

const manyElements = "<x:a/>".repeat(limits.xmlElements);
const attributes = (count) => times(count, (index) => `a${index}="a"`).join(" ");
const withForm = (json) => straight("asking").replace(start(), start(element("countersign:form", {}, json)));

test.each([
  ["elements", withMarkup(manyElements), "100000 XML elements"],
  ["elements behind a quote", withMarkup(`<?note " ?>${manyElements}<?note " ?>`), "100000 XML elements"],
  ["attributes on one element", withMarkup(`<x:a ${attributes(501)}/>`), "500 attributes and namespaces"],
  ["attributes", withMarkup(`<x:a ${attributes(500)}/>`.repeat(500)), "250000 attributes"],
  [
    "steps",
    straight("long", ...times(20_000, (index) => element("task", { id: `t${index}` }))),
    "more than 20000 steps",
  ],
  ["symbols", forked(500, () => `\${${"a+".repeat(280)}a > 1}`), "more than 250000 names, values and signs"],
  ["items in a form", withForm(`{"fields": [${"{},".repeat(250_000)}{}]}`), "more than 250000 items"],
  ["digits in a bound", withForm(`{"fields": [{"min": "${"9".repeat(200)}"}]}`), "more than 100 digits"],
])("a file with too many %s is refused", (_, file, cause) => {
  expect(errorsIn(file)).toMatchObject([{ rule: "too-large", message: expect.stringContaining(cause) }]);
});

test("a prefix holds inside the element that declares it, and no further", () => {
  const [inner, after] = ['<x:a xmlns:y="urn:y" xmlns:x="urn:other"><y:b/></x:a>', "<x:a/>"];
  expect(errorsIn(withMarkup(inner + after))).toEqual([]);
  expect(errorsIn(withMarkup(`${inner}<y:b/>`))[0].message).toMatch("has no xmlns:y declaration");
});

onDatabase((database) => {
  const office = useOffice(database);

  test("files that are published together are counted together", async () => {
    const file = (key) => forked(250, () => `\${${"a+".repeat(280)}a > 1}`).replace('"forked"', `"${key}"`);
    const resources = ["one", "two"].map((name) => ({ name, bytes: Buffer.from(file(name)), isModel: true }));
    const read = await createHost({ sql: database.sql }).deployments.read({ resources });
    expect(read.map(({ findings }) => findings.some(({ rule }) => rule === "too-large"))).toEqual([false, true]);
  });

  test("a stored version that is past the limits still runs", async () => {
    const [{ definitionId }] = (await office.deploy(withMarkup(""))).processes;
    await database.sql`update resource set bytes = ${Buffer.from(withMarkup(`<x:a ${attributes(600)}/>`))}
      where id = (select resource_id from definition where id = ${definitionId})`;
    const { id } = await office.engine.start({ process: "marked" });
    expect((await office.engine.request(id)).tasks).toMatchObject([{ step: "read", state: "open" }]);
  });
});
