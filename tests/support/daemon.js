import { once } from "node:events";

/** Resolves once the child's log has the words, with a function that stops it. Rejects with the log if it exits first. */
export async function onceItLogs(child, words) {
  const closed = once(child, "close");
  let output = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      output += chunk;
      if (output.includes(words)) resolve();
    });
    closed.then(() => reject(new Error(output)));
  });
  return async (signal) => {
    child.kill(signal);
    await closed;
  };
}
