import { addPeople } from "../support/app.js";
import { committee, policy } from "../support/models.js";
import { expectAccessible } from "./accessibility.js";
import { card, expect, seat, test } from "./fixtures.js";

const delegates = Array.from({ length: 30 }, (_, index) => ({ id: `delegate${index}`, name: `Delegate ${index}` }));

test("a wide and long request shows the viewer's own seat, and the rest when asked", async ({ app, as }) => {
  await addPeople(app, delegates);
  await app.ok("POST", "/processes", committee("congress", policy("all-pass"), { name: "Congress" }));
  const { id } = await app.ok("POST", "/requests", {
    process: "congress",
    variables: { users: delegates.map(({ id }) => id) },
  });
  for (let count = 0; count < 35; count++)
    await app.ok("POST", `/requests/${id}/comment`, { comment: `Remark ${count}.` });

  const page = await as("delegate29", `/requests/${id}`);
  const [tally, timeline] = [card(page, "Congress"), card(page, "Timeline")];
  await expect(seat(tally, "Delegate 29")).toBeVisible();
  await expect(tally).toContainText("17 more seats");
  await expect(timeline).toContainText("Remark 34.");
  await expect(timeline).not.toContainText("Remark 0.");
  await expectAccessible(page);

  const details = card(page, "Details");
  await expect(details.getByText("Delegate 11")).toBeVisible();
  await expect(details.getByText("Delegate 28")).toBeHidden();
  await details.getByRole("button", { name: "and 18 more" }).click();
  await expect(details.getByText("Delegate 28")).toBeVisible();

  await page.getByRole("link", { name: "Show earlier" }).click();
  await expect(timeline).toContainText("Remark 0.");
  await tally.getByLabel("Find a person").fill("gate 17");
  await expect(tally.getByRole("listitem")).toHaveText([/Delegate 17/, /Delegate 29/]);
  await tally.getByLabel("Find a person").fill("");
  await expect(tally.getByRole("listitem")).toHaveCount(13);
  await tally.getByRole("link", { name: "Show more" }).click();
  await expect(tally.getByRole("listitem")).toHaveCount(30);

  await app.call("delegate20", "POST", `/requests/${id}/comment`, { comment: "One more." });
  await expect(timeline).toContainText("One more.");
  await expect(timeline).toContainText("Remark 0.");
});
