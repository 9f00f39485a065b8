/**
 * V8 keeps a compiled script only for pages with the same nonce, so each load would compile all of the product's again.
 * This swaps a page's nonce for a fixed one, in its policy and its text alike, so the policy blocks just what it did.
 * `page.route` would do the same, but it turns the browser's cache off.
 */
export async function compileScriptsOnce(page) {
  const session = await page.context().newCDPSession(page);

  async function answer({ requestId, responseStatusCode: responseCode, responseHeaders = [] }) {
    const header = (wanted) => responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
    const [, nonce] = /'nonce-([^']+)'/.exec(header("content-security-policy")) ?? [];
    if (!nonce || responseCode !== 200 || !header("content-type").startsWith("text/html"))
      return session.send("Fetch.continueRequest", { requestId });
    const fixed = (text) => text.replaceAll(nonce, "fixed");
    const { body, base64Encoded } = await session.send("Fetch.getResponseBody", { requestId });
    return session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode,
      responseHeaders: responseHeaders.map(({ name, value }) => ({ name, value: fixed(value) })),
      body: Buffer.from(fixed(base64Encoded ? Buffer.from(body, "base64").toString() : body)).toString("base64"),
    });
  }

  // It fails only when the page has gone elsewhere meanwhile.
  session.on("Fetch.requestPaused", (request) => answer(request).catch(() => {}));
  await session.send("Fetch.enable", { patterns: [{ resourceType: "Document", requestStage: "Response" }] });
}
