import type { StoredValue } from "../base/stored-value.ts";
import type { NamedValue, PathVerdict, State, Token } from "./state.ts";

/** A point on a path, with all that has happened from there until the next one. It is stored in the request's state. */
export interface Waypoint extends Pick<Token, "parentId" | "elementId" | "via" | "kept"> {
  id: number;
  /** The point before it on its path. */
  before?: number;
  /** The id of the token that was there. */
  token?: string;
  /** Set where the node's work is done, and only its flows are still to be chosen. */
  isExit?: true;
  /** What that token carried: the verdicts that stood, its last visit to a step, and its local variables. */
  verdicts?: PathVerdict[];
  visit?: string;
  locals?: NamedValue[];
  readings?: Reading[];
  /** By variable: what it held before the model set it, and the number of the last event before that. */
  overwritten?: Record<string, { at: number; value?: StoredValue }>;
  /** By element and variable: the number of the last event before the first adjustment here. */
  adjusted?: Record<string, number>;
  /** The tokens whose rounds were opened. */
  rounds?: string[];
  /** What the end events that were reached declare or are named for, or that an unreadable choice led to one. */
  outcomes?: (NonNullable<State["outcome"]> | "named-rejected" | "unread")[];
  doubts?: string[];
  /** The doubts that were settled here. */
  settled?: string[];
  /** The elements that have written to another system, here or at any later point. */
  writes?: string[];
  /** Set at the start of a request that was running before routes were kept. */
  isUntraced?: true;
}

/** Something that has read the forms' values. */
export interface Reading {
  /** A `step` has said yes to its `keys`. A `value` cannot be asked again, so any change to it counts. */
  kind: "step" | "flows" | "expression" | "script" | "component" | "value";
  element: string;
  /** Set in a called process. */
  definitionId?: string;
  instanceId?: string;
  /** The values, each with the scope that holds it. */
  keys: string[];
  /** All that it read, as it was then and as people have edited it since. Absent where that is not known. */
  seen?: NamedValue[];
  /** The variables that are too long to keep in `seen`. Asked again, it sees them as they are then. */
  long?: string[];
  /** An expression's text, or a script's SHA-256. */
  source?: string;
  /** The flows that were chosen. */
  flows?: string[];
  /** At a step or a component. */
  token?: string;
  /** Set once a loop has come round. */
  past?: true;
  /** The step that it followed, while that is being done again and this lies ahead of the request. */
  ahead?: string;
  /** The changed values, once it would come out differently. */
  outdatedBy?: string[];
}

/** Every request has these two: one ahead of its process's start listeners, and one behind them. */
const [aheadOfListeners, behindListeners] = [0, 1];

/**
 * The points on a request's paths that it can be put back to, as a tree. A token names the last one that it passed.
 *
 * A point inside a fork that has joined, a scope that has ended or a loop's earlier pass cannot be gone back to alone. It
 * is folded into the nearest one before it that can, which takes over all that happened there.
 */
export class Waypoints {
  readonly #byId = new Map<number, Waypoint>();
  /** Where each one went that this command has folded. Tokens and later points still name it until `tidy`. */
  readonly #foldedInto = new Map<number, number>();
  #next = behindListeners + 1;
  /** False only if no reading is outdated, which spares most commands the search. */
  mayBeOutdated: boolean;

  constructor(waypoints: Waypoint[]) {
    for (const waypoint of waypoints) {
      this.#byId.set(waypoint.id, waypoint);
      this.#next = Math.max(this.#next, waypoint.id + 1);
    }
    this.mayBeOutdated = this.outdated().length > 0;
  }

  /** Oldest first. */
  all(): Waypoint[] {
    return [...this.#byId.values()];
  }

  outdated(): Waypoint[] {
    return this.all().filter(({ readings }) => readings?.some(({ outdatedBy, ahead }) => outdatedBy && !ahead));
  }

  /** Ahead of the process's start listeners. There is none in a run that only looks ahead. */
  get first(): Waypoint | undefined {
    return this.#byId.get(aheadOfListeners);
  }

  /** Behind them. There is none while the request is back with its requester. */
  get begun(): Waypoint | undefined {
    return this.#byId.get(behindListeners);
  }

  addFirst(): void {
    this.#byId.clear();
    this.#byId.set(aheadOfListeners, { id: aheadOfListeners, parentId: null, elementId: "" });
  }

  addBegun(more?: Pick<Waypoint, "isUntraced" | "writes">): void {
    const id = behindListeners;
    this.#byId.set(id, { id, before: aheadOfListeners, parentId: null, elementId: "", ...more });
  }

  add(waypoint: Omit<Waypoint, "id">): Waypoint {
    const added = { id: this.#next++, ...waypoint };
    this.#byId.set(added.id, added);
    return added;
  }

  remove({ id }: Waypoint): void {
    this.#byId.delete(id);
  }

  lastOf({ waypoint = behindListeners }: Token): Waypoint | undefined {
    return this.#find(waypoint) ?? this.first;
  }

  /** The points that a token has passed, the last one first. */
  passedBy(token: Token): Waypoint[] {
    return this.upTo(this.lastOf(token));
  }

  /** A point and all before it on its path, the last one first. */
  upTo(last: Waypoint | undefined): Waypoint[] {
    const passed: Waypoint[] = [];
    for (let each = last; each; each = this.#before(each)) passed.push(each);
    return passed;
  }

  /** The point and all that came after it, on any path. */
  from(waypoint: Waypoint): Set<Waypoint> {
    const found = new Set([waypoint]);
    for (const each of this.#byId.values()) {
      const before = this.#before(each);
      if (before && found.has(before)) found.add(each);
    }
    return found;
  }

  fold(waypoints: Waypoint[], into: Waypoint): void {
    for (const each of waypoints.toSorted((a, b) => a.id - b.id)) {
      absorb(into, each);
      this.#foldedInto.set(each.id, into.id);
      this.remove(each);
    }
  }

  /** For tokens that go on as one. A step inside a fork that has joined would wait at the join for ever. */
  join(arrived: Token[]): void {
    const [first = [], ...others] = arrived.map((token) => this.passedBy(token));
    const fork = first.find((each) => others.every((passed) => passed.includes(each)));
    const since = (passed: Waypoint[]) => passed.slice(0, fork && passed.indexOf(fork));
    if (fork) this.fold([...new Set([first, ...others].flatMap(since))], fork);
  }

  /** Folds the points that no live token has passed, and leaves no id of a folded one behind. */
  tidy(tokens: Token[]): void {
    const live = new Set(this.upTo(this.begun ?? this.first));
    for (const token of tokens) {
      token.waypoint = this.lastOf(token)?.id;
      for (let each = this.lastOf(token); each && !live.has(each); each = this.#before(each)) live.add(each);
    }
    for (const each of this.#byId.values()) {
      // An earlier one has been folded by now, so this is the nearest that lives.
      const before = this.#before(each);
      if (before && !live.has(each)) this.fold([each], before);
      else each.before = before?.id;
    }
    this.#foldedInto.clear();
  }

  #before({ before }: Waypoint): Waypoint | undefined {
    return before === undefined ? undefined : this.#find(before);
  }

  #find(id: number): Waypoint | undefined {
    let found = id;
    for (let into = this.#foldedInto.get(found); into !== undefined; into = this.#foldedInto.get(found)) found = into;
    return this.#byId.get(found);
  }
}

function absorb(into: Waypoint, later: Waypoint): void {
  for (const reading of later.readings ?? []) addReading(into, reading);
  for (const [key, old] of Object.entries(later.overwritten ?? {})) {
    into.overwritten ??= {};
    if ((into.overwritten[key]?.at ?? Number.POSITIVE_INFINITY) > old.at) into.overwritten[key] = old;
  }
  for (const [name, at] of Object.entries(later.adjusted ?? {}))
    into.adjusted = { ...into.adjusted, [name]: Math.min(at, into.adjusted?.[name] ?? at) };
  into.rounds = union(into.rounds, later.rounds);
  into.outcomes = union(into.outcomes, later.outcomes);
  into.doubts = union(into.doubts, later.doubts);
  into.settled = union(into.settled, later.settled);
}

export const union = <Item>(some: Item[] | undefined, more: Item[] | undefined) =>
  more?.length ? [...new Set([...(some ?? []), ...more])] : some;

/** A loop can read a value once for each of its thousands of items. Past this many, any change to it counts. */
const mostAlike = 20;

export function addReading(waypoint: Waypoint, reading: Reading): void {
  const { kind, element, source, past } = reading;
  const readings = waypoint.readings ?? [];
  const alike = readings.filter((each) => each.element === element && each.source === source && each.past === past);
  waypoint.readings = readings;
  const last = alike.findLast((each) => each.kind === kind || each.kind === "value");
  const isFull = alike.length >= mostAlike && last?.kind === "value";
  const text = isFull || JSON.stringify(reading);
  if (!isFull && alike.some((each) => JSON.stringify(each) === text)) return;
  if (!last || alike.length < mostAlike) {
    readings.push(reading);
    return;
  }
  last.keys = union(last.keys, reading.keys) ?? [];
  last.outdatedBy = union(last.outdatedBy, reading.outdatedBy);
  if (kind !== "step") Object.assign(last, { kind: "value", seen: undefined, long: undefined });
}
