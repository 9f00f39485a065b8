import assert from "node:assert/strict";
import { join } from "node:path";
import { packageRoot } from "../../engine/store/migrate.ts";
import { password } from "../workload.ts";
import { startServer, temporaryFolder } from "./programs.ts";

/** A new node of the built product, on a database whose secret is the workload's password. Answers with its address. */
export async function nodeOn(databaseUrl: string): Promise<string> {
  const command = [join(packageRoot, "bin", "countersign.mjs"), "start"];
  const env = {
    PORT: "0",
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_SECRET: password,
    COUNTERSIGN_DATA_DIR: await temporaryFolder(),
  };
  return (await startServer(process.execPath, command, env)).url;
}

const cookiesOf = ({ headers }: Response) =>
  headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");

/** Signs in as a browser does, and gives a function that loads a page's HTML. */
export async function signedIn(url: string, id: string): Promise<(path: string) => Promise<string>> {
  const asked = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await asked.json()), id, password, json: "true" });
  const answer = await fetch(`${url}/api/auth/callback/password`, {
    method: "POST",
    headers: { cookie: cookiesOf(asked) },
    body,
  });
  const headers = { cookie: cookiesOf(answer), "accept-encoding": "identity" };
  return async (path) => {
    const page = await fetch(url + path, { headers, redirect: "manual" });
    assert.equal(page.status, 200, `${path} answered ${id} with ${page.status}.`);
    return page.text();
  };
}
