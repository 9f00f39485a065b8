import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { committee, policy, stepSettings } from "../../support/models.js";
import { useOffice } from "../../support/office.js";
import { admin, codeOf, voting } from "./support.js";

const users = ["ana", "ben", "cy", "dee"];
const half = ["percentage", { share: "1/2" }];
const weights = [{ person: "ana", weight: 3 }];

onDatabase((database) => {
  const office = useOffice(database);

  // Each vote is a name with + or -. The step must decide at the last of them, and not before.
  test.each([
    ["a heavy seat passes alone", half, { weights }, "ana+", "accepted"],
    ["the light ones reach half together", half, { weights }, "ana- ben+ cy+ dee+", "accepted"],
    ["weight puts it out of reach", half, { weights }, "ana- ben-", "rejected"],
    ["a count ignores weights", ["count", { count: 2 }], { weights }, "ana+ ben+", "accepted"],
    ["a ratio outlives its first no", half, {}, "ana- ben+ cy+", "accepted"],
    ["a veto ends it at once", half, { veto: ["dee"] }, "ana+ dee-", "rejected"],
    ["nobody waits for a veto", half, { veto: ["dee"] }, "ana+ ben+", "accepted"],
    ["anyone's veto", half, { veto: "anyone" }, "cy-", "rejected"],
    ["everyone is heard before a yes", half, { hearEveryone: true }, "ana+ ben+ cy- dee-", "accepted"],
    ["everyone is heard before a no", ["all-pass"], { hearEveryone: true }, "ana- ben+ cy+ dee+", "rejected"],
    ["a veto does not wait for everyone", half, { hearEveryone: true, veto: ["cy"] }, "ana+ ben+ cy-", "rejected"],
    ["a first response of yes", ["first-response"], {}, "cy+", "accepted"],
    ["a first response of no", ["first-response"], {}, "cy-", "rejected"],
  ])("%s", async (_, [name, settings], step, votes, verdict) => {
    const request = await office.start(voting(name, settings, step), { users });
    for (const vote of votes.split(" ")) {
      expect(await request.verdicts()).toEqual([]);
      await request[vote.endsWith("+") ? "approve" : "reject"](vote.slice(0, -1));
    }
    expect(await request.verdicts()).toEqual([verdict]);
  });

  test("weight and veto move with the seat, which cannot be removed", async () => {
    const model = voting(...half, { weights, veto: ["ben"] });
    const [heavy, vetoed] = [await office.start(model, { users }), await office.start(model, { users })];
    await heavy.act("ana", "transfer", { to: "eve" });
    await heavy.approve("eve");
    await vetoed.act("ben", "transfer", { to: "eve" });
    expect(await codeOf(vetoed.act(admin, "remove", { of: "eve", comment: "in the way" }))).toBe("cannot-remove");
    await vetoed.reject("eve");
    expect([await heavy.verdicts(), await vetoed.verdicts()]).toEqual([["accepted"], ["rejected"]]);
  });

  test("in order, seats with a veto go first", async () => {
    const request = await office.start(voting("count", { count: 1 }, { veto: ["dee"] }, { sequential: true }), {
      users,
    });
    expect(await request.open()).toEqual(["vote: dee"]);
  });

  test.each([false, true])(
    "a vote writes no more among 2,000 seats than among 20 (in order: %s)",
    async (sequential) => {
      const written = async (length) => {
        const request = await office.start(voting(...half, {}, { sequential }), {
          users: Array.from({ length }, (_, index) => `p${index}`),
        });
        await request.approve("p0");
        const { sql } = database;
        const [{ xmin, tokens }] =
          await sql`select xmin::text, jsonb_array_length(state->'tokens') as tokens from instance where id = ${request.id}`;
        const rows = (table) => sql`select from ${sql(table)} where root_id = ${request.id} and xmin::text = ${xmin}`;
        return {
          tokens,
          tasks: (await rows("task")).length,
          seats: (await rows("seat")).length,
          variables: (await rows("variable")).length,
        };
      };
      const few = await written(20);
      expect(few.seats).toBe(sequential ? 2 : 1);
      expect(await written(2000)).toEqual(few);
    },
  );

  test("the first response cannot also hear everyone", async () => {
    const model = committee("odd", [policy("first-response"), stepSettings({ hearEveryone: true })]);
    expect(await codeOf(office.deploy(model))).toBe("invalid-model");
  });
});
