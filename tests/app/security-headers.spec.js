import { password } from "../support/passwords.js";
import { expect, test } from "./fixtures.js";

test("a page runs its own scripts, and none that finds its way into its text", async ({ app, page }) => {
  const planted = '<script>window.ran = "script"</script><img src="data:," onerror="window.ran = \'handler\'">';
  const nonces = [];
  await page.route("**/sign-in", async (route) => {
    const response = await route.fetch();
    const [html, policy] = [await response.text(), response.headers()["content-security-policy"]];
    const [, nonce] = /script-src 'self' 'nonce-([^']+)'$/.exec(policy);
    nonces.push({ nonce, lacking: html.match(/<script[^>]*>/g).filter((tag) => !tag.includes(nonce)) });
    await route.fulfill({ response, body: html.replace("</body>", `${planted}$&`) });
  });
  const blocked = [];
  page.on("console", (message) => message.text().includes("Content Security Policy") && blocked.push(message));
  await page.goto(`${app.url}/sign-in`);
  await expect.poll(() => blocked.length).toBe(2);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  await page.reload();
  expect(nonces.flatMap(({ lacking }) => lacking)).toEqual([]);
  expect(nonces[0].nonce).not.toBe(nonces[1].nonce);
});

test("every kind of answer has the security headers, and pages are timed under their route", async ({
  app,
  request,
}) => {
  for (const path of [
    "/sign-in",
    "/requests/42",
    "/no-such-page",
    "/api/v1/inbox",
    "/engine-rest/task",
    "/api/health",
  ]) {
    const headers = (await request.get(app.url + path, { maxRedirects: 0 })).headers();
    expect(headers, path).toMatchObject({
      "content-security-policy": expect.stringMatching(/^default-src '(self|none)';.* frame-ancestors 'none'/),
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
      "referrer-policy": "same-origin",
      "cross-origin-opener-policy": "same-origin",
    });
    expect(headers["strict-transport-security"]).toBeUndefined();
  }
  const headers = { authorization: `Basic ${btoa(`admin:${password}`)}` };
  const metrics = await (await request.get(`${app.url}/api/metrics`, { headers })).text();
  expect(metrics).toContain('route="/requests/[id]"');
  expect(metrics).not.toMatch(/requests\/42|no-such-page/);
});

test("a stranger cannot make the sign-in route read a large body", async ({ app, request }) => {
  const form = { id: "admin", password: "x".repeat(70_000) };
  expect((await request.post(`${app.url}/api/auth/callback/password`, { form })).status()).toBe(413);
});
