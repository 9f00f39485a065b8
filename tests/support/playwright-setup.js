import { embeddedTemplate } from "./embedded-template.js";
import setup from "./global-setup.js";
import { cheapHash, password } from "./passwords.js";
import { templateName, withConnection } from "./postgres.js";

/** Playwright's workers inherit the environment. The template gets an admin, so that no start hashes their password. */
export default async function playwrightSetup() {
  const provide = (_, url) => Object.assign(process.env, { TEST_POSTGRES_URL: url });
  const [stop, embedded] = await Promise.all([setup({ provide }), embeddedTemplate()]);
  process.env.TEST_EMBEDDED_TEMPLATE = embedded;
  if (stop) {
    await withConnection(
      new URL(templateName, process.env.TEST_POSTGRES_URL).href,
      (sql) =>
        sql`insert into person (id, name, roles, password_hash) values ('admin', 'Admin', '{admin}', ${cheapHash(password)})`,
    );
  }
  return stop;
}
