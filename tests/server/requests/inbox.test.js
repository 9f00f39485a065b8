import { expect, test } from "vitest";
import { problemOf, useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";

onEachDatabase((database) => {
  // Three calls share each instant, so that pages also break inside a tie.
  let calls = 0;
  const now = () => new Date(Date.UTC(2031, 0, 1, 0, Math.floor(calls++ / 3)));
  const api = useApi(database, { ana: { groups: ["legal"] } }, { now });

  test("pages hold held and offered tasks, newest first, and skip none while the list changes", async () => {
    const keys = [
      await api.publish(straight("held", userTask("check", "ana"))),
      await api.publish(straight("offered", userTask("check", undefined, { "flowable:candidateGroups": "legal" }))),
    ];
    const newestFirst = [];
    for (let index = 0; index < 12; index++) newestFirst.unshift((await api.start(keys[index % 2])).id);

    const pages = [];
    for (let after = ""; after !== null; ) {
      const { items, next } = (await api.get("ana", `/inbox?limit=4${after && `&after=${after}`}`)).body;
      pages.push(items.map(({ requestId }) => requestId));
      await api.post("ana", `/tasks/${items.at(-1).id}/complete`);
      await api.start("held");
      after = next;
    }
    expect(pages).toEqual([0, 4, 8].map((from) => newestFirst.slice(from, from + 4)));
  });

  test.each(["limit=0", "limit=501", "limit=many", "after=yesterday", "after=1_%00"])(
    "%s is refused",
    async (query) => {
      expect(await problemOf(api.get("ana", `/inbox?${query}`))).toBe("400 invalid-input");
    },
  );
});
