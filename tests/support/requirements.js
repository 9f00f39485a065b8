/** Whether the tests that need `what` can run. A skip is said aloud, and in CI it is a failure. */
export function canRun(what, found) {
  if (found) return true;
  if (process.env.CI === "true") throw new Error(`Some tests need ${what}, which was not found. CI skips nothing.`);
  console.warn(`SKIPPED: the tests that need ${what}, which was not found.`);
  return false;
}
