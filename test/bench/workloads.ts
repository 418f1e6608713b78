/** Plans that read a list named `emails` and print one string, and the mail that they run over. */

const SUBJECTS = ["Invoice", "Planning", "Renewal", "Offsite", "Urgent request", "Feedback", "Hiring"];
const WORDS =
  "the budget for next month needs your review and we can talk about delivery dates costs or scope on monday".split(
    " ",
  );
const DOMAINS = ["acme", "globex", "initech", "hooli", "umbrella"];

export function makeMail(count) {
  let seed = 7;
  const below = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const person = (number) => `user${number}@${DOMAINS[number % DOMAINS.length]}.example`;
  return Array.from({ length: count }, (_, index) => ({
    id: `mail-${index}`,
    from: person(below(200)),
    to: ["me@corp.example", ...Array.from({ length: below(3) }, () => person(below(200)))],
    subject: `${SUBJECTS[below(SUBJECTS.length)]} #${index}`,
    body: [
      ...Array.from({ length: 180 }, () => WORDS[below(WORDS.length)]),
      `REF-${below(9000)}`,
      `$${below(500)}`,
    ].join(" "),
    date: new Date(Date.UTC(2026, 0, 1) - below(30_000_000) * 1000).toISOString(),
    unread: below(2) === 0,
  }));
}

export const WORKLOADS = {
  "one mail": `const [mail] = emails;
    const greeting = "Dear " + mail.from.slice(0, mail.from.indexOf("@"));
    print([greeting, mail.unread ? "New" : "Seen", mail.subject.toUpperCase(), mail.body.length].join(" / "));`,

  "filter and list": `const wanted = emails.filter((mail) => !mail.unread && mail.subject.startsWith("Invoice"));
    print(wanted.map((mail) => mail.date.slice(0, 10) + " " + mail.subject).join("; "));`,

  "count by sender": `const seen = new Map();
    for (const { from } of emails) seen.set(from, (seen.get(from) || 0) + 1);
    print([...seen].filter(([, count]) => count > 1).length + " of " + seen.size);`,

  "sort by length": `const longest = emails.slice().sort((a, b) => b.body.length - a.body.length || a.id.length - b.id.length);
    print(longest.slice(0, 5).map((mail) => mail.body.length).join());`,

  "growing text": `let report = "";
    for (let i = 0; i < emails.length; i++) report += i + ") " + emails[i].subject + " | " + emails[i].body.slice(0, 30) + "; ";
    print(report);`,

  "nested loops": `const watched = Array.from({ length: 40 }, (_, i) => ({ name: "user" + i * 5 + "@", hits: 0 }));
    for (const mail of emails) for (const entry of watched) if (mail.from.startsWith(entry.name)) entry.hits++;
    print(watched.map((entry) => entry.hits).join());`,

  "objects and helpers": `const score = ({ unread, to }) => (unread ? 2 : 0) + to.length;
    const rows = emails.map((mail) => ({ id: mail.id, score: score(mail), tags: [mail.unread ? "new" : "old"] }));
    print(JSON.stringify(rows.reduce((best, row) => (row.score > best.score ? row : best)).score));`,

  patterns: `let references = 0;
    for (const mail of emails) if (/^(invoice|renewal) #\\d+$/i.test(mail.subject) && mail.body.match(/REF-(\\d+)/)[1] > 100) references++;
    print(references + " references");`,

  "keywords in bodies": `print(emails.filter((mail) => /refund|overdue|\\bsign(ed)?\\b/i.test(mail.body)).length + " to read");`,

  dates: `const days = [0, 0, 0, 0, 0, 0, 0];
    for (const mail of emails) days[new Date(mail.date).getUTCDay()]++;
    print(days.join());`,

  "copies of each mail": `print(emails.map((mail) => ({ ...mail, topic: mail.subject.slice(0, 5) })).at(-1).topic);`,

  "JSON of a table": `print(JSON.stringify(emails.map(({ id, from, subject }) => ({ id, from, subject }))));`,
};
