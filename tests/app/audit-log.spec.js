import { readFile } from "node:fs/promises";
import { addPeople } from "../support/app.js";
import { expectAccessible } from "./accessibility.js";
import { button, expect, test } from "./fixtures.js";

test("an auditor finds, exports and checks a change, and the person is told of it", async ({ app, as }) => {
  await addPeople(app, [
    { id: "uma.logged", name: "Uma Logged" },
    { id: "e4711", name: "Vera Above" },
  ]);
  await app.ok("PATCH", "/users/uma.logged", { roles: ["auditor"], managerId: "e4711" });
  const uma = await as("uma.logged", "/notifications");
  await expect(uma.getByRole("listitem")).toContainText([
    /Admin changed your account.*Vera Above.*Role: Member → Auditor/,
  ]);

  await uma.getByRole("link", { name: "Audit log" }).click();
  await uma.getByRole("searchbox").fill("uma.logged");
  await uma.getByLabel("What").selectOption("person.changed");
  await expect(uma.getByRole("row")).toHaveText([
    /Who/,
    /Admin.*Person changed.*Manager: Vera Above.*Role: Member → Auditor/,
  ]);
  await expectAccessible(uma);
  const [download] = await Promise.all([
    uma.waitForEvent("download"),
    uma.getByRole("link", { name: "Export" }).click(),
  ]);
  expect((await readFile(await download.path(), "utf8")).trim().split("\r\n")).toHaveLength(2);
  await button(uma, "Check the log").click();
  await button(uma, "Check").click();
  await expect(uma.getByRole("dialog")).toContainText("entries are intact");
});
