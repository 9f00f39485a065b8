import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { signed, signingKeyFrom } from "../../../engine/evidence/signing.ts";
import enoughSupport from "../../../examples/plugins/enough-support.js";
import { runCommand } from "../../../server/boot/cli/run.ts";
import { password, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { temporaryFolder } from "../../support/folders.js";
import { committee, policy } from "../../support/models.js";

onDatabase((database) => {
  const api = useApi(database, { ana: {} }, { plugins: [enoughSupport] });
  let pack;
  let key;
  beforeAll(async () => {
    const process = await api.publish(
      committee("budget", policy("enough-support", { approvals: 1 }), { name: "预算 & board" }),
    );
    const request = await api.start(process, { users: ["ana"] });
    await api.post("ana", `${request.task("ana")}/reject`, { comment: "No" });
    pack = (await api.get("admin", `${request.path}/audit-pack`)).body;
    ({ key } = (await api.get("admin", "/evidence-key")).body);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });

  /** The exit code and the last line. */
  async function verify(content, options, plugins = "examples/plugins/enough-support.js") {
    const file = join(temporaryFolder(), "pack.json");
    writeFileSync(file, JSON.stringify(content));
    vi.stubEnv("COUNTERSIGN_PLUGINS", plugins);
    const printed = vi.spyOn(console, "log").mockImplementation(() => {});
    return `${await runCommand(["verify", file, ...options])} ${printed.mock.lastCall}`;
  }

  test("a pack whose verdict could not be recounted is not verified", async () => {
    expect(await verify(pack, [`--key=${key}`])).toBe("0 Verified.");
    expect(await verify(pack, [`--key=${key}`], "")).toMatch(/^1 NOT VERIFIED: .*"enough-support"/);
  });

  test("it gives the request's number and its steps' names, and believes no number that was not signed", async () => {
    const { number } = await api.context.prisma.instance.findUniqueOrThrow({ where: { id: pack.request } });
    await verify(pack, [`--key=${key}`]);
    expect(console.log.mock.calls.flat().slice(0, 2)).toEqual([
      expect.stringContaining(`Request #${number} (${pack.request}): rejected.`),
      expect.stringContaining('Round 1 of "预算 & board"'),
    ]);
    const renumbered = { ...pack, numbered: { ...pack.numbered, number: "999" } };
    expect(await verify(renumbered, [`--key=${key}`])).toMatch(/^1 FAILED: The request's number/);
    expect(await verify({ ...pack, numbered: undefined }, [`--key=${key}`])).toBe("0 Verified.");
  });

  test("a vote after its requester set the voter's password is not just verified", async () => {
    await api.call("admin", "PATCH", "/users/ana", { password });
    const request = await api.start("budget", { users: ["ana"] });
    await api.post("ana", `${request.task("ana")}/reject`, { comment: "No" });
    const marked = (await api.get("admin", `${request.path}/audit-pack`)).body;
    expect(await verify(marked, [`--key=${key}`])).toBe("0 Verified, but with 1 control exception: see above.");
    expect(console.log).toHaveBeenCalledWith(
      expect.stringMatching(/^CONTROL EXCEPTION: .* set the password of ana at/),
    );
  });

  test("a former key counts for a seal and not for the export, so whoever has a leaked secret cannot make a pack", async () => {
    const present = signingKeyFrom("the secret that replaced it");
    const { at } = pack.exported;
    const exportedSince = {
      ...pack,
      numbered: undefined,
      exported: { ...signed(present, `export ${at}`, pack.request, pack.exported), at },
    };
    const options = [`--key=${present.publicKey}`, `--former-key=${key}`];
    expect(await verify(exportedSince, options)).toBe("0 Verified.");
    expect(await verify(pack, options)).toMatch(/^1 FAILED: /);
    expect(await verify(exportedSince, options.slice(0, 1))).toMatch(/^1 FAILED: /);
    expect(await verify(pack, options.slice(1))).toMatch(/^1 NOT VERIFIED: /);
  });
});
