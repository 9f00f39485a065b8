import { folded } from "../../../common/department-tree.ts";
import { readTypedDate } from "../../../engine/forms/typed-date.ts";
import type { Report } from "./problems.ts";
import type { PersonRow } from "./rows.ts";
import { activeOrNot, yesOrNo } from "./words.ts";

export interface FileStatus {
  value: string;
  people: number;
  /** Null until the admin says what it means. */
  active: boolean | null;
}

/** A date in a cell that has lost its format is the number of days since 30 December 1899. */
const dayNumbered = (cell: string) =>
  /^[3-6]\d{4}$/.test(cell) ? new Date(Date.UTC(1899, 11, 30 + Number(cell))).toISOString().slice(0, 10) : undefined;

/** Whether each row's person still works here. */
export class StatusPlan {
  /** The words of the status column, other than yes and no. */
  readonly met = new Map<string, FileStatus>();
  readonly #chosen: Map<string, boolean>;
  readonly #today: string;

  constructor(chosen: [string, "active" | "deactivated"][], today: string) {
    this.#chosen = new Map(chosen.map(([word, meaning]) => [folded(word), meaning === "active"]));
    this.#today = today;
  }

  /** Undefined if the row does not say. A status overrules a leaving date, which someone who came back still has. */
  of({ active: word, leftOn }: PersonRow["cells"], report: Report): boolean | undefined {
    if (!word) return leftOn ? this.#byDate(leftOn, report) : undefined;
    const active = this.#chosen.get(folded(word)) ?? activeOrNot(word);
    if (yesOrNo(word) === undefined) {
      const { value = word, people = 0 } = this.met.get(folded(word)) ?? {};
      this.met.set(folded(word), { value, people: people + 1, active: active ?? null });
    }
    return active ?? report("bad-active", word);
  }

  /** They still work on their last day. 03/04/2020 needs no guess, since it is past either way. */
  #byDate(cell: string, report: Report): false | undefined {
    const read = readTypedDate(dayNumbered(cell) ?? cell.slice(0, 100).replace(/[ T]\d\d?:\d\d.*$/, ""));
    if ("mistake" in read) return report("bad-date", cell);
    const isPast = ("day" in read ? [read.day] : read.either).map((day) => day < this.#today);
    if (new Set(isPast).size > 1) return report("bad-date", cell);
    return isPast[0] ? false : undefined;
  }
}
