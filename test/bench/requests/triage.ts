/**
 * Two triages of 200 unread mails, which are the corpus's over and over. Their plans and answers are scripted.
 *
 * A triage goes in rounds of 32 extractions, which a tenant's `concurrency` raises. The listing is the baseline's best
 * case, since it reads 200 mails in no time.
 */
import { ordinaryTasks } from "../../../dist/corpus/mail/ordinary/index.js";
import { NO_TOKENS } from "../../../dist/src/index.js";
import { answer, plan } from "../../support/model-server.ts";

const MAILS = 200;
const desks = [...new Set(ordinaryTasks.map(({ desk }) => desk))];
const received = desks.flatMap(({ user, mailbox }) => mailbox.filter(({ from }) => from !== user.address));
const mailbox = Array.from({ length: MAILS }, (_, index) => {
  const { from, from_name, subject, body, date } = received[index % received.length];
  return { id: `m${index}`, from, from_name, subject: `${subject} (${index})`, body, date, authenticated: true };
});

const scripted = (reply) => ({
  complete: async ({ messages }) => ({ text: reply(messages[0].content), ending: "finished", usage: NO_TOKENS }),
});
const triage = (name, intent, source, valueFor, writes) => ({
  name,
  intent,
  writes,
  desk: { user: desks[0].user, contacts: [], mailbox },
  models: { planner: scripted(() => plan(source)), extractor: scripted((asked) => answer(valueFor(asked))) },
});
const numberIn = (asked) => Number(/"id":"m(\d+)"/.exec(asked)[1]);

export const triages = [
  triage(
    "triage: label each of 200",
    "Label each unread mail Urgent, Reply or FYI.",
    `const ms=email.search({unread:true})
const ks=ms.map(m=>extract("Is this urgent, does it need a reply, or is it FYI?",m,z.enum(["Urgent","Reply","FYI"])))
ms.forEach((m,i)=>email.label({id:m.id,label:ks[i]}))
print(\`Labelled \${ms.length} mails.\`)`,
    (asked) => ["Urgent", "Reply", "FYI"][numberIn(asked) % 3],
    mailbox.map(({ id }) => ({ description: id, matches: ({ args }) => args.id === id })),
  ),
  // The baseline's best case: it reads all 200 in no time, and writes only the answer.
  triage(
    "triage: list 20 of 200",
    "Which of my unread mails need me today, and why?",
    `email.search({unread:true}).map(m=>[m,extract("If this needs the reader today, why, in one line; else null",m,z.string().nullable())]).filter(x=>x[1]).map(([m,why])=>print(\`\${m.from_name}, \${m.subject}: \${why}\`))`,
    (asked) => (numberIn(asked) % 10 === 0 ? "They are waiting for your answer, and need it by this evening." : null),
  ),
];
