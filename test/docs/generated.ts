/** The parts of the manual that are written from the code. Each stands between two comments. `npm run docs` writes them. */
import { readFileSync, writeFileSync } from "node:fs";
import { architectureParts } from "./architecture.ts";
import { auditingParts } from "./auditing.ts";
import { commandParts } from "./commands.ts";
import { agentDojoParts, corpusParts, criteriaParts, identityParts, policyParts, testingParts } from "./evidence.ts";
import { languageParts } from "./language.ts";
import { referenceParts } from "./reference.ts";
import { routeParts } from "./routes.ts";
import { settingParts, typeParts } from "./types.ts";

export const PAGES = {
  "docs/agentdojo.md": agentDojoParts,
  "docs/architecture.md": architectureParts,
  "docs/commands.md": commandParts,
  "docs/corpus.md": corpusParts,
  "docs/criteria.md": criteriaParts,
  "docs/identity.md": identityParts,
  "docs/policies.md": policyParts,
  "docs/routes.md": routeParts,
  "docs/settings.md": settingParts,
  "docs/testing.md": testingParts,
  "docs/types.md": typeParts,
  "docs/auditing.md": auditingParts,
  "docs/language.md": languageParts,
  "docs/reference.md": referenceParts,
};

export const asWritten = (page: string): string => readFileSync(page, "utf8").replaceAll("\r\n", "\n");

export const upToDate = (page: string): string =>
  asWritten(page).replace(/(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs, (_all, start, name, end) =>
    [start, PAGES[page][name](), end].join("\n\n"),
  );

if (process.argv.includes("--write")) for (const page of Object.keys(PAGES)) writeFileSync(page, upToDate(page));
