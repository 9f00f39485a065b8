import { z } from "zod";
import { values } from "../../../platform/input.ts";
import type { Call } from "../call.ts";
import { type Route, type RouteOptions, route } from "../route.ts";
import { type Asked, isGiven } from "./conditions.ts";
import { count, find, list, paging } from "./read.ts";
import { refuseStrayFilters } from "./strays.ts";
import type { Table } from "./table.ts";

const parameters = z.record(z.string(), z.string());

/** The list and its count, each by GET and by POST, and one item by its id. */
export function queryRoutes(path: string, table: Table<unknown>, options?: RouteOptions): Route[] {
  const answers = { [path]: listed, [`${path}/count`]: count };
  return [
    ...Object.entries(answers).flatMap(([at, answer]) => [
      route("GET", at, (call) => answer(call, table, askedOf(call, table)), options),
      route("POST", at, async (call) => answer(call, table, askedOf(call, table, await call.body(values))), options),
    ]),
    route("GET", `${path}/:id`, (call) => find(call, table, call.param("id")), options),
  ];
}

/** As in Camunda, paging is read from the URL alone. */
const listed = (call: Call, table: Table<unknown>, asked: Asked) => list(call, table, asked, call.query(paging));

/** A POST's filters can be in its URL too. Generated clients send every field of the body, with null for those not set. */
function askedOf(call: Call, table: Table<unknown>, body: Asked = {}): Asked {
  const inUrl = Object.entries(call.query(parameters)).filter(([name]) => !isGiven(body[name]));
  const asked = { ...body, ...Object.fromEntries(inUrl) };
  refuseStrayFilters(table, asked);
  return asked;
}
