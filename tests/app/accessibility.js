import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";

const axeSource = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

export async function seriousViolations(page) {
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
  // Next replaces the title when a page refreshes itself, so this check has to wait, which axe's own cannot.
  await expect(page).toHaveTitle(/\S/);
  const rules = { "document-title": { enabled: false } };
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axeSource);
  // Describing what passes would take most of the time.
  const options = { rules, resultTypes: ["violations"] };
  const violations = await page.evaluate(async (options) => (await window.axe.run(options)).violations, options);
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical");
}

/** Has no serious fault that axe can find, and needs no scrolling sideways. */
export async function expectAccessible(page) {
  expect(await seriousViolations(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}
