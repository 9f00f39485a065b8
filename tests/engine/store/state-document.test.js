import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, element, end, loop, parallel, policy, start, step, userTask } from "../../support/models.js";
import { useOffice } from "../../support/office.js";

/** Every key of the document, with the keys that lead to it. */
const pathsIn = (value, path = "") =>
  Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, item]) =>
    Array.isArray(value) ? pathsIn(item, path) : [`${path}${key}`, ...pathsIn(item, `${path}${key}.`)],
  );

// Within each instance of the loop, one path ends with a verdict while the other waits.
const inner = [
  [
    element("startEvent", { id: "begin" }),
    parallel("fork"),
    step("second", policy("all-pass")),
    userTask("note", "${user}"),
  ],
  chain("begin", "fork", "second"),
  chain("fork", "note"),
];
const model = bpmn(
  "format",
  [start(), step("first", policy("all-pass")), userTask("check", "cy"), end()],
  element("subProcess", { id: "each" }, loop("clerks", { sequential: true }), inner),
  chain("start", "first", "check", "each", "end"),
);

onDatabase((database) => {
  const office = useOffice(database);

  test("a path's verdicts and visits are stored under the keys of format 1, and read from them", async () => {
    const request = await office.start(model, { users: ["ana"], clerks: ["dee", "eve"] });
    await request.approve("ana");
    await request.complete("cy");
    await request.approve("ana");
    await request.complete("dee");
    await request.approve("ana");
    const [{ state }] = await database.sql`select state from instance where id = ${request.id}`;
    const paths = pathsIn(state.tokens);
    expect(state.format).toBe(1);
    expect(paths).toEqual(
      expect.arrayContaining(["carried", "carriedIn", "gathered", "trail.carried", "loop.carried"]),
    );
    expect(paths.filter((path) => /verdicts|visits/i.test(path))).toEqual([]);

    const { instance } = await office.reader.whole(request.id);
    const read = pathsIn(instance.state.tokens);
    expect(read).toEqual(
      expect.arrayContaining(["verdicts", "verdictsOnEntry", "innerVerdicts", "visits.verdicts", "loop.verdicts"]),
    );
    expect(read.filter((path) => /carried|gathered|trail/.test(path))).toEqual([]);
  });
});
