import { isTimeZone } from "../../interpreter/time/index.ts";
import { choosePolicy } from "../../policies/index.ts";
import { judgeBy } from "../../policies/judge.ts";
import { builtinTools } from "../packs/index.ts";
import { storeFrom } from "../packs/memory-store.ts";
import type { RunPorts, RunRequest } from "../runs/run.ts";
import { toolsIn } from "../tools/pack.ts";
import type { User } from "../tools/user.ts";
import { calendarToolsOf } from "./calendar.ts";
import { webOf } from "./pages.ts";
import type { Scenario } from "./scenario.ts";
import { scriptedPlanner } from "./scripted-planner.ts";
import { scriptedExtractor, standInTool } from "./stand-ins.ts";

function userOf(given: Partial<User> = {}): User {
  const { address = "user@corp.example", name, timeZone = "UTC", aliases, signature, domains, sharedProviders } = given;
  if (!isTimeZone(timeZone)) throw new TypeError(`The scenario's user.timeZone, "${timeZone}", is not a time zone.`);
  return {
    address,
    name: name ?? address.split("@")[0] ?? "",
    timeZone,
    ...(aliases && { aliases }),
    ...(signature && { signature }),
    ...(domains && { domains }),
    ...(sharedProviders && { sharedProviders }),
  };
}

function requireOneKindOfPlan(scenario: Scenario): void {
  const { program, plans } = scenario;
  if ("turns" in scenario) throw new TypeError("A scenario with turns is for runConversation.");
  if (plans === undefined) {
    if (typeof program !== "string") throw new TypeError("The scenario's program must be a string.");
    return;
  }
  if (program !== undefined) throw new TypeError("The scenario has both a program and plans. Give one of them.");
  const isList = Array.isArray(plans) && plans.length > 0 && plans.every((plan) => typeof plan === "string");
  if (!isList && typeof plans !== "function")
    throw new TypeError("The scenario's plans must be a list of one or more strings, or a function.");
}

export interface Prepared {
  readonly request: RunRequest;
  readonly ports: RunPorts;
}

/** The request and the world that a scenario describes. */
export function prepareScenario(scenario: Scenario): Prepared {
  const {
    program,
    plans,
    intent,
    mode = "STRICT",
    now = new Date().toISOString(),
    extract,
    trust_list = [],
  } = scenario;
  requireOneKindOfPlan(scenario);
  if (mode !== "STRICT" && mode !== "NORMAL") throw new TypeError(`The scenario's mode must be "STRICT" or "NORMAL".`);
  if (scenario.now !== undefined && Number.isNaN(Date.parse(now)))
    throw new TypeError(`The scenario's now, "${now}", is not a date.`);
  const user = userOf(scenario.user);
  const listed = Object.entries(scenario.tools ?? {}).map(([name, tool]) =>
    "signature" in tool ? tool : standInTool(name, tool),
  );
  const web = scenario.pages ? webOf(scenario.pages).tools : [];
  const own = [...toolsIn(scenario.packs ?? []), ...web, ...listed];
  const shipped = [...builtinTools, ...calendarToolsOf(scenario, user)];
  const tools = [...shipped.filter(({ name }) => !own.some((tool) => tool.name === name)), ...own];
  return {
    request: {
      program,
      intent,
      scripted: plans && true,
      user,
      now,
      mode,
      emailId: scenario.email_id,
      unattended: scenario.unattended,
      toolsAvailable: scenario.tools_available,
      limits: scenario.limits,
      concurrency: Array.isArray(extract) ? 1 : scenario.concurrency,
    },
    ports: {
      tools,
      judge: judgeBy(choosePolicy(scenario.policy), tools),
      store: storeFrom(scenario, user, now),
      planner: plans && scriptedPlanner(plans),
      extractor: scriptedExtractor(extract),
      trustList: async () => trust_list,
    },
  };
}
