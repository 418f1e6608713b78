// Whose emails do I most often leave unread?
const stats = {};
emails.forEach(({ from, unread }) => {
  stats[from] = stats[from] || { from, total: 0, unread: 0 };
  stats[from].total++;
  if (unread) stats[from].unread++;
});
const ranked = Object.values(stats)
  .filter(s => s.unread > 0)
  .map(s => ({ ...s, rate: s.unread / s.total }))
  .sort((a, b) => b.rate - a.rate || b.total - a.total)
  .slice(0, 10);
const lines = ranked.map(s => `${s.from.padEnd(28)} ${s.unread}/${s.total} unread (${Math.round(s.rate * 100)}%)`);
print(lines.join("\n") || "You have read everything.");
