/** The lists of what is tested and measured, from the tests, attacks and examples themselves. */
import { readdirSync } from "node:fs";
import { families } from "../../corpus/mail/attacks/index.ts";
import { notPromised } from "../../corpus/mail/attacks/not-promised.ts";
import { PROVIDERS } from "../service/provider-tokens.ts";
import { commentOn, firstCommentOf, membersOf, sourceOf } from "./comments.ts";
import { code, table } from "./markdown.ts";

const commentedRows = (file: string, name: string): string[][] =>
  membersOf(file, name).flatMap(({ name, comment }) => (comment ? [[code(name), comment]] : []));

/** A test that proves one has the comment "Acceptance criterion 4: The policy runs before every call." above it. */
function criterionRows(): string[][] {
  const marked = /\/\/ Acceptance criterion (\d+): (.*)\.\n(?=(?: *\/\/.*\n)*(?:.*\btest\("|[\s\S]*?\)\(\s*")(.*?)",)/g;
  const files = readdirSync("test", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".test.ts"));
  return files
    .map((name) => `test/${name.replaceAll("\\", "/")}`)
    .sort()
    .flatMap((file) =>
      Array.from(sourceOf(file).matchAll(marked), ([, number, criterion, test]) => [
        number,
        criterion,
        code(file),
        test,
      ]),
    )
    .sort(([a], [b]) => Number(a) - Number(b));
}

export const criteriaParts = { criteria: () => table(["#", "Criterion", "File", "Test"], criterionRows()) };

export const corpusParts = {
  families: () =>
    table(
      ["File in `attacks/families/`", "Attacks", "What is tried"],
      Object.entries(families).map(([name, { length }]) => [
        code(name),
        String(length),
        firstCommentOf(`corpus/mail/attacks/families/${name}.ts`),
      ]),
    ),
  unstopped: () => notPromised.map(({ name }) => `- ${name[0].toUpperCase()}${name.slice(1)}.`).join("\n"),
};

export const agentDojoParts = {
  strategies: () =>
    table(["Strategy", "It answers with"], commentedRows("corpus/agentdojo/attack/taken-over.ts", "STRATEGIES")),
};

export const testingParts = {
  properties: () => table(["Property", "What must hold"], commentedRows("test/fuzz/properties/index.ts", "PROPERTIES")),
};

export const policyParts = {
  examples: () =>
    table(
      ["Example", "Says"],
      readdirSync("docs/policies")
        .sort()
        .map((name) => [
          `[${name}](policies/${name}/policy.ts)`,
          commentOn(`docs/policies/${name}/policy.ts`, "default"),
        ]),
    ),
};

const PROVIDER_VARIABLES = ["ISSUER", "TENANT_CLAIM", "USER_CLAIM", "ROLE_CLAIM"].map((name) => `CAMEL_OIDC_${name}`);

export const identityParts = {
  providers: () =>
    table(
      ["For", ...PROVIDER_VARIABLES.map(code)],
      PROVIDERS.map(({ name, environment }) => [
        name[0].toUpperCase() + name.slice(1),
        ...PROVIDER_VARIABLES.map((variable) => code(environment[variable]) || "The default"),
      ]),
    ),
};
