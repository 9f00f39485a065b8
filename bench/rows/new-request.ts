import assert from "node:assert/strict";
import { pageSize } from "../../server/platform/paging.ts";
import { type Row, ratio } from "../row.ts";
import { libraryDriver } from "../sides/library.ts";
import { pagesOfNewNode } from "../support/browser.ts";
import { modelsOf } from "../support/company/processes.ts";
import { ms, whole } from "../support/output.ts";
import { productOn } from "../support/product.ts";
import { median, sideBySide, timed } from "../support/timing.ts";
import { fiveSeats } from "../workload.ts";

const processes = 700;
const newNodes = 3;

export const newRequest: Row = async ({ postgres, scaled }) => {
  const { url, sql } = await postgres.createDatabase();
  const { engine } = await productOn(url, [fiveSeats]);
  for (const xml of modelsOf(processes).slice(0, processes - 1)) await engine.deploy({ bytes: Buffer.from(xml) });
  await sql`update process set everyone_may_start = true`;
  for (let count = 0; count < pageSize; count++) await libraryDriver(engine).start(fiveSeats);

  /** Its first page, which loads the code that all pages share, is neither of the two. */
  async function newNode() {
    const load = await pagesOfNewNode(url, "member0");
    await load("/account");
    const links = async (path: string, link: RegExp) =>
      assert.ok(((await load(path)).match(link)?.length ?? 0) >= pageSize, `${path} is not full.`);
    return [() => links("/new", /href="\/new\//g), () => links("/inbox", /href="\/inbox\?request=/g)] as const;
  }
  const first: [number[], number[]] = [[], []];
  for (let count = 0; count < newNodes; count++)
    for (const [index, page] of (await newNode()).entries()) first[index]?.push(await timed(page));
  const warm = await sideBySide(scaled(200), ...(await newNode()));

  const figure = (when: string, [catalogue = 0, inbox = 0]: number[]) =>
    ratio(
      `New request with ${whole(processes)} processes against the inbox${when}`,
      catalogue / inbox,
      `${ms(catalogue)} and ${ms(inbox)}`,
      { atMost: 2 },
    );
  return { figures: [figure("", warm), figure(", on a node that has just started", first.map(median))] };
};
