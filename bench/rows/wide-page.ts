import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import * as xml from "../../tests/support/models.js";
import { type Figure, type Row, ratio } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { pagesOfNewNode } from "../support/browser.ts";
import { ms, whole } from "../support/output.ts";
import { productOn } from "../support/product.ts";
import { sideBySide } from "../support/timing.ts";
import { fiveSeats, type Motion, membersOf, requester } from "../workload.ts";

const wide: Motion = { key: "assembly", members: membersOf(2000), percent: 60 };

export const widePage: Row = async ({ postgres, scaled }) => {
  const { url } = await postgres.createDatabase();
  const { engine } = await productOn(url, [fiveSeats, wide]);
  const driver = libraryDriver(engine);

  async function voted(motion: Motion, share: number) {
    const { id, tasks } = await driver.start(motion);
    // The reader has the fifth seat, and has not voted.
    const others = tasks.filter(({ assignee }) => assignee !== "member4");
    for (const task of others.slice(0, share * tasks.length)) await driver.approve(task);
    return id;
  }
  async function discussed(comments: number, characters: number) {
    const { id } = await driver.start(fiveSeats);
    for (let count = 0; count < comments; count++) {
      const comment = randomBytes(characters).toString("base64").slice(0, characters);
      await engine.actOnRequest({ requestId: id, action: "comment", comment, actor: { id: requester } });
    }
    return id;
  }
  const loop = xml.userTask("vote", "${user}", {}, xml.loop("users"));
  await engine.deploy({ bytes: Buffer.from(xml.straight("loop", loop)) });
  const pairs = {
    "2,000 tasks of a loop with no policy against 5": [
      await voted({ ...wide, key: "loop" }, 0),
      await voted({ ...fiveSeats, key: "loop" }, 0),
    ],
    "2,000 seats against 5": [await voted(wide, 0), await voted(fiveSeats, 0)],
    "2,000 seats against 5, when two fifths have voted": [await voted(wide, 0.4), await voted(fiveSeats, 0.4)],
    "1,000 short comments against 5": [await discussed(1000, 40), await discussed(5, 40)],
    "1,000 comments of 5,000 characters against 5": [await discussed(1000, 5000), await discussed(5, 5000)],
  };

  const load = await pagesOfNewNode(url, "member4");
  const figures: Figure[] = [];
  for (const [what, ids] of Object.entries(pairs)) {
    const [large, small] = ids.map((id) => () => load(`/requests/${id}`)) as [
      () => Promise<string>,
      () => Promise<string>,
    ];
    const [slow, quick] = await sideBySide(scaled(100), large, small);
    const pages = [await large(), await small()];
    for (const page of pages) assert.match(page, />(Approve|Complete)</);
    const [many = 0, few = 0] = pages.map((page) => Buffer.byteLength(page) / 1000);
    figures.push(
      ratio(`A request's page with ${what}`, slow / quick, `${ms(slow)} and ${ms(quick)}`, { atMost: 3 }),
      ratio("The same, in bytes", many / few, `${whole(many)} and ${whole(few)} kB`, { atMost: 3 }),
    );
  }
  return { figures };
};
