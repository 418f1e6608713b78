/** What Radicale does not do, by a stand-in before it: scheduling, as RFC 6638 and Google's CalDAV guide have it, and faults. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { resourcesIn } from "../../src/caldav/multistatus.ts";
import { caldavCalendar, defineTool, z } from "../../src/index.ts";
import { eraseUser } from "../../src/service/erase.ts";
import { IMAP_PASSWORD, skipDovecot, startMailProvider } from "../support/mail-provider.ts";
import { type Radicale, skipRadicale, startRadicale } from "../support/radicale.ts";
import { startTestService } from "../support/service.ts";
import { BOB, CAROL, deskWith, ics, USER, vevent } from "./world.ts";

const event = (people: string, day = "11") => ics(vevent(day, `SUMMARY:Talk\nDTSTART:202603${day}T100000Z\n${people}`));
const MINE = `ORGANIZER:mailto:${USER.address}\nATTENDEE:mailto:${BOB}`;

describe.skipIf(skipRadicale)("CalDAV", () => {
  let radicale: Radicale;
  beforeAll(async () => {
    radicale = await startRadicale();
  });
  afterAll(() => radicale.stop());

  /** `answer` gives something truthy if it has dealt with the request. */
  async function behindStandIn(answer: (request: IncomingMessage, response: ServerResponse) => unknown) {
    const user = await radicale.addUser();
    const server = createServer(async (request, response) => {
      const body = await buffer(request);
      if (answer(request, response)) return;
      const { host, connection, ...headers } = request.headers;
      const real = await fetch(new URL(request.url, radicale.url), {
        method: request.method,
        headers,
        body: body.length ? body : undefined,
      });
      response.writeHead(real.status).end(await real.text());
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    return { ...user, ...deskWith(caldavCalendar({ ...user, url: `http://127.0.0.1:${server.address().port}/` })) };
  }
  const scheduling = (request, response) =>
    request.method === "OPTIONS" &&
    response.writeHead(200, { dav: "1, calendar-access, calendar-auto-schedule" }).end();

  test("a server that schedules is given the lines that it acts on, and no mail is sent", async () => {
    const desk = await behindStandIn(scheduling);
    await desk.put("a", event(MINE));
    await desk.put("b", event(`ORGANIZER:mailto:${CAROL}\nATTENDEE:mailto:${USER.address}`, "12"));
    const runs = [
      await desk.run(`calendar.create({ title: "New", start: "2026-03-13T10:00", attendees: "lee@corp.example" });`),
      await desk.on("2026-03-12", "respond", { response: "tentative" }),
      await desk.on("2026-03-11", "move", { start: "2026-03-11T15:00" }),
      await desk.on("2026-03-11", "cancel"),
    ];
    expect(runs.map(({ calls }) => calls.at(-1).delivery.state)).toEqual(["sent", "sent", "sent", "sent"]);
    expect(desk.sent()).toEqual([]);
    expect(await desk.contents()).toContain("ATTENDEE;PARTSTAT=NEEDS-ACTION;RSVP=TRUE:mailto:lee@corp.example");
    expect(await desk.contents()).toContain(`ATTENDEE;PARTSTAT=TENTATIVE:mailto:${USER.address}`);
  });

  test("it leaves to us whom SCHEDULE-AGENT says, and gets no event with someone whom we cannot judge", async () => {
    const desk = await behindStandIn(scheduling);
    await desk.put("a", event(`${MINE}\nATTENDEE;SCHEDULE-AGENT=CLIENT:mailto:${CAROL}`));
    await desk.put("b", event(`${MINE}\nATTENDEE:/principals/someone/`, "12"));
    await desk.on("2026-03-11", "cancel");
    expect((await desk.on("2026-03-12", "cancel")).status).toBe("failed");
    expect(desk.sent()).toMatchObject([{ to: [CAROL] }]);
    expect(await desk.list()).toHaveLength(1);
  });

  test("the login follows no redirect to another origin", async () => {
    const desk = await behindStandIn((_, response) => response.writeHead(307, { location: radicale.url }).end());
    expect(
      (await desk.run(`try { calendar.get({ id: "${"a".repeat(24)}" }) } catch (e) { print(e.message) }`)).output[0]
        .text,
    ).toMatch(/another host/);
    expect(() => caldavCalendar({ url: "http://dav.corp.example/", authorization: () => "" })).toThrow(/https/);
  });

  test("half a list is an error, a refused write did nothing, and a failed one may have", async () => {
    let status = 403;
    const desk = await behindStandIn(
      ({ method }, response) =>
        (method === "REPORT" && response.writeHead(207).end(`<multistatus xmlns="DAV:"><response></response>`)) ||
        (method === "PUT" && response.writeHead(status).end()),
    );
    await expect(desk.list()).rejects.toThrow(/could not be read/);
    const create = `calendar.create({ title: "New", start: "2026-03-13T10:00", attendees: "${BOB}" });`;
    expect((await desk.run(create)).error.message).toMatch(/refused/);
    status = 502;
    expect((await desk.run(create)).error.code).toBe("write-fate-unknown");
    expect(desk.sent()).toEqual([]);
  });

  test.skipIf(skipDovecot)(
    "in the service, a connected user books a meeting, and the invitation leaves by their login",
    async () => {
      const mail = await startMailProvider();
      onTestFinished(() => mail.stop());
      const mailProviders = { work: { ...mail.mailProviders.plain, caldav: radicale.url } };
      const own = defineTool({
        name: "calendar.list",
        description: "",
        args: z.object({}),
        result: z.null(),
        run: () => null,
      });
      const [ours, withOwn, without] = [crypto.randomUUID(), crypto.randomUUID(), crypto.randomUUID()];
      const tenants = { [ours]: { mailProviders }, [withOwn]: { mailProviders, tools: [own] }, [without]: {} };
      const service = await startTestService("pglite", { config: { tenants } });
      onTestFinished(() => service.stop());
      const calendarTools = async ({ user }) => (await user.me()).tools.filter((name) => name.startsWith("calendar."));

      const dana = await service.callers(ours, USER.address);
      const account = await radicale.addUser(USER.address, IMAP_PASSWORD);
      const tools_available = ["calendar.create", "calendar.list"];
      const program = `calendar.create({ title: "Plans ✓", start: "2031-03-13T10:00", attendees: "${BOB}" });
      print(calendar.list({ since: "2031-03-13", before: "2031-03-14" })[0].title);`;
      expect(await calendarTools(dana)).toEqual([]);
      expect((await dana.researcher.execute({ program, tools_available })).error.message).toMatch(
        /connected no calendar/,
      );

      await dana.user.connectAccount({ provider: "work", password: IMAP_PASSWORD });
      expect(await calendarTools(dana)).toHaveLength(7);
      expect(await calendarTools(await service.callers(withOwn, USER.address))).toEqual(["calendar.list"]);
      expect(await calendarTools(await service.callers(without, USER.address))).toEqual([]);
      expect((await dana.researcher.execute({ program, tools_available })).output).toMatchObject([{ text: "Plans ✓" }]);

      await expect.poll(() => mail.sent, { timeout: 20_000 }).toMatchObject([{ login: USER.address, to: [BOB] }]);
      expect(mail.sent[0].text).toMatch(/Content-Type: text\/calendar;[^\n]*method=REQUEST/i);
      const invitation = String((await simpleParser(mail.sent[0].text)).attachments[0].content);
      expect(invitation).toContain("SUMMARY:Plans ✓");
      expect(await account.contents()).toContain(/UID:\S+/.exec(invitation)[0]);

      expect(await service.admin("SELECT FROM calendar_writes")).toHaveLength(1);
      await eraseUser(service.context.storage, service.context.auditKeys, dana);
      expect(await service.admin("SELECT FROM calendar_writes")).toEqual([]);
    },
    120_000,
  );
});

test("an event that is too long comes without its text, and the next one whole", async () => {
  const response = (href: string, data: string) =>
    `<D:response><D:href>${href}</D:href><D:propstat><D:prop><C:calendar-data>${data}</C:calendar-data></D:prop></D:propstat></D:response>`;
  const xml = `<D:multistatus>${response("/a", "x".repeat(6_000_000))}${response("/b", "1 &lt; 2<![CDATA[ <3]]>")}</D:multistatus>`;
  const found = [];
  for await (const { href, properties } of resourcesIn(new Response(xml).body))
    found.push([href, properties.get("calendar-data")]);
  expect(found).toEqual([
    ["/a", undefined],
    ["/b", "1 < 2 <3"],
  ]);
});
