import assert from "node:assert/strict";
import { startProduct } from "../sides/countersign.ts";
import { password } from "../workload.ts";
import { signIn } from "./sizes/browser.ts";

/** Starts a node of the built product, and gives a function that loads a page's HTML from it as this person. */
export async function pagesOfNewNode(databaseUrl: string, id: string): Promise<(path: string) => Promise<string>> {
  const { url } = await startProduct(databaseUrl, { COUNTERSIGN_SECRET: password });
  const headers = { cookie: await signIn(url, id), "accept-encoding": "identity" };
  return async (path) => {
    const page = await fetch(url + path, { headers, redirect: "manual" });
    assert.equal(page.status, 200, `${path} answered ${id} with ${page.status}.`);
    return page.text();
  };
}
