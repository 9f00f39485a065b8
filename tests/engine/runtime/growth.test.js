// Models whose data grows as they loop. Each would use up the memory long before it had used up its moves.
import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { growing, looping, setting } from "../../support/growing-models.js";
import { element, straight, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

onDatabase((database) => {
  const office = useOffice(database);

  test.each(growing.filter(({ isLarge }) => !isLarge))("$name is refused", async ({ model, variables, cause }) => {
    expect((await refusalOf(office.start(model, variables))).message).toMatch(cause);
  });

  test("a loop may work a large value over many times, if it keeps one", async () => {
    const model = looping("modest", "${execution.setVariable('y', x.concat(i))}", "${i < 80}");
    const story = await office.start(model, { x: "a".repeat(900_000), i: 0 });
    expect((await story.variables()).y).toHaveLength(900_002);
  });

  test("a long name on each of many tasks is refused", async () => {
    const many = element("multiInstanceLoopCharacteristics", {}, element("loopCardinality", {}, "1000"));
    const model = straight("named", userTask("read", "ana", { name: "${x}" }, many));
    const refusal = await refusalOf(office.start(model, { x: "a".repeat(900_000) }));
    expect(refusal).toMatchObject({ code: "limit-reached", limit: 50_000_000 });
  });

  test("an item of a list counts towards what callers may bring", async () => {
    const model = straight("lists", userTask("read", "ana"));
    const refusal = await refusalOf(office.start(model, { x: Array(950_000).fill(0) }));
    expect(refusal.message).toMatch("at most 20000000 characters in all");
  });

  test("a stored request whose variables are past the limits still opens, and runs to its end", async () => {
    const model = straight("old", userTask("read", "ana"), setting("count", "${execution.setVariable('n', x.size())}"));
    const story = await office.start(model, { x: [] });
    await database.sql`update variable set text = ${`[${"0,".repeat(2_000_000)}1.${"0".repeat(500)}]`} where root_id = ${story.id} and name = 'x'`;
    office.remembered.forget(story.id);
    await story.complete("ana");
    expect(await story.read()).toMatchObject({ status: "completed", variables: { n: 2_000_001n } });
  });
});
