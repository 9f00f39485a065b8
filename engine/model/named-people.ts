import { z } from "zod";
import type { Rule } from "../policies/rule.ts";
import type { StepSettings } from "./step-settings.ts";

// Where a step names people by their ids.

export type Rename = (person: string) => string;

export function peopleInSettings(settings: StepSettings): string[] {
  const people = new Set<string>();
  renameInSettings(settings, (person) => {
    people.add(person);
    return person;
  });
  return [...people];
}

/** Someone who already has a weight keeps their own. */
export function renameInSettings(settings: StepSettings, rename: Rename): StepSettings {
  const { weights, veto, deputies, whenNobody, deadline } = settings;
  const isTaken = (person: string) =>
    rename(person) !== person && weights.some((each) => each.person === rename(person));
  const whenDue = deadline?.whenDue;
  return {
    ...settings,
    weights: weights
      .filter(({ person }) => !isTaken(person))
      .map(({ person, weight }) => ({ person: rename(person), weight })),
    veto: veto === "anyone" ? veto : [...new Set(veto.map(rename))],
    deputies: deputies
      .map(({ person, deputy }) => ({ person: rename(person), deputy: rename(deputy) }))
      .filter(({ person, deputy }) => person !== deputy),
    whenNobody: whenNobody.kind === "ask" ? { ...whenNobody, person: rename(whenNobody.person) } : whenNobody,
    ...(deadline &&
      whenDue?.kind === "reassign" && { deadline: { ...deadline, whenDue: { ...whenDue, to: rename(whenDue.to) } } }),
  };
}

/** A setting holds people if its schema says so, or if it is a list of those whom the rule designates. */
export function renameInPolicy(rule: Rule, rename: Rename): Record<string, unknown> {
  const { properties = {} } = z.toJSONSchema(rule.policy.settings, { io: "input", unrepresentable: "any" });
  const entries = Object.entries(rule.settings as object).map(([name, value]) => {
    const property = properties[name];
    const isPeople = typeof property === "object" && (property.format === "person" || property.format === "people");
    const renamed = (each: unknown) =>
      typeof each === "string" && (isPeople || (Array.isArray(value) && rule.designated.includes(each)))
        ? rename(each)
        : each;
    return [name, Array.isArray(value) ? value.map(renamed) : renamed(value)];
  });
  return Object.fromEntries(entries);
}
