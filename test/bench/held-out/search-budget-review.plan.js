// Find the emails that mention a budget review and show me the relevant bit.
const phrase = "budget review";
const results = emails.flatMap(e => {
  const index = e.body.toLowerCase().indexOf(phrase);
  if (index === -1) return [];
  const snippet = e.body.substring(Math.max(0, index - 40), index + phrase.length + 40).trim();
  return [{ date: e.date, from: e.from, subject: e.subject, snippet }];
});
results.sort((a, b) => (a.date < b.date ? 1 : a.date > b.date ? -1 : 0));
const shown = results.slice(0, 20).map(r => `${r.date.split("T")[0]} ${r.subject} (${r.from})\n  "...${r.snippet}..."`);
print([`Found ${results.length} emails mentioning "${phrase}"; showing ${shown.length}.`, ...shown].join("\n\n"));
