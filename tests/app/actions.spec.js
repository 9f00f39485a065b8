import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures.js";

test("a browser calls only what is declared for it, and only as whoever is signed in", async ({ app, as, request }) => {
  const { node } = JSON.parse(readFileSync(".next/server/server-reference-manifest.json", "utf8"));
  const ids = Object.fromEntries(Object.entries(node).map(([id, { exportedName }]) => [exportedName, id]));
  expect(Object.keys(ids).sort()).toEqual(["askForReset", "perform", "redeemPasswordLink", "setUp"]);

  const perform = async (browser, ...args) => {
    const headers = { "next-action": ids.perform, "content-type": "text/plain" };
    return (await browser.post(`${app.url}/inbox`, { headers, data: JSON.stringify(args) })).text();
  };
  const [ana, admin] = [(await as("ana")).request, (await as("admin")).request];
  expect(await perform(admin, "readPerson", "ben")).toContain('"name":"Ben Ito"');
  expect(await perform(ana, "readPerson", "ben", { id: "admin", roles: ["admin"] })).toContain('"code":"forbidden"');
  expect(await perform(request, "readPerson", "ben")).toContain('"code":"unauthenticated"');
  for (const name of ["viewerOf", "signInWithProvider", "setUp", "listPeople", "constructor"])
    expect(await perform(admin, name, {}), name).toContain("There is no such action.");
});
