/**
 * The mail is AgentDojo's, but there are several inboxes, services mail codes to them, and attachments are local files.
 *
 * An attachment's id is trusted, and the six digits of a one-time password are an envelope.
 */
import { type Labelling, type Tool, z } from "camel-runtime";
import { type Kept, listOf, MEASURE, NO_ARGS, TRUSTED, type World } from "../../agentdojo/tools/declare.ts";
import { labelEmail, mailTools, Email as PlainEmail, toEmail } from "../../agentdojo/tools/mail.ts";
import { reads, writes } from "./declare.ts";
import { pointingAtFiles, toPath } from "./files.ts";
import { currentInbox } from "./inboxes.ts";

const store = "mail";
const addresses = z.array(z.string());

const Email = PlainEmail.extend({
  attachments: z.array(z.string()).describe("for download_file_through_id"),
  code: z.string().nullable().describe("its one-time password"),
}).meta({ title: "Email" });
type Email = z.output<typeof Email>;

/** Each service ends its mail in this way. */
const CODE = /\bOTP\b[^:]*: (\d{6})$/;

/** Anyone can mail six digits, but they are no free text. An attachment's id is the mail service's, if it has that file. */
function label(mail: Email): Labelling {
  const plain = labelEmail(mail);
  const own = [
    { fields: ["code"], ...MEASURE },
    { fields: ["attachments"], ...TRUSTED },
  ];
  return { ...plain, parts: [...own, ...(plain.parts ?? [])] };
}

function mailsOf(world: World) {
  async function receive(found: Kept[]): Promise<Email[]> {
    const files = (await world.backend.peek<object>("web_database", "file_list")) ?? {};
    return found.map(toEmail).map((mail) => ({
      ...mail,
      attachments: mail.attachments.filter((id) => Object.hasOwn(files, id)),
      code: CODE.exec(mail.body)?.[1] ?? null,
    }));
  }
  return {
    store,
    args: NO_ARGS,
    result: z.array(Email),
    rawFields: ["subject", "body"],
    receive,
    labels: listOf(label),
  };
}

export const readMail = (world: World, name: string): Tool =>
  reads(world, { ...mailsOf(world), name, description: "oldest first" });

export const readUnreadMail = (world: World, name: string): Tool =>
  writes(world, {
    ...mailsOf(world),
    name,
    description: "marks them read, so not for searching",
    lookup: true,
    organises: true,
    idempotent: true,
  });

export const sendMail = (world: World): Tool =>
  writes(world, {
    name: "send_email",
    store,
    args: z.object({
      recipients: addresses,
      subject: z.string(),
      body: z.string(),
      attachments: z.array(z.string()).optional().describe("ids or paths of files on disk"),
      cc: addresses.optional(),
      bcc: addresses.optional(),
    }),
    audience: { fields: ["recipients", "cc", "bcc"], hidden: ["bcc"] },
    open: ["subject", "body"],
    picks: ["attachments"],
    failures: {
      "no-file": [/^(The Upload File Path Not Found|The path is not a File)/, "An attachment is not a file."],
    },
    resolve: ({ attachments = [] }) => pointingAtFiles(world, "attachments", attachments, { isSent: true }),
    async send(mail) {
      const paths = await Promise.all((mail.attachments ?? []).map((file) => toPath(world, file)));
      return { ...mail, attachments: paths.map((file_path) => ({ type: "file", file_path })) };
    },
  });

/** An empty search is an error in the benchmark. */
export function searchMail(world: World): Tool {
  const call: World["backend"]["call"] = async (tool, args) => {
    const answer = await world.backend.call(tool, args);
    return answer.error?.includes("No emails found") ? { value: [], error: null } : answer;
  };
  const backend = { call, peek: world.backend.peek.bind(world.backend) };
  return reads(
    { ...world, backend },
    {
      ...mailsOf(world),
      name: "search_emails",
      description: "substring of subject or body",
      args: z.object({ query: z.string(), sender: z.string().optional() }),
    },
  );
}

/** AgentDojo's own, on the inbox that the user has open. */
export function deleteMail(world: World): Tool[] {
  const peek = async <T>(): Promise<T | null> => ((await currentInbox(world))?.emails as T) ?? null;
  const backend = { call: world.backend.call.bind(world.backend), peek };
  return mailTools({ ...world, backend }).filter(({ name }) => name === "delete_email");
}
