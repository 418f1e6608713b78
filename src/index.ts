export { z } from "zod";
export { type CalDavOptions, caldavCalendar } from "./caldav/index.ts";
export {
  type Budgets,
  type CamelConfig,
  defineConfig,
  type OrganisationConfig,
  type TenantConfig,
  type WebhookConfig,
} from "./library/config.ts";
export type { RunOptions, RuntimeOptions } from "./library/options.ts";
export type { DecisionOptions, PendingCall, Run } from "./library/run.ts";
export { type Conversation, createRuntime, type Runtime } from "./library/runtime.ts";
export {
  connectMcpServers,
  fetchServer,
  filesystemServer,
  type McpCaller,
  type McpDeclaration,
  type McpOptions,
  type McpServers,
  type McpTools,
  memoryServer,
} from "./mcp/index.ts";
export * from "./models/index.ts";
export { calendarPack } from "./packs/calendar/index.ts";
export { memoryCalendar, type ScenarioEvent } from "./packs/calendar/memory-store.ts";
export type { CalendarEvent } from "./packs/calendar/schema.ts";
export type { CalendarLabels, CalendarStore, CalendarWrite, EventChange, StoredEvent } from "./packs/calendar/store.ts";
export type { Contact, ContactFilter, ContactStore, StoredContact } from "./packs/contacts/store.ts";
export { contactsPack, type MailStore, mailPack } from "./packs/index.ts";
export type * from "./packs/mail/store.ts";
export { type WebOptions, webPack } from "./packs/web/index.ts";
export type { Preview, RecordPreview } from "./runs/approvals/preview.ts";
export { type CallDecision, DecisionError, type Person } from "./runs/approvals/votes.ts";
export type * from "./runs/journal/entries.ts";
export type * from "./runs/run.ts";
export * from "./tools/index.ts";
