import { expect, test } from "@playwright/test";
import { runChaos } from "../../chaos/run.js";
import { findPostgres } from "../../support/postgres.js";
import { canRun } from "../../support/requirements.js";

test("through a fault of each kind that strikes a node, and a crashed database, every vote counts once", async () => {
  test.skip(!canRun("a PostgreSQL server's binaries", findPostgres()));
  test.slow();
  // How long others wait is for the fault run to judge, on a machine that does nothing else.
  const { problems, struck, counts } = await runChaos({ faults: 7, seed: 1, mostWaitMs: 120_000 });
  expect(problems).toEqual([]);
  expect(Object.keys(struck)).toHaveLength(7);
  expect(counts.locksTaken).toBe(1);
  expect(Math.min(counts.unavailable, counts.unanswered, counts.killedByJobs), "the load met them").toBeGreaterThan(0);
});
