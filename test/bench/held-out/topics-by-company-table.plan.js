// Make a table of how many emails each company sent me on each topic.
const topicOf = e => e.subject.split("#")[0].trim();
const domainOf = e => e.from.slice(e.from.indexOf("@") + 1);
const topics = [...new Set(emails.map(topicOf))].sort();
const domains = [...new Set(emails.map(domainOf))].sort();
const counts = emails.reduce((acc, e) => {
  const key = `${domainOf(e)}|${topicOf(e)}`;
  acc[key] = (acc[key] ?? 0) + 1;
  return acc;
}, {});
const header = ["Company", ...topics, "Total"];
const rows = domains.map(domain => {
  const cells = topics.map(topic => counts[`${domain}|${topic}`] ?? 0);
  return [domain, ...cells, cells.reduce((a, b) => a + b, 0)];
});
print([header, header.map(() => "---"), ...rows].map(r => `| ${r.join(" | ")} |`).join("\n"));
