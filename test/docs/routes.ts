/** The parts of docs/routes.md, from the service's OpenAPI document and the schemas behind it. */
import { pino } from "pino";
import { z } from "zod";
import { API_PREFIX } from "../../src/client/paths.ts";
import * as Api from "../../src/client/schemas/index.ts";
import { createApp } from "../../src/service/http/app.ts";
import { DELIVERY_WORDS } from "../../src/tools/delivery.ts";
import { sourceFilesIn } from "../structure/source-files.ts";
import { membersOf, sourceOf } from "./comments.ts";
import { code, section, table } from "./markdown.ts";

/** The app serves no request, so it needs no database. */
async function openApiPaths() {
  const app = await createApp({ log: pino({ enabled: false }), settings: {}, config: {} });
  await app.ready();
  const { paths } = app.swagger();
  await app.close();
  return paths;
}

const PATHS = await openApiPaths();
const EXECUTE = PATHS[`${API_PREFIX}/execute`].post;

const routeRows = (): string[][] =>
  Object.entries(PATHS).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { summary, "x-roles": roles }]) => [
      code(`${method.toUpperCase()} ${path.replace(API_PREFIX, "…")}`),
      roles?.map(code).join(", ") ?? "No token needed",
      summary,
    ]),
  );

function typeOf(schema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" or ");
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.const !== undefined) return code(String(schema.const));
  if (schema.properties) return code(`{ ${Object.keys(schema.properties).join(", ")} }`);
  return schema.type === "array" ? `list of ${typeOf(schema.items)}` : (schema.format ?? schema.type ?? "JSON");
}

const SCHEMAS = { ...Api };

function schemaSection(name: string): string {
  const { properties, required = [] } = z.toJSONSchema(SCHEMAS[name], { io: "input", unrepresentable: "any" });
  const rows = Object.entries(properties).map(([field, schema]) => [
    code(required.includes(field) ? field : `${field}?`),
    typeOf(schema),
    schema.description ?? "",
  ]);
  return section(name, table(["Field", "Type", "Meaning"], rows));
}

const schemas =
  (...names: string[]) =>
  (): string =>
    names.map(schemaSection).join("\n\n");

const describedRows = (entries): string[][] => entries.map(([name, { description }]) => [code(name), description]);

/** Those whose code is spelled out where they are made. */
function refusalRows(): string[][] {
  const made = sourceFilesIn("src/service").flatMap((file) => [
    ...sourceOf(file).matchAll(/new Refused\(\s*(\d+),\s*"([\w-]+)"/g),
  ]);
  return [...new Set(made.map(([, status]) => status))].sort().map((status) => {
    const codes = new Set(made.filter(([, each]) => each === status).map(([, , name]) => code(name)));
    return [status, [...codes].sort().join(", ")];
  });
}

const webhookRows = (): string[][] =>
  membersOf("src/library/config.ts", "WEBHOOK_EVENTS").map(({ name, comment }) => [code(name), comment]);

export const routeParts = {
  refusals: () => table(["HTTP", "`code`"], refusalRows()),
  webhooks: () => table(["`type`", "Meaning"], webhookRows()),
  routes: () => table(["Route", "Roles", "Summary"], routeRows()),
  execute: () =>
    [
      table(["Header", "Meaning"], describedRows(EXECUTE.parameters.map((header) => [header.name, header]))),
      table(
        ["HTTP", "Meaning"],
        describedRows(Object.entries(EXECUTE.responses).filter(([status]) => status !== "default")),
      ),
      schemas("ExecuteRequest", "RunReply", "Call", "OutputPart", "ListRow")(),
    ].join("\n\n"),
  delivery: () =>
    table(
      ["State", "The mail is"],
      Object.entries(DELIVERY_WORDS).map(([state, words]) => [code(state), words]),
    ),
  approvals: schemas("Approval", "PendingCall", "Preview", "RecordPreview", "Decision"),
  audit: schemas("AuditFilter", "AuditRow", "AuditEvent"),
  accounts: schemas("Account"),
};
