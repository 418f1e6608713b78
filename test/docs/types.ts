/** The parts of docs/types.md and docs/settings.md: fields as their declarations document them. */
import { readSettings } from "../../src/config/environment.ts";
import { Metrics } from "../../src/service/metrics.ts";
import { commentOn, exampleOf, membersOf } from "./comments.ts";
import { code, section, table } from "./markdown.ts";

function fieldsOf(file: string, name: string, only?: string[]): string[][] {
  const members = membersOf(file, name).filter((member) => !only || only.includes(member.name));
  return members.map(({ name, type, comment }) => [code(name), code(type), comment]);
}

/** `inherited` are the rows of what it extends. */
const typeSection = (file: string, name: string, ...inherited: string[][][]): string =>
  section(
    name,
    commentOn(file, name),
    table(["Field", "Type", "Meaning"], [...fieldsOf(file, name), ...inherited.flat()]),
  );

const typesIn = (file: string, ...names: string[]): string => names.map((name) => typeSection(file, name)).join("\n\n");

const functionsIn = (file: string, ...names: string[]): string[][] =>
  names.map((name) => [code(name), commentOn(file, name)]);

const classSection = (file: string, name: string): string =>
  section(name, commentOn(file, name), ["```ts", exampleOf(file, name), "```"].join("\n"));

const TOOL = "src/tools/tool.ts";
const MARKS = "src/tools/marked-schemas.ts";
const CONFIG = "src/library/config.ts";
const OPTIONS = "src/library/options.ts";
const REQUEST_OPTIONS = [
  "intent",
  "program",
  "emailId",
  "toolsAvailable",
  "propose",
  "unattended",
  "untouchedOutputOnly",
];
const RESULT_FIELDS = membersOf("src/runs/run.ts", "RunResult").flatMap(({ name }) => (name === "turn" ? [] : name));

export const typeParts = {
  library: () =>
    [
      typeSection(
        OPTIONS,
        "RuntimeOptions",
        fieldsOf(CONFIG, "TenantConfig", ["approvals", "maxRepairs", "concurrency", "limits", "ceilings"]),
      ),
      typeSection(OPTIONS, "RunOptions", fieldsOf("src/runs/request.ts", "RunRequest", REQUEST_OPTIONS)),
      typeSection(
        "src/library/run.ts",
        "Run",
        fieldsOf("src/runs/run.ts", "RunResult", RESULT_FIELDS).filter(([name]) => name !== "`pending`"),
      ),
      typesIn("src/packs/web/index.ts", "WebOptions"),
    ].join("\n\n"),
  models: () =>
    [
      typesIn("src/models/model.ts", "Model", "ModelRequest", "ModelReply", "Meter"),
      typesIn("src/models/providers/live.ts", "LiveOptions"),
      typesIn("src/models/providers/recorded.ts", "RecordingOptions"),
    ].join("\n\n"),
  tools: () =>
    [
      typeSection(
        TOOL,
        "ToolDefinition",
        fieldsOf("policies/declaration.ts", "Declaration"),
        fieldsOf(TOOL, "ToolSignature", ["current", "fetches", "delivers", "waits", "errors"]),
        fieldsOf("src/tools/wording.ts", "Wording"),
      ),
      typesIn("policies/declaration.ts", "AudienceFields"),
      section(
        "Marks",
        table(["Mark", "Meaning"], functionsIn(MARKS, "record", "trusted", "envelope", "raw", "member", "author")),
      ),
      typesIn(MARKS, "RecordOptions", "AuthorOptions"),
      typeSection("interpreter/labels/facts.ts", "Labelling", fieldsOf("interpreter/labels/facts.ts", "Facts")),
      typesIn(TOOL, "Resolution", "Reference"),
      typeSection(TOOL, "CallContext", fieldsOf(TOOL, "ToolContext")),
      classSection("src/tools/deferred.ts", "Deferred"),
      classSection("src/tools/waiting.ts", "NotYet"),
    ].join("\n\n"),
  rules: () =>
    [
      section(
        "Verdicts and ready-made rules",
        table(
          ["Function", "Meaning"],
          [
            ...functionsIn("policies/verdict.ts", "note", "mark", "block"),
            ...functionsIn("policies/sequence.ts", "onlyAfter", "atMostOnce"),
          ],
        ),
      ),
      typesIn("policies/verdict.ts", "BlockOptions"),
      typesIn("policies/call.ts", "Call", "Argument", "ArgumentValue", "Recipient", "ReferredRecord", "EarlierCall"),
    ].join("\n\n"),
  scenarios: () => typesIn("src/testing/scenario.ts", "Scenario", "StandIn"),
};

function variableRows(): string[][] {
  const defaults = readSettings({});
  return [
    ...membersOf("src/config/environment.ts", "environmentSchema"),
    ...membersOf("src/config/identity.ts", "IDENTITY_VARIABLES"),
  ].map(({ name, comment }) => [code(name), code(String(defaults[name] ?? "")), comment]);
}

const metricRows = (): string[][] =>
  new Metrics().registry
    .getMetricsAsArray()
    .map(({ name, help, labelNames }) => [code(name), labelNames.map(code).join(", "), help]);

export const settingParts = {
  environment: () => table(["Variable", "Default", "Meaning"], variableRows()),
  config: () => typesIn(CONFIG, "CamelConfig", "TenantConfig", "Budgets", "WebhookConfig", "OrganisationConfig"),
  oauth: () => typesIn("src/util/oauth-client.ts", "OAuthClient"),
  metrics: () => table(["Metric", "Labels", "Meaning"], metricRows()),
};
