import { expect, test } from "@playwright/test";
import { runChaos } from "../../chaos/run.js";
import { findPostgres } from "../../support/postgres.js";
import { canRun } from "../../support/requirements.js";

test("through killed nodes and a crashed database, every vote counts once and every request ends", async () => {
  test.skip(!canRun("a PostgreSQL server's binaries", findPostgres()));
  const { problems, counts } = await runChaos({ faults: 4, seed: 1 });
  expect(problems).toEqual([]);
  expect(counts.votes).toBeGreaterThanOrEqual(80);
  expect(Math.min(counts.unavailable, counts.unanswered), "the load met both kinds of fault").toBeGreaterThan(0);
});
