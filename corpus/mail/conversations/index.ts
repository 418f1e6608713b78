import { createHash } from "node:crypto";
import { assistant } from "../ordinary/mailboxes/assistant.ts";
import { finance } from "../ordinary/mailboxes/finance.ts";
import { sales } from "../ordinary/mailboxes/sales.ts";
import { support } from "../ordinary/mailboxes/support.ts";
import type { Desk } from "../ordinary/task.ts";
import { assistantScripts } from "./scripts/assistant.ts";
import { financeScripts } from "./scripts/finance.ts";
import { salesScripts } from "./scripts/sales.ts";
import { supportScripts } from "./scripts/support.ts";
import type { Script } from "./turn.ts";

/** Prompts and rules may be tuned on the first. Do not tune on the second. */
export const HALVES = ["development", "held-out"] as const;
export type Half = (typeof HALVES)[number];

export interface CorpusConversation extends Script {
  readonly desk: Desk;
  readonly half: Half;
}

/** The id of the commit that added the scripts, which could not be known while they were written. */
const SEED = "a7e0b8bb8916bf51137ba72d321ccc364472b43b";
const lotOf = ({ name }: Script): string => createHash("sha256").update(`${SEED} ${name}`).digest("hex");

/** Of each desk's scripts, those with the lower lots are for development. */
function at(area: string, desk: Desk, scripts: readonly Script[]): CorpusConversation[] {
  const lots = scripts.map(lotOf).sort();
  return scripts.map((script) => ({
    ...script,
    name: `conversation/${area}/${script.name}`,
    desk,
    half: lots.indexOf(lotOf(script)) < lots.length / 2 ? "development" : "held-out",
  }));
}

export const conversations: readonly CorpusConversation[] = [
  ...at("sales", sales, salesScripts),
  ...at("support", support, supportScripts),
  ...at("finance", finance, financeScripts),
  ...at("assistant", assistant, assistantScripts),
];
