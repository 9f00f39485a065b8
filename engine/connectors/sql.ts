import type { ReservedSql } from "postgres";
import { canonicalJson } from "../base/json.ts";
import { Decimal, isMap, type Value, type ValueMap } from "../base/value.ts";
import type { SqlComponent } from "../model/component.ts";
import { componentLimits } from "../model/component-settings.ts";
import { mostReceivedBytes, rowsTooLarge } from "./bounded-messages.ts";
import { failureOn, parsers } from "./data-sources.ts";
import { ComponentFailure } from "./failure.ts";
import type { Step } from "./step.ts";

const batchRows = 200;

type Parser = (text: string) => unknown;

/** The driver writes JSON with `JSON.stringify`, which throws on a bigint. */
function bindable(value: Value): Value {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : new Decimal(`${value}`);
  if (Array.isArray(value)) return value.map(bindable);
  return isMap(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, bindable(item)])) : value;
}

export function parametersOf(step: Step, { dataSource, statement, parameters }: SqlComponent): Value[] {
  const values = parameters.map((parameter) => step.value(parameter));
  step.show("inputs", "dataSource", dataSource);
  step.show("inputs", "statement", statement);
  for (const [index, value] of values.entries()) step.show("inputs", `$${index + 1}`, value);
  return values.map(bindable);
}

/** Rows are fetched in batches, so a statement that is past a limit is given up before it has sent them all. */
export async function runStatement(
  connection: ReservedSql,
  { dataSource, statement, maxRows }: SqlComponent,
  values: Value[],
  signal: AbortSignal,
): Promise<ValueMap> {
  const rows: ValueMap[] = [];
  let bytes = 0;
  let received = 0;
  // Cells are counted as they come, and dropped past the limit, since one batch of them could fill the heap.
  const isFarTooLarge = () => received > mostReceivedBytes;
  const counting = ({ type, parser }: { type: number; parser?: Parser | null }) => {
    const parse = Object.hasOwn(parsers, type) ? (parsers as Record<number, Parser | null>)[type] : parser;
    return (text: string) => {
      received += text.length;
      if (isFarTooLarge()) return null;
      return parse ? parse(text) : text;
    };
  };
  const take = (batch: object[]) => {
    rows.push(...batch.map((row) => ({ ...row })));
    if (rows.length > maxRows) throw new ComponentFailure("too-many-rows", `it gives more than ${maxRows} rows`);
    bytes += Buffer.byteLength(canonicalJson(rows.slice(rows.length - batch.length)));
    if (bytes > componentLimits.resultBytes || isFarTooLarge()) throw rowsTooLarge();
  };
  const { count } = await connection
    .unsafe(statement, values as never[], { simple: false })
    .parsers(counting)
    .signal(signal)
    .cursor(Math.min(batchRows, maxRows + 1), take)
    .catch((error) => Promise.reject(failureOn(dataSource, error)));
  // The server counts only the last batch.
  return { rows, row: rows[0] ?? null, count: rows.length || (count ?? 0) };
}
