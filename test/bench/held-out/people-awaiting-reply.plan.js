// Who has written to me and not had a reply since?
const me = "me@corp.example";
const waiting = new Map();
const chronological = [...emails].sort((a, b) => new Date(a.date) - new Date(b.date));
for (const e of chronological) {
  if (e.from === me) {
    e.to.forEach(address => waiting.delete(address));
  } else if (e.to.includes(me)) {
    const entry = waiting.get(e.from) || { since: e.date.slice(0, 10), count: 0 };
    entry.count += 1;
    entry.latest = e.subject;
    waiting.set(e.from, entry);
  }
}
const lines = [...waiting].map(([from, w]) => `- ${from}: ${w.count} since ${w.since}, latest "${w.latest}"`);
print(lines.length ? `${lines.length} people are waiting on you:\n${lines.join("\n")}` : "You're all caught up.");
