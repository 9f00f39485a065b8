import { bpmn, chain, end, extensions, form, start, userTask } from "../support/models.js";
import { chinese, latin, pdfOf, scan } from "../support/pdfs.js";
import { expectAccessible } from "./accessibility.js";
import { button, card, confirm, expect, test } from "./fixtures.js";

const papers = { name: "papers", label: "Papers", type: "files", max: 10 };
const model = bpmn(
  { id: "papers", name: "Papers" },
  ...[start(form(papers)), userTask("read", "ana", { name: "Read" }, extensions(form(papers))), end()],
  chain("start", "read", "end"),
);

const script = "fetch('/ran')";
/** One red pixel. */
const gif = Buffer.from("47494638396101000100800000ff00000000002c00000000010001000002024401003b", "hex");
const pages = Array.from({ length: 58 }, (_, index) => latin(`Sample page ${index + 3}`));
const files = {
  "发票.pdf": pdfOf([chinese("b7a2c6b1"), scan, ...pages], { script }),
  "photo.png": gif,
  "locked.pdf": pdfOf([latin("Sample payslip")], { password: "sesame" }),
  "cut.pdf": pdfOf([latin("Cut short")]).subarray(0, 90),
  "page.pdf": `<html><script>${script}</script>`,
  "drawing.png": `<svg xmlns="http://www.w3.org/2000/svg" onload="${script}"/>`,
  "drawing.svg": `<svg xmlns="http://www.w3.org/2000/svg" onload="${script}"/>`,
};

/** The share of a page's pixels that are dark in their green. */
const inkOn = (viewer, number) =>
  viewer.locator(`[data-page="${number}"] canvas`).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, index) => index % 4 === 1 && value < 128).length / (data.length / 4);
  });

test("PDFs and pictures open beside a request and over a dialog, and nothing in a file runs", async ({ app, as }) => {
  await app.ok("POST", "/processes", model);
  const uploaded = [];
  for (const [name, content] of Object.entries(files))
    uploaded.push(await app.ok("POST", `/files?name=${encodeURIComponent(name)}`, Buffer.from(content)));
  const { id } = await app.ok("POST", "/requests", { process: "papers", variables: { papers: uploaded } });
  const ana = await as("ana", `/inbox?request=${id}`);
  const fetched = (part) =>
    ana.evaluate((part) => performance.getEntriesByType("resource").some(({ name }) => name.includes(part)), part);
  const link = (name) => card(ana, "Details").getByRole("link", { name });
  const viewer = ana.locator("dialog");

  await link("photo.png").click();
  expect([await inkOn(viewer, 1), await fetched("pdfjs")]).toEqual([1, false]);

  await link("发票.pdf").click();
  await expect(viewer).toHaveAccessibleName("发票.pdf");
  await expect(viewer.locator('[data-page="1"]')).toHaveText("发票");
  expect(await inkOn(viewer, 1)).toBeGreaterThan(0);
  expect(await inkOn(viewer, 2)).toBeGreaterThan(0.99);
  const [beside, request] = [await viewer.boundingBox(), await ana.getByRole("article").boundingBox()];
  expect(request.x + request.width).toBeLessThanOrEqual(beside.x + 1);
  expect(await viewer.getByRole("region").evaluate((pages) => pages.scrollWidth - pages.clientWidth)).toBe(0);
  await expect(button(ana, "Complete")).toBeInViewport();
  await expectAccessible(ana);

  await viewer.getByRole("region").press("End");
  await expect(viewer).toContainText(/Sample page 60.*Page 60 of 60/);
  await expect(viewer.locator('[data-page="1"] canvas')).toHaveCount(0);
  const last = viewer.locator('[data-page="60"]');
  const { width } = await last.boundingBox();
  await button(viewer, "Zoom in").click();
  expect((await last.boundingBox()).width).toBeCloseTo(1.5 * width, 0);
  await expect(last).toBeInViewport();

  await link("locked.pdf").click();
  await viewer.getByLabel("The file’s password").fill("guess");
  await button(viewer, "Open").click();
  await expect(viewer).toContainText("That is not its password.");
  await viewer.getByLabel("The file’s password").fill("sesame");
  await ana.keyboard.press("Enter");
  await expect(viewer).toContainText("Sample payslip");
  await button(viewer, "Next file").click();
  await expect(viewer).toContainText(/cut\.pdf.*is damaged/);
  await expect(ana.getByRole("article").locator("a[aria-current]")).toHaveText("cut.pdf");
  for (const name of ["page.pdf", "drawing.png"]) {
    await button(viewer, "Next file").click();
    await expect(viewer).toContainText(new RegExp(`${name}.*not the PDF or picture that its name says`));
  }
  await ana.keyboard.press("Escape");
  await expect(link("locked.pdf")).toBeFocused();
  const [download] = await Promise.all([ana.waitForEvent("download"), link("drawing.svg").click()]);
  expect([download.suggestedFilename(), await fetched("/ran")]).toEqual(["drawing.svg", false]);

  await ana.setViewportSize({ width: 375, height: 740 });
  await button(ana, "Complete").click();
  await ana.getByLabel("Comment").fill("All there");
  await ana.getByRole("dialog").getByRole("link", { name: "发票.pdf" }).click();
  await expect(viewer.locator('[data-page="1"]')).toHaveText("发票");
  expect(await viewer.boundingBox()).toEqual({ x: 0, y: 0, width: 375, height: 740 });
  await expectAccessible(ana);
  await ana.keyboard.press("Escape");
  await expect(ana.getByLabel("Comment")).toHaveValue("All there");
  await confirm(ana, "Complete");
});
