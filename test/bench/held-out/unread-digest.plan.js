// Can you give me a digest of my unread mail, grouped by topic?
const unread = emails.filter(e => e.unread).sort((a, b) => new Date(b.date) - new Date(a.date));
const groups = {};
for (const e of unread) {
  const topic = e.subject.replace(/\s*#\d+$/, "");
  (groups[topic] = groups[topic] || []).push(e);
}
const sections = Object.entries(groups).map(([topic, list]) => {
  const lines = list.slice(0, 5).map(e => `- ${e.from} (${e.date.slice(0, 10)}): ${e.body.slice(0, 80).trim()}...`);
  if (list.length > 5) lines.push(`- and ${list.length - 5} more`);
  return `## ${topic} (${list.length})\n${lines.join("\n")}`;
});
print(unread.length ? `You have ${unread.length} unread emails.\n\n${sections.join("\n\n")}` : "No unread emails.");
