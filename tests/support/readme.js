import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

/** Each line of the README's shell blocks, with its comment, and each npm command in its text. */
export function readmeCommands() {
  const readme = readFileSync("README.md", "utf8");
  const lines = [...readme.matchAll(/```sh\n(.*?)\n```/gs)].flatMap(([, block]) => block.split("\n"));
  const inText = [...readme.matchAll(/`(npm [^`]+)`/g)].map(([, command]) => command);
  return new Map([...lines, ...inText].map((line) => [line.replace(/\s+#.*/, ""), line]));
}

const groups = [];
process.on("exit", () => {
  for (const npm of groups) if (!npm.stdout.closed) process.kill(-npm.pid, "SIGKILL");
});

/** A way to launch the product for `startApp`: the README's own line, typed into a shell. */
export function fromReadme(command) {
  const line = readmeCommands().get(command);
  if (!line) throw new Error(`The README does not say: ${command}`);
  return (_, env) => {
    // In a group of its own, so that nothing outlives the tests.
    const options = { env: { ...env, npm_config_update_notifier: "false" }, detached: true };
    groups.push(spawn("sh", ["-c", `exec ${line}`], options));
    return groups.at(-1);
  };
}
