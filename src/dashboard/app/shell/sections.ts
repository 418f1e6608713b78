import {
  BookOpen,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  MessagesSquare,
  Play,
  Plug,
  ScrollText,
  ShieldCheck,
} from "lucide-preact";
import type { ComponentType } from "preact";
import type { Role } from "../../../client/index.ts";
import { AccountsPage } from "../accounts/page.tsx";
import { AssistantPage } from "../assistant/page.tsx";
import { EventPage } from "../ciso/event.tsx";
import { LogPage } from "../ciso/log.tsx";
import { OverviewPage } from "../ciso/overview.tsx";
import { RulesPage } from "../ciso/rules.tsx";
import { TrustPage } from "../ciso/trust.tsx";
import { TrustEntryPage } from "../ciso/trust-entry.tsx";
import { RunsPage } from "../runs/list.tsx";
import { RunPage } from "../runs/run.tsx";
import { ApprovalsPage } from "../user/approvals.tsx";

export interface Section {
  readonly path: string;
  readonly label: string;
  readonly icon: LucideIcon;
  /** Decides only what is offered. The API decides what a token may see. */
  readonly roles: readonly Role[];
  readonly page: ComponentType<{ query: URLSearchParams }>;
  /** The page at `path/ID`. */
  readonly detail?: ComponentType<{ id: string }>;
}

/** The first section that someone's roles allow is their home. */
export const SECTIONS: readonly Section[] = [
  { path: "overview", label: "Overview", icon: LayoutDashboard, roles: ["ciso"], page: OverviewPage },
  { path: "log", label: "Audit log", icon: ScrollText, roles: ["ciso"], page: LogPage, detail: EventPage },
  { path: "trust", label: "Trust list", icon: ShieldCheck, roles: ["ciso"], page: TrustPage, detail: TrustEntryPage },
  { path: "assistant", label: "Assistant", icon: MessagesSquare, roles: ["user"], page: AssistantPage },
  { path: "approvals", label: "Approvals", icon: Inbox, roles: ["user"], page: ApprovalsPage },
  { path: "runs", label: "Runs", icon: Play, roles: ["user", "researcher", "genie"], page: RunsPage, detail: RunPage },
  { path: "accounts", label: "Accounts", icon: Plug, roles: ["user"], page: AccountsPage },
  { path: "rules", label: "Rules", icon: BookOpen, roles: ["ciso", "researcher"], page: RulesPage },
];
