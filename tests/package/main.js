// Installs the packed product and the last commit's git URL, each in an empty folder, and uses them as their users would.
// npm run test:package [-- pack|git]
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dataFolder } from "../support/app.js";
import { startPostgres } from "../support/postgres.js";
import { tryCommand, tryLibrary } from "./uses.js";

const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const npm = (args, cwd) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const sources = {
  pack() {
    const folder = dataFolder();
    return join(folder, npm(["pack", "--silent", "--pack-destination", folder]).trim().split("\n").at(-1));
  },
  git: () => `git+${pathToFileURL(".")}`,
};

const asked = process.argv.slice(2);
if (asked.some((name) => !Object.hasOwn(sources, name))) throw new Error("Name pack or git, or neither for both.");
const server = await startPostgres();
try {
  for (const name of asked.length ? asked : Object.keys(sources)) {
    const folder = dataFolder();
    const install = (...packages) =>
      npm(["install", "--no-audit", "--no-fund", "--prefer-offline", ...packages], folder);
    writeFileSync(join(folder, "package.json"), "{}");
    console.log(`Installing from ${name}, on Node.js ${process.version}…`);
    install(sources[name]());
    console.log(
      `  ${execFileSync("du", ["-sm", "node_modules"], { cwd: folder, encoding: "utf8" }).split("\t")[0]} MB`,
    );
    await tryCommand(folder, await server.createDatabase());
    install(...["typescript", "@types/node"].map((tool) => `${tool}@${devDependencies[tool]}`));
    tryLibrary(folder, await server.createDatabase());
  }
  console.log("The package works.");
} finally {
  await server.stop();
}
