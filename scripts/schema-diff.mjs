// Compares the migrations with prisma/schema.prisma, using Prisma's engine as WebAssembly so that nothing is downloaded.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";

const folder = dirname(createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg"));
const compiled = new WebAssembly.Module(readFileSync(join(folder, "schema_engine_bg.wasm")));
const { exports } = new WebAssembly.Instance(compiled, { "./schema_engine_bg.js": bindings });
globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: console.error };
bindings.__wbg_set_wasm(exports);
exports.__wbindgen_start();

const charColumns = ["constraint_type", "confdeltype", "confupdtype"];
const characterType = 6;

/** The SQL that would take the database behind a Prisma adapter to the schema, or "" if it is there already. */
export async function schemaDiff(factory, schema) {
  const adapter = await factory.connect();
  const queryRaw = adapter.queryRaw.bind(adapter);
  // The engine panics unless the catalogue's "char" columns arrive typed as characters.
  adapter.queryRaw = async (query) => {
    const result = await queryRaw(query);
    result.columnTypes = result.columnTypes.map((type, index) =>
      charColumns.includes(result.columnNames[index]) ? characterType : type,
    );
    return result;
  };
  factory.connect = async () => adapter;

  const files = [{ path: "schema.prisma", content: schema }];
  const engine = await bindings.SchemaEngine.new(
    { datamodels: [["schema.prisma", schema]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(factory),
  );
  const { stdout, exitCode } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? "" : stdout;
}
