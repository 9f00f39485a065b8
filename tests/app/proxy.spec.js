import { readFileSync } from "node:fs";
import { startOnAnyDatabase } from "../support/app.js";
import { bpmn, chain, end, form, start, userTask } from "../support/models.js";
import { findNginx, startNginx } from "../support/nginx.js";
import { password } from "../support/passwords.js";
import { freePort } from "../support/postgres.js";
import { canRun } from "../support/requirements.js";
import { button, expect, open, signIn, test } from "./fixtures.js";

test.skip(!canRun("nginx", findNginx()));

const [, inTheManual] = /```nginx\n(.*?)```/s.exec(readFileSync("docs/operations.md", "utf8"));
const claim = bpmn(
  { id: "claim", name: "Claim" },
  start(form({ name: "receipt", label: "Receipt", type: "files" })),
  userTask("check", "admin"),
  end(),
  chain("start", "check", "end"),
);

const proxies = {
  // A browser sends no Sec-Fetch-Site to this name, so only COUNTERSIGN_URL can tell.
  "drops the port": { origin: "http://approvals.test", location: inTheManual },
  "ends TLS and passes nothing on": {
    origin: "https://localhost",
    location: inTheManual.replace(/proxy_set_header.*\n/g, ""),
  },
};

test.use({
  ignoreHTTPSErrors: true,
  launchOptions: ({ launchOptions }, use) =>
    use({ ...launchOptions, args: [...launchOptions.args, "--host-resolver-rules=MAP approvals.test 127.0.0.1"] }),
});

for (const [what, { origin, location }] of Object.entries(proxies)) {
  test(`behind an nginx that ${what}, people sign in, upload, act and see changes live`, async ({ page }) => {
    const [port, appPort] = [await freePort(), await freePort()];
    const url = `${origin}:${port}`;
    const app = await startOnAnyDatabase({ COUNTERSIGN_URL: url, PORT: appPort });
    const direct = `http://127.0.0.1:${appPort}`;
    const nginx = await startNginx({
      port,
      tls: origin.startsWith("https"),
      location: location.replace("http://127.0.0.1:3000", direct),
    });
    const asAdmin = (path, body) =>
      fetch(direct + path, {
        method: "POST",
        body,
        headers: { authorization: `Basic ${btoa(`admin:${password}`)}`, "content-type": "application/json" },
      });
    try {
      await asAdmin("/api/v1/processes", claim);
      await page.goto(`${url}/sign-in?next=/new`);
      await signIn(page, "admin");
      await page.getByRole("link", { name: "Claim" }).click();
      const receipt = { name: "receipt.pdf", mimeType: "application/pdf", buffer: Buffer.alloc(3_000_000) };
      await page.locator("input[type=file]").setInputFiles(receipt);
      await expect(button(page, "Remove receipt.pdf")).toBeVisible();
      const [action] = await Promise.all([
        page.waitForRequest((request) => Boolean(request.headers()["next-action"])),
        button(page, "Submit").click(),
      ]);
      await expect(page).toHaveURL(new RegExp(`^${url}/inbox.*request=`));

      await open(page, `${url}/requests`);
      const started = await (await asAdmin("/engine-rest/process-definition/key/claim/start", "{}")).json();
      await expect(page.getByRole("main")).toContainText("#2");
      expect(started.links[0].href).toBe(`${url}/engine-rest/process-instance/${started.id}`);

      // Cookies do not tell ports apart, so a page on another port of the same host could send this.
      const headers = {
        origin,
        "x-forwarded-host": new URL(origin).host,
        "next-action": action.headers()["next-action"],
      };
      const forged = await fetch(`${direct}/new`, { method: "POST", headers, body: "[]" });
      expect([forged.status, forged.headers.get("keep-alive")]).toEqual([403, "timeout=620"]);
    } finally {
      await Promise.all([nginx.stop(), app.stop("SIGKILL")]);
    }
  });
}
