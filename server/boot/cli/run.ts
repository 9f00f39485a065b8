import { parseArgs } from "node:util";
import { messageOf } from "../../../engine/base/refusal.ts";
import { version } from "../../platform/version.ts";
import { type Command, type Invocation, UsageError } from "./command.ts";
import { commands } from "./commands.ts";
import { helpOf, overview } from "./help.ts";

const isHelp = (word?: string) => word === "--help" || word === "-h";

/** Answers with the exit code. */
export async function runCommand([name, ...words]: string[]): Promise<number> {
  if (name === undefined) return failed(2, overview());
  if (name === "help" && words[0]) return runCommand([words[0], "--help"]);
  if (name === "help" || isHelp(name)) return printed(overview());
  if (name === "--version" || name === "-v") return printed(version);
  const command = Object.hasOwn(commands, name) && commands[name];
  if (!command) return failed(2, `There is no command "${name}".\n\n${overview()}`);
  if (words.some(isHelp)) return printed(helpOf(name, command));
  try {
    const invocation = invocationOf(command, words);
    return await (await command.load()).run(invocation);
  } catch (error) {
    if (error instanceof UsageError) return failed(2, `${error.message}\n\n${helpOf(name, command)}`);
    return failed(1, `${command.failure} ${messageOf(error)}`);
  }
}

function invocationOf({ operand, options = {} }: Command, args: string[]): Invocation {
  const types = Object.entries(options).map(([name, { value, repeats = false }]) => [
    name,
    { type: value ? "string" : "boolean", multiple: repeats },
  ]);
  let parsed: { positionals: string[]; values: object };
  try {
    parsed = parseArgs({ args, options: Object.fromEntries(types), allowPositionals: true });
  } catch (error) {
    // The rest of Node's message is about operands that start with a dash.
    throw new UsageError(messageOf(error).replace(/(?<=\.) To specify.*/s, ""));
  }
  const { positionals, values } = parsed;
  if (operand && !positionals.length) throw new UsageError(`${operand.replace("...", "")} is missing.`);
  // The surplus is not repeated, because it may be a password.
  if (!operand?.endsWith("...") && positionals.length > (operand ? 1 : 0))
    throw new UsageError(operand ? `It takes one ${operand} and nothing more.` : "It takes no operand.");
  return { operands: positionals, options: values } as Invocation;
}

function printed(text: string): number {
  console.log(text);
  return 0;
}

function failed(code: number, text: string): number {
  console.error(text);
  return code;
}
