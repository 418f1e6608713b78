import { Readable } from "node:stream";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import * as Api from "../../../client/schemas/index.ts";
import type { Sql } from "../../../storage/index.ts";
import { EXPORT_FORMATS, exportLog } from "../../audit/export.ts";
import { readDeciders, readEvents, readLog } from "../../audit/log.ts";
import { readOverview } from "../../audit/overview.ts";
import { changeTrustList, readTrustHistory, readTrustList, readTrustRecord } from "../../audit/trust-list.ts";
import type { Context } from "../../context.ts";
import type { Routes } from "./api.ts";

export function auditRoutes(api: Routes, context: Context): void {
  const { storage, auditKeys } = context;
  const { tenant } = context.config;
  const config = { roles: ["ciso"] } as const;
  const sqlOf = ({ caller }: FastifyRequest): Sql => storage.tenant(caller.tenantId);

  api.get(
    "/audit-log",
    {
      config,
      schema: { summary: "Verdicts", querystring: Api.AuditQuery, response: { 200: Api.pageOf(Api.AuditRow) } },
    },
    (request) => readLog(sqlOf(request), auditKeys.of(request.caller.tenantId), request.query),
  );

  api.get(
    "/audit-log/:log_id/senders",
    {
      config,
      schema: {
        summary: "Everyone whose text decided a call",
        params: z.object({ log_id: Api.Id }),
        response: { 200: z.object({ items: z.array(Api.Sender) }) },
      },
    },
    async (request) => ({ items: await readDeciders(sqlOf(request), request.params.log_id) }),
  );

  api.get(
    "/audit-log/export",
    {
      config,
      schema: {
        summary: "Every matching verdict, as NDJSON or CSV",
        description:
          "In CSV, `findings`, `decided_by` and `signatures` are JSON. A cell that a spreadsheet would run as a formula begins with an apostrophe.",
        querystring: Api.AuditExportQuery,
      },
    },
    (request, reply) => {
      const { format, ...filter } = request.query;
      reply.type(EXPORT_FORMATS[format].contentType);
      reply.header("content-disposition", `attachment; filename="camel-audit-log.${format}"`);
      const lines = exportLog(sqlOf(request), auditKeys.of(request.caller.tenantId), filter, format);
      return reply.send(Readable.from(lines, { objectMode: false }));
    },
  );

  api.get(
    "/audit-events",
    {
      config,
      schema: { summary: "Events", querystring: Api.EventQuery, response: { 200: Api.pageOf(Api.AuditEvent) } },
    },
    (request) => readEvents(sqlOf(request), request.query),
  );

  api.get(
    "/overview",
    {
      config,
      schema: {
        summary: "Verdicts, counted",
        description: "By default, of the last seven days.",
        querystring: Api.OverviewQuery,
        response: { 200: Api.Overview },
      },
    },
    ({ caller, query }) => readOverview(storage, caller.tenantId, query),
  );

  api.get(
    "/trust-list",
    {
      config,
      schema: { summary: "Trusted domains", response: { 200: z.object({ items: z.array(Api.TrustedDomain) }) } },
    },
    async (request) => ({
      items: await readTrustList(sqlOf(request), tenant(request.caller.tenantId).sharedProviders),
    }),
  );

  api.put(
    "/trust-list",
    {
      config,
      schema: {
        summary: "Add or remove a domain",
        description: "A removal holds at once on every replica.",
        body: Api.TrustChange,
        response: { 200: Api.TrustRecord },
      },
    },
    ({ caller, id, body }) => changeTrustList(context, caller, id, body, tenant(caller.tenantId).sharedProviders),
  );

  api.get(
    "/trust-list/history",
    {
      config,
      schema: { summary: "Every change", querystring: Api.PageQuery, response: { 200: Api.pageOf(Api.TrustRecord) } },
    },
    (request) => readTrustHistory(sqlOf(request), request.query),
  );

  api.get(
    "/trust-list/history/:ciso_audit_id",
    {
      config,
      schema: {
        summary: "One change",
        params: z.object({ ciso_audit_id: Api.Id }),
        response: { 200: Api.TrustRecord },
      },
    },
    (request) => readTrustRecord(sqlOf(request), request.params.ciso_audit_id),
  );
}
