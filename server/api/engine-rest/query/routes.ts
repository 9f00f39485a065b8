import { z } from "zod";
import { values } from "../../../platform/input.ts";
import { type Route, type RouteOptions, route } from "../route.ts";
import { count, find, list, paging } from "./read.ts";
import type { Table } from "./table.ts";

const parameters = z.record(z.string(), z.string());

/** The list and its count, each by GET and by POST, and one item by its id. */
export function queryRoutes(path: string, table: Table<unknown>, options?: RouteOptions): Route[] {
  return [
    route("GET", path, (call) => list(call, table, call.query(parameters), call.query(paging)), options),
    route("POST", path, async (call) => list(call, table, await call.body(values), call.query(paging)), options),
    route("GET", `${path}/count`, (call) => count(call, table, call.query(parameters)), options),
    route("POST", `${path}/count`, async (call) => count(call, table, await call.body(values)), options),
    route("GET", `${path}/:id`, (call) => find(call, table, call.param("id")), options),
  ];
}
