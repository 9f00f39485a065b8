import type { ZodType } from "zod";
import type { BuiltInPolicy, Capabilities } from "../capabilities.ts";
import { allPass } from "./all-pass.ts";
import { count } from "./count.ts";
import { designated } from "./designated.ts";
import { firstResponse } from "./first-response.ts";
import { percentage } from "./percentage.ts";
import { percentageAndDesignated } from "./percentage-and-designated.ts";

/** In the order that pages offer them. */
export const builtInPolicies = [allPass, percentage, designated, percentageAndDesignated, count, firstResponse];

export type BuiltInName = (typeof builtInPolicies)[number]["name"];

/** What a step gets before anyone has chosen. */
export const defaultPolicy: string = allPass.name;

const byName = new Map<string, BuiltInPolicy>(builtInPolicies.map((policy) => [policy.name, policy]));

export const isBuiltIn = (name: string): name is BuiltInName => byName.has(name);

/** By name, which no plugin can share with a built-in policy. So a plugin has none, whatever properties it sets. */
export const capabilitiesOf = (name: string): Capabilities => byName.get(name)?.capabilities ?? {};

/** Each setting of a policy, with its default if it has one. */
export function defaultsOf(name: BuiltInName): [string, unknown][] {
  const shape: Record<string, ZodType> = builtInPolicies.find((policy) => policy.name === name)?.settings.shape ?? {};
  return Object.entries(shape).map(([setting, schema]) => [setting, schema.safeParse(undefined).data]);
}
