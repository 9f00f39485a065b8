import { limits } from "../../base/limits.ts";
import type { Value } from "../../base/value.ts";
import type { DeclaredDescriptor } from "../descriptor.ts";
import { notList, Problem, tooLong } from "../problem.ts";
import { person } from "./person.ts";

export const people: DeclaredDescriptor = {
  settings: {},
  isColumn: false,
  holdsPeople: "many",
  isAlwaysRequired: true,
  tests: ["contains", "lacks"],
  read(given, field) {
    if (!Array.isArray(given)) return notList;
    if (given.length > limits.instances) return tooLong(limits.instances);
    const ids = given.map((each) => person.read(each, field));
    return ids.find((each) => each instanceof Problem) ?? (ids as Value[]);
  },
  people: person.people,
  show: person.show,
};
