import { expect, test } from "vitest";
import { parseMail } from "../../src/mail/parse/index.ts";

const results = (...values: string[]) => values.map((value) => `Authentication-Results: ${value}\r\n`).join("");
const RECEIVED = "Received: from out.far.example by mx; 2 Mar 2026 10:00:00 +0000\r\n";
const FROM = "From: Bo <bo@far.example>\r\n";
const PASS = "dmarc=pass header.from=far.example";
const OURS = "mx.home.example";

async function authenticated(authservId: string | undefined, headers: string) {
  const bytes = Buffer.from(`${RECEIVED}${headers}Subject: Hi\r\n\r\nHello`);
  return (await parseMail(bytes, { authservId })).email.authenticated;
}

// The layouts are those of real mail from each provider, with fictional names.
const gmail = (verdict: string) =>
  results(`mx.google.com;\r\n       dkim=pass header.i=@far.example header.s=s1 header.b="a/b+c";
       arc=pass (i=1 spf=pass spfdomain=far.example dmarc=pass fromdomain=far.example);
       spf=pass (google.com: domain of b=c@far.example designates 192.0.2.1 as permitted sender) smtp.mailfrom="b=c@far.example";
       dmarc=${verdict} (p=REJECT sp=REJECT dis=NONE) header.from=far.example`);
const microsoft365 = (verdict: string) =>
  results(`spf=pass (sender IP is 192.0.2.1)\r\n smtp.mailfrom=far.example; home.example; dkim=pass (signature was verified)
 header.d=far.example;dmarc=${verdict} action=none\r\n header.from=far.example;compauth=pass reason=100`);
const fastmail = (verdict: string) =>
  results(
    ...[
      "x-csa=none; x-me-sender=none; x-ptr=pass smtp.helo=out.far.example",
      "bimi=skipped (DMARC Policy is not at enforcement)",
      "arc=none (no signatures found)",
      `dkim=pass (2048-bit rsa key sha256) header.d=far.example; dmarc=${verdict} policy.published-domain-policy=none
    (p=none,d=none,d.eval=none) policy.policy-from=p header.from=far.example; spf=pass smtp.mailfrom=bo@far.example`,
    ].map((checks) => `phl-mx-07.messagingengine.com;\r\n    ${checks}`),
  );
const openDmarc = (verdict: string) =>
  results(
    `${OURS}; dmarc=${verdict} (p=none dis=none) header.from=far.example`,
    `${OURS}; spf=pass smtp.mailfrom=far.example`,
  );

const layouts = { gmail, microsoft365, fastmail, [OURS]: openDmarc };

test.each(Object.entries(layouts))("%s is believed, and only when it is the setting", async (setting, layout) => {
  for (const other of [...Object.keys(layouts), "", undefined]) {
    expect(await authenticated(other, layout("pass") + FROM), other).toBe(other === setting);
  }
  for (const verdict of ["fail", "none", "bestguesspass"]) {
    expect(await authenticated(setting, layout(verdict) + layout("pass") + FROM)).toBe(false);
  }
});

test("the id may have a version, a comment, quotes or capitals", async () => {
  for (const id of [`${OURS} 1`, `(by) ${OURS}`, `"${OURS}"`, OURS.toUpperCase()]) {
    expect(await authenticated(OURS, results(`${id}; DMARC = Pass header.from="Far.Example"`) + FROM), id).toBe(true);
  }
});

test.each([
  ["below the server's own, which has no DMARC result", results(`${OURS}; spf=pass`, `${OURS}; ${PASS}`) + FROM],
  ["below another server's", results("other.example; none", `${OURS}; ${PASS}`) + FROM],
  ["among the author's headers", FROM + results(`${OURS}; ${PASS}`)],
  ["under a lookalike id", results(`${OURS}.evil.example; ${PASS}`) + FROM],
  ["in an ARC header", `ARC-${results(`i=1; ${OURS}; ${PASS}`)}${FROM}`],
  ["for another domain", results(`${OURS}; ${PASS}.evil.example`) + FROM],
  ["for no domain", results(`${OURS}; dmarc=pass`) + FROM],
  ["in a comment", results(`${OURS}; spf=none (x (y); ${PASS} )`) + FROM],
  ["in a quoted string", results(`${OURS}; spf=none smtp.mailfrom="; ${PASS} "@evil.example`) + FROM],
  ["that breaks out of a comment", results(`${OURS}; spf=none (of "); ${PASS} ("@evil.example)`) + FROM],
  ["beside a failure", results(`${OURS}; ${PASS}; dmarc=fail header.from=far.example`) + FROM],
  ["with two From headers", `${results(`${OURS}; ${PASS}`)}${FROM}From: eve@evil.example\r\n`],
  ["with two Subject headers", `${results(`${OURS}; ${PASS}`)}${FROM}Subject: Other\r\n`],
  ["with two authors", `${results(`${OURS}; ${PASS}`)}From: bo@far.example, eve@evil.example\r\n`],
])("a pass %s does not count", async (_name, headers) => {
  expect(await authenticated(OURS, headers)).toBe(false);
});

test("Fastmail's headers count only as one unbroken block", async () => {
  const block = results("mx1.messagingengine.com; x-me-sender=pass");
  const forged = results(`mx1.messagingengine.com; ${PASS}`);
  expect(await authenticated("fastmail", block + RECEIVED + forged + FROM)).toBe(false);
});

test.each([
  ["bo@far.example", true],
  ["bo@far.example (Bo)", true],
  ["bo@far.example\r\n <Bo@Far.example>", true],
  ['"Lee, Bo <3 (Sales)" <bo@far.example>', true],
  ["=?utf-8?q?B=C3=B6?= <bo@far.example> (work)", true],
  ["Voilà <voilà@far.example>", true],
  ["<bo@far.example> <eve@far.example>", false],
  ["bo@far.example eve@far.example", false],
  ["=?utf-8?q?bo?=@far.example", false],
  ["Bo <=?utf-8?q?bo?=@far.example>", false],
])("a From of %j is authenticated only if it names one mailbox plainly", async (from, expected) => {
  expect(await authenticated(OURS, `${results(`${OURS}; ${PASS}`)}From: ${from}\r\n`)).toBe(expected);
});

const INTERNAL = {
  "Authentication-Results":
    "dkim=none (message not signed) header.d=none;dmarc=none action=none\r\n header.from=far.example;",
  "X-MS-Exchange-Organization-MessageDirectionality": "Originating",
  "X-MS-Exchange-Organization-AuthAs": "Internal",
  "X-MS-Exchange-Organization-AuthMechanism": "04",
  "X-MS-Exchange-CrossTenant-AuthAs": "Internal",
};
const internal = (changes: Record<string, string | undefined> = {}) =>
  FROM +
  Object.entries({ ...INTERNAL, ...changes })
    .map(([name, value]) => (value ? `${name}: ${value}\r\n` : ""))
    .join("");

test("a colleague in the same Microsoft 365 tenant is authenticated, under that setting alone", async () => {
  for (const setting of Object.keys(layouts))
    expect(await authenticated(setting, internal())).toBe(setting === "microsoft365");
  const older =
    "spf=none (sender IP is ) smtp.mailfrom=bo@far.example; dmarc=none action=none header.from=far.example;";
  expect(await authenticated("microsoft365", internal({ "Authentication-Results": older }))).toBe(true);
});

test.each([
  ["another tenant's mail", internal({ "X-MS-Exchange-Organization-AuthAs": "Anonymous" })],
  ["only the cross-tenant header", internal({ "X-MS-Exchange-Organization-AuthAs": undefined })],
  ["a forged stamp beside the real one", `${internal()}X-MS-Exchange-Organization-AuthAs: Anonymous\r\n`],
  ["a cross-tenant header that disagrees", internal({ "X-MS-Exchange-CrossTenant-AuthAs": "Anonymous" })],
  ["incoming mail", internal({ "X-MS-Exchange-Organization-MessageDirectionality": "Incoming" })],
  ["an externally secured connector", internal({ "X-MS-Exchange-Organization-AuthMechanism": "10" })],
  [
    "mail whose sender's IP address was checked",
    microsoft365("none") + internal({ "Authentication-Results": undefined }),
  ],
  ["forged results below the real ones", microsoft365("none") + internal()],
  ["mail that another provider received", gmail("none") + internal({ "Authentication-Results": undefined })],
  ["results for another domain", internal().replace("header.from=far", "header.from=other")],
  ["mail that a colleague's rule redirected", internal({ "Resent-From": "cy@far.example" })],
  ["an invitation that a colleague passed on", internal({ Sender: "cy@far.example" })],
  ["a second From", internal() + FROM],
])("%s is not internal", async (_name, headers) => {
  expect(await authenticated("microsoft365", headers)).toBe(false);
});
