/**
 * The calendar pack in the service. A tenant has it if one of its mail providers has CalDAV, and each user's calls go to
 * the calendar of their connected account.
 */
import { LRUCache } from "lru-cache";
import { caldavCalendar } from "../caldav/index.ts";
import type { Tenant } from "../config/index.ts";
import { mailboxOf } from "../mail/database/keys.ts";
import { calendarPack } from "../packs/calendar/index.ts";
import type { CalendarLabels, CalendarStore } from "../packs/calendar/store.ts";
import type { Database } from "../storage/index.ts";
import { type Pack, type Tool, ToolError } from "../tools/index.ts";
import { type CalendarLogin, calendarLoginFor } from "./accounts/mail-login.ts";
import { AccountError } from "./accounts/problems.ts";
import type { AccountContext } from "./accounts/rows.ts";
import type { Context } from "./context.ts";
import type { Owner } from "./identity/tokens.ts";

const PACK = "calendar";
/** Each remembers where its user's calendars and latest events are. */
const MOST_KEPT = 200;

function labelsIn(database: Database, { tenantId, address }: Owner): CalendarLabels {
  const sql = database.tenant(tenantId);
  const { owner } = mailboxOf(tenantId, address);
  return {
    async add(write) {
      await sql.query(
        "INSERT INTO calendar_writes (tenant_id, owner, event_id, since, before, write) VALUES ($1, $2, $3, $4, $5, $6)",
        [tenantId, owner, write.id, write.since, write.before, JSON.stringify(write)],
      );
    },
    async find(ids, span) {
      const rows = await sql.query<{ write: string }>(
        `SELECT write FROM calendar_writes
         WHERE owner = $1 AND (event_id = ANY ($2::text[]) OR before >= $3 AND since < $4) ORDER BY position`,
        [owner, ids, span?.since ?? null, span?.before ?? null],
      );
      return rows.map(({ write }) => JSON.parse(write));
    },
  };
}

/** An account whose provider has left the configuration has no calendar. */
const loginOf = (context: AccountContext, owner: Owner): Promise<CalendarLogin | undefined> =>
  calendarLoginFor(context, owner).catch((error) => {
    if (!(error instanceof AccountError)) throw error;
    return undefined;
  });

export function connectedCalendars(context: AccountContext): Pack {
  const stores = new LRUCache<string, CalendarStore>({ max: MOST_KEPT });
  async function requireLogin(owner: Owner): Promise<CalendarLogin> {
    const login = await loginOf(context, owner);
    if (!login) throw new ToolError({ code: "no_calendar" });
    return login;
  }
  return calendarPack(async ({ tenantId, user }) => {
    const owner = { tenantId: tenantId as string, address: user.address };
    const { url } = await requireLogin(owner);
    async function authorization(): Promise<string> {
      const login = await requireLogin(owner);
      // The user may have connected another provider since, whose password is not for this server.
      if (login.url !== url) throw new ToolError({ code: "no_calendar" });
      return login.authorization();
    }
    const key = JSON.stringify([tenantId, user.address, url]);
    const store = stores.get(key) ?? caldavCalendar({ url, authorization, labels: labelsIn(context.storage, owner) });
    stores.set(key, store);
    return store;
  });
}

/** A tenant that has calendar tools of its own keeps those, and gets none of the pack's. */
export const hasCalendars = ({ mailProviders }: Tenant, own: readonly Tool[]): boolean =>
  [...mailProviders.values()].some(({ caldav }) => caldav) && !own.some(({ name }) => name.split(".")[0] === PACK);

/** The tenant's tools, without the calendar's if this user has none: a request pays for each tool that it offers. */
export async function toolsUsableBy(context: Context, owner: Owner): Promise<string[]> {
  const { tools, calendarTools } = context.toolsetOf(owner.tenantId);
  const unusable = calendarTools.length > 0 && !(await loginOf(context, owner)) ? calendarTools : [];
  return tools.filter((tool) => !unusable.includes(tool)).map(({ name }) => name);
}
