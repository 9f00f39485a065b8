import { readdirSync } from "node:fs";
import { markedModel, markers, markersIn } from "../support/markers.js";
import { expect, searched, test } from "./fixtures.js";

/** Every page and download of a signed-in person, from the files that make them. */
const doors = readdirSync("app/(signed-in)", { recursive: true })
  .filter((file) => /(^|\/)(page\.tsx|route\.ts)$/.test(file))
  .map((file) => `/${file.replace(/\/?[^/]+$/, "")}`);

test("no page, payload or download that a member can fetch has a marker, and an admin's have them all", async ({
  app,
  as,
}) => {
  await app.ok("POST", "/processes", markedModel("marked"));
  await app.ok("PATCH", "/processes/marked/access", { everyoneMayStart: true });
  const file = (await app.call("di", "POST", `/files?name=${markers.file}`, markers.file)).body;
  const variables = { users: ["cy"], salary: markers.field, payslip: [file] };
  const { id } = (await app.call("di", "POST", "/requests", { process: "marked", variables })).body;
  await app.call("di", "POST", `/requests/${id}/copy`, { users: ["clerk"] });
  const admin = await as("admin", searched("/processes", "marked"));
  const processId = (await admin.getByRole("link", { name: "marked", exact: true }).getAttribute("href"))
    .split("/")
    .at(-1);

  const ids = { requests: id, files: file.id };
  const paths = doors.map((door) =>
    door.replace("[id]", ids[door.split("/")[1]] ?? processId).replace("[version]", "1"),
  );
  expect(paths.filter((path) => path.includes("["))).toEqual([]);

  async function foundBy({ request }, tab, tried) {
    const bodies = [];
    for (const path of tried) {
      const url = `${path}?${new URLSearchParams({ request: id, tab, step: "vote", sheet: "requests" })}`;
      const html = await request.get(url);
      bodies.push(await html.text());
      if (html.ok()) bodies.push(await (await request.get(url, { headers: { rsc: "1" } })).text());
    }
    expect(bodies.join()).toContain("Hire at");
    return markersIn(bodies);
  }
  expect(await foundBy(await as("cy"), "todo", paths)).toEqual([]);
  // The others are refused the same pages, so only those of the request itself differ for them.
  const ofRequest = paths.filter((path) => [id, file.id, "inbox", "new"].some((part) => path.includes(part)));
  expect(await foundBy(await as("clerk"), "copied", ofRequest)).toEqual([]);
  expect(await foundBy(await as("di"), "mine", ofRequest)).toEqual(["field", "file"]);
  expect(
    await foundBy(
      admin,
      "todo",
      paths.filter((path) => path.includes(id) || path.includes("versions")),
    ),
  ).toEqual(Object.keys(markers));
  await app.call("di", "POST", `/requests/${id}/withdraw`, {});
});
