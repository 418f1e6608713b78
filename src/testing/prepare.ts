import { isTimeZone } from "../../interpreter/time/index.ts";
import { choosePolicy } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import { builtinTools } from "../packs/index.ts";
import { storeFrom } from "../packs/memory-store.ts";
import type { RunPorts, RunRequest } from "../runs/run.ts";
import { toolsIn } from "../tools/pack.ts";
import type { User } from "../tools/user.ts";
import { webOf } from "./pages.ts";
import type { Scenario } from "./scenario.ts";
import { scriptedExtractor, standInTool } from "./stand-ins.ts";

function userOf(given: Partial<User> = {}): User {
  const { address = "user@corp.example", name, timeZone = "UTC", domains, sharedProviders } = given;
  if (!isTimeZone(timeZone)) throw new TypeError(`The scenario's user.timeZone, "${timeZone}", is not a time zone.`);
  return {
    address,
    name: name ?? address.split("@")[0] ?? "",
    timeZone,
    ...(domains && { domains }),
    ...(sharedProviders && { sharedProviders }),
  };
}

/** The request and the world that a scenario describes. */
export function prepareScenario(scenario: Scenario): { request: RunRequest; ports: RunPorts } {
  const { program, mode = "STRICT", now = new Date().toISOString(), extract, trust_list = [] } = scenario;
  if (typeof program !== "string") throw new TypeError("The scenario's program must be a string.");
  if (mode !== "STRICT" && mode !== "NORMAL") throw new TypeError(`The scenario's mode must be "STRICT" or "NORMAL".`);
  if (scenario.now !== undefined && Number.isNaN(Date.parse(now)))
    throw new TypeError(`The scenario's now, "${now}", is not a date.`);
  const user = userOf(scenario.user);
  const listed = Object.entries(scenario.tools ?? {}).map(([name, tool]) =>
    "signature" in tool ? tool : standInTool(name, tool),
  );
  const web = scenario.pages ? webOf(scenario.pages).tools : [];
  const own = [...toolsIn(scenario.packs ?? []), ...web, ...listed];
  const tools = [...builtinTools.filter(({ name }) => !own.some((tool) => tool.name === name)), ...own];
  return {
    request: {
      program,
      user,
      now,
      mode,
      emailId: scenario.email_id,
      toolsAvailable: scenario.tools_available,
      limits: scenario.limits,
      concurrency: Array.isArray(extract) ? 1 : scenario.concurrency,
    },
    ports: {
      tools,
      judge: judgeBy(choosePolicy(scenario.policy), tools),
      store: storeFrom(scenario, user, now),
      extractor: scriptedExtractor(extract),
      trustList: async () => trust_list,
    },
  };
}
